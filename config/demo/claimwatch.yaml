# A fictional desk. Elwick, its outlets, its accounts and its events are all invented.
note: This is a demonstration. Elwick, its outlets, its accounts and its events are fictional.
data_dir: data
watchlists: [watchlists]
arbiter: {model: local}
sources:
  posts: {type: corpus, channel: stream, path: posts.jsonl}
  press: {type: corpus, channel: record, path: press.jsonl}

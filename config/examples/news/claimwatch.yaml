# A worked example. Everything in this folder is fictional.
note: This is a worked example. Its sources and events are fictional.
watchlists: [watchlist.yaml]
sources:
  posts: {type: corpus, channel: stream, path: posts.jsonl}
  press: {type: corpus, channel: record, path: press.jsonl}

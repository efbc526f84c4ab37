# A worked example. Everything in this folder is fictional.
note: This is a worked example. Its sources and events are fictional.
watchlists: [watchlist.yaml]
sources:
  tickets: {type: corpus, channel: stream, path: tickets.jsonl}
  changelog: {type: corpus, channel: record, path: changelog.jsonl, primary: true}

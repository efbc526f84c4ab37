# Paths are relative to this file. Keys go in .env, never here. `claimwatch doctor` tries everything below.
data_dir: data
watchlists: [watchlists]

# The arbiter is Gemini once GOOGLE_GENAI_API_KEY is set, and the local model until then.
# arbiter: {model: gemini:gemini-3.8-flash, frugal: true, fallback: [local]}   # suits Gemini's free tier

sources:
  # These need no key.
  hackernews: {type: hackernews, channel: stream}
  web:        {type: tavily, channel: record}
  news:       {type: gdelt, channel: record}
  wikipedia:  {type: wikipedia, channel: record}
  papers:     {type: europepmc, channel: record}

  # Each of these starts working once its key is in .env, and is reported as unconfigured until then.
  # Delete those that you will not use.
  x:          {type: x, channel: stream, max_posts: 200}   # billed by the post
  bluesky:    {type: bluesky, channel: stream}
  mastodon:   {type: mastodon, channel: stream}   # without a token it can only try hashtags
  factchecks: {type: factcheck, channel: record}

  # library:  {type: corpus, channel: record, path: library}
  # wires:    {type: feed, channel: record, urls: [https://wire.example/rss]}

# Ceilings for one run. At one of them the run pauses, and the next finishes it.
budget: {usd: 5}

# The password goes in SMTP_PASSWORD.
# email: {host: smtp.example.org, security: starttls, username: desk, from: desk@example.org}

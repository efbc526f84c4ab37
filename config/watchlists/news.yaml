# A starting point: put in your own claims, and the sources that your desk believes.
name: news
# recipients: [you@example.org]
timezone: UTC
sources: [hackernews, mastodon, x, bluesky, web, news, wikipedia, factchecks]

# Authoritative for the claims below. One of these can establish or contradict a claim alone.
primary: [nasa.gov, esa.int, noaa.gov, wmo.int, copernicus.eu]
# Two of these can.
trusted:
  [apnews.com, reuters.com, afp.com, bbc.com, bbc.co.uk, npr.org, theguardian.com, nytimes.com, washingtonpost.com,
   wsj.com, ft.com, bloomberg.com, economist.com, dw.com, abc.net.au, cbc.ca, fullfact.org, factcheck.org,
   politifact.com, snopes.com]
# Satire.
ignore: [theonion.com, babylonbee.com]

claims:
  - 2024 was the warmest year on record.
  - The Great Wall of China is visible from the Moon.
topics:
  - Artemis Moon landing

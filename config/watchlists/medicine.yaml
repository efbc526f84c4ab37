# A starting point: put in your own claims, and the sources that your desk believes.
name: medicine
# recipients: [you@example.org]
timezone: UTC
sources: [hackernews, mastodon, x, bluesky, papers, web, factchecks]

primary: [who.int, fda.gov, ema.europa.eu, nice.org.uk]
trusted: [cochranelibrary.com, cochrane.org, nejm.org, thelancet.com, bmj.com, jamanetwork.com, nature.com, nhs.uk]
# One paper is never enough.
min_record_origins: 2

claims:
  - Semaglutide reduces the risk of heart attack in adults with obesity.
  - Vitamin C prevents the common cold.

"""Publishers that cannot be recognised from their domain alone."""

WIRES = {
    "apnews.com": ("AP", "Associated Press", "The Associated Press"),
    "reuters.com": ("Reuters", "REUTERS", "Thomson Reuters"),
    "afp.com": ("AFP", "Agence France-Presse"),
    "bloomberg.com": ("Bloomberg", "Bloomberg News"),
    "upi.com": ("UPI",),
    "dpa.com": ("dpa",),
    "pa.media": ("PA Media",),
    "ansa.it": ("ANSA",),
    "efe.com": ("EFE",),
    "ptinews.com": ("PTI",),
    "xinhuanet.com": ("Xinhua",),
    "kyodonews.net": ("Kyodo",),
}

NAMES = WIRES | {
    "wsj.com": ("Wall Street Journal",),
    "nytimes.com": ("New York Times", "NYT"),
    "ft.com": ("Financial Times",),
    "latimes.com": ("Los Angeles Times",),
    "washingtonpost.com": ("WaPo",),
    "nypost.com": ("New York Post",),
    "smh.com.au": ("Sydney Morning Herald",),
    "scmp.com": ("South China Morning Post",),
    "dw.com": ("Deutsche Welle",),
    "nejm.org": ("New England Journal of Medicine",),
    "jamanetwork.com": ("JAMA",),
}

SISTER_DOMAINS = {
    "bbc.co.uk": "bbc.com",
    "guardian.co.uk": "theguardian.com",
    "ap.org": "apnews.com",
    "reuters.co.uk": "reuters.com",
    "dailymail.com": "dailymail.co.uk",
    "cochranelibrary.com": "cochrane.org",
}
"""Another domain of the same publisher."""

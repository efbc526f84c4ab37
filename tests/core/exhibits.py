"""Fictional documents with their readings already made."""

from datetime import date

from claimwatch.core.admission import Exhibit
from claimwatch.core.claims import Claim, Policy
from claimwatch.core.documents import Document, Mark, Reading
from claimwatch.core.verdict import decide

SUPPORTS = [
    "Police closed the Elwick bridge to traffic on Monday after cracks were found in a pier.",
    "No vehicles may cross the Elwick bridge, which has been shut to traffic since the inspection.",
    "Just got turned around, the Elwick bridge is closed to all traffic.",
    "Avoid downtown tonight. They have shut the Elwick bridge and no traffic is getting across.",
]
REFUTES = [
    "The Elwick bridge is not closed and remains open to traffic in both directions.",
    "Despite the rumours, nobody has closed the Elwick bridge, and cars are crossing it as usual.",
    "I drove over the Elwick bridge five minutes ago. It is open to traffic, not closed.",
]
REPORTS = [
    "Several drivers claim that barriers have gone up on the Elwick bridge.",
    "A closure of the harbour crossing is rumoured, though officials would only say they are looking into it.",
]


def stance_of(text):
    for stance, known in (("refutes", REFUTES), ("reports", REPORTS), ("supports", SUPPORTS)):
        if found := next((sentence for sentence in known if sentence in text), None):
            return Mark(stance=stance, quote=found)
    return None


def read(document, *marks):
    return Exhibit(document, Reading(reader="test", marks=marks or tuple(filter(None, [stance_of(document.text)]))))


def site(name, text, path="story", **more):
    return read(Document(text=text, url=f"https://{name}.example/{path}", source="press", **more))


def post(author, text, number=1, **more):
    url = f"https://x.com/{author}/status/{number}"
    return read(Document(text=text, url=url, author=author, channel="stream", source="posts", **more))


def claim(day=20, **policy):
    text = "The Elwick bridge is closed to traffic."
    return Claim(watchlist="harbour", id="bridge", text=text, as_of=date(2026, 3, day), policy=Policy(**policy))


def verdict(*exhibits, day=20, **policy):
    return decide(claim(day, **policy), exhibits)


def label(*exhibits, **policy):
    return verdict(*exhibits, **policy).label


def why(verdict):
    return sorted(exclusion.why for exclusion in verdict.excluded)

"""Each claim's latest ruling as a schema.org ClaimReview. It says what a report would, reviews included."""

from collections.abc import Iterator

from claimwatch.core.rulings import Evidence
from claimwatch.core.types import Label, Stance
from claimwatch.report.export.archive import Archive, Node, filled, json_ld
from claimwatch.report.lines import Line
from claimwatch.report.wording import web_address

# The other labels say how little is known, which is no place on a scale from false to true.
_RATINGS = {Label.CONTRADICTED: 1, Label.DISPUTED: 3, Label.ESTABLISHED: 5}


def write(archive: Archive) -> Iterator[str]:
    return json_ld("https://schema.org", map(_claim_review, archive.latest()))


def _claim_review(line: Line) -> Node:
    ruling = line.ruling
    appearances = {item.key: _work(item) for item in ruling.evidence if item.stance is not Stance.REFUTES}
    return filled(
        {
            "@type": "ClaimReview",
            "url": line.url,
            "claimReviewed": ruling.claim,
            "datePublished": ruling.as_of.isoformat(),
            "author": {"@type": "Organization", "name": f"claimwatch ({ruling.watchlist})"},
            "reviewRating": _rating(line),
            "reviewBody": " ".join(filter(None, [line.reason, line.review])),
            "itemReviewed": filled({"@type": "Claim", "text": ruling.claim, "appearance": [*appearances.values()]}),
            "citation": [
                {"@type": "Quotation", "text": item.quote, "isPartOf": _work(item)}
                for item in ruling.evidence
                if item.quote
            ],
        }
    )


def _rating(line: Line) -> Node:
    rating: Node = {"@type": "Rating", "alternateName": line.verdict}
    if line.standing in _RATINGS and not line.awaiting:
        rating |= {"ratingValue": _RATINGS[line.standing], "worstRating": 1, "bestRating": 5}
    return rating


def _work(item: Evidence) -> Node:
    return filled(
        {
            "@type": "CreativeWork",
            "url": web_address(item.url),
            "name": item.title or item.publisher,
            "datePublished": item.published and item.published.isoformat(),
        }
    )

"""Every stored ruling's provenance in W3C PROV-O, as JSON-LD that needs no context from the network."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from claimwatch.core.reviews import Review
from claimwatch.core.rulings import Evidence, Ruling
from claimwatch.core.types import fingerprint
from claimwatch.report.export.archive import Archive, Entry, Node, filled, json_ld
from claimwatch.report.wording import web_address

_RELATIONS = (
    *("wasGeneratedBy", "wasDerivedFrom", "wasRevisionOf", "wasQuotedFrom", "wasAttributedTo"),
    *("wasAssociatedWith", "atLocation"),
)
_CONTEXT = {
    "prov": "http://www.w3.org/ns/prov#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "cw": {"@id": "urn:claimwatch:", "@prefix": True},
    "name": "http://www.w3.org/2000/01/rdf-schema#label",
    "value": "prov:value",
    "generatedAtTime": {"@id": "prov:generatedAtTime", "@type": "xsd:dateTime"},
    "cw:night": {"@type": "xsd:date"},
    **{relation: {"@id": f"prov:{relation}", "@type": "@id"} for relation in _RELATIONS},
    **{f"cw:{stance}": {"@type": "@id"} for stance in ("supports", "refutes", "reports")},
}
_GATE = "cw:gate"


def write(archive: Archive) -> Iterator[str]:
    return json_ld(_CONTEXT, _graph(archive))


def _graph(archive: Archive) -> Iterator[Node]:
    yield {"@id": _GATE, "@type": ["prov:Agent", "prov:SoftwareAgent"], "name": "claimwatch"}
    for history in archive.histories():
        # A node that several claims share is written for each. Readers merge nodes by their id.
        yield from {node["@id"]: node for node in _of_claim(history)}.values()


def _of_claim(history: Sequence[Entry]) -> Iterator[Node]:
    before = None
    for entry in history:
        yield from _ruling(entry.ruling, before)
        for item in entry.ruling.evidence:
            yield from _evidence(item)
        for review in entry.reviews:
            yield from _review(review)
        before = entry.ruling


def _ruling(ruling: Ruling, before: Ruling | None) -> Iterator[Node]:
    quotes: dict[str, list[str]] = {}
    for item in ruling.evidence:
        quotes.setdefault(f"cw:{item.stance}", []).append(_quote_id(item))
    yield _entity(
        "Ruling",
        _id("ruling", ruling.serial),
        {
            "name": ruling.claim,
            "value": ruling.label,
            "cw:claim": ruling.key,
            "cw:night": ruling.as_of.isoformat(),
            "cw:rule": ruling.rule,
            "cw:reason": ruling.reason,
            "wasGeneratedBy": _id("run", ruling.run),
            "wasAttributedTo": _GATE,
            "wasRevisionOf": before and _id("ruling", before.serial),
            "wasDerivedFrom": [name for names in quotes.values() for name in names],
            **quotes,
        },
    )
    yield {"@id": _id("run", ruling.run), "@type": "prov:Activity", "name": ruling.run, "wasAssociatedWith": _GATE}


def _evidence(item: Evidence) -> Iterator[Node]:
    document, publisher = _id("document", fingerprint(item.key, item.sha256)), _id("publisher", item.publisher)
    place = {"cw:start": item.start, "cw:end": item.end}
    yield _entity("Quote", _quote_id(item), {"value": item.quote, "wasQuotedFrom": document, **place})
    yield _entity(
        "Document",
        document,
        {
            "name": item.title or item.document,
            "atLocation": web_address(item.url),
            "wasAttributedTo": publisher,
            "cw:published": item.published and item.published.isoformat(),
            "cw:sha256": item.sha256,
        },
    )
    yield {"@id": publisher, "@type": "prov:Agent", "name": item.publisher}


def _review(review: Review) -> Iterator[Node]:
    reviewer = _id("reviewer", review.reviewer)
    yield _entity(
        "Review",
        _id("review", review.id),
        {
            "value": review.action,
            "cw:label": review.label,
            "cw:reason": review.reason,
            "cw:struck": review.document,
            "generatedAtTime": review.at.isoformat(),
            "wasDerivedFrom": _id("ruling", review.ruling),
            "wasAttributedTo": reviewer,
        },
    )
    yield {"@id": reviewer, "@type": ["prov:Agent", "prov:Person"], "name": review.reviewer}


def _entity(kind: str, name: str, fields: Node) -> Node:
    return filled({"@id": name, "@type": ["prov:Entity", f"cw:{kind}"], **fields})


def _quote_id(item: Evidence) -> str:
    return _id("quote", fingerprint(item.key, item.sha256, item.start, item.end))


def _id(kind: str, name: object) -> str:
    return f"cw:{kind}:{quote(str(name), safe='')}"

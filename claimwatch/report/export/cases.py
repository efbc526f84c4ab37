"""Reviews as cases for `eval`: the documents that a ruling was made on, with the reviewer's label as gold."""

import json
import logging
from collections.abc import Iterator, Sequence
from datetime import UTC

from claimwatch.core import voices
from claimwatch.core.documents import Document
from claimwatch.core.reviews import Review, findings, standing
from claimwatch.core.rulings import Ruling, Why
from claimwatch.core.types import Label
from claimwatch.report.export.archive import Archive, Node, filled
from claimwatch.store import rulings

log = logging.getLogger(__name__)

# Every document of a case is read and counted, so it must not hold those that the reviewed ruling passed over.
_PASSED_OVER = {Why.NOT_READ, Why.EXPIRED, Why.IGNORED, Why.PUBLISHED_LATER, Why.DELETED, Why.STRUCK}
_TRUTH: dict[Label | None, bool] = {Label.ESTABLISHED: True, Label.CONTRADICTED: False}


def write(archive: Archive) -> Iterator[str]:
    for reviewed in archive.reviewed():
        for review, ruling in _settled(reviewed):
            if all(item.quote for item in ruling.evidence):
                yield json.dumps(_case(review, ruling, _documents(archive, review, ruling))) + "\n"
            else:
                log.warning("ruling %d makes no case: text that it quotes has been erased", review.ruling)


def _settled(reviewed: Sequence[tuple[Review, Ruling]]) -> Iterator[tuple[Review, Ruling]]:
    """The review that stands on each distinct finding. A strike names no label, so it makes no case."""
    by_finding: dict[object, dict[Review, Ruling]] = {}
    for review, ruling in reviewed:
        by_finding.setdefault(findings(ruling), {})[review] = ruling
    for same in by_finding.values():
        if (review := standing(list(same))).action != "strike":
            yield review, same[review]


def _documents(archive: Archive, review: Review, ruling: Ruling) -> list[Document]:
    left_out = {item.key for item in ruling.excluded if item.why in _PASSED_OVER}
    held = (exhibit.document for exhibit in rulings.exhibits(archive.store, review.ruling))
    return [document for document in held if document.text.strip() and document.key not in left_out]


def _case(review: Review, ruling: Ruling, documents: Sequence[Document]) -> Node:
    gold, policy = review.label or ruling.label, ruling.policy
    # A case's night ends at midnight UTC, which may be before the watchlist's did.
    night = max([ruling.as_of, *(d.published.astimezone(UTC).date() for d in documents if d.published)])
    trusted = dict.fromkeys([*policy.trusted, *(voices.voice(d) for d in documents if d.trusted)])
    fields = {
        "id": f"{ruling.key}#{ruling.serial}",
        "claim": ruling.claim,
        "as_of": night.isoformat(),
        "gold": gold,
        "gold_truth": _TRUTH.get(gold, "unknown"),
        "review": review.model_dump(mode="json", include={"action", "reviewer", "reason", "at"}),
        "trusted": list(trusted),
        **policy.model_dump(include={"primary", "claimant", "interested"}),
    }
    return filled(fields) | {"documents": [_written(document) for document in documents]}


def _written(document: Document) -> Node:
    shared = {"text", "url", "title", "author", "published", "channel", "snippet", "retracted", "primary"}
    links = list(filter(None, [*document.links, document.repost_of]))
    return filled(
        document.model_dump(mode="json", include=shared, exclude_defaults=True) | {"links": links, "doi": document.dois}
    )

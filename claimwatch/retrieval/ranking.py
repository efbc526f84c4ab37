"""Which of a keyword search's hits deserve reading. Reading costs some twenty times what reranking does."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from claimwatch.core.documents import Document
from claimwatch.core.errors import Unconfigured
from claimwatch.core.text import sentences
from claimwatch.retrieval.language import in_english
from claimwatch.retrieval.models import installed
from claimwatch.retrieval.relevance import coverage, gist, relevance

_log = logging.getLogger(__name__)

_SHORT_CHARS = 400
_RERANKED_AT_ONCE = 8
# On the cross-encoder's scale; benchmarks/accuracy/retrieval.py shows what they keep.
_CLEARLY_RELEVANT, _OFF_TOPIC, _NEAR_THE_BEST = 3.0, -2.0, 2.0
KEYWORD_WEIGHT = 10.0


@dataclass
class Hit:
    question: str
    document: Document
    relevance: float | None = None
    """None until the cross-encoder has scored it."""

    @cached_property
    def gist(self) -> str:
        return gist(self.question, self.document.title, self.document.text)

    @cached_property
    def coverage(self) -> float:
        return coverage(self.question, self.gist)

    @property
    def short(self) -> bool:
        return len(self.document.text) <= _SHORT_CHARS

    @cached_property
    def plain(self) -> bool:
        """Its words alone show that it is worth reading."""
        if self.short:
            return self.coverage >= 0.5
        spans = sentences(self.gist) if self.coverage >= 0.75 else []
        return any(coverage(self.question, span.of(self.gist)) >= 0.75 for span in spans)


class Reranker:
    """Goes by keywords alone without the [local] extra, or where its model cannot be had or cannot read."""

    def __init__(self) -> None:
        self._usable = installed()

    def worth_reading(self, hits: Sequence[Hit], keyword_scores: Sequence[float]) -> list[Hit]:
        """Best first, from hits in keyword order."""
        shares = [(hit, score / keyword_scores[0]) for hit, score in zip(hits, keyword_scores, strict=True)]
        likely = [(hit, share) for hit, share in shares if share >= 0.6 or hit.short or hit.coverage >= 0.5]
        if likely and self._usable and in_english(hits[0].question):
            try:
                _score([hit for hit, _ in likely])
                return _by_relevance(likely)
            except Unconfigured as error:
                self._usable = False
                _log.warning("Searching the corpus by keywords alone, since %s", error)
        return [hit for hit, share in likely if hit.plain or (share >= 0.6 and hit.coverage > 0.25)]


def _score(hits: Sequence[Hit]) -> None:
    """Go down the list for as long as most of it is relevant."""
    for start in range(0, len(hits), _RERANKED_AT_ONCE):
        page = hits[start : start + _RERANKED_AT_ONCE]
        new = [hit for hit in page if hit.relevance is None]
        for hit, score in zip(new, relevance([(hit.question, hit.gist) for hit in new]), strict=True):
            hit.relevance = float(score)
        if 2 * sum(map(_clearly_relevant, page)) <= len(page):
            return


def _by_relevance(shares: Sequence[tuple[Hit, float]]) -> list[Hit]:
    fused = [(hit, (hit.relevance or 0.0) + KEYWORD_WEIGHT * share) for hit, share in shares]
    best = max(score for hit, score in fused if hit.relevance is not None)
    return [
        hit
        for hit, score in sorted(fused, key=lambda entry: -entry[1])
        if _clearly_relevant(hit) or (_reaches(hit, _OFF_TOPIC) and score >= best - _NEAR_THE_BEST)
    ]


def _clearly_relevant(hit: Hit) -> bool:
    return _reaches(hit, _OFF_TOPIC if hit.short else _CLEARLY_RELEVANT) or hit.plain


def _reaches(hit: Hit, floor: float) -> bool:
    return hit.relevance is not None and hit.relevance >= floor

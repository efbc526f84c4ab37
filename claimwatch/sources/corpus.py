"""Documents on disk: a JSONL file, or a folder of text, Markdown, HTML, PDF and JSONL."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from pydantic import Field

from claimwatch.core.admission import published_on
from claimwatch.core.claims import Claim, Query
from claimwatch.core.documents import Document
from claimwatch.core.queries import queries_for
from claimwatch.retrieval.ranking import Hit, Reranker
from claimwatch.settings.strict import RelativePath
from claimwatch.sources.base import Context, Found, Source, SourceSettings
from claimwatch.sources.corpus_index import CorpusIndex, open_index

_PROBLEMS_SHOWN = 3
_HITS_KEPT = 4096


class CorpusSettings(SourceSettings):
    path: RelativePath
    limit: int = Field(25, ge=1, description="The most hits to weigh for one query; only the relevant are taken.")


class Corpus(Source[CorpusSettings]):
    Settings = CorpusSettings

    def __init__(self, name: str, settings: CorpusSettings, context: Context) -> None:
        super().__init__(name, settings, context)
        self._opening = threading.Lock()
        self._opened: CorpusIndex | None = None
        self._reranker = Reranker()
        # A claim's queries find mostly the same documents, and each is scored once.
        self._hit = lru_cache(_HITS_KEPT)(lambda question, place: Hit(question, self._index().documents[place]))

    def search(self, query: Query) -> Found:
        index = self._index()
        question, words = _wording(query)
        scores = dict(islice(_matches(index, words, query.claim), self.settings.limit))
        hits = self._reranker.worth_reading([self._hit(question, place) for place in scores], list(scores.values()))
        return Found([hit.document for hit in hits], _summary(index.problems))

    def refresh(self, documents: Sequence[Document]) -> dict[str, Document | None]:
        index = self._index()
        today = {entry.replace(source=self.name).key: entry for entry in index.documents}
        # Absence is not deletion: an export may have failed, or hold only the latest day.
        return {old.key: today[old.key] for old in documents if old.key in today}

    def _index(self) -> CorpusIndex:
        with self._opening:
            if self._opened is None:
                self._opened = open_index(self.settings.path, self.context.cache_dir)
            return self._opened


def _wording(query: Query) -> tuple[str, str]:
    """What to judge relevance by, and the words to look for.

    Rule-made queries are cut short for services that demand every word. An index does better with the whole claim.
    """
    claim = query.claim.text
    if (query.angle, query.text) in queries_for(claim):
        return claim, f"{claim} {query.text}"
    return query.text, query.text


def _matches(index: CorpusIndex, words: str, claim: Claim) -> Iterator[tuple[int, float]]:
    for place, score in index.keywords.ranked(words) if index.keywords else ():
        if (published_on(index.documents[place], claim) or claim.as_of) <= claim.as_of:
            yield place, score


def _summary(problems: Sequence[str]) -> str | None:
    more = [f"and {len(problems) - _PROBLEMS_SHOWN} more"] if len(problems) > _PROBLEMS_SHOWN else []
    return "; ".join([*problems[:_PROBLEMS_SHOWN], *more]) or None

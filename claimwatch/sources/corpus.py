"""Documents on disk: a JSONL file, or a folder of text, Markdown, HTML, PDF and JSONL."""

import threading
from collections.abc import Sequence
from datetime import date
from zoneinfo import ZoneInfo

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.settings.strict import RelativePath
from claimwatch.sources.base import Context, Found, Source, SourceSettings
from claimwatch.sources.corpus_index import CorpusIndex, open_index

_PROBLEMS_SHOWN = 3


class CorpusSettings(SourceSettings):
    path: RelativePath


class Corpus(Source[CorpusSettings]):
    Settings = CorpusSettings

    def __init__(self, name: str, settings: CorpusSettings, context: Context) -> None:
        super().__init__(name, settings, context)
        self._opening = threading.Lock()
        self._opened: CorpusIndex | None = None

    def search(self, query: Query) -> Found:
        index = self._index()
        if index.keywords is None:
            return Found(incomplete=_summary(index.problems))
        scores = index.keywords.scores(query.text)
        hits: list[int] = []
        for place in (-scores).argsort(kind="stable"):
            if len(hits) == self.settings.limit or scores[place] <= (0.4 * scores[hits[0]] if hits else 0):
                break
            if _published_on(index.documents[place], query.claim.policy.timezone) <= query.claim.as_of:
                hits.append(place)
        return Found([index.documents[place] for place in hits], _summary(index.problems))

    def refresh(self, documents: Sequence[Document]) -> dict[str, Document | None]:
        index = self._index()
        today = {entry.replace(source=self.name).key: entry for entry in index.documents}
        # An entry that seems to be gone may be the very one that could not be read.
        return {old.key: today.get(old.key) for old in documents if old.key in today or not index.problems}

    def _index(self) -> CorpusIndex:
        with self._opening:
            if self._opened is None:
                self._opened = open_index(self.settings.path, self.context.cache_dir)
            return self._opened


def _published_on(document: Document, timezone: str) -> date:
    return document.published.astimezone(ZoneInfo(timezone)).date() if document.published else date.min


def _summary(problems: Sequence[str]) -> str | None:
    more = [f"and {len(problems) - _PROBLEMS_SHOWN} more"] if len(problems) > _PROBLEMS_SHOWN else []
    return "; ".join([*problems[:_PROBLEMS_SHOWN], *more]) or None

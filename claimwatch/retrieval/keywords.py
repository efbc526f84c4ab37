"""BM25 over stemmed words in any script."""

import logging
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import Stemmer

from claimwatch.core.text import content_words


def terms(text: str) -> list[str]:
    # A stemmer must not be shared between threads, and is cheap to make.
    stems: list[str] = Stemmer.Stemmer("english", 0).stemWords(content_words(unicodedata.normalize("NFKC", text)))
    return stems


class KeywordIndex:
    def __init__(self, bm25: Any) -> None:
        self._bm25 = bm25

    @classmethod
    def build(cls, texts: Sequence[Sequence[str]]) -> Self:
        """From the `terms` of at least one text."""
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.
        bm25 = bm25s.BM25()
        bm25.index([list(text) or ["-"] for text in texts], show_progress=False)
        return cls(bm25)

    @classmethod
    def load(cls, folder: Path) -> Self:
        import bm25s

        return cls(bm25s.BM25.load(folder, show_progress=False))

    def save(self, folder: Path) -> None:
        self._bm25.save(folder, show_progress=False)

    def ranked(self, query: str) -> Iterator[tuple[int, float]]:
        """The place and score of each text that shares a word with the query, best first."""
        scores = self._bm25.get_scores_from_ids(self._bm25.get_tokens_ids(list(dict.fromkeys(terms(query)))))
        places = scores.nonzero()[0]
        for place in places[(-scores[places]).argsort(kind="stable")]:
            yield int(place), float(scores[place])

"""BM25 over stemmed words in any script."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import Stemmer

from claimwatch.core.text import content_words
from claimwatch.retrieval.models import Floats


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

        bm25 = bm25s.BM25()
        bm25.index([list(text) or ["-"] for text in texts], show_progress=False)
        return cls(bm25)

    @classmethod
    def load(cls, folder: Path) -> Self:
        import bm25s

        return cls(bm25s.BM25.load(folder, show_progress=False))

    def save(self, folder: Path) -> None:
        self._bm25.save(folder, show_progress=False)

    def scores(self, query: str) -> Floats:
        """One for each text; zero where it shares no word with the query."""
        known = self._bm25.get_tokens_ids(list(dict.fromkeys(terms(query))))
        scores: Floats = self._bm25.get_scores_from_ids(known)
        return scores.astype(np.float32)

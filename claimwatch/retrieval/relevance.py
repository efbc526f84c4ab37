"""How much a text bears on a claim, whichever side it takes."""

from collections.abc import Sequence

import numpy as np

from claimwatch.core.text import Span, sentences
from claimwatch.retrieval.keywords import terms
from claimwatch.retrieval.models import Floats, encoder

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
_GIST_CHARS = 700


def relevance(pairs: Sequence[tuple[str, str]]) -> Floats:
    """A cross-encoder's score for each claim and text: about -11 when they are unrelated, up to about 11."""
    if not pairs:
        return np.zeros(0, dtype=np.float32)
    return encoder(MODEL, classifier=True).run(pairs, 256, lambda model, batch: model(**batch).logits[:, 0])


def coverage(claim: str, text: str) -> float:
    """The share of the claim's terms that the text has."""
    wanted = set(terms(claim))
    return len(wanted.intersection(terms(text))) / len(wanted) if wanted else 0.0


def gist(claim: str, title: str | None, text: str) -> str:
    """The title and, in their order, as many of the sentences nearest to the claim as the cross-encoder should read."""
    wanted = set(terms(claim))
    shared = {span: len(wanted.intersection(terms(span.of(text)))) for span in sentences(text)}
    chosen: list[Span] = []
    room = _GIST_CHARS
    for span in sorted(shared, key=lambda span: -shared[span]):
        if room > _GIST_CHARS // 7 and (shared[span] or not chosen):
            chosen.append(span)
            room -= span.end - span.start
    return " ".join([title or "", *(span.of(text) for span in sorted(chosen))]).strip()

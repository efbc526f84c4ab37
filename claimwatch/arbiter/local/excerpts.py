"""The few sentences of a passage that the model reads, each with the neighbours that it needs to be understood."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from claimwatch.arbiter.base import GAP, Passage
from claimwatch.arbiter.local.wording import ADDRESSES_A_MODEL, DENIAL, LEANS_BACK, asks
from claimwatch.core.text import Span, sentences
from claimwatch.retrieval.language import in_english, mostly_english
from claimwatch.retrieval.relevance import coverage, relevance

_SHORT_CHARS = 320
_CANDIDATES = 10
_WINDOWS = 3
_TITLE_CHARS = 300
_NEIGHBOUR_CHARS = 200


@dataclass(frozen=True)
class Excerpt:
    claim: str
    passage: Passage
    windows: tuple[Span, ...]
    """Runs of whole sentences, the most relevant first."""

    @property
    def title(self) -> str:
        """Context for the text. It cannot be quoted, so it is withheld where it alone would decide the stance."""
        title = " ".join((self.passage.title or "").split())[:_TITLE_CHARS]
        answered = asks(title) or DENIAL.search(self.text)
        decides = not answered and coverage(self.claim, title) >= 0.75 and coverage(self.claim, self.text) <= 0.5
        return "" if decides or ADDRESSES_A_MODEL.search(title) or self.passage.text.startswith(title) else title

    @property
    def quotes(self) -> list[str]:
        """The windows in their order in the text, joined where they touch."""
        return [span.of(self.passage.text) for span in _joined(self.passage.text, self.windows)]

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.quotes).split())

    @property
    def premise(self) -> str:
        title = self.title
        stop = "" if not title or title[-1] in ".?!" else "?" if asks(title) else "."
        return f"{title}{stop} {self.text}".strip()

    def narrowed(self, window: Span) -> "Excerpt":
        return Excerpt(self.claim, self.passage, (window,))


def excerpts(pairs: Sequence[tuple[str, Passage]]) -> list[Excerpt]:
    """One for each claim and passage. It has no windows when the passage has nothing fit to read."""
    readable = [_readable(passage.text) for _, passage in pairs]
    candidates = [
        _candidates(claim, passage.text, spans) for (claim, passage), spans in zip(pairs, readable, strict=True)
    ]
    contested = [
        (claim, span.of(passage.text))
        for (claim, passage), spans in zip(pairs, candidates, strict=True)
        for span in spans
        if len(spans) > 1 and len(passage.text) > _SHORT_CHARS
    ]
    scores = dict(zip(contested, relevance(contested), strict=True))
    found = []
    for (claim, passage), spans, best in zip(pairs, readable, candidates, strict=True):
        ranked = sorted(best, key=lambda span: -scores.get((claim, span.of(passage.text)), 0))
        found.append(Excerpt(claim, passage, _windows(passage, spans, ranked)))
    return found


def _readable(text: str) -> list[Span]:
    spans, offset = [], 0
    for part in text.split(GAP):
        spans += [Span(offset + start, offset + end) for start, end in sentences(part)]
        offset += len(part) + len(GAP)
    return [span for span in spans if _fit_to_read(span.of(text))] if mostly_english(text) else []


def _fit_to_read(sentence: str) -> bool:
    return bool(re.search(r"\w", sentence)) and in_english(sentence) and not ADDRESSES_A_MODEL.search(sentence)


def _candidates(claim: str, text: str, spans: Sequence[Span]) -> list[Span]:
    return sorted(spans, key=lambda span: -coverage(claim, span.of(text)))[:_CANDIDATES]


def _windows(passage: Passage, spans: Sequence[Span], ranked: Sequence[Span]) -> tuple[Span, ...]:
    chosen = list(ranked if len(passage.text) <= _SHORT_CHARS else ranked[:_WINDOWS])
    if spans and asks(passage.title or "") and spans[0] not in chosen:
        chosen[-1] = spans[0]  # The text opens with the answer to its title.
    return tuple(dict.fromkeys(_in_context(passage.text, spans, spans.index(span)) for span in chosen))


def _in_context(text: str, spans: Sequence[Span], place: int) -> Span:
    """A sentence, with the one that it points back to and the one that denies it."""
    start, end = spans[place]
    before, after = spans[max(place - 1, 0)], spans[min(place + 1, len(spans) - 1)]
    if (
        LEANS_BACK.match(text, start)
        and len(before.of(text)) <= _NEIGHBOUR_CHARS
        and _touch(text, before, spans[place])
    ):
        start = before.start
    if DENIAL.search(after.of(text)) and _touch(text, spans[place], after):
        end = after.end
    return Span(start, end)


def _touch(text: str, first: Span, second: Span) -> bool:
    return not text[first.end : second.start].strip()


def _joined(text: str, spans: Iterable[Span]) -> list[Span]:
    runs: list[Span] = []
    for span in sorted(spans):
        if runs and _touch(text, runs[-1], span):
            runs[-1] = Span(runs[-1].start, max(runs[-1].end, span.end))
        else:
            runs.append(span)
    return runs

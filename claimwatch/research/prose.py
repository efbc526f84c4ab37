"""What a draft may say. The writer chooses words and order; it cannot change a verdict."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from claimwatch.core import particulars
from claimwatch.core.text import content_words, sentences, stems
from claimwatch.core.types import Label
from claimwatch.research.messages import Paragraph, Sentence

HEDGES: Mapping[Label, tuple[str, ...]] = {
    Label.ESTABLISHED: ("Sources confirm that",),
    Label.ATTRIBUTED: ("Several sources say:", "Several sources say that", "According to several sources,"),
    Label.DISPUTED: ("Sources disagree on this:", "Sources disagree on whether", "It is disputed whether"),
    Label.UNVERIFIED: (
        "One source says:",
        "One source says that",
        "One source reports that",
        "According to one source,",
    ),
    Label.CONTRADICTED: ("The record contradicts this claim:", "The record contradicts the claim that"),
}
"""The labels that pass, in the report's order, and how their sentences may open. The template takes the first."""
_AWAITING = ("Pending a reviewer's sign-off, sources say:",)

_CONNECTIVE = re.compile(r"(?:however|also|in addition|by contrast|in contrast|separately|finally|yet|but),? ", re.I)
_QUALIFIER = re.compile(
    r"\b(?:may|might|could|possibl[ey]|probabl[ey]|likely|appears?|seems?|suggests?|associated|linked|some|only"
    r"|about|nearly|almost|up to|at least|reportedly|allegedly)\b",
    re.I,
)
_LOADED = re.compile(
    r"\b(?:prove[dns]?|proof|confirm\w*|establish\w*|certain\w*|clear\w*|definit\w+|undoubted\w*|conclusive\w*|indeed"
    r"|facts?|true|truly|right\w*|correct\w*|wrong\w*|verified|known|all|always|every\w*|must|should|will|caus\w+"
    r"|because|therefore|cure[ds]?|prevent\w*|safe\w*|unsafe|harm\w*|increas\w+|decreas\w+|reduc\w+|rais\w+|ris(?:e|es|ing)"
    r"|rose|fell|fall\w*|lower\w*|higher|more|less|fewer|better|worse\w*|improv\w+|before|after|above|below|over|under"
    r"|hardly|barely|rarely|formerly|once|was|were|had)\b",
    re.I,
)
"""Words of certainty, cause, direction and time, which a sentence may have only if its claim has them."""
_OWN_WORDS = 0.25


class Passed(NamedTuple):
    """All that the writer is told of a claim."""

    name: str
    text: str
    label: Label
    awaiting_sign_off: bool = False

    @property
    def fact(self) -> bool:
        return self.label is Label.ESTABLISHED and not self.awaiting_sign_off

    @property
    def hedges(self) -> tuple[str, ...]:
        return _AWAITING if self.label is Label.ESTABLISHED and not self.fact else HEDGES[self.label]


def faults(draft: Sequence[Paragraph], claims: Mapping[str, Passed]) -> list[str]:
    """Why the draft cannot be printed. None of these repeats its words, since they are printed in its place."""
    written = [sentence for paragraph in draft for sentence in paragraph.sentences]
    found = [
        f"sentence {number} {fault}"
        for number, sentence in enumerate(written, start=1)
        for fault in _faults(sentence, claims)
    ]
    cited = {name for sentence in written for name in sentence.cites}
    against = [c.name for c in claims.values() if c.label in (Label.DISPUTED, Label.CONTRADICTED)]
    found += [f"it leaves out {name}, to which a source objects" for name in against if name not in cited]
    return found if written else ["it has no sentence"]


def template(claims: Iterable[Passed]) -> tuple[Paragraph, ...]:
    """A paragraph for each label, and a sentence for each claim, in the claim's own words."""
    by_label: dict[Label, list[Sentence]] = {label: [] for label in HEDGES}
    for claim in claims:
        text = claim.text if claim.fact else f"{claim.hedges[0]} {claim.text}"
        by_label[claim.label].append(Sentence(text=text, cites=(claim.name,)))
    return tuple(Paragraph(sentences=tuple(written)) for written in by_label.values() if written)


def _faults(sentence: Sentence, claims: Mapping[str, Passed]) -> Iterator[str]:
    if not sentence.cites or any(name not in claims for name in sentence.cites):
        yield "does not cite a claim that passed"
        return
    cited = [claims[name] for name in dict.fromkeys(sentence.cites)]
    if len({claim.hedges for claim in cited}) > 1:
        yield "cites claims with different labels"
        return
    body = _after_hedge(sentence.text, cited[0])
    if body is None:
        yield f"drops the hedge of a claim ruled {cited[0].label}: it must open “{cited[0].hedges[0]}”"
    else:
        yield from _departures(body, cited)


def _after_hedge(text: str, claim: Passed) -> str | None:
    """The hedge must open the sentence, since only there does it govern all of it."""
    text = " ".join(text.split())
    if connective := _CONNECTIVE.match(text):
        text = text[connective.end() :]
    for hedge in claim.hedges:
        if opening := re.match(rf"{re.escape(hedge.removesuffix(' that'))}(?: that)? ", text, re.I):
            return text[opening.end() :]
    return text if claim.fact else None


def _departures(body: str, cited: Sequence[Passed]) -> Iterator[str]:
    source = " ".join(claim.text for claim in cited)
    own = stems(body) - stems(source)
    if len(sentences(body)) > 1 or (";" in body and ";" not in source):
        yield "is more than one sentence"
    if particulars.additions(body, source):
        yield "adds a number or a name of its own"
    elif particulars.numbers(source) - particulars.numbers(body):
        yield "drops a number"
    if particulars.negated(body) != particulars.negated(source):
        yield "adds or drops a negation"
    if _found(_QUALIFIER, source) - _found(_QUALIFIER, body):
        yield "drops a qualifier of the claim's own"
    if _found(_LOADED, body) != _found(_LOADED, source):
        yield "changes a word of certainty, cause, direction or time"
    if len(own) > _OWN_WORDS * len(stems(body)) or not all(_keeps_its_words(claim.text, body) for claim in cited):
        yield "strays from the words of the claims that it cites"


def _keeps_its_words(claim: str, body: str) -> bool:
    """All of them, in order. No code can tell a synonym from an opposite, nor "A beat B" from "B beat A"."""
    written = iter(content_words(body))
    return all(word in written for word in content_words(claim))


def _found(pattern: re.Pattern[str], text: str) -> set[str]:
    return {word.casefold().removesuffix("s")[:5] for word in pattern.findall(text)}

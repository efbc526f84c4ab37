"""What a draft may say. The writer chooses what to tell and in what order; it cannot change a verdict."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from claimwatch.core import particulars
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

_CONNECTIVE = r"(?:(?i:however|also|in addition|by contrast|in contrast|separately|finally|yet|but),? )?"
_JOINT = r"(?:,? (?:and|but|while)|;) "
_THE = r"(?:[Tt]he )?"
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


class Passed(NamedTuple):
    """All that the writer is told of a claim."""

    name: str
    text: str
    label: Label
    awaiting_sign_off: bool = False
    conflicts: bool = False
    """With another claim that passed."""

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
    against = [c.name for c in claims.values() if c.conflicts or c.label in (Label.DISPUTED, Label.CONTRADICTED)]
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
    text, first = _plain(sentence.text), cited[0]
    # The hedge must open the sentence, since only there does it govern all of it.
    hedges = "|".join(re.escape(hedge.removesuffix(" that")) for hedge in first.hedges)
    opening = f"{_CONNECTIVE}(?:(?i:{hedges})(?: that)? ){'?' if first.fact else ''}"
    if cited[1:] and not all(claim.fact for claim in cited):
        # "One source says A and B" would put one source's words in another's mouth.
        yield "joins claims that are not all established"
    elif not (opened := re.match(opening, text)):
        yield f"drops the hedge of a claim ruled {first.label}: it must open “{first.hedges[0]}”"
    elif not re.fullmatch(opening + _stating(cited), text):
        added = particulars.additions(text[opened.end() :], " ".join(claim.text for claim in cited))
        yield "adds a number or a name of its own" if added else "does not keep to the words of the claims it cites"


def _stating(claims: Iterable[Passed]) -> str:
    """A pattern for the claims word for word. The smallest word can turn one: "rose by 4%" is not "rose to 4%"."""
    patterns = []
    for claim in claims:
        words = _plain(claim.text).split()
        first, *rest = [word for word in words if word not in ("The", "the")] or words
        spelt = [f"(?i:{re.escape(first[0])}){re.escape(first[1:])}", *map(re.escape, rest)]
        patterns.append(" ".join(_THE + word for word in spelt))
    return _JOINT.join(patterns)


def _plain(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT).split()).removesuffix(".")

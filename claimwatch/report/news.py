"""What is news to a reader, given what they were last told. No I/O."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from claimwatch.core.rulings import Cause, Evidence, Ruling, Why
from claimwatch.core.types import Frozen, Label, Stance, fingerprint, sha256
from claimwatch.report.lines import Line

Kind = Literal["correction", "change", "review", "new", "overtaken"]

_WITHDRAWN = {
    Why.RETRACTED: "has been retracted",
    Why.RELIES_ON_RETRACTED: "relies on a paper that has been retracted",
    Why.DELETED: "has been deleted",
}
_REWRITTEN = "has been rewritten, and the quoted passage is gone"


class Cited(Frozen):
    """A quote that a reader was shown. Its words are not kept, since its document may have to be erased."""

    key: str
    publisher: str
    stance: Stance
    sha256: str
    start: int
    end: int
    quote_sha256: str

    @classmethod
    def of(cls, item: Evidence) -> "Cited":
        place = item.model_dump(include={"key", "publisher", "stance", "sha256", "start", "end"})
        return cls(**place, quote_sha256=sha256(item.quote))


class Told(Frozen):
    """What one reader believes about one claim."""

    claim: str
    label: Label
    fact: bool
    as_of: date
    """The latest night on which the label is known to have held, whether or not an email went out."""
    sent: date | None = None
    serial: int | None = None
    cited: tuple[Cited, ...] = ()
    review: str | None = None


@dataclass(frozen=True)
class News:
    kind: Kind
    before: Told | None = None
    cause: Cause | None = None
    withdrawn: tuple[tuple[str, str], ...] = ()
    """Publishers that the reader was relying on, each with what became of its document."""


Rewritten = Callable[[Ruling, Cited], bool]
"""Whether a quote is missing from the version of its document that a ruling was made on."""


def news_for(line: Line, told: Told | None, rewritten: Rewritten) -> News | None:
    ruling = line.ruling
    if told and ruling.as_of < told.as_of:
        return News("overtaken", told) if line.standing not in (None, told.label) else None
    if line.standing is None:
        return None
    if told is None:
        return None if line.unruled else News("new")
    withdrawn = _withdrawn(ruling, told, rewritten)
    moved = line.standing is not told.label
    cause = ruling.change.cause if moved and ruling.change else None
    if moved or withdrawn:
        return News("correction" if told.fact else "change", told, cause, withdrawn)
    if ruling.claim != told.claim and not line.unruled:
        return News("new")
    if _review(line) not in (None, told.review) or (line.fact and not told.fact):
        return News("review", told)
    return None


def overnight(line: Line) -> News | None:
    """The news for a reader who saw the ruling before this one."""
    ruling = line.ruling
    if line.unruled:
        return None
    if ruling.change is None or ruling.change.from_ is line.standing:
        return News("new") if ruling.first else None
    label = ruling.change.from_
    fact = label is Label.ESTABLISHED and not ruling.policy.sign_off
    before = Told(claim=ruling.claim, label=label, fact=fact, as_of=ruling.as_of)
    return News("correction" if fact else "change", before, ruling.change.cause)


def after_telling(line: Line, told: Told | None, night: date) -> Told | None:
    """What the reader believes once they have been sent this line."""
    ruling = line.ruling
    if line.standing is None or (ruling.as_of < told.as_of if told else line.unruled):
        return told
    # A fact that goes back for sign-off has not been taken back, so its fall would still need a correction.
    fact = line.fact or (line.awaiting and told is not None and told.fact)
    return Told(
        claim=ruling.claim,
        label=line.standing,
        fact=fact,
        as_of=ruling.as_of,
        sent=night,
        serial=ruling.serial,
        cited=tuple(Cited.of(quote.evidence) for quote in line.quotes),
        review=_review(line),
    )


def after_silence(line: Line, told: Told | None) -> Told | None:
    """Notes that the label held until tonight, so that back-filling a night before this one is known as such."""
    if told is None or line.standing is not told.label:
        return told
    return told.replace(as_of=max(told.as_of, line.ruling.as_of))


def _review(line: Line) -> str | None:
    return fingerprint(line.note.action, line.note.at, line.note.reopened) if line.note else None


def _withdrawn(ruling: Ruling, told: Told, rewritten: Rewritten) -> tuple[tuple[str, str], ...]:
    relied_on = {
        Label.ESTABLISHED: (Stance.SUPPORTS,),
        Label.CONTRADICTED: (Stance.REFUTES,),
    }.get(told.label, tuple(Stance))
    gone = {item.key: _WITHDRAWN[item.why] for item in ruling.excluded if item.why in _WITHDRAWN}
    versions = {(item.key, item.sha256) for item in ruling.evidence}
    quotes = {(item.key, sha256(item.quote)) for item in ruling.evidence}
    fates = {}
    for cited in told.cited:
        stands = (cited.key, cited.sha256) in versions or (cited.key, cited.quote_sha256) in quotes
        if cited.stance in relied_on and cited.key in gone:
            fates[cited.key] = (cited.publisher, gone[cited.key])
        elif cited.stance in relied_on and not stands and rewritten(ruling, cited):
            fates[cited.key] = (cited.publisher, _REWRITTEN)
    return tuple(dict.fromkeys(fates.values()))

"""The arbiter that is a language model. It has no tools, and only marks passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from pydantic import BaseModel

from claimwatch.arbiter.base import Answer, Arbiter, Passage, Question
from claimwatch.arbiter.llm.models import Models
from claimwatch.arbiter.llm.prompts import Data, Role, Tier
from claimwatch.arbiter.llm.schemas import Expected
from claimwatch.arbiter.llm.wire import TooLarge
from claimwatch.core.claims import Claim
from claimwatch.core.documents import Mark, Reading
from claimwatch.core.errors import BadResponse, ServiceError
from claimwatch.core.types import Stance

ARBITER = Role("arbiter", Tier.STRONG, "arbiter.md")
PASSAGE_CHARS = 900
"""Sixteen of these, with the scouts' turns, keep a first check within 8,000 tokens."""

_TOKENS_PER_MARK = 100
_TITLE_CHARS = 120
_CONFIDENCE = {"high": 0.95, "medium": 0.75, "low": 0.55}


class _Mark(BaseModel):
    document: str
    quote: str
    stance: Stance
    certainty: Literal["high", "medium", "low"] = "medium"


class _Marked(BaseModel):
    claim: str
    marks: list[_Mark]


class _Reply(BaseModel):
    claims: list[_Marked]

    def marks(self, claim: str) -> list[_Mark] | None:
        """None when the claim was passed over, which is not the same as having no evidence."""
        entries = [entry for entry in self.claims if entry.claim.strip() == claim]
        return [mark for entry in entries for mark in entry.marks] if entries else None


@dataclass(frozen=True)
class _Sheet:
    """One claim and its passages, under the names that the model sees. These say nothing of who published what."""

    name: str
    claim: Claim
    passages: dict[str, Passage]

    def data(self) -> Iterator[Data]:
        yield Data(f"claim {self.name}, as of {self.claim.as_of}", self.claim.text)
        for name, passage in self.passages.items():
            dated = f", {passage.published.date()}" if passage.published else ""
            title = " ".join((passage.title or "").split())[:_TITLE_CHARS]
            heading = f"Title: {title}\n" if title and title not in passage.text else ""
            yield Data(f"document {name}{dated}", heading + passage.text)

    def answer(self, marks: Sequence[_Mark], reader: str) -> Answer:
        found: dict[str, list[Mark]] = {name: [] for name in self.passages}
        unknown = []
        for mark in marks:
            if (name := mark.document.strip()) in found:
                found[name].append(Mark(stance=mark.stance, quote=mark.quote, confidence=_CONFIDENCE[mark.certainty]))
            else:
                unknown.append(name[:80])
        readings = {self.passages[n].key: Reading(reader=reader, marks=tuple(dict.fromkeys(found[n]))) for n in found}
        return Answer(self.claim, readings, tuple(dict.fromkeys(unknown)))


@dataclass(frozen=True)
class ModelArbiter:
    name: str
    models: Models
    claims_per_call: int = 1
    passage_chars: int = PASSAGE_CHARS
    last_resort: Arbiter | None = None

    def read(self, questions: Sequence[Question]) -> Iterator[Answer]:
        """A bad reply does not hold up the other requests: it is raised last, and the caller may ask again alone."""
        questions = [question for question in questions if question.passages]
        size = self.claims_per_call
        waiting = [questions[start : start + size] for start in range(0, len(questions), size)]
        failure = None
        while waiting:
            pack = waiting.pop(0)
            try:
                yield from self._read_pack(pack)
            except TooLarge:
                waiting[:0] = _halves(pack)
            except BadResponse as error:
                failure = failure or error
        if failure:
            raise failure

    def _read_pack(self, pack: Sequence[Question]) -> Iterator[Answer]:
        try:
            answers = self._ask(pack)
        except ServiceError as error:
            worth_dividing = isinstance(error, TooLarge) or (isinstance(error, BadResponse) and len(pack) > 1)
            if worth_dividing or not self.last_resort:
                raise
            yield from self.last_resort.read(pack)
            return
        yield from answers
        if len(answers) < len(pack):
            raise BadResponse("the reply passed over a claim")

    def _ask(self, pack: Sequence[Question]) -> list[Answer]:
        sheets = _named(pack)
        documents = [name for sheet in sheets for name in sheet.passages]

        def answers_something(reply: _Reply) -> None:
            if all(reply.marks(sheet.name) is None for sheet in sheets):
                raise ValueError(f"'claims' has no entry whose 'claim' is {' or '.join(s.name for s in sheets)}")

        reply, reader = self.models.consult(
            replace(ARBITER, reply_tokens=_TOKENS_PER_MARK * (len(documents) + 1)),
            [data for sheet in sheets for data in sheet.data()],
            Expected(_Reply, {"claim": [sheet.name for sheet in sheets], "document": documents}, answers_something),
            [question.claim.key for question in pack],
            divisible=len(documents) > 1,
        )
        return [sheet.answer(marks, reader) for sheet in sheets if (marks := reply.marks(sheet.name)) is not None]


def _named(pack: Sequence[Question]) -> list[_Sheet]:
    numbers = count(1)
    return [
        _Sheet(
            f"c{n}", question.claim, {f"d{next(numbers)}": p for p in {p.key: p for p in question.passages}.values()}
        )
        for n, question in enumerate(pack, 1)
    ]


def _halves(pack: Sequence[Question]) -> list[list[Question]]:
    if len(pack) > 1:
        return [list(pack[: len(pack) // 2]), list(pack[len(pack) // 2 :])]
    claim, passages = pack[0].claim, pack[0].passages
    return [[Question(claim, passages[: len(passages) // 2])], [Question(claim, passages[len(passages) // 2 :])]]

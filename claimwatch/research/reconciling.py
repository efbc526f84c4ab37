"""The reconciler, who sees only those pairs of claims that are about the same thing. It never changes a label."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal

from pydantic import BaseModel

from claimwatch.arbiter.base import Passage, Question
from claimwatch.arbiter.llm import Data
from claimwatch.core import particulars
from claimwatch.core.errors import Unconfigured
from claimwatch.core.text import stems
from claimwatch.core.types import Stance
from claimwatch.research.inquiry import Inquiry
from claimwatch.research.messages import Commission, Reconcile, Relation
from claimwatch.research.prose import Passed
from claimwatch.research.roles import RECONCILER
from claimwatch.research.writing import passed_claims
from claimwatch.retrieval.embeddings import embed

_ALIKE = 0.75
_ALIKE_IN_WORDS = 0.5
_MOST_PAIRS = 6

Pair = tuple[Passed, Passed]
Kinship = Literal["same", "conflict", "distinct"]


class _Decision(BaseModel):
    pair: str
    relation: Kinship


class _Reply(BaseModel):
    pairs: list[_Decision]


def reconcile(inquiry: Inquiry, _: Sequence[Reconcile]) -> None:
    claims = list(passed_claims(inquiry).values())
    pairs = {f"p{number}": pair for number, pair in enumerate(_related(claims), start=1)}
    common = particulars.common_words(" ".join(claim.text for claim in claims))
    for name, relation in _decisions(inquiry, pairs).items() if pairs else ():
        one, other = pairs[name]
        mergeable = one.label is other.label and not particulars.differ(one.text, other.text, common)
        if relation == "conflict" or (relation == "same" and mergeable):
            same = relation == "same"
            inquiry.board.post(
                Relation(sender=RECONCILER.name, recipient="writer", one=one.name, other=other.name, same=same)
            )
    if claims:
        inquiry.board.post(Commission(sender=RECONCILER.name, recipient="writer"))


def _related(claims: Sequence[Passed]) -> list[Pair]:
    """Nearest first."""
    places = list(combinations(range(len(claims)), 2))
    try:
        vectors = embed([claim.text for claim in claims] if places else [])
        margins = {(a, b): float(vectors[a] @ vectors[b]) - _ALIKE for a, b in places}
    except Unconfigured:
        bags = [stems(claim.text) for claim in claims]
        margins = {(a, b): len(bags[a] & bags[b]) / (len(bags[a] | bags[b]) or 1) - _ALIKE_IN_WORDS for a, b in places}
    near = sorted((place for place in places if margins[place] >= 0), key=lambda place: -margins[place])
    return [(claims[a], claims[b]) for a, b in near[:_MOST_PAIRS]]


def _decisions(inquiry: Inquiry, pairs: dict[str, Pair]) -> dict[str, Kinship]:
    if inquiry.run.models is None:
        return {name: _read_both_ways(inquiry, pair) for name, pair in pairs.items()}
    prompt = [Data(f"pair {name}", f"{one.text}\n{other.text}") for name, (one, other) in pairs.items()]
    reply = inquiry.ask(RECONCILER, prompt, _Reply)
    return {each.pair: each.relation for each in reply.pairs if each.pair in pairs} if reply else {}


def _read_both_ways(inquiry: Inquiry, pair: Pair) -> Kinship:
    def stances() -> Iterator[Stance]:
        questions = [Question(inquiry.claim.replace(text=a.text), [Passage(b.text)]) for a, b in (pair, pair[::-1])]
        for answer in inquiry.run.arbiter.read(questions):
            yield from {mark.stance for reading in answer.readings.values() for mark in reading.marks}

    found = list(stances())
    return "same" if found == [Stance.SUPPORTS] * 2 else "conflict" if found == [Stance.REFUTES] * 2 else "distinct"

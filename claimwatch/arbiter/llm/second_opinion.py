"""A true quote can still be misread, so a second reader may check the first one's stances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from claimwatch.arbiter.base import Answer, Arbiter, Question
from claimwatch.core.documents import Reading
from claimwatch.core.types import Stance


@dataclass(frozen=True)
class SecondOpinion:
    first: Arbiter
    second: Arbiter

    @property
    def name(self) -> str:
        return self.first.name

    @property
    def passage_chars(self) -> int:
        return self.first.passage_chars

    @property
    def claims_per_call(self) -> int:
        return self.first.claims_per_call

    def read(self, questions: Sequence[Question]) -> Iterator[Answer]:
        passages = {passage.key: passage for question in questions for passage in question.passages}
        for answer in self.first.read(questions):
            readings = dict(answer.readings)
            marked = [passages[key] for key, r in readings.items() if r.marks and r.reader != self.second.name]
            for opinion in self.second.read([Question(answer.claim, marked)] if marked else []):
                readings |= {key: weighed(readings[key], other) for key, other in opinion.readings.items()}
            yield replace(answer, readings=readings)


def weighed(reading: Reading, opinion: Reading) -> Reading:
    """Support can print as fact, so it needs the second reader's agreement. A refutation falls only to its opposite."""
    if opinion.set_aside:
        return reading
    stances = {mark.stance for mark in opinion.marks}
    stands = {
        Stance.SUPPORTS: Stance.SUPPORTS in stances,
        Stance.REFUTES: stances != {Stance.SUPPORTS},
        Stance.REPORTS: True,
    }
    kept = tuple(mark for mark in reading.marks if stands[mark.stance])
    return reading.replace(marks=kept, set_aside=None if kept else "second_opinion")

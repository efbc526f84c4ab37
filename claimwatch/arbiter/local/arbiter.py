"""The local reader, behind the interface that every arbiter has."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from claimwatch.arbiter.base import Answer, Question
from claimwatch.arbiter.local.reader import READER, read
from claimwatch.core.types import Usage
from claimwatch.outbound.meter import Meter
from claimwatch.retrieval.models import require_installed


class LocalArbiter:
    name = READER
    passage_chars = 4000
    claims_per_call = 16

    def __init__(self, meter: Meter) -> None:
        self._meter = meter

    def read(self, questions: Sequence[Question]) -> Iterator[Answer]:
        require_installed()
        pairs = [(question.claim.text, passage) for question in questions for passage in question.passages]
        with ExitStack() as charges:
            for question in questions:
                claims = [question.claim.key]
                charges.enter_context(self._meter.charge("arbiter", READER, Usage(model_calls=1), claims, free=True))
            readings = iter(read(pairs))
        for question in questions:
            yield Answer(question.claim, {passage.key: next(readings) for passage in question.passages})

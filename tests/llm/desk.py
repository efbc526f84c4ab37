"""Fictional claims, and short ways to put them to a model."""

from datetime import date

from claimwatch.arbiter.base import Answer, Passage, Question
from claimwatch.arbiter.choice import choose
from claimwatch.core.claims import Claim, default_id
from claimwatch.core.documents import Reading
from claimwatch.outbound.limiter import Limiters
from claimwatch.settings.arbiter import ArbiterSettings
from claimwatch.settings.strict import parse

BRIDGE = "The Elwick bridge is closed to traffic."
TOLLS = "Harbour tolls doubled in March."


def settings(**given):
    return parse(ArbiterSettings, given, "claimwatch.yaml")


def chosen(server, meter, instead=None, **given):
    return choose(settings(**server.settings | getattr(server, "extra", {}) | given), meter, Limiters(), instead)


def claim(text=BRIDGE):
    return Claim(watchlist="harbour", id=default_id(text), text=text, as_of=date(2026, 4, 2))


def question(text, *passages):
    return Question(claim(text), [Passage(passage) for passage in passages])


def notes(meter, kind):
    return [note for note in meter.notes if note["kind"] == kind]


class FakeLocal:
    """Stands for the NLI model, giving every passage the same marks."""

    name = "local"
    passage_chars = 1234
    claims_per_call = 1
    marks = ()

    def __init__(self, meter):
        pass

    def read(self, questions):
        for each in questions:
            yield Answer(each.claim, {p.key: Reading(reader="local", marks=self.marks) for p in each.passages})

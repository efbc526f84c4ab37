"""The real models, on sentences of the kind that a desk meets."""

from datetime import date
from pathlib import Path

import numpy as np
import pytest
import yaml

from claimwatch.arbiter.base import GAP, Passage, Question
from claimwatch.arbiter.local import LocalArbiter, features
from claimwatch.arbiter.local.reader import read
from claimwatch.core.claims import Claim
from claimwatch.retrieval.models import encoder
from tests.support.meter import RecordingMeter

pytestmark = pytest.mark.slow

CLAIM = "The Elwick bridge is closed to traffic."
CLOSED = "Police closed the Elwick bridge to traffic on Monday."
FILLER = "The council met on Tuesday. The school roof needs work. A playground will open in May. " * 4
LABELLED = yaml.safe_load(Path(__file__).with_name("readings.yaml").read_text(encoding="utf-8"))


def marks(text, title=None):
    [reading] = read([(CLAIM, Passage(text, title))])
    return [(mark.stance, mark.quote) for mark in reading.marks]


@pytest.mark.parametrize("claim", LABELLED)
def test_everyday_sentences_get_their_stance(claim):
    labels = {text: label for label, texts in LABELLED[claim].items() for text in texts}
    readings = read([(claim, Passage(text)) for text in labels])
    said = {text: r.marks[0].stance if r.marks else "neutral" for text, r in zip(labels, readings, strict=True)}
    allowed = {"unproven": ("neutral", "refutes"), "not_against": ("supports", "reports")}
    assert {text: got for text, got in said.items() if got not in allowed.get(labels[text], [labels[text]])} == {}


def test_a_long_text_is_quoted_by_the_sentence_that_matters():
    assert marks(f"{FILLER}{CLOSED} {FILLER}") == [("supports", CLOSED)]


def test_a_debunk_is_quoted_with_its_denial():
    debunk = "Posts say that the Elwick bridge is closed to traffic. That is false."
    assert marks(f"{FILLER}{debunk} {FILLER}") == [("refutes", debunk)]


def test_no_quote_crosses_a_gap():
    found = marks(f"Engineers inspected the Elwick bridge.{GAP}The bridge is now closed to traffic.")
    assert found
    assert not any("[…]" in quote for _, quote in found)


def test_a_title_is_context_and_never_evidence():
    assert marks("It is now closed to traffic.", title="Elwick bridge") == [
        ("supports", "It is now closed to traffic.")
    ]
    assert marks("The Elwick bridge was built in 1931.", title=CLAIM) == []
    assert marks("Subscribe to keep reading.", title=CLAIM) == []


def test_other_languages_are_set_aside_and_blank_text_is_not():
    texts = ["Die Elwick-Brücke ist für den Verkehr gesperrt. Stau.", "Elwick大桥已经关闭。", " ", "..."]
    readings = read([(CLAIM, Passage(text)) for text in texts] + [("Мост закрыт.", Passage(CLOSED))])
    assert [bool(reading.set_aside) for reading in readings] == [True, True, False, False, True]
    assert not any(reading.marks for reading in readings)


def test_every_passage_is_answered_and_every_claim_charged():
    meter, passages = RecordingMeter(), [Passage(CLOSED), Passage("Rain is due.")]
    claims = [Claim(watchlist="w", id=text, text=text, as_of=date(2026, 4, 2)) for text in (CLAIM, "Rain is due.")]
    answers = list(LocalArbiter(meter).read([Question(claim, passages) for claim in claims]))
    marked = [[bool(answer.readings[passage.key].marks) for passage in passages] for answer in answers]
    assert marked == [[True, False], [False, True]]
    assert [usage.model_calls for *_, usage in meter.charges] == [1, 1]


def test_the_quick_forward_pass_agrees_with_the_stock_one():
    pairs = [(CLOSED, CLAIM), ("It is open.", CLAIM), (FILLER * 2 + CLOSED, CLAIM)]
    stock = encoder(features.MODEL, classifier=True).run(pairs, 320, lambda model, batch: model(**batch).logits)
    assert np.allclose(features.infer(pairs)[:, :3], stock, atol=0.2)

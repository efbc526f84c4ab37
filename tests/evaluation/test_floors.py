"""Small seeded samples of the held-out data, through the whole path. Each floor is a few errors below its score."""

import pytest

from benchmarks.accuracy.measure import prepare
from claimwatch.evaluation.gold import load_labelled
from claimwatch.evaluation.running import evaluate
from claimwatch.pipeline.desk import open_desk
from tests.support.data import DATA, needs_data

pytestmark = [pytest.mark.slow, needs_data]


@pytest.fixture
def scores(tmp_path, monkeypatch):
    monkeypatch.setattr("benchmarks.accuracy.datasets.DATA", DATA)
    monkeypatch.setattr("benchmarks.accuracy.datasets.CORPUS", DATA / "scifact/corpus.jsonl")

    def scores(dataset, count):
        settings, cases = prepare(dataset, tmp_path, count)
        with open_desk(settings) as desk:
            return evaluate(desk, load_labelled(cases), lambda _: None)

    return scores


def test_scifact(scores):
    found = scores("scifact", 20)
    assert found.abstract_f1 >= 0.45
    assert found.retrieval_recall >= 0.7


def test_averitec(scores):
    assert scores("averitec", 20).accuracy >= 0.6


def test_emergent(scores):
    assert scores("emergent", 15).stances.macro_f1 >= 0.58

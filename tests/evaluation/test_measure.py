"""The cases that the published figures rest on."""

import json

import pytest

from benchmarks.accuracy import datasets
from benchmarks.accuracy.measure import prepare
from claimwatch.evaluation.gold import load_labelled
from claimwatch.settings.cases import parse_case


@pytest.fixture(autouse=True)
def rumours(tmp_path, monkeypatch):
    cases = [
        {
            "id": f"rumour-{number}",
            "claim": f"Pier {number} is closed.",
            "gold": "supported",
            "gold_truth": ("true", "false", "unknown")[number % 3],
            "documents": [{"text": f"Pier {number} shuts", "gold_stance": "supports"}],
        }
        for number in range(60)
    ]
    (tmp_path / "emergent.jsonl").write_text("\n".join(map(json.dumps, cases)))
    monkeypatch.setattr(datasets, "DATA", tmp_path)


def test_settled_held_out_rumours_get_the_watchlists_outlets_and_a_post(tmp_path):
    watchlist = tmp_path / "news.yaml"
    watchlist.write_text("trusted: [harbourtimes.example]")
    _, path = prepare("emergent", tmp_path / "out", watchlist=watchlist, post=True)
    labelled = load_labelled(path)
    assert {gold.truth for _, gold in labelled} == {True, False}
    assert {case.id for case, _ in labelled}.isdisjoint(c["id"] for c in datasets.cases("emergent", held_out=False))
    for case, _ in labelled:
        assert case.trusted == ("harbourtimes.example",)
        assert [document.channel for document in case.documents] == ["record", "stream"]


def test_a_case_is_the_same_without_its_right_answers(tmp_path):
    _, path = prepare("emergent", tmp_path / "out")
    case, _ = load_labelled(path)[0]
    assert case == parse_case({"id": case.id, "claim": case.claim, "documents": [{"text": case.documents[0].text}]})

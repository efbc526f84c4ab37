"""`claimwatch eval`, with the real Gemini client against a loopback server."""

import json
from xml.etree import ElementTree

import pytest

from claimwatch.cli import main
from tests.support.models import KEY, gemini

CLOSED = "The Elwick bridge is closed to traffic."
OPEN = "The Elwick bridge is not closed to traffic."
CASES = [
    {
        "id": "true",
        "claim": CLOSED,
        "gold": "supported",
        "documents": [{"text": CLOSED, "gold_stance": "supports"}, {"text": "Rain is due.", "gold_stance": "neutral"}],
    },
    {"id": "denied", "claim": CLOSED, "gold": "contradicted", "documents": [{"text": OPEN, "gold_stance": "refutes"}]},
    {
        "id": "spoof",
        "claim": "Tolls doubled in March.",
        "gold": "disputed",
        "gold_truth": "false",
        "documents": [{"text": "Tolls doubled in March.", "primary": True}],
    },
]


@pytest.fixture
def server(monkeypatch, quick_retries):
    monkeypatch.setenv("GOOGLE_GENAI_API_KEY", KEY)
    with gemini() as server:
        yield server


@pytest.fixture
def run(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(cases, *options, command=("eval",), **settings):
        (tmp_path / "claimwatch.yaml").write_text(json.dumps({"arbiter": server.settings} | settings))
        (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
        return main([*command, "cases.jsonl", *options]), *capsys.readouterr()

    return run


def test_scores_labels_stances_confidence_and_cost(run, server):
    status, out, _ = run(CASES, "--json")
    scores = json.loads(out)
    assert status == 0
    assert scores["f1"] == {"contradicted": 1, "disputed": 0, "supported": 0.667}
    assert scores["confusion"]["disputed"]["supported"] == 1
    assert (scores["false_as_fact"], scores["false_claims"]) == (["spoof"], 2)
    assert scores["stances"]["macro_f1"] == 1
    assert scores["calibration"]["count"] == 3
    assert scores["usage"]["model_calls"] == len(server.asked)
    assert not any("gold" in asked.user for asked in server.asked)


def test_prints_a_summary_and_writes_the_plot_and_rulings(run, tmp_path):
    _, out, _ = run(CASES, "--plot", "plot.svg", "--rulings", "rulings.jsonl")
    assert "False claims printed as fact: 1 of 2 (spoof)\n" in out
    assert ElementTree.parse(tmp_path / "plot.svg").findall("{*}circle")
    rulings = map(json.loads, (tmp_path / "rulings.jsonl").read_text().splitlines())
    assert [ruling["label"] for ruling in rulings] == ["unverified", "contradicted", "established"]


def test_neither_reuses_nor_adds_to_the_desks_readings(run, server):
    run(CASES)
    once = len(server.asked)
    run(CASES, command=("check", "--cases"))
    run(CASES)
    assert len(server.asked) == 3 * once


def test_scores_retrieval_against_the_configured_sources(run, tmp_path, monkeypatch):
    monkeypatch.setattr("claimwatch.retrieval.ranking.installed", lambda: False)
    corpus = [{"id": "found", "text": CLOSED}, {"id": "missed", "text": "Nobody may cross."}]
    (tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, corpus)))
    evidence = {name: {"stance": "supports"} for name in ("found", "missed")}
    sources = {"library": {"type": "corpus", "channel": "record", "path": "corpus.jsonl"}}
    _, out, _ = run([{"claim": CLOSED, "gold": "supported", "gold_evidence": evidence}], "--json", sources=sources)
    assert (json.loads(out)["retrieval_recall"], json.loads(out)["abstract_f1"]) == (0.5, 0.667)


def test_scores_the_direct_verdict_beside_the_gated_one(run, server):
    server.always["direct_verdict"] = {"verdict": "supported"}
    scores = json.loads(run(CASES, "--direct", "--json")[1])
    assert scores["direct"]["false_as_fact"] == ["denied", "spoof"]
    assert scores["direct"]["usage"]["model_calls"] == 3
    assert scores["accuracy"] > scores["direct"]["accuracy"]


def test_a_case_that_was_not_ruled_counts_as_wrong(run, server):
    server.always["arbiter"] = "not JSON"
    status, out, _ = run([CASES[0] | {"gold": "unsupported"}])
    assert status == 1
    assert "Not ruled, and counted as wrong: 1." in out
    assert "Accuracy 0.000" in out


@pytest.mark.parametrize(
    ("change", "options", "complaint"),
    [
        ({"gold": None}, (), "needs a 'gold' label"),
        ({"gold": "suported"}, (), "did you mean 'supported'?"),
        ({"gold_truth": "perhaps"}, (), "unknown gold_truth"),
        ({"gold_evidence": ["d1"]}, (), "gold_evidence should look like"),
        ({"documents": None}, (), "no source to search"),
        ({"gold": "disputed"}, ("--plot", "plot.svg"), "known to be true or false"),
        ({}, ("--rulings", "cases.jsonl"), "would destroy the cases"),
        ({}, ("--plot", "nowhere/plot.svg"), "cannot be written"),
    ],
)
def test_bad_input_is_named_before_anything_is_spent(run, server, change, options, complaint):
    status, _, err = run([CASES[0] | change], *options)
    assert (status, server.asked) == (2, [])
    assert complaint in err

"""The keyless path, really judged by the pretrained model."""

import shutil
from datetime import date

import pytest

from claimwatch.cli import main
from claimwatch.pipeline.desk import open_desk
from claimwatch.templating import bundled
from tests.support.data import ROOT
from tests.support.desk import lines, sweep_desk

pytestmark = pytest.mark.slow

EXAMPLES = {
    "news": (
        {"fire": "established", "spill": "disputed", "strike": "attributed"},
        ["Confirmed", "Reported", "brinewell.example denies"],
    ),
    "medicine": (
        {"pressure": "established", "migraine": "unverified", "memory": "unsupported"},
        ["Awaiting sign-off", "Single report", "Retracted"],
    ),
    "product-bugs": (
        {"export": "established", "login": "attributed", "dark": "contradicted", "sync": "unverified"},
        ["Reported by one customer", "Contradicted by the changelog"],
    ),
}


def test_every_gate_case_gets_its_label(tmp_path, monkeypatch, capsys):
    cases = ROOT / "tests/core/gate_cases.jsonl"
    monkeypatch.chdir(tmp_path)
    assert main(["check", "--cases", str(cases), "--json"]) == 0
    ruled = {ruling["id"]: ruling["label"] for ruling in lines(capsys.readouterr().out)}
    assert ruled == {case["id"]: case["expect"] for case in lines(cases.read_text())}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_worked_example(name, tmp_path):
    labels, phrases = EXAMPLES[name]
    shutil.copytree(bundled("config") / "examples" / name, tmp_path / name)
    with open_desk(tmp_path / name / "claimwatch.yaml") as desk:
        published = sweep_desk(desk, date(2026, 3, 1))
    assert {ruling.id: ruling.label for ruling in published.edition.rulings} == labels
    report = published.report.read_text()
    assert [phrase for phrase in phrases if phrase not in report] == []

"""The commands, called in this process."""

import json
import subprocess
import sys

import pytest

from claimwatch.cli import main
from claimwatch.pipeline.desk import open_desk
from claimwatch.settings.load import load_watchlists
from tests.core.exhibits import REFUTES, SUPPORTS
from tests.support.desk import BRIDGE, article, lines, post
from tests.support.models import KEY
from tests.support.services import stand_in


@pytest.fixture
def run(newsroom, capsys):
    def call(*arguments):
        status = main([*map(str, arguments), "--config", str(newsroom.write())])
        return status, *capsys.readouterr()

    newsroom.press, newsroom.posts = [article("times", SUPPORTS[0])], [post("ana", SUPPORTS[2])]
    return call


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "claimwatch", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_imports_nothing_heavy():
    assert not imported_by("--help") & {"prefect", "torch", "sqlmodel", "google.genai", "fastapi"}


def test_check_does_not_start_prefect(newsroom):
    newsroom.settings["sources"] = {}
    assert "prefect" not in imported_by("check", BRIDGE, "--config", newsroom.write())


def test_check_prints_the_agreed_fields(run):
    status, out, _ = run("check", BRIDGE, "--json", "--as-of", "2026-03-02")
    (ruling,) = lines(out)
    assert (status, ruling["label"], ruling["as_of"], ruling["change"]) == (0, "established", "2026-03-02", None)
    assert {"id", "claim", "reason", "confidence", "stale", "excluded", "sources_checked", "thin"} <= set(ruling)
    assert set(ruling["usage"]) == {"model_calls", "tokens", "usd"} and ruling["usage"]["usd"] > 0
    agreed = {"document", "source", "channel", "url", "origin", "primary", "stance", "quote", "start", "end", "sha256"}
    assert agreed <= set(ruling["evidence"][0])


def test_check_follows_the_watchlist_that_carries_the_claim_and_leaves_its_history_alone(run, newsroom):
    newsroom.watchlist["trusted"] = ["post.example"]
    assert lines(run("check", BRIDGE.lower(), "--json")[1])[0]["label"] == "attributed"
    assert newsroom.rule(1).first


def test_a_case_with_documents_is_judged_on_those_alone(run, tmp_path):
    cases = [{"id": "own", "claim": BRIDGE, "documents": [{"text": REFUTES[0]}]}, {"id": "searched", "claim": BRIDGE}]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    rulings = lines(run("check", "--cases", tmp_path / "cases.jsonl", "--json")[1])
    assert [(r["id"], r["label"]) for r in rulings] == [("own", "contradicted"), ("searched", "established")]


def test_three_runs_read_afresh_and_call_a_difference_thin(run, model):
    run("check", BRIDGE)
    assert "Stable: all 3 runs" in run("check", BRIDGE, "--runs", "3")[1]
    model.script("arbiter", {"claims": [{"claim": "c1", "marks": []}]})
    assert "The evidence is thin" in run("check", BRIDGE, "--runs", "3")[1]
    assert len(model.requests) == 7
    (stored,) = lines(run("check", BRIDGE, "--json")[1])
    assert (stored["label"], stored["usage"]["model_calls"]) == ("established", 0)


def test_history_shows_each_night_and_the_cause_of_a_change(run, newsroom):
    newsroom.press[0]["published"] = "2026-03-02"
    newsroom.sweep(1), newsroom.sweep(2)
    for name in ("bridge", "harbour/bridge", "elwick bridge is closed"):
        assert [r["label"] for r in lines(run("history", name, "--json")[1])] == ["unverified", "established"]
    assert "was unverified; cause: new_evidence" in run("history", "bridge")[1]
    assert run("history", "zeppelin")[0] == 2


def test_show_has_the_queries_the_context_the_reply_the_rule_and_the_cost_but_no_key(run, newsroom):
    newsroom.press[0]["text"] += " \x1b[2J"
    run_id = lines(run("check", BRIDGE, "--json")[1])[0]["run"]
    _, out, _ = run("show", run_id)
    for expected in ("Elwick bridge closed traffic", SUPPORTS[0], '"stance": "supports"', "both_channels", "$0.00"):
        assert expected in out
    assert KEY not in out and "\x1b" not in out
    assert not any(KEY.encode() in file.read_bytes() for file in newsroom.folder.rglob("*") if file.is_file())


def test_a_failed_arbiter_exits_1(run, model):
    model.always["arbiter"] = "no"
    status, out, _ = run("check", BRIDGE, "--json")
    assert (status, lines(out)[0]["label"]) == (1, None)


def test_doctor_names_each_part_and_its_fix(run, newsroom):
    assert run("doctor")[0] == 0
    with stand_in("x") as x:
        newsroom.settings["sources"]["x"] = x.settings
        status, out, _ = run("doctor")
    (line,) = [line for line in out.splitlines() if line.startswith("source x")]
    assert status == 1 and "unconfigured" in line and "X_BEARER_TOKEN" in line
    assert "model gemini:gemini-3.8-flash" in out and "email 127.0.0.1" in out


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (["sweep"], {"sources": {"web": {"type": "tavilly"}}}, "did you mean 'tavily'"),
        (["sweep"], {"budgte": {}}, "did you mean 'budget'"),
        (["sweep", "--watchlist", "harbor"], {}, "did you mean 'harbour'"),
        (["check", " "], {}, "the claim is empty"),
        (["check", "--cases", "absent.jsonl"], {}, "absent.jsonl"),
        (["resume", "abc"], {}, "no run is called 'abc'"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(run, newsroom, arguments, settings, message):
    newsroom.settings |= settings
    status, out, err = run(*arguments)
    assert (status, out) == (2, "") and message in err and "Traceback" not in err


def test_with_no_key_and_no_extra_it_says_what_to_install(run, newsroom, monkeypatch):
    monkeypatch.setattr("claimwatch.arbiter.local.installed", lambda: False)
    monkeypatch.delenv("GOOGLE_GENAI_API_KEY")
    del newsroom.settings["arbiter"]
    for command in (["check", BRIDGE], ["sweep"]):
        status, _, err = run(*command)
        assert status == 2 and "[local]" in err and "GOOGLE_GENAI_API_KEY" in err


def test_init_writes_a_desk_that_loads_and_never_overwrites(tmp_path):
    assert main(["init", str(tmp_path)]) == 0
    with open_desk(tmp_path / "claimwatch.yaml") as desk:
        watchlists, problems = load_watchlists(desk.settings)
    assert problems == [] and len(watchlists) == 2
    assert all(watchlist.primary and watchlist.trusted for watchlist in watchlists)
    assert "X_BEARER_TOKEN=" in (tmp_path / ".env.example").read_text()
    (tmp_path / "claimwatch.yaml").write_text("# mine")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / "claimwatch.yaml").read_text() == "# mine"

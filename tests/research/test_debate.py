import json
import threading

import pytest

from claimwatch.cli import main
from claimwatch.core.claims import Claim
from claimwatch.pipeline.run import start_run
from claimwatch.pipeline.sweeping import work_through
from claimwatch.research.debate import MOST_ROUNDS
from claimwatch.research.messages import Findings, Refusal, Revision, Ruled, Task
from claimwatch.research.nightly import deepen
from claimwatch.store import board, progress, rulings, runs, trace
from tests.research.library import CLAIM, NIGHT, hidden, page, questions
from tests.support.models import Calls

DENIAL = "The Elwick bridge is not closed to traffic."
ADMISSION = "Our reporter did not visit the site."
TIMES = page("times", f"{CLAIM} {ADMISSION}")


def rebuttal(quote=ADMISSION, target="e1", document="d1"):
    return {"target": target, "flaw": "method", "document": document, "quote": quote}


def ruling_of(published):
    return published.conclusion.rulings["claim"]


def test_a_debate_that_turns_up_nothing_settles_in_its_second_round(library):
    library.stock(TIMES)
    published = library.deep()
    debate = published.conclusion.debate()
    assert (debate["stopped"], [each["label"] for each in debate["rounds"]]) == ("settled", ["unverified"] * 2)
    assert "confidence settled" in published.report.read_text()


def test_no_evidence_is_never_called_settled(library):
    library.stock(page("times", "Herring prices rose."))
    published = library.deep()
    assert (published.conclusion.ending, ruling_of(published).label) == ("dry", "unverifiable")


def test_an_outage_does_not_pass_for_a_settled_debate(library):
    library.stock(TIMES, {"title": "An entry that cannot be read"})
    assert "But library could not be fully searched." in library.deep().report.read_text()


def test_rounds_run_out_while_confidence_swings_and_each_revision_voids_a_ruling(library, server):
    library.stock(TIMES, hidden("a", "Quince", DENIAL), hidden("b", "Medlar", DENIAL), hidden("c", "Damson"))
    library.configure(limit=1)
    server.script("planner", questions(("Quince?", "against")))
    server.script("supervisor", questions(("Medlar?", "against")), questions(("Damson?", "for")))
    conclusion = library.deep().conclusion
    assert (conclusion.ending, conclusion.board.rounds) == ("rounds", MOST_ROUNDS)
    assert [ruled.revision for ruled in conclusion.board.all(Ruled)] == [1, 2, 3, 4]
    assert [revision.voids for revision in conclusion.board.all(Revision)] == [0, 1, 1, 1]
    assert len(server.asked_of("supervisor")) == 2


def test_researchers_work_side_by_side_and_one_always_looks_against(library, server):
    library.stock(TIMES)
    together = threading.Barrier(3, timeout=20)
    server.always["researcher"] = server.always["refuter"] = lambda asked: (together.wait(), Calls())[1]
    server.script("planner", questions(("Who closed the bridge?", "for"), ("What is the bridge made of?", "around")))
    tasks = library.deep().conclusion.board.all(Task)
    assert [task.recipient for task in tasks] == ["researcher", "researcher", "refuter"]
    assert not together.broken


def test_an_invalid_action_is_refused_and_corrected(library, server):
    library.stock(TIMES, hidden("a", "Quince", DENIAL))
    library.configure(limit=1)
    good = ("search", {"source": "library", "query": "Quince", "angle": "against"})
    server.script("refuter", Calls(("open", {"hit": "h1"}), ("set_label", {"label": "established"})), Calls(good))
    published = library.deep()
    with library.desk() as desk:
        refused = [e.detail["tool"] for e in trace.events(desk.store, published.conclusion.run) if e.kind == "refused"]
    assert refused == ["open", "set_label"]
    assert ruling_of(published).label == "disputed"


@pytest.mark.parametrize("trusted", [False, True])
def test_what_would_settle_it_does_not_promise_that_support_outweighs_a_trusted_objection(library, trusted):
    library.stock(TIMES, page("post", DENIAL))
    (library.folder / "watchlists").mkdir()
    listed = {"name": "harbour", "trusted": ["times.example", *["post.example"] * trusted], "claims": [CLAIM]}
    (library.folder / "watchlists" / "harbour.yaml").write_text(json.dumps(listed))
    library.configure(watchlists=["watchlists"])
    assert ("no amount of support" in library.deep().report.read_text()) is trusted


def test_a_failing_planner_is_replaced_by_rules_and_reported(library, server):
    library.stock(TIMES)
    server.always["planner"] = "not JSON"
    published = library.deep()
    assert len(published.conclusion.board.all(Findings)) == 3
    assert "planner&#39;s model failed" in published.report.read_text()


def test_a_rebuttal_lowers_confidence_and_leaves_the_label_and_the_evidence(library, server):
    library.stock(TIMES)
    server.always["rebuttals"] = {"rebuttals": [rebuttal(), rebuttal()]}
    published = library.deep()
    ruling, debate = ruling_of(published), published.conclusion.debate()
    assert 0.5 < ruling.confidence < debate["rounds"][0]["confidence"]
    assert (ruling.label, [item.quote for item in ruling.evidence]) == ("unverified", [CLAIM])
    assert [(each["quote"], each["weight"]) for each in debate["rebuttals"]] == [(ADMISSION, 0.5)]
    assert all(words in published.report.read_text() for words in ("<svg", ADMISSION, "What would settle it"))
    with library.desk() as desk:
        assert rulings.by_serial(desk.store, ruling.serial).confidence == ruling.confidence
        assert not any(ADMISSION in row.body for row in board.load(desk.store, published.conclusion.run))


@pytest.mark.parametrize(
    "bad", [rebuttal("The reporter was bribed."), rebuttal(CLAIM), rebuttal(target="e9"), rebuttal(document="d9")]
)
def test_a_rebuttal_needs_a_verified_quote_of_its_own(library, server, bad):
    library.stock(TIMES)
    server.always["rebuttals"] = {"rebuttals": [bad]}
    published = library.deep()
    assert published.conclusion.debate()["rebuttals"] == []
    assert len(published.conclusion.board.all(Refusal)) == 1
    assert "bribed" not in published.report.read_text()


def test_a_rebuttal_cannot_cut_the_negation_from_its_quote(library, server):
    library.stock(page("times", f"{CLAIM} This is not a small sample."))
    server.always["rebuttals"] = {"rebuttals": [rebuttal("a small sample")]}
    assert [each["quote"] for each in library.deep().conclusion.debate()["rebuttals"]] == [
        "This is not a small sample."
    ]


@pytest.mark.parametrize("requests", [1, 2])
def test_when_the_budget_ends_the_last_step_still_rules(library, server, requests):
    library.stock(TIMES)
    library.configure(budget={"requests": requests})
    published = library.deep()
    assert (published.conclusion.ending, ruling_of(published).label) == ("budget", "unverified")
    assert len(server.asked) <= requests
    assert published.complete
    assert "the budget ran out" in published.report.read_text()


def test_a_claim_that_was_never_read_gets_no_label(library, server):
    library.stock(TIMES)
    server.always["arbiter"] = "not JSON"
    published = library.deep()
    assert (published.conclusion.ending, ruling_of(published).label, published.complete) == ("failed", None, False)


@pytest.mark.parametrize("steps", [1, 4, 6])
def test_a_run_paused_at_any_step_resumes_and_pays_for_nothing_twice(library, server, steps):
    library.stock(TIMES)
    run, taken = library.start("deep", CLAIM), []

    def pause(inquiry):
        taken.append(inquiry)
        if len(taken) == steps:
            assert main(["pause", run, "--config", str(library.config)]) == 0

    assert library.carry_out(run, pause).conclusion.ending == "paused"
    with library.desk() as desk:
        assert runs.get(desk.store, run).status == "paused"
    resumed = library.carry_out(run)
    assert (resumed.conclusion.ending, ruling_of(resumed).label) == ("settled", "unverified")
    assert [len(server.asked_of(role)) for role in ("arbiter", "planner", "refuter", "rebuttals")] == [1, 1, 1, 1]


def test_a_pause_among_the_researchers_puts_off_only_those_who_had_not_finished(library, server):
    library.stock(TIMES)
    run, together = library.start("deep", CLAIM), threading.Barrier(3, timeout=20)

    def pause_and_err(asked):
        main(["pause", run, "--config", str(library.config)])
        together.wait()
        return Calls(("set_label", {}))

    server.always["researcher"] = lambda asked: (together.wait(), Calls())[1]
    server.script("refuter", pause_and_err)
    assert library.carry_out(run).conclusion.ending == "paused"
    resumed = library.carry_out(run).conclusion
    assert (resumed.ending, len(resumed.board.all(Findings))) == ("settled", 3)
    assert [len(server.asked_of(role)) for role in ("researcher", "refuter")] == [2, 2]
    assert resumed.usage.model_calls == len(server.asked)


def test_a_rebuttal_found_after_a_pause_reaches_the_stored_ruling(library, server):
    library.stock(TIMES)
    server.always["rebuttals"] = {"rebuttals": [rebuttal()]}
    run = library.start("deep", CLAIM)
    before = ruling_of(library.carry_out(run, lambda i: i.board.rounds and i.run.meter.pause("somebody asked")))
    after = ruling_of(library.carry_out(run))
    with library.desk() as desk:
        assert rulings.by_serial(desk.store, after.serial).confidence == after.confidence < before.confidence


def test_a_rebutted_confidence_is_not_stored_as_calibrated(library, server, monkeypatch):
    monkeypatch.setattr("claimwatch.core.confidence.FITTED_READERS", {"custom:test-model"})
    library.stock(TIMES)
    assert ruling_of(library.deep()).calibrated
    server.always["rebuttals"] = {"rebuttals": [rebuttal()]}
    serial = ruling_of(library.deep()).serial
    with library.desk() as desk:
        assert not rulings.by_serial(desk.store, serial).calibrated


def night(library, day, deep=True):
    claim = Claim(watchlist="harbour", id="bridge", text=CLAIM, as_of=NIGHT.replace(day=day), deep=deep)
    with library.desk() as desk, start_run(desk, "sweep", claim.as_of, {}) as run:
        progress.enlist(run.store, run.id, [claim])
        if deep:
            deepen(run, claim)
        else:
            work_through(run, range(1))
        return progress.outcomes(run.store, run.id)[claim.key], rulings.history(run.store, "harbour", "bridge")


def test_a_deep_watchlist_claim_gets_one_ruling_a_night_and_a_quiet_night_is_free(library, server):
    library.stock(TIMES, hidden("a", "Quince", DENIAL))
    library.configure(limit=1)
    server.script("planner", questions(("Quince?", "against")))
    server.script("rebuttals", {"rebuttals": [rebuttal(target="e2", document=name) for name in ("d1", "d2")]})
    outcome, (first,) = night(library, 2)
    assert (outcome.ruling, first.label, first.change, first.first) == (first.serial, "disputed", None, True)
    assert first.confidence < 0.5

    asked = len(server.asked)
    _, (_, second) = night(library, 3)
    assert len(server.asked) == asked
    assert (second.label, second.confidence, second.change) == (first.label, first.confidence, None)
    assert len(list((library.folder / "data" / "reports").glob("*-deep-*.html"))) == 2


def test_a_claim_newly_set_to_deep_is_debated_that_night_and_not_again(library, server):
    library.stock(TIMES)
    planned = []
    for day, deep in enumerate([False, True, True, True], start=2):
        night(library, day, deep)
        planned.append(len(server.asked_of("planner")))
    assert planned == [0, 1, 1, 1]


def test_a_deep_watchlist_claim_that_fails_is_noted_and_the_night_goes_on(library, server):
    library.stock(TIMES)
    server.always["arbiter"] = "not JSON"
    outcome, history = night(library, 2)
    assert (outcome.ruling, history) == (None, [])
    assert "no usable reply" in outcome.error


def test_cases_are_debated_on_their_own_documents_and_the_talk_can_be_shown(library, server, capsys):
    library.stock(page("a", DENIAL))
    server.always["rebuttals"] = {"rebuttals": [rebuttal()]}
    cases, config = library.folder / "cases.jsonl", ["--config", str(library.config)]
    given = [{"id": "sealed", "claim": CLAIM, "documents": [TIMES]}, {"id": "open", "claim": CLAIM}]
    cases.write_text("\n".join(map(json.dumps, given)))
    assert main(["check", "--deep", "--cases", str(cases), "--json", *config]) == 0
    sealed, searched = map(json.loads, capsys.readouterr().out.splitlines())
    assert (sealed["label"], sealed["sources_checked"], len(sealed["rebuttals"])) == ("unverified", [], 1)
    assert (searched["label"], searched["stopped"]) == ("contradicted", "settled")

    assert main(["show", "--messages", "--claim", "sealed", *config]) == 0
    shown = capsys.readouterr().out
    assert "refuter -> checker: rebuttal" in shown
    assert "planner" not in shown


def test_eval_reports_standard_against_deep_with_accuracy_beside_cost(library, server, capsys):
    library.stock(TIMES, hidden("a", "Quince", DENIAL))
    library.configure(limit=1, arbiter=server.settings | {"scouts": False})
    server.always["planner"] = questions(("Quince?", "against"))
    cases = library.folder / "cases.jsonl"
    cases.write_text(json.dumps({"id": "bridge", "claim": CLAIM, "gold": "disputed"}))
    assert main(["eval", str(cases), "--deep", "--config", str(library.config)]) == 0
    standard, deep = (line.split() for line in capsys.readouterr().out.splitlines()[-3:-1])
    assert (standard[:2], deep[:2]) == (["standard", "0.000"], ["deep", "1.000"])
    assert int(standard[-4]) == 1 < int(deep[-4])

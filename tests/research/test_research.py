import json
from types import SimpleNamespace

import pytest

from claimwatch.cli import main
from claimwatch.core.errors import InputError
from claimwatch.research.analysis import MOST_ROUNDS
from claimwatch.research.messages import Draft, Refusal, Ruled
from claimwatch.research.writing import MOST_RETURNS
from claimwatch.store import runs
from tests.research.library import CLAIM, TOPIC, draft, faithful_analyst, hidden, page, questions
from tests.support.data import DATA, needs_data
from tests.support.desk import claimwatch
from tests.support.mail import MailServer, html_of, text_of
from tests.support.prefect import prefect_server

TOLLS = "Elwick bridge tolls doubled in March."
PAGES = [page("a", f"{CLAIM} A secret aside."), page("b", f"{TOLLS} Drivers are cross.")]


def markdown(published):
    return published.report.with_suffix(".md").read_text()


def name_of(asked, claim):
    return next(label.split(",")[0].split()[1] for label, text in asked.data if text == claim)


def test_a_report_cites_every_sentence_and_the_writer_sees_no_document(library, server):
    library.stock(*PAGES)
    published = library.research()
    assert {(r.claim, r.label) for r in published.conclusion.rulings.values()} == {
        (CLAIM, "unverified"),
        (TOLLS, "unverified"),
    }
    assert published.conclusion.drafted
    assert "One source says that the Elwick bridge is closed to traffic. (1, unverified)" in markdown(published)
    assert not any("secret" in asked.user for role in ("writer", "editor", "critic") for asked in server.asked_of(role))


def test_a_writer_who_upgrades_a_verdict_is_refused_twice_and_replaced(library, server):
    library.stock(*PAGES)
    server.always["writer"] = lambda asked: draft(("It is proven that tolls doubled.", name_of(asked, TOLLS)))
    published = library.research()
    assert (len(server.asked_of("writer")), published.conclusion.drafted) == (2, False)
    assert "drops the hedge" in server.asked_of("writer")[1].user
    assert "proven" not in markdown(published) + published.report.read_text()
    assert f"One source says: {TOLLS}" in markdown(published)
    assert "A draft by the writer: sentence 1 drops the hedge" in markdown(published)


def test_a_draft_is_repaired_once_and_an_editor_cannot_spoil_it(library, server):
    library.stock(*PAGES)
    server.script("writer", draft((CLAIM, "c1")))
    server.always["editor"] = draft((CLAIM, "c1"))
    conclusion = library.research().conclusion
    assert [refusal.recipient for refusal in conclusion.board.all(Refusal)] == ["writer", "editor", "editor"]
    assert conclusion.summary == conclusion.board.all(Draft)[0].paragraphs


def test_a_critic_who_is_never_content_is_heard_a_bounded_number_of_times(library, server):
    library.stock(*PAGES)
    server.always["critic"] = {"objections": ["Lead with the tolls."]}
    assert library.research().conclusion.drafted
    assert [len(server.asked_of(role)) for role in ("critic", "writer")] == [MOST_RETURNS, MOST_RETURNS + 1]
    assert "Lead with the tolls." in server.asked_of("writer")[1].user


def test_the_supervisor_sends_back_until_the_rounds_run_out_and_old_rulings_are_void(library, server):
    library.stock(*PAGES, page("c", "Quince ferries carry cars."), page("d", "Medlar Lane is the diversion."))
    server.script("supervisor", *(questions((f"{word}?", "around")) for word in ("Quince", "Medlar", "Damson")))
    conclusion = library.research().conclusion
    assert (conclusion.ending, conclusion.board.rounds, len(conclusion.passed)) == ("rounds", MOST_ROUNDS, 4)
    assert [ruled.revision for ruled in conclusion.board.all(Ruled) if ruled.name == "c1"] == [1, 2, 3]
    assert len(server.asked_of("arbiter")) == 4


def test_what_was_thrown_out_is_listed_and_kept_from_the_writer(library, server):
    again = "To traffic, the Elwick bridge is closed."
    library.stock(*PAGES, page("c", f"{again} Expect delays on the ring road until the summer."))
    invented = {"assertion": "Mayor Quill took bribes.", "document": "d1", "quote": "He took bribes."}
    server.always["assertions"] = lambda asked: {"assertions": [*faithful_analyst(asked)["assertions"], invented]}
    honest = server.always["arbiter"]
    server.always["arbiter"] = lambda asked: (
        {"claims": [{"claim": "c1", "marks": []}]} if asked.claims["c1"][0] == TOLLS else honest(asked)
    )
    server.always["reconciler"] = {"pairs": [{"pair": "p1", "relation": "same"}]}
    thrown_out = markdown(library.research()).partition("## Thrown out")[2]
    assert f"“{TOLLS}” Unsupported." in thrown_out
    assert "It repeats finding 1." in thrown_out
    assert "1 claim by the analyst" in thrown_out
    assert "Quill" not in thrown_out
    assert [len(asked.data) for asked in server.asked_of("reconciler")] == [1]
    assert TOLLS not in server.asked_of("writer")[0].user


def test_nothing_found_gives_no_findings_and_no_draft(library, server):
    library.stock(page("a", "Herring prices rose."))
    assert "No document was collected" in markdown(library.research())
    assert not (server.asked_of("assertions") or server.asked_of("writer") or server.asked_of("arbiter"))


@pytest.mark.parametrize("requests", [1, 6, 7])
def test_a_spent_budget_still_reports_and_never_labels_the_unread(library, server, requests):
    library.stock(*PAGES)
    library.configure(budget={"requests": requests})
    published = library.research()
    assert "the budget ran out" in markdown(published)
    assert {ruling.label for ruling in published.conclusion.rulings.values()} <= {None, "unverified"}
    assert len(server.asked) <= requests


def test_an_arbiter_that_is_down_stops_the_run_and_resuming_finishes_it(library, server):
    library.stock(*PAGES)
    honest, server.always["arbiter"] = server.always["arbiter"], "not JSON"
    run = library.start("research", TOPIC)
    failed = library.carry_out(run)
    assert (failed.conclusion.ending, failed.shortfall.partition(".")[0]) == ("failed", "2 claims not ruled")
    assert "The check was not finished" in markdown(failed)
    server.always["arbiter"] = honest
    assert len(library.carry_out(run).conclusion.passed) == 2
    assert len(server.asked_of("assertions")) == 1


def test_one_unreadable_claim_marks_the_report_incomplete(library, server):
    library.stock(*PAGES)
    honest = server.always["arbiter"]
    server.always["arbiter"] = lambda asked: "not JSON" if asked.claims["c1"][0] == TOLLS else honest(asked)
    assert "**Incomplete.** 1 claim not checked" in markdown(library.research())


def test_a_ruling_that_newer_evidence_has_voided_says_what_it_has_not_read(library, server):
    library.stock(page("a", CLAIM), hidden("quince", "Quince", "The Elwick bridge is not closed to traffic."))
    library.configure(limit=1)
    server.script("supervisor", questions(("Quince?", "against")))

    def pause_on_new_evidence(inquiry):
        if inquiry.board.revision == 2:
            inquiry.run.meter.pause("somebody asked")

    run = library.start("research", TOPIC)
    paused = markdown(library.carry_out(run, pause_on_new_evidence))
    assert "**Labels may change.** 1 document collected but not read." in paused
    assert "Collected but not read: [quince.example]" in paused
    assert library.carry_out(run).conclusion.rulings["c1"].label == "disputed"


def test_a_claim_that_was_read_before_the_budget_ended_is_ruled(library, server):
    library.stock(*PAGES)
    library.configure(arbiter=server.settings | {"scouts": False}, budget={"requests": 3})
    labels = [ruling.label for ruling in library.research().conclusion.rulings.values()]
    assert sorted(labels, key=str) == [None, "unverified"]


def test_a_run_that_is_still_at_work_cannot_be_resumed(library):
    library.stock(*PAGES)
    run = library.start("research", TOPIC)

    def resume_meanwhile(inquiry):
        with pytest.raises(InputError, match="still running"):
            library.carry_out(run)

    assert library.carry_out(run, resume_meanwhile).complete
    assert not list((library.folder / "data").glob("research-*.lock"))


def test_collected_markup_stays_text(library):
    library.stock(page("a", "The Elwick bridge <script>x</script> is [shut](javascript:1) to traffic."))
    published = library.research()
    assert published.conclusion.passed
    assert "<script>" not in published.report.read_text() + markdown(published)
    assert "[shut]" not in markdown(published)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["research", " "], "the topic is empty"),
        (["research", TOPIC, "--to", "expert@example.org"], "no `email:` section"),
        (["research", TOPIC, "--to", "nobody"], "recipients:"),
        (["check", CLAIM, "--deep", "--runs", "2"], "cannot be combined"),
    ],
)
def test_bad_orders_are_refused_before_anything_starts(library, capsys, arguments, cause):
    library.stock(*PAGES)
    assert main([*arguments, "--config", str(library.config)]) == 2
    assert cause in capsys.readouterr().err


@pytest.fixture(scope="module")
def prefect(tmp_path_factory):
    with prefect_server(tmp_path_factory.mktemp("prefect")) as (api, env):
        yield SimpleNamespace(api=api, env=env)


@pytest.mark.slow
def test_a_flow_that_could_not_rule_ends_incomplete(library, server, prefect):
    library.stock(*PAGES)
    server.always["arbiter"] = "not JSON"
    checked = claimwatch("check", "--deep", CLAIM, "--config", library.config, env=prefect.env)
    assert (checked.returncode, "Traceback" in checked.stderr) == (1, False)
    (run,) = prefect.api.runs(name={"like_": "closed to traffic"})
    assert run["state_name"] == "Incomplete"
    assert run["state"]["message"].startswith("1 claim not ruled. Stopped early:")


@pytest.mark.slow
def test_paused_research_is_resumed_by_a_flow_in_another_process_and_emailed_once(library, server, prefect):
    library.stock(*PAGES)

    def pause_before_writing(inquiry):
        if inquiry.board.inbox and inquiry.board.inbox[0].recipient == "writer":
            runs.request_pause(inquiry.run.store, inquiry.run.id, "somebody asked")

    with MailServer() as mail:
        library.configure(email=mail.config)
        run = library.start("research", TOPIC, recipients=["expert@example.org"])
        assert not library.carry_out(run, pause_before_writing).complete
        resumed = claimwatch("resume", run, "--json", "--config", library.config, env=prefect.env)
        assert resumed.returncode == 0, resumed.stderr
        (message,) = mail.messages
    assert {json.loads(line)["claim"] for line in resumed.stdout.splitlines()} == {CLAIM, TOLLS}
    assert [len(server.asked_of(role)) for role in ("planner", "writer")] == [1, 1]
    assert message["Subject"] == f"Research: {TOPIC}"
    assert TOLLS in text_of(message)
    assert TOLLS in html_of(message)


@needs_data
@pytest.mark.slow
def test_keyless_research_on_a_medical_question_quotes_only_the_corpus(library, monkeypatch):
    monkeypatch.undo()
    abstracts = [json.loads(line) for line in (DATA / "scifact" / "corpus.jsonl").read_text().splitlines()]
    library.stock(*(each for each in abstracts if "colorectal" in each["text"]))
    library.configure(arbiter={"model": "local"})
    conclusion = library.research("Does aspirin reduce the risk of colorectal cancer?").conclusion
    texts = {each["id"]: each["text"] for each in abstracts}
    evidence = [item for ruling in conclusion.rulings.values() for item in ruling.evidence]
    assert len(conclusion.passed) >= 3
    assert all("aspirin" in claim.text.lower() for claim in conclusion.passed.values())
    assert all(item.quote and texts[item.document][item.start : item.end] == item.quote for item in evidence)

from datetime import UTC, datetime

import pytest

from claimwatch.arbiter.base import Passage, Question
from claimwatch.core.documents import Mark
from claimwatch.core.errors import BadResponse, QuotaSpent
from claimwatch.core.types import Stance
from tests.llm.desk import BRIDGE, TOLLS, chosen, claim, question
from tests.support.models import Ended, honest_reader

DENIAL = "Harbour tolls have not doubled in March."


def marked(*marks, claim="c1"):
    return {"claim": claim, "marks": [{"document": d, "quote": q, "stance": "supports"} for d, q in marks]}


def quotes(answer):
    return [[mark.quote for mark in reading.marks] for reading in answer.readings.values()]


def test_every_passage_gets_a_reading_that_names_its_reader(server, meter):
    arbiter, _ = chosen(server, meter)
    asked = question(TOLLS, f"Good morning. {DENIAL}", "Lovely weather.")
    [answer] = arbiter.read([asked])
    denial, weather = (answer.readings[passage.key] for passage in asked.passages)
    assert denial.marks == (Mark(stance=Stance.REFUTES, quote=DENIAL, confidence=0.95),)
    assert weather.marks == ()
    assert denial.reader == arbiter.name == server.settings["model"]
    assert "tools" not in server.asked[0].body


def test_the_model_is_told_the_dates_and_the_title(google, meter):
    passage = Passage(BRIDGE, "Port\nnotice", datetime(2026, 4, 1, tzinfo=UTC))
    list(chosen(google, meter)[0].read([Question(claim(), [passage])]))
    assert f"Today is {datetime.now(UTC).date()}" in google.asked[0].system
    assert google.asked[0].data == [
        ("claim c1, as of 2026-04-02", BRIDGE),
        ("document d1, 2026-04-01", f"Title: Port notice\n{BRIDGE}"),
    ]


def test_no_passages_cost_no_request(google, meter):
    assert list(chosen(google, meter)[0].read([question(BRIDGE)])) == []
    assert google.requests == []


def test_an_invented_quote_is_passed_on_and_an_invented_document_named(server, meter):
    server.script("arbiter", {"claims": [marked(("d1", "It fell down."), ("d9", BRIDGE))]})
    [answer] = chosen(server, meter)[0].read([question(BRIDGE, BRIDGE)])
    assert quotes(answer) == [["It fell down."]]
    assert answer.unknown_documents == ("d9",)


def test_packed_claims_keep_their_evidence_apart(google, meter):
    google.script("arbiter", {"claims": [marked(("d1", BRIDGE), ("d2", TOLLS)), marked(claim="c2")]})
    bridge, tolls = chosen(google, meter, frugal=True)[0].read([question(BRIDGE, BRIDGE), question(TOLLS, TOLLS)])
    assert len(google.requests) == 1
    assert (quotes(bridge), bridge.unknown_documents) == ([[BRIDGE]], ("d2",))
    assert quotes(tolls) == [[]]


def test_a_claim_passed_over_in_a_pack_is_a_failure_and_not_silence(google, meter):
    google.script("arbiter", {"claims": [marked(("d1", BRIDGE))]})
    answers = chosen(google, meter, frugal=True)[0].read([question(BRIDGE, BRIDGE), question(TOLLS, TOLLS)])
    assert next(answers).claim.text == BRIDGE
    with pytest.raises(BadResponse, match="passed over"):
        next(answers)


def test_a_reply_about_no_claim_is_repaired_and_then_a_failure(google, meter):
    google.always["arbiter"] = {"claims": []}
    with pytest.raises(BadResponse, match="no entry"):
        list(chosen(google, meter)[0].read([question(BRIDGE, BRIDGE)]))
    assert len(google.requests) == 2


def test_one_blocked_claim_does_not_hold_up_the_next(google, meter):
    google.always["arbiter"] = lambda asked: Ended("SAFETY") if BRIDGE in asked.user else honest_reader(asked)
    answers = chosen(google, meter)[0].read([question(BRIDGE, BRIDGE), question(TOLLS, TOLLS)])
    assert quotes(next(answers)) == [[TOLLS]]
    with pytest.raises(BadResponse, match="SAFETY"):
        next(answers)


def test_a_question_too_large_for_the_model_is_split(other, meter):
    asked = question(BRIDGE, *(f"Notice {n}. {'Filler words here. ' * 45}" for n in range(16)))
    answers = list(chosen(other, meter, context_tokens=4096)[0].read([asked]))
    assert len(answers) == len(other.requests) > 1
    assert [key for answer in answers for key in answer.readings] == [passage.key for passage in asked.passages]
    assert all(len(each.system + each.user) / 3 + each.body["max_tokens"] <= 4096 for each in other.asked)


def test_a_server_that_finds_the_request_too_large_has_it_split(other, meter):
    other.script("arbiter", other.error(400, "Too long.", "exceed_context_size_error"))
    answers = chosen(other, meter)[0].read([question(BRIDGE, BRIDGE, TOLLS)])
    assert [quotes(answer) for answer in answers] == [[[BRIDGE]], [[]]]


def test_one_passage_that_cannot_fit_is_a_failure(other, meter):
    with pytest.raises(BadResponse, match="context_tokens"):
        list(chosen(other, meter, context_tokens=2048)[0].read([question(BRIDGE, "word " * 2000)]))
    assert other.requests == []


def test_what_was_paid_for_is_yielded_before_the_quota_stops_it(google, meter):
    google.quota = 1
    answers = chosen(google, meter)[0].read([question(BRIDGE, BRIDGE), question(TOLLS, TOLLS)])
    assert quotes(next(answers)) == [[BRIDGE]]
    with pytest.raises(QuotaSpent):
        next(answers)


def test_the_fallback_list_is_followed_down_to_the_local_model(google, other, meter, local):
    google.quota = other.quota = 1
    arbiter, _ = chosen(google, meter, fallback=[other.settings, "local"])
    answers = arbiter.read([question(BRIDGE, f"Notice {n}.") for n in range(4)])
    readers = [reading.reader for answer in answers for reading in answer.readings.values()]
    assert readers == ["gemini:gemini-3.8-flash", "custom:test-model", "local", "local"]
    assert arbiter.name == "gemini:gemini-3.8-flash"
    assert len(google.requests) == len(other.requests) == 2


@pytest.mark.parametrize(
    ("passage", "opinion", "stands"),
    [
        (TOLLS, "supports", True),
        (TOLLS, "refutes", False),
        (TOLLS, "reports", False),
        (TOLLS, None, False),
        (DENIAL, "supports", False),
        (DENIAL, None, True),
    ],
)
def test_a_second_opinion_sets_doubted_stances_aside(google, meter, local, passage, opinion, stands):
    local.marks = (Mark(stance=opinion, quote=passage),) if opinion else ()
    [answer] = chosen(google, meter, second_opinion=True)[0].read([question(TOLLS, passage, "Lovely weather.")])
    reading, weather = answer.readings.values()
    assert (bool(reading.marks), reading.set_aside) == (stands, None if stands else "second_opinion")
    assert (weather.marks, weather.set_aside) == ((), None)


def test_the_schema_offers_only_the_names_that_were_shown(google, meter):
    list(chosen(google, meter)[0].read([question(BRIDGE, BRIDGE, TOLLS)]))
    entry = google.asked[0].body["generationConfig"]["responseJsonSchema"]["properties"]["claims"]["items"][
        "properties"
    ]
    assert (entry["claim"]["enum"], entry["marks"]["items"]["properties"]["document"]["enum"]) == (["c1"], ["d1", "d2"])

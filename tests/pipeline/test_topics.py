import pytest

from tests.support.desk import Newsroom, article, post

SIX = "The Elwick bridge repairs will take six weeks."
REWORDED = "Repairs to the Elwick bridge are going to last 6 weeks."
EIGHT = "The Elwick bridge repairs will take eight weeks."
NEGATED = "The Elwick bridge repairs will not take six weeks."


def copying(same_as=None, extra=()):
    """Writes each document out as an assertion, and calls them all the same as `same_as`."""

    def answer(asked):
        shown = [(label.split()[1], text) for label, text in asked.data if label.startswith("document")]
        written = [{"assertion": text, "document": name, "quote": text, "same_as": same_as} for name, text in shown]
        return {"assertions": [*written, *extra]}

    return answer


def watch_topic(room):
    room.watchlist |= {"claims": [], "topics": ["Elwick bridge repairs"], "dormant_nights": 3}
    room.posts = [post("ana", SIX)]
    return room


@pytest.fixture
def room(newsroom, model):
    model.always["assertions"] = copying()
    return watch_topic(newsroom)


def by_text(published):
    return {ruling.claim: ruling for ruling in published.edition.rulings}


def test_an_assertion_is_drawn_from_the_stream_and_checked_against_the_record(room, model):
    first = room.rule(1)
    assert (first.claim, first.topic, first.label, first.first) == (SIX, "Elwick bridge repairs", "unverified", True)
    assert [(check.source, check.status) for check in first.sources_checked] == [("posts", "ok"), ("press", "empty")]
    calls = len(model.requests)
    assert not room.rule(2).first and len(model.requests) == calls


def test_a_rewording_keeps_its_id_and_code_refuses_a_wrong_merge(room, model):
    first = room.rule(1)
    room.posts += [post("bo", REWORDED), post("cy", EIGHT), post("di", NEGATED)]
    room.press = [article("times", "Harbour repairs are planned.")]
    model.always["assertions"] = copying(same_as="a1")
    found = by_text(room.sweep(2))
    assert found[SIX].id == first.id and REWORDED not in found
    assert found[EIGHT].first and found[NEGATED].first


def test_an_assertion_that_no_document_makes_is_refused(room, model):
    invented = [
        {"assertion": "The Elwick bridge repairs killed workers.", "document": "d1", "quote": SIX, "same_as": None},
        {"assertion": "The Elwick bridge repairs cost 9 million.", "document": "d1", "quote": SIX, "same_as": None},
        {"assertion": "The Elwick bridge repairs failed.", "document": "d1", "quote": "They failed.", "same_as": None},
        {"assertion": "The Elwick bridge repairs began.", "document": "d7", "quote": SIX, "same_as": None},
    ]
    model.always["assertions"] = copying(extra=invented)
    assert list(by_text(room.sweep(1))) == [SIX]


def test_a_dormant_assertion_retires_but_not_during_an_outage(room):
    room.rule(1)
    room.settings["sources"]["posts"]["path"] = "missing.jsonl"
    assert room.rule(5).claim == SIX
    room.settings["sources"]["posts"]["path"] = "posts.jsonl"
    (section,) = room.sweep(6).edition.sections
    assert (section.rulings, section.retired) == ((), (SIX,))


def test_when_drawing_fails_the_report_says_so_and_the_documents_wait(room, model):
    model.script("assertions", "no", "no")
    failed = room.sweep(1)
    assert "Elwick bridge repairs" in failed.edition.problems[0] and not failed.complete
    assert room.rule(2).claim == SIX


def test_an_updated_page_yields_its_new_assertion(room):
    room.rule(1)
    room.posts[0]["text"] = EIGHT
    assert EIGHT in by_text(room.sweep(2))


def test_a_retired_fact_returns_when_its_source_is_retracted(room, mail):
    room.posts, room.press, room.watchlist["primary"] = [], [article("port", SIX)], ["port.example"]
    assert room.rule(1).label == "established"
    assert room.sweep(5).edition.rulings == room.sweep(6).edition.rulings == []
    room.press[0]["retracted"] = True
    assert room.rule(7).change.cause == "source_retracted"
    assert "correction" in mail.messages[-1]["Subject"].lower()


def test_a_topics_scouts_are_not_paid_again_after_a_pause(room, model):
    room.settings["arbiter"]["scouts"] = True
    room.settings["budget"] = {"requests": 2}
    room.sweep(1), room.sweep(2)
    assert [asked.role for asked in model.asked][:3] == ["stream_scout", "record_scout", "assertions"]


@pytest.mark.slow
def test_without_a_key_sentences_are_selected_and_clustered(tmp_path):
    room = watch_topic(Newsroom(tmp_path))
    first = room.rule(1)
    started, stopped = "The Elwick bridge repairs have started.", "The Elwick bridge repairs have stopped."
    texts = [REWORDED, EIGHT, NEGATED, started, stopped, "The Elwick bakery sells fresh rye bread."]
    room.posts += [post(f"voice{number}", text) for number, text in enumerate(texts)]
    found = by_text(room.sweep(2))
    assert set(found) == {SIX, EIGHT, NEGATED, started, stopped}
    assert found[SIX].id == first.id and REWORDED in [evidence.quote for evidence in found[SIX].evidence]

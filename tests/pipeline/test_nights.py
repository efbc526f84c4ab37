"""A claim followed from night to night."""

from datetime import date, timedelta

import pytest

from claimwatch.pipeline.checking import today
from claimwatch.store import rulings
from tests.core.exhibits import REFUTES, SUPPORTS
from tests.support.desk import EXPERT, article, post
from tests.support.mail import text_of
from tests.support.services import Item, stand_in

ASPIRIN = "Zorbamine lowers blood pressure in older adults."


def test_seven_nights_of_a_rumour(newsroom, model, mail):
    newsroom.watchlist["claims"] = [ASPIRIN]
    paper = Item("In a trial of 900 older adults, zorbamine lowers blood pressure by a wide margin.", title="A trial")
    paper.published = paper.published.replace(year=2026, month=3, day=3)
    with stand_in("europepmc") as papers:
        newsroom.settings["sources"]["press"] = papers.settings

        def night(number):
            calls, sent = len(model.requests), len(mail.messages)
            ruling = newsroom.rule(number)
            (digest,) = mail.to(EXPERT)[sent:]
            return ruling, digest, len(model.requests) - calls

        newsroom.posts.append(post("ana", "My gran swears zorbamine lowers blood pressure in older adults like her."))
        ruling, _, calls = night(1)
        assert (ruling.label, ruling.change, ruling.thin, calls) == ("unverified", None, ("press",), 1)

        newsroom.posts.append(post("bo", "For older adults, blood pressure is something zorbamine lowers fast."))
        ruling, _, calls = night(2)
        assert (ruling.label, ruling.change.cause, calls) == ("attributed", "new_evidence", 1)

        papers.items.append(paper)
        ruling, digest, calls = night(3)
        assert (ruling.label, ruling.change.from_, calls) == ("established", "attributed", 1)
        assert paper.text in text_of(digest)

        papers.fail("down")
        for number in (4, 5):
            ruling, digest, calls = night(number)
            assert (ruling.label, ruling.change, calls) == ("established", None, 0)
            assert ruling.sources_checked[1].status == "unreachable"
            assert "press" in text_of(digest).partition(ASPIRIN)[0]
        assert "since 4 Mar 2026" in text_of(digest)

        papers.recover()
        ruling, digest, calls = night(6)
        assert (ruling.label, ruling.thin, calls) == ("established", (), 0)
        assert "since 4 Mar" not in text_of(digest)

        paper.extra = {"pubTypeList": {"pubType": ["Retracted Publication"]}}
        ruling, digest, calls = night(7)
        assert (ruling.label, ruling.change.cause, calls) == ("attributed", "source_retracted", 0)
        assert "correction" in digest["Subject"].lower()
        assert "retracted" in text_of(digest)


@pytest.fixture
def established(newsroom):
    newsroom.watchlist["primary"] = ["port.example"]
    newsroom.press = [article("port", SUPPORTS[0], published="2026-03-01")]
    assert newsroom.rule(1).label == "established"
    return newsroom


def outcome(ruling):
    return ruling.label, ruling.change and ruling.change.cause


def test_a_rewritten_source_is_a_correction(established, mail):
    established.press[0]["text"] = REFUTES[0]
    assert outcome(established.rule(2)) == ("contradicted", "source_edited")
    assert "correction" in mail.messages[-1]["Subject"].lower()


def test_a_cited_document_is_checked_even_when_no_search_finds_it(established):
    established.press[0]["text"] = "This notice has been withdrawn."
    assert outcome(established.rule(2)) == ("unsupported", "source_edited")


@pytest.mark.parametrize(
    ("edit", "label"), [({"primary": []}, "unverified"), ({"ignore": ["port.example"]}, "unverifiable")]
)
def test_a_changed_watchlist_is_the_cause_and_costs_no_reading(established, model, edit, label):
    established.watchlist |= edit
    assert outcome(established.rule(2)) == (label, "policy_changed")
    assert len(model.requests) == 1


def test_a_source_no_longer_marked_primary_loses_its_rank_on_held_documents(newsroom):
    newsroom.settings["sources"]["press"]["primary"] = True
    newsroom.press = [article("port", SUPPORTS[0])]
    assert newsroom.rule(1).label == "established"
    newsroom.settings["sources"]["press"] |= {"primary": False, "path": "missing.jsonl"}
    assert outcome(newsroom.rule(2)) == ("unverified", "policy_changed")


def test_old_evidence_expires(established):
    established.watchlist["max_age"] = 5
    assert outcome(established.rule(6)) == ("established", None)
    assert outcome(established.rule(7)) == ("unsupported", "evidence_expired")


def test_only_a_change_of_arbiter_reads_again(established, model):
    model.always["arbiter"] = {"claims": [{"claim": "c1", "marks": []}]}
    assert outcome(established.rule(2)) == ("established", None)
    established.settings["arbiter"]["model"] = "gemini:gemini-3.5-flash-lite"
    assert outcome(established.rule(3)) == ("unsupported", "arbiter_changed")


def test_a_claim_reworded_under_its_id_keeps_its_history_and_is_read_again(established, model):
    established.watchlist["claims"][0]["claim"] = "The Elwick bridge is not closed to traffic."
    assert outcome(established.rule(2)) == ("contradicted", "policy_changed")
    assert len(model.requests) == 2


def test_a_failed_arbiter_leaves_the_last_ruling_stale_and_a_new_claim_without_a_label(established, model):
    established.press.append(article("times", REFUTES[0]))
    established.watchlist["claims"].append("The Elwick bridge remains open in both directions.")
    model.always["arbiter"] = "I would rather not."
    published = established.sweep(2)
    old, new = published.edition.rulings
    assert (old.label, old.stale, old.as_of, old.change) == ("established", True, date(2026, 3, 1), None)
    assert (new.label, new.stale) == (None, False)
    assert "no usable reply" in old.error and "no usable reply" in new.error
    assert not published.complete


def test_sweeping_a_night_again_adds_no_ruling_and_no_email(established, mail):
    established.press.append(article("times", REFUTES[0], published="2026-03-02"))
    established.watchlist["trusted"] = ["times.example"]
    first, again = established.rule(2), established.rule(2)
    assert (again.serial, again.change, again.usage.model_calls) == (first.serial, first.change, 0)
    assert len(mail.messages) == 2
    with established.open() as desk:
        assert [ruling.label for ruling in rulings.history(desk.store, "harbour", "bridge")] == [
            "established",
            "disputed",
        ]


def test_a_rehearsal_swallows_no_correction(established, mail):
    established.press[0]["retracted"] = True
    established.sweep(2, email=False)
    assert len(mail.messages) == 1
    established.sweep(3)
    assert "correction" in mail.messages[-1]["Subject"].lower()


def test_nights_that_were_missed_are_counted(established):
    edition = established.sweep(5).edition
    assert (edition.last_night, edition.missed_nights) == (date(2026, 3, 1), 3)


def test_an_outage_frees_no_place_for_a_document_passed_over(newsroom, model):
    newsroom.settings["documents_per_claim"] = 1
    newsroom.press, newsroom.posts = [article("times", SUPPORTS[0])], [post("ana", SUPPORTS[2])]
    first = newsroom.rule(1)
    assert (first.label, [exclusion.why for exclusion in first.excluded]) == ("unverified", ["not_read"])
    newsroom.settings["sources"]["press"]["path"] = "missing.jsonl"
    assert newsroom.rule(2).evidence == first.evidence
    assert len(model.requests) == 1


def test_an_emptied_corpus_moves_no_label(established, mail):
    established.press = []
    ruling = established.rule(2)
    assert (*outcome(ruling), "press" in ruling.thin) == ("established", None, True)
    assert "correction" not in mail.messages[-1]["Subject"].lower()


def test_the_latest_word_of_a_primary_source_is_always_read(established):
    def notice(day, text):
        return {"url": f"https://port.example/notices#{day}", "text": text, "published": f"2026-03-{day:02}"}

    established.settings["documents_per_claim"] = 3
    established.press += [notice(day, f"Day {day}: the Elwick bridge is closed to traffic.") for day in range(2, 9)]
    established.press.append(notice(9, "The Elwick bridge is no longer closed."))
    assert established.rule(10).label == "contradicted"


def test_what_was_passed_over_is_reconsidered_when_the_watchlist_changes(newsroom):
    newsroom.settings["documents_per_claim"] = 1
    newsroom.press = [article("a", SUPPORTS[0]), article("port", "The Elwick bridge is not closed.")]
    assert newsroom.rule(1).label == "unverified"
    newsroom.watchlist["primary"] = ["port.example"]
    assert outcome(newsroom.rule(2)) == ("contradicted", "policy_changed")


def test_a_correction_does_not_wait_for_the_arbiter(established, model, mail):
    established.press[0]["retracted"] = True
    established.posts, model.quota = [post("ana", SUPPORTS[2])], 0
    assert established.rule(2).stale
    assert "correction" in mail.messages[-1]["Subject"].lower()


def test_a_mistyped_future_night_holds_back_no_correction(established, mail):
    established.sweep(today() + timedelta(days=365))
    established.press[0]["retracted"] = True
    established.sweep(today())
    assert "correction" in mail.messages[-1]["Subject"].lower()


def test_a_reworded_claim_is_news_even_under_the_same_label(established, mail):
    established.watchlist |= {"notify": "on_change", "claims": [{"id": "bridge", "claim": "Police closed the bridge."}]}
    assert outcome(established.rule(2)) == ("established", None)
    assert len(mail.messages) == 2


@pytest.mark.slow
def test_a_lost_key_is_not_a_change_of_arbiter(newsroom, model, monkeypatch):
    del newsroom.settings["arbiter"]["model"]
    newsroom.press = [article("times", SUPPORTS[0])]
    first = newsroom.rule(1)
    monkeypatch.delenv(model.key_env)
    second = newsroom.rule(2)
    assert (second.arbiter, second.evidence, second.usage.model_calls) == (first.arbiter, first.evidence, 0)

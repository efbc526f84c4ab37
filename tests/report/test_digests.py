from dataclasses import replace

import pytest

from claimwatch.core.claims import Policy
from claimwatch.core.documents import Document
from claimwatch.report import digest
from claimwatch.report.delivery import queue_digests
from claimwatch.report.edition import Edition, Section
from claimwatch.report.page import Page
from claimwatch.store import documents, outbox, rulings
from tests.report.desk import EXPERT, changed, check, edition, left_out, night, quote, review, ruling
from tests.support.mail import html_of, text_of

DENIAL = quote("port.example", "The bridge is open.", "refutes", key="denial", primary=True)
DOWN = (check(status="unreachable"),)


def attachment(message):
    [report] = message.iter_attachments()
    return report.get_content()


def test_each_recipient_gets_one_digest_of_their_own_watchlists(mail):
    tolls = ruling(watchlist="tolls", claim="Tolls doubled.")
    sections = (
        Section("harbour", (EXPERT, "pilot@example.org"), rulings=(ruling(),)),
        Section("tolls", ("The Expert <Expert@Example.org>",), rulings=(tolls,)),
    )
    expert, pilot = mail(Edition("run", night(1), sections))
    assert (expert["To"], expert["Subject"]) == (EXPERT, "harbour and tolls, 1 Apr: 2 new claims")
    assert all("Tolls doubled." in part(expert) for part in (text_of, html_of, attachment))
    assert not any("Tolls" in part(pilot) for part in (text_of, html_of, attachment))


def test_sweeping_a_night_again_emails_nothing(mail):
    tonight = edition(ruling(sources_checked=DOWN), ruling(None, id="b", error="timed out"), problems=("bad file",))
    assert len(mail(tonight)) == 1
    assert mail(replace(tonight, run="again")) == []


def test_a_pending_claim_now_ruled_is_sent_alone_and_once(mail):
    tolls = {"id": "tolls", "claim": "Tolls doubled."}
    mail(edition(ruling(), ruling(**tolls)))
    mail(edition(ruling(on=2), ruling(**tolls, stale=True, pending=True), on=2, paused="out of budget"))
    resumed = edition(ruling(on=2), ruling(on=2, **tolls), on=2)
    [update] = mail(resumed)
    assert update["Subject"] == "Update for harbour, 2 Apr: 1 ruling"
    assert "Tolls doubled." in text_of(update)
    assert "Elwick" not in text_of(update)
    assert mail(resumed) == []


def test_a_fact_that_falls_is_corrected_once_with_the_deciding_quote(mail):
    mail(edition(ruling()))
    fallen = {"evidence": (quote("port.example"), DENIAL)}
    [message] = mail(edition(ruling("contradicted", 2, change=changed("established"), **fallen), on=2))
    assert message["Subject"] == "harbour, 2 Apr: 1 correction; now contradicted: “The Elwick bridge is closed.”"
    for phrase in ("Was established, now", "reported as fact on 1 Apr 2026", "“The bridge is open.”", "new evidence"):
        assert all(phrase in part(message) for part in (text_of, html_of, attachment))
    [later] = mail(edition(ruling("contradicted", 3, **fallen), on=3))
    assert later["Subject"] == "harbour, 3 Apr: no change"


def test_a_night_without_email_swallows_no_correction(mail, store):
    mail(edition(rulings.save(store, ruling(), [])))
    rulings.save(store, ruling("disputed", 2, change=changed("established", "policy_changed")), [])
    [message] = mail(edition(rulings.save(store, ruling("disputed", 3), []), on=3, notify="on_change"))
    assert "1 correction" in message["Subject"]
    assert "The watchlist or a reviewer changed what counts." in text_of(message)


def test_a_correction_goes_out_even_when_tonights_check_failed(mail):
    mail(edition(ruling()))
    [message] = mail(edition(ruling("contradicted", 2, stale=True, error="timed out"), on=3))
    assert "1 correction" in message["Subject"]
    assert "last ruling, 2 Apr 2026: contradicted" in text_of(message)


def test_nobody_is_corrected_for_what_they_were_never_told(mail):
    [message] = mail(edition(ruling("contradicted", 2, change=changed("established")), on=2))
    assert "orrection" not in message["Subject"] + text_of(message) + attachment(message).partition("<body>")[2]


@pytest.mark.parametrize(("why", "fate"), [("retracted", "has been retracted"), ("deleted", "has been deleted")])
def test_a_lost_source_is_a_correction_although_the_label_holds(mail, why, fate):
    mail(edition(ruling(evidence=(quote("port.example"), quote("journal.example")))))
    lost = {"excluded": (left_out("journal.example", why),)}
    [message] = mail(edition(ruling(on=2, **lost), on=2, notify="on_change"))
    assert "1 correction; still established" in message["Subject"]
    assert f"journal.example {fate}. The label holds" in text_of(message)
    assert mail(edition(ruling(on=3, **lost), on=3, notify="on_change")) == []


@pytest.mark.parametrize(("now", "corrections"), [("Repairs go on.", 1), ("Update.\nThe bridge  is closed.", 0)])
def test_a_source_is_rewritten_only_when_its_quote_is_gone(mail, store, now, corrections):
    old, new = (Document(text=text, url="https://times.example/1") for text in ("The bridge is closed.", now))
    documents.save(store, [old, new])
    mail(edition(ruling(evidence=(quote("port.example"), quote("times.example", key=old.key)))))
    tonight = rulings.save(store, ruling(on=2), [rulings.Input(documents.version(new), None, None)])
    messages = mail(edition(tonight, on=2, notify="on_change"))
    assert ["times.example has been rewritten" in text_of(message) for message in messages] == [True] * corrections


def test_back_filling_makes_no_change_then_or_later(mail):
    mail(edition(ruling(on=5), on=5))
    [past] = mail(edition(ruling("unverified", 2), on=2))
    assert past["Subject"] == "Back-fill for harbour, 2 Apr: 1 ruling"
    assert "the later ruling, of 5 Apr 2026, is established" in text_of(past)
    assert mail(edition(ruling("unverified", 2), on=2)) == []
    [next_night] = mail(edition(ruling(on=6), on=6))
    assert next_night["Subject"] == "harbour, 6 Apr: no change"


def test_on_change_mails_for_first_rulings_changes_and_failures_only(mail):
    def sent(label, on, **more):
        return len(mail(edition(ruling(label, on, **more), on=on, notify="on_change")))

    assert sent("unverified", 1) == 1
    assert sent("unverified", 3, sources_checked=(check(),)) == 0
    assert sent("attributed", 2) == 0  # A back-fill, between a night that was mailed and one that was not.
    assert sent("unverified", 4, sources_checked=DOWN) == 1
    assert sent("unverified", 5, sources_checked=DOWN) == 1
    assert sent("unverified", 6) == 0
    assert sent("attributed", 7) == 1


def test_a_review_is_news_once_and_an_overridden_fact_is_corrected(mail):
    def subjects(on, note):
        signed = ruling(on=on, policy=Policy(sign_off=True))
        tonight = edition(signed, on=on, notify="on_change", reviews={signed.key: note} if note else {})
        return [message["Subject"].partition(": ")[2].rpartition(":")[0] for message in mail(tonight)]

    assert len(subjects(1, None)) == 1
    assert subjects(2, review()) == ["1 review; now established"]
    assert subjects(3, review()) == []
    assert subjects(4, review(reopened=True)) == ["1 review; now awaiting sign-off"]
    assert subjects(5, review("override", "disputed")) == ["1 correction; now disputed"]


def test_a_claim_that_was_never_signed_off_needs_no_correction(mail):
    policy = Policy(sign_off=True)
    mail(edition(ruling(policy=policy)))
    [message] = mail(edition(ruling("disputed", 2, policy=policy), on=2))
    assert "1 change" in message["Subject"]


def test_the_operator_hears_of_a_watchlist_that_has_no_known_readers(mail):
    broken = Edition("run", night(1), problems=("harbour.yaml: line 3 is not YAML",))
    [message] = mail(broken)
    assert message["To"] == "desk@example.org"
    assert "line 3 is not YAML" in text_of(message)
    assert mail(broken) == []


def test_nobody_counts_as_told_unless_the_message_was_queued(store, server, monkeypatch):
    def full_disk(*_):
        raise OSError("no space left")

    monkeypatch.setattr(outbox, "add", full_disk)
    with pytest.raises(OSError, match="no space"):
        queue_digests(store, edition(ruling()), server.settings)
    assert outbox.told(store, EXPERT) == {}


def test_a_digest_that_another_sweep_queues_meanwhile_is_not_queued_twice(store, server, monkeypatch):
    def overtaken(page):
        monkeypatch.undo()
        assert queue_digests(store, edition(ruling()), server.settings) == 1
        return digest.bodies(page)

    monkeypatch.setattr(digest, "bodies", overtaken)
    assert queue_digests(store, edition(ruling()), server.settings) == 0
    assert len(outbox.waiting(store)) == 1


def test_two_thousand_claims_fit_with_the_correction_first_and_all_attached(mail):
    def claim(number, label, on):
        return ruling(label, on, str(number), f"Claim {number} of the harbour is so.", sources_checked=(check(),))

    mail(edition(claim(1999, "established", 1)))
    [message] = mail(edition(*(claim(number, "unverified", 2) for number in range(2000)), on=2))
    assert len(message.get_body(("html",)).as_bytes()) < 80_000
    assert html_of(message).index("Claim 1999 ") < html_of(message).index("Claim 0 ")
    assert f"Not shown here: {2000 - html_of(message).count('of the harbour is so'):,} more claims" in html_of(message)
    assert attachment(message).count("<article") == 2000


@pytest.mark.parametrize("word", ["bridge ", "橋は閉鎖", "<&>= "])
def test_the_digest_fits_whatever_is_in_it(word):
    long = word * 280
    fallen = {"claim": long, "change": changed("established"), "evidence": (quote("a.example", long),)}
    sections = tuple(
        Section(f"list {n}", rulings=(ruling("disputed", watchlist=str(n), **fallen),), topics=(long,), retired=(long,))
        for n in range(300)
    )
    _, html = digest.bodies(Page(Edition("run", night(1), sections, tuple(f"{n} {long}" for n in range(99)))))
    assert digest.encoded_size(html) < 80_000
    assert "Was established" in html
    assert "corrections. The attached report has them all." in html

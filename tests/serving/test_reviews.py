import pytest

from claimwatch.core.credibility import accounts
from claimwatch.core.rulings import Cause
from claimwatch.pipeline.publishing import compile_edition
from claimwatch.pipeline.sweeping import open_sweep, order_for, plan, work_through
from claimwatch.store import ledger, reviews
from tests.serving.desk import claim, review
from tests.support.desk import article, post
from tests.support.mail import text_of

PORT = "press:port"


def line(edition, name="bridge"):
    return next(edition.line(ruling) for ruling in edition.rulings if ruling.id == name)


def digest(mail):
    return " ".join(text_of(mail.messages[-1]).split())


def test_sign_off_holds_a_fact_until_approved_and_new_evidence_reopens_it(room, serve, mail):
    room.watchlist["sign_off"] = True
    room.sweep(9)
    client = serve()
    assert (claim(client)["fact"], claim(client)["to_review"]) == (False, True)

    assert review(client, "approve").status_code == 201
    assert line(room.sweep(10).edition).fact
    assert "Approved by A. Reviewer" in digest(mail)

    room.posts.append(post("rower", "Rowed past just now and the Elwick bridge is closed to traffic."))
    assert line(room.sweep(11).edition).awaiting
    assert claim(client)["review"]["reopened"]


def test_an_approval_does_not_carry_over_to_other_words(room, serve):
    room.watchlist["sign_off"] = True
    room.sweep(9)
    review(serve(), "approve")
    room.watchlist["claims"][0]["claim"] = "The Elwick bridge is closed to all traffic."
    assert line(room.sweep(10).edition).awaiting


def test_an_override_stands_beside_the_label_and_outlasts_a_strike(room, serve, mail):
    room.posts.append(post("rower", "Rowed past just now and the Elwick bridge is closed to traffic."))
    room.sweep(9)
    client = serve()
    review(client, "override", label="disputed", reason="One lane is open.")
    assert review(client, "strike", document="posts:rower", reason="A bot.").status_code == 201

    now = claim(client)
    assert (now["label"], now["standing"], now["fact"]) == ("established", "disputed", False)
    assert not line(room.sweep(10).edition).fact
    assert "One lane is open." in digest(mail)


def test_a_strike_is_ruled_on_at_once_without_a_model_and_holds(room, client, model):
    before, asked = claim(client), len(model.asked)
    ruling = review(client, "strike", document=PORT, reason="Another bridge.").json()["ruling"]

    assert (ruling["label"], ruling["change"]["from"]) == ("unsupported", "established")
    assert [item["why"] for item in ruling["excluded"]] == ["struck"]
    assert len(model.asked) == asked
    assert claim(client)["serial"] == ruling["serial"] != before["serial"]
    assert not claim(client)["review"]["reopened"]
    assert client.get(f"/api/rulings/{before['serial']}").json()["label"] == "established"

    again = line(room.sweep(9).edition).ruling
    assert again.serial == ruling["serial"]
    assert again.change.cause is not Cause.NEW_EVIDENCE
    assert line(room.sweep(10).edition).standing == "unsupported"


def test_a_sweep_under_way_reports_the_ruling_made_after_a_strike(room, serve):
    client = serve()
    with room.open() as desk, open_sweep(desk, order_for(desk)) as sweep:
        agenda = plan(sweep)
        work_through(sweep.run, range(len(agenda.claims)))
        review(client, "strike", document=PORT, reason="Another bridge.")
        assert line(compile_edition(sweep, agenda)).standing == "unsupported"


def test_an_old_link_can_be_reviewed_only_while_its_findings_hold(room, client):
    first = claim(client)["serial"]
    room.sweep(10)
    assert review(client, "approve", serial=first).status_code == 201

    room.press.append(article("herald", "Our reporter saw that the Elwick bridge is not closed to traffic."))
    room.sweep(11)
    refused = review(client, "approve", serial=first)
    assert refused.status_code == 409
    assert f"ruling {claim(client)['serial']}" in refused.json()["detail"]


def test_a_faulty_review_is_refused_with_its_cause_and_leaves_no_trace(room, client):
    faults = [
        ("override", {"label": "disputed"}, "needs a reason"),
        ("override", {"reason": "No."}, "needs the label"),
        ("override", {"reason": "No.", "label": "established"}, "approve it instead"),
        ("strike", {"reason": "No.", "document": "press:elsewhere"}, "that this ruling quotes"),
        ("approve", {"reviewer": " "}, "reviewer's name"),
        ("approve", {"label": "disputed"}, "only an override"),
        ("approve", {"reason": "x" * 2001}, "longer than"),
        ("delete", {}, "action"),
    ]
    with room.open() as desk:
        head = ledger.head(desk.store)
        for action, fields, cause in faults:
            response = review(client, action, **fields)
            assert (response.status_code, cause in response.json()["detail"]) == (422, True), response.text
        assert ledger.head(desk.store) == head
        review(client, "approve")
        assert ledger.head(desk.store) != head


def test_agreement_counts_each_finding_once_by_its_last_review(room, client):
    review(client, "override", label="disputed", reason="Too soon.")
    room.sweep(10)
    review(client, "approve")
    review(client, "override", "tolls", label="disputed", reason="One source each.")
    (harbour,) = client.get("/api/watchlists").json()["items"]
    assert harbour["agreement"] == {"approved": 1, "overridden": 1, "share": 0.5}
    assert [item["action"] for item in client.get("/api/reviews?claim=harbour/bridge").json()["items"]] == [
        "approve",
        "override",
    ]


def test_credibility_moves_confidence_and_never_a_label(room, serve):
    # One account that only relays a claim is the least evidence there is, so confidence is far from its cap.
    rumours = {"ferry": "The Skerry ferry runs every hour.", "whale": "A whale was seen near the fuel dock."}
    room.posts += [post("gull", f"Reportedly: {text}", id=name) for name, text in rumours.items()]
    room.watchlist["claims"] = [{"id": name, "claim": text} for name, text in rumours.items()]
    before = line(room.sweep(9).edition, "whale").ruling
    client = serve()
    review(client, "strike", "ferry", document="posts:ferry", reason="Last year's timetable.")
    after = line(room.sweep(10).edition, "whale").ruling

    assert (after.label, after.evidence) == (before.label, before.evidence)
    assert 0.5 < after.confidence < before.confidence
    assert "chirp.example/gull" in client.get("/sources").text


@pytest.mark.parametrize(
    ("action", "fields", "expected"),
    [
        ("approve", {}, {"coastpost.example": (1, 0), "chirp.example/cabbie": (0, 1)}),
        ("override", {"label": "established"}, {"coastpost.example": (0, 1), "chirp.example/cabbie": (1, 0)}),
        ("override", {"label": "disputed"}, {}),
    ],
)
def test_only_a_settled_claim_shows_which_origins_were_right(room, client, action, fields, expected):
    review(client, action, "tolls", reason="Checked.", **fields)
    with room.open() as desk:
        book = accounts(reviews.with_rulings(desk.store))
    assert {a.name: (a.upheld, a.faulted) for a in book if a.kind == "origin"} == expected
    assert [a.weight for a in book if a.kind == "reader"] == [1.0 if action == "approve" else 0.8]

from datetime import UTC, date, datetime

import pytest

from claimwatch.core.errors import InputError
from claimwatch.flows import forms
from claimwatch.flows.timetable import ever_swept, slots, swept_since
from claimwatch.pipeline.sweeping import KIND, Order
from claimwatch.settings.watchlist import Watchlist
from claimwatch.store import runs
from claimwatch.store.database import Store

HARBOUR = Watchlist(name="harbour", schedule="30 1 * * *", timezone="Europe/London")
CLOCKS_GO_BACK = date(2026, 10, 25)


def utc(day, hour, minute=0):
    return datetime(2026, 10, day, hour, minute, tzinfo=UTC)


@pytest.fixture
def store(tmp_path):
    store = Store.in_folder(tmp_path)
    yield store
    store.close()


@pytest.fixture
def swept(store, monkeypatch):
    def record(night, finished, ending="done", **order):
        request = Order(nights={"harbour": night}, **order).model_dump(mode="json")
        monkeypatch.setattr(runs, "now", lambda: finished)
        runs.finish(store, runs.start(store, KIND, night, request).id, ending)

    return record


def test_watchlists_share_a_slot_only_with_the_same_schedule_and_zone():
    watchlists = [
        Watchlist(name="a"),
        Watchlist(name="b", timezone="Europe/Paris"),
        Watchlist(name="c", schedule="00 02 * * *"),
        Watchlist(name="d", schedule="off"),
        Watchlist(name="e", schedule="0 */6 * * *"),
    ]
    assert {slot.name: [each.name for each in slot.watchlists] for slot in slots(watchlists)} == {
        "02:00 UTC": ["a", "c"],
        "02:00 Europe-Paris": ["b"],
        "0 *÷6 * * * UTC": ["e"],
    }


@pytest.mark.parametrize(
    ("now", "due"), [(utc(20, 0, 29), utc(19, 0, 30)), (utc(20, 0, 30), utc(20, 0, 30)), (utc(27, 9), utc(27, 1, 30))]
)
def test_the_last_due_time_follows_the_watchlists_zone(now, due):
    [slot] = slots([HARBOUR])
    assert slot.last_due(now) == due


def test_when_the_clocks_go_back_the_repeated_hour_is_swept_once(store, swept):
    first, second = utc(25, 0, 30), utc(25, 1, 30)
    assert not swept_since(store, [HARBOUR], first)
    swept(CLOCKS_GO_BACK, finished=utc(25, 0, 35))
    assert swept_since(store, [HARBOUR], second)
    assert not swept_since(store, [HARBOUR], utc(26, 1, 30))


def test_one_sweep_answers_for_three_missed_nights(store, swept):
    swept(date(2026, 10, 22), finished=utc(22, 9))
    assert all(swept_since(store, [HARBOUR], utc(day, 0, 30)) for day in (20, 21, 22))


@pytest.mark.parametrize(
    "unlike",
    [{"email": False}, {"recipients": ("me@example.org",)}, {"ending": "failed"}, {"night": date(2026, 10, 21)}],
)
def test_a_sweep_that_did_not_tell_the_readers_of_that_night_does_not_count(store, swept, unlike):
    swept(**{"night": date(2026, 10, 22), "finished": utc(22, 9)} | unlike)
    assert not swept_since(store, [HARBOUR], utc(22, 0, 30))


def test_every_watchlist_of_a_slot_must_have_been_swept(store, swept):
    roads = Watchlist(name="roads")
    swept(date(2026, 10, 22), finished=utc(22, 9))
    assert not swept_since(store, [HARBOUR, roads], utc(22, 0, 30))
    assert ever_swept(store, [HARBOUR, roads])
    assert not ever_swept(store, [roads])


def test_typed_recipients_are_tidied():
    typed = ["", " Desk <Desk@Example.org>; b@example.org", "desk@example.org"]
    assert forms.addresses(typed) == ("desk@example.org", "b@example.org")


def test_a_typed_recipient_cannot_carry_a_header():
    with pytest.raises(InputError, match="is not an email address"):
        forms.addresses(["a@example.org\r\nBcc: b@example.org"])

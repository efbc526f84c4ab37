import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import date

import pytest

from claimwatch.core.errors import BudgetSpent
from claimwatch.core.types import Usage
from claimwatch.pipeline.budget import RunMeter
from claimwatch.pipeline.checking import today
from claimwatch.settings.schema import BudgetSettings
from claimwatch.store import runs, trace
from claimwatch.store.database import Store
from tests.support.desk import article
from tests.support.mail import text_of
from tests.support.models import honest_reader
from tests.support.services import KEY, Item, stand_in

PIERS = ["North", "South", "East", "West", "Ferry", "Coal"]
CALL = Usage(model_calls=1, tokens=100, usd=0.01)


@pytest.fixture
def store(tmp_path):
    with closing(Store.in_folder(tmp_path)) as opened:
        yield opened


def meters(store, count=1, **ceilings):
    run = runs.start(store, "check", date(2026, 3, 1), {}).id
    return run, *(RunMeter(store, run, BudgetSettings(**ceilings)) for _ in range(count))


@pytest.mark.parametrize("ceiling", [{"usd": 0.1}, {"tokens": 1000}, {"requests": 10}])
def test_a_ceiling_holds_across_threads_and_workers(store, ceiling):
    run, *workers = meters(store, 2, **ceiling)

    def spend(number):
        with suppress(BudgetSpent), workers[number % 2].charge("arbiter", "model", CALL):
            time.sleep(0.005)

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(spend, range(40)))
    for meter in workers:
        meter.flush()
    assert trace.total(store, run) == Usage(model_calls=10, tokens=1000, usd=0.1)


def test_a_call_waits_for_room_that_a_reservation_may_give_back(store):
    _, meter = meters(store, tokens=1000)

    def spend(_):
        with meter.charge("arbiter", "model", Usage(tokens=600)) as charge:
            time.sleep(0.01)
            charge.usage = Usage(tokens=100)
        return True

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(spend, range(4)))


def test_past_seventy_percent_the_run_is_strained(store):
    _, meter = meters(store, requests=10)
    strained = []
    for _ in range(8):
        with meter.charge("arbiter", "model", CALL):
            pass
        strained.append(meter.strained)
    assert strained == [False] * 7 + [True]


def test_time_and_the_pause_flag_stop_even_the_local_model(store):
    _, hurried = meters(store, minutes=1e-9)
    run, paused = meters(store)
    runs.request_pause(store, run, "the editor asked")
    for meter, why in ((hurried, "minutes"), (paused, "editor")):
        with pytest.raises(BudgetSpent, match=why), meter.charge("arbiter", "local", CALL, free=True):
            pass


def test_an_unknown_price_is_never_zero(store):
    run, meter = meters(store)
    for usage in (CALL, CALL.replace(usd=None)):
        with meter.charge("arbiter", "model", usage, ["a", "b"]):
            pass
    meter.flush()
    assert trace.total(store, run).usd is None
    assert meter.usage_of("a") == Usage(model_calls=2, tokens=100, usd=None)


@pytest.fixture
def piers(newsroom):
    newsroom.watchlist["claims"] = [{"id": name, "claim": f"{name}gate flooded."} for name in PIERS]
    newsroom.press = [article(name, f"{name}gate flooded overnight.") for name in PIERS]
    return newsroom


def ruled(published):
    return [ruling.id for ruling in published.edition.rulings if not ruling.error]


def test_at_a_ceiling_the_digest_lists_what_is_pending_and_the_longest_waiting_go_next(piers, model, mail):
    piers.settings["budget"] = {"requests": 2}
    first = piers.sweep(1)
    assert len(ruled(first)) == len(model.requests) == 2
    assert "2 requests" in first.edition.paused and not first.complete
    assert all(f"{name}gate flooded" in text_of(mail.messages[0]) for name in PIERS)
    done = set(ruled(first))
    for night in (2, 3):
        done |= set(ruled(piers.sweep(night)))
    assert done == set(PIERS) and len(model.requests) == 6
    with piers.open() as desk:
        assert runs.get(desk.store, first.edition.run).status == "superseded"


def test_a_run_that_is_taken_up_again_repeats_no_paid_search(piers, model, mail, monkeypatch):
    monkeypatch.setenv("X_BEARER_TOKEN", KEY)
    with stand_in("x", [Item("Nothing to see.")]) as x:
        piers.settings["sources"]["posts"] = x.settings
        model.quota = 3
        first = piers.sweep(today())
        model.quota = None
        second = piers.sweep(today())
        asked = [request.params["query"] for request in x.searches]
    assert (len(ruled(first)), ruled(second), second.edition.run) == (3, PIERS, first.edition.run)
    assert len(asked) == len(set(asked)) and len(model.asked) == 6 and len(mail.messages) == 2


def test_the_run_to_resume_is_not_hidden_by_a_later_check(store):
    paused = runs.start(store, "sweep", date(2026, 3, 1), {}).id
    runs.finish(store, paused, "paused")
    runs.start(store, "doctor", date(2026, 3, 2), {})
    assert runs.get_unfinished(store, "last").id == paused


def test_another_process_can_pause_a_run(piers, model):
    def pause_then_answer(asked):
        with closing(Store.in_folder(piers.folder / "data")) as other:
            runs.request_pause(other, runs.get(other, "last").id, "the editor asked")
        return honest_reader(asked)

    model.script("arbiter", pause_then_answer)
    published = piers.sweep(1)
    assert (ruled(published), published.edition.paused) == (["North"], "the editor asked")

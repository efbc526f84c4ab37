"""prefect.yaml, real process workers and a real PostgreSQL."""

from collections import Counter
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from sqlmodel import select

from claimwatch.pipeline.desk import open_desk
from claimwatch.store.tables import RulingRow
from tests.orchestration.desks import BRIDGE, Stall, services, write_desk, write_watchlist
from tests.support.mail import text_of
from tests.support.postgres import postgres_url
from tests.support.prefect import Process, deploy_all, descendants, prefect_server, start_workers

pytestmark = pytest.mark.slow

BERTHS = [f"Berth {number} is closed." for number in range(101, 109)]
LOCKS = [f"Lock {number} is open." for number in range(201, 206)]


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    with ExitStack() as stack:
        outside = stack.enter_context(services([BRIDGE, *BERTHS, *LOCKS]))
        database = stack.enter_context(postgres_url())
        api, env = stack.enter_context(prefect_server(folder / "prefect"))

        def configure(**shards):
            return write_desk(folder, outside, database_url=database, shards={"claims": 4} | shards)

        def sweep(name):
            return stack.enter_context(Process(folder, "claimwatch", "sweep", "--watchlist", name, env=env))

        config = configure()
        for name, claims in {"berths": BERTHS, "locks": LOCKS}.items():
            write_watchlist(folder, name, claims, schedule="off")
        write_watchlist(folder, "harbour")
        workers = stack.enter_context(start_workers(folder, api, env, 2))
        deploy_all(folder, env)
        yield SimpleNamespace(
            api=api, workers=workers, config=config, configure=configure, sweep=sweep, **vars(outside)
        )


def stored_rulings(config, watchlist):
    with open_desk(config) as desk, desk.store.reading() as session:
        return Counter(session.exec(select(RulingRow.claim_id).where(RulingRow.watchlist == watchlist)))


def test_a_deployed_sweep_runs_on_a_process_worker(pool):
    run = pool.api.outcome(pool.api.start("nightly"))
    [digest] = pool.mail.messages
    assert (run["state_name"], digest["To"]) == ("Completed", "harbour@example.org")
    assert BRIDGE in pool.api.report(run["id"])


def test_a_killed_workers_shard_is_taken_up_by_the_other(pool):
    pool.model.always["arbiter"] = stall = Stall(BERTHS[3])
    pool.configure(silence_seconds=20)
    sweep = pool.sweep("berths")
    sweep.until(stall.reached.is_set)
    sweep.until(lambda: stored_rulings(pool.config, "berths"))
    [stalled] = pool.api.runs("shard", name={"like_": "claims 1-4"})
    pid = int(stalled["infrastructure_pid"].rpartition(":")[2])
    [doomed] = [each for each in pool.workers if pid in descendants(each.pid)]
    doomed.kill()
    stall.release.set()

    assert sweep.wait() == 0, sweep.err
    assert "A worker left claims 1-4 unfinished" in sweep.err
    assert "does it itself" not in sweep.err
    assert list(stored_rulings(pool.config, "berths").values()) == [1] * len(BERTHS)
    [digest] = pool.mail.to("berths@example.org")
    assert "8 established" in text_of(digest)
    states = {run["name"].partition(" ")[2]: run["state_name"] for run in pool.api.runs("shard")}
    assert states == {"claims 1-4": "Crashed", "claims 5-8": "Completed", "claims 1-4, try 2": "Completed"}


def test_with_no_worker_the_sweep_does_the_work_itself(pool):
    for each in pool.workers:
        each.kill()
    pool.configure(silence_seconds=1)
    sweep = pool.sweep("locks")
    assert sweep.wait() == 0, sweep.err
    assert list(stored_rulings(pool.config, "locks").values()) == [1] * len(LOCKS)
    assert len(pool.mail.to("locks@example.org")) == 1
    assert len(pool.api.runs("shard", state={"type": {"any_": ["CANCELLED"]}})) == 2

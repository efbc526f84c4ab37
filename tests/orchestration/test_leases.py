import threading
from dataclasses import replace

import pytest
from sqlmodel import select

from claimwatch.pipeline.desk import open_desk
from claimwatch.pipeline.run import join_run
from claimwatch.pipeline.sweeping import open_sweep, order_for, plan, work_through
from claimwatch.store import leases
from claimwatch.store.tables import RulingRow
from tests.orchestration.desks import BRIDGE, Stall, services, write_desk, write_watchlist
from tests.support.prefect import PATIENCE, eventually


@pytest.fixture
def outside():
    with services() as running:
        yield running


@pytest.fixture
def desk(tmp_path, outside):
    config = write_desk(tmp_path, outside)
    write_watchlist(tmp_path, "harbour")
    with open_desk(config) as desk:
        yield desk


def test_a_worker_that_wakes_after_being_replaced_stores_no_second_ruling(desk, outside):
    outside.model.always["arbiter"] = stall = Stall(BRIDGE)
    lease, refusals = leases.grant(desk.store), []

    def sleeper(run_id):
        try:
            with (
                open_desk(desk.config) as own,
                leases.holding(own.store, lease, 60) as store,
                join_run(own, run_id) as run,
            ):
                work_through(replace(run, store=store), range(1))
        except leases.Revoked as refusal:
            refusals.append(refusal)

    with open_sweep(desk, order_for(desk)) as sweep:
        plan(sweep)
        worker = threading.Thread(target=sleeper, args=(sweep.run.id,))
        worker.start()
        assert stall.reached.wait(PATIENCE)
        leases.revoke(desk.store, lease)
        work_through(sweep.run, range(1))
        stall.release.set()
        worker.join()
    with desk.store.reading() as session:
        assert session.exec(select(RulingRow.label)).all() == ["established"]
    assert len(refusals) == 1


def test_a_holder_shows_life_and_gives_its_lease_up(desk):
    lease = leases.grant(desk.store)
    assert leases.heartbeats(desk.store) == {lease: 0}
    with leases.holding(desk.store, lease, 0.01):
        eventually(lambda: leases.heartbeats(desk.store)[lease] > 2)
    assert leases.heartbeats(desk.store) == {}


def test_a_lease_from_before_a_restart_cannot_be_taken_up(desk):
    lease = leases.grant(desk.store)
    leases.revoke(desk.store)
    with pytest.raises(leases.Revoked), leases.holding(desk.store, lease, 60):
        pass

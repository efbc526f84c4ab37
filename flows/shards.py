"""A large sweep, split among the workers of a work pool."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from prefect import State, flow, get_client, runtime
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import TERMINAL_STATES, StateType
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed
from prefect.task_runners import ThreadPoolTaskRunner

from claimwatch.flows.logs import tidy_logs
from claimwatch.pipeline.crew import THREADS
from claimwatch.pipeline.desk import open_desk
from claimwatch.pipeline.run import Run, join_run
from claimwatch.pipeline.sweeping import Sweep, work_through
from claimwatch.settings.schema import ShardSettings
from claimwatch.store import leases, progress
from claimwatch.tasks.steps import PrefectCrew

log = logging.getLogger(__name__)

_OFFERS = 3
_BEATS_PER_SILENCE = 6
_POLL_SECONDS = 2
# A worker may have a machine to start, or an image to pull, before the first heartbeat.
_START_SECONDS = 300


@flow(name="claimwatch-shard", task_runner=ThreadPoolTaskRunner(max_workers=THREADS))
def shard(
    config: str, run: str, start: int, stop: int, lease: str, beat_seconds: float, model: str | None = None
) -> None:
    """Rule on part of a sweep's claims. The sweep starts these runs itself.

    Args:
        config: The path of claimwatch.yaml.
        run: The sweep's id.
        start: The first place in the sweep's queue.
        stop: The place after the last.
        lease: Nothing is stored once the sweep has revoked this.
        beat_seconds: How often to show a sign of life.
        model: The model that reads in place of the configured one.
    """
    tidy_logs()
    with (
        open_desk(config) as desk,
        leases.holding(desk.store, lease, beat_seconds) as store,
        join_run(desk, run, PrefectCrew(), model) as joined,
    ):
        work_through(replace(joined, store=store), range(start, stop))


def work_in_shards(sweep: Sweep, count: int) -> None:
    """Have the first `count` places of the queue ruled: by workers, and here whatever they leave undone."""
    run, settings = sweep.run, sweep.run.desk.settings.shards or ShardSettings()
    parts = [range(start, min(start + settings.claims, count)) for start in range(0, count, settings.claims)]
    # The shards of a sweep that was killed may still be at work.
    leases.revoke(run.store)
    with get_client(sync_client=True) as client:
        try:
            deployment = client.read_deployment_by_name(settings.deployment).id
        except (ObjectNotFound, ValueError):
            log.warning("Prefect has no deployment called %s, so this sweep is not split.", settings.deployment)
            work_through(run, range(count))
        else:
            _Coordinator(run, settings, client, deployment).see_through(parts)


@dataclass
class _Offer:
    places: range
    attempt: int
    lease: str
    flow_run: UUID
    taken: bool = False
    heartbeats: int = 0
    heard: float = 0

    def hear(self, taken: bool, heartbeats: int) -> None:
        if heartbeats > self.heartbeats or (taken and not self.taken):
            self.taken, self.heartbeats, self.heard = True, heartbeats, time.monotonic()

    def silent(self, seconds: float) -> bool:
        patience = seconds if self.heartbeats else max(seconds, _START_SECONDS)
        return self.taken and time.monotonic() - self.heard > patience


class _Coordinator:
    def __init__(self, run: Run, settings: ShardSettings, client: SyncPrefectClient, deployment: UUID) -> None:
        self._run, self._settings, self._client, self._deployment = run, settings, client, deployment
        self._open: list[_Offer] = []
        self._last_worked = time.monotonic()

    def see_through(self, parts: Sequence[range]) -> None:
        try:
            for places in parts:
                self._hand_out(places, attempt=1)
            self._last_worked = time.monotonic()
            while self._open:
                self._review()
                if offer := self._unwanted():
                    self._close(offer, Cancelled(message="No worker took it."))
                    self._do_here(offer.places)
                elif self._open:
                    time.sleep(_POLL_SECONDS)
        finally:
            leases.revoke(self._run.store)

    def _hand_out(self, places: range, attempt: int) -> None:
        if not self._unfinished(places):
            return
        if attempt > _OFFERS:
            self._do_here(places)
            return
        run, lease = self._run, leases.grant(self._run.store)
        parameters = {
            "config": str(run.desk.config),
            "run": run.id,
            "start": places.start,
            "stop": places.stop,
            "lease": lease,
            "beat_seconds": self._settings.silence_seconds / _BEATS_PER_SILENCE,
            "model": runtime.flow_run.parameters.get("model"),
        }
        name = f"{run.id} {_named(places)}" + (f", try {attempt}" if attempt > 1 else "")
        flow_run = self._client.create_flow_run_from_deployment(self._deployment, parameters=parameters, name=name)
        self._open.append(_Offer(places, attempt, lease, flow_run.id))

    def _review(self) -> None:
        """Close the offers whose workers have finished, died or fallen silent, and hand out what they left."""
        states, beats = self._taken(), leases.heartbeats(self._run.store)
        for offer in list(self._open):
            offer.hear(offer.flow_run in states, beats.get(offer.lease, 0))
            if offer.taken:
                self._last_worked = time.monotonic()
            ended = offer.lease not in beats or states.get(offer.flow_run) in TERMINAL_STATES
            if ended or offer.silent(self._settings.silence_seconds):
                self._close(offer, None if ended else Crashed(message="Its worker fell silent."))
                if self._unfinished(offer.places):
                    log.warning("A worker left %s unfinished; they are taken up again.", _named(offer.places))
                    self._hand_out(offer.places, offer.attempt + 1)

    def _unwanted(self) -> _Offer | None:
        """An offer that is not worth waiting for, because no worker is at work or the run has paused."""
        if time.monotonic() - self._last_worked > self._settings.silence_seconds or self._run.meter.paused():
            return next((offer for offer in reversed(self._open) if not offer.taken), None)
        return None

    def _taken(self) -> dict[UUID, StateType | None]:
        ours = {"any_": [offer.flow_run for offer in self._open]}
        which = FlowRunFilter.model_validate({"id": ours, "state": {"type": {"not_any_": ["SCHEDULED"]}}})
        return {run.id: run.state_type for run in self._client.read_flow_runs(flow_run_filter=which)}

    def _close(self, offer: _Offer, state: State[Any] | None) -> None:
        leases.revoke(self._run.store, offer.lease)
        self._open.remove(offer)
        if state:
            with suppress(ObjectNotFound):
                self._client.set_flow_run_state(offer.flow_run, state, force=True)

    def _do_here(self, places: range) -> None:
        if self._unfinished(places):
            log.warning("No worker has ruled on %s, so the sweep does it itself.", _named(places))
            work_through(self._run, places)

    def _unfinished(self, places: range) -> bool:
        return not self._run.meter.paused() and bool(progress.waiting(self._run.store, self._run.id, places))


def _named(places: range) -> str:
    return f"claims {places.start + 1}-{places.stop}"

"""Keeping Prefect's schedules in step with the watchlists, and making up for what they missed."""

import logging
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.responses import DeploymentResponse
from prefect.deployments.runner import RunnerDeployment
from prefect.schedules import Cron
from prefect.states import Crashed

from claimwatch.cli.deployments import deployment_of
from claimwatch.core.errors import InputError
from claimwatch.flows.sweep import nightly
from claimwatch.flows.timetable import Slot, ever_swept, slots, swept_since
from claimwatch.pipeline.desk import Desk
from claimwatch.report import delivery
from claimwatch.settings.load import load_settings, load_watchlists

log = logging.getLogger(__name__)

_TAG = "claimwatch-schedule"
_UNDER_WAY = {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}


def clear_orphans(client: SyncPrefectClient) -> None:
    """Call it before anything is started. A work pool's runs are spared: their workers may have lived on."""
    found: list[FlowRun] = []
    while page := client.read_flow_runs(flow_run_filter=_runs(state=_UNDER_WAY), offset=len(found)):
        found += page
    for run in found:
        if run.work_pool_id is None:
            log.info("“%s” was cut off when claimwatch last stopped.", run.name)
            client.set_flow_run_state(run.id, Crashed(message="Cut off when claimwatch last stopped."), force=True)


class Schedules:
    """`serve` deploys a deployment, has its runs carried out from then on, and returns its id."""

    def __init__(self, desk: Desk, client: SyncPrefectClient, serve: Callable[[RunnerDeployment], UUID]) -> None:
        self._desk, self._client, self._serve = desk, client, serve
        self._served: dict[str, tuple[UUID, list[str]]] = {}
        self._told: tuple[date, Sequence[str]] | None = None

    def review(self) -> None:
        try:
            watchlists, problems = load_watchlists(load_settings(self._desk.config))
        except InputError as error:
            self._report([str(error)])
            return
        wanted = {slot.name: slot for slot in slots(watchlists)}
        ours = DeploymentFilter.model_validate({"tags": {"all_": [_TAG]}})
        paused = set()
        for deployment in self._client.read_deployments(deployment_filter=ours):
            if deployment.name not in wanted:
                self._retire(deployment)
            elif deployment.paused:
                paused.add(deployment.name)
        for slot in wanted.values():
            self._keep(slot, slot.name in paused)
        self._report(problems)

    def _retire(self, deployment: DeploymentResponse) -> None:
        """A run that is under way needs its deployment, which is then left for a later review to delete."""
        self._served.pop(deployment.name, None)
        for schedule in deployment.schedules:
            self._client.delete_deployment_schedule(deployment.id, schedule.id)
        self._drop_overdue(deployment.id)
        under_way = _runs(deployment_id={"any_": [deployment.id]}, state=_UNDER_WAY)
        if not self._client.read_flow_runs(flow_run_filter=under_way, limit=1):
            log.info("Nothing is scheduled for %s any more.", deployment.name)
            self._client.delete_deployment(deployment.id)

    def _keep(self, slot: Slot, paused: bool) -> None:
        names = [watchlist.name for watchlist in slot.watchlists]
        deployment, served_names = self._served.get(slot.name, (None, None))
        afresh = deployment is None
        if deployment is None or served_names != names:
            log.info("Scheduled for %s (%s): %s.", slot.cron, slot.timezone, ", ".join(names))
            deployment = self._serve(self._deployment(slot, names, paused))
            self._served[slot.name] = deployment, names
        if afresh:
            self._drop_overdue(deployment)
        self._catch_up(slot, deployment, afresh)

    def _deployment(self, slot: Slot, names: list[str], paused: bool) -> RunnerDeployment:
        try:
            schedule = Cron(slot.cron, timezone=slot.timezone, slug="due")
        except ValueError:
            # Prefect lacks a few of cron's extensions. Catching up then starts each of these runs, within a minute.
            schedule = None
        config = self._desk.config
        return deployment_of(
            nightly, slot.name, config, {"watchlists": names}, schedule=schedule, paused=paused, tags=[_TAG]
        )

    def _drop_overdue(self, deployment: UUID) -> None:
        overdue = _runs(
            deployment_id={"any_": [deployment]},
            state={"type": {"any_": ["SCHEDULED"]}},
            expected_start_time={"before_": datetime.now(UTC)},
        )
        while runs := self._client.read_flow_runs(flow_run_filter=overdue):
            for run in runs:
                self._client.delete_flow_run(run.id)

    def _catch_up(self, slot: Slot, deployment_id: UUID, afresh: bool) -> None:
        """Judged by the desk's own record, since Prefect forgets all but the first few runs that it missed."""
        store, now = self._desk.store, datetime.now(UTC)
        due, deployment = slot.last_due(now), self._client.read_deployment(deployment_id)
        if deployment.paused or not all(schedule.active for schedule in deployment.schedules):
            return
        owed = (deployment.created or now) < due or ever_swept(store, slot.watchlists)
        if not owed or swept_since(store, slot.watchlists, due):
            return
        # While serving, one try for each due time is enough, or a sweep that fails would run all night.
        tried = _runs(deployment_id={"any_": [deployment_id]}, expected_start_time={"after_": due, "before_": now})
        if afresh or not self._client.read_flow_runs(flow_run_filter=tried, limit=1):
            log.info("Catching up: the sweep due at %s UTC was missed.", f"{due:%Y-%m-%d %H:%M}")
            self._client.create_flow_run_from_deployment(deployment_id, tags=["catch-up"])

    def _report(self, problems: Sequence[str]) -> None:
        """A file that will not load has no schedule, so no sweep might ever say so. Once a day, until it is mended."""
        news = datetime.now(UTC).date(), problems
        if not problems or news == self._told:
            return
        text = "\n".join(["Some watchlists are not being swept, because a file cannot be read.", *problems])
        email = self._desk.settings.email
        untold = delivery.alert_operator(email, text) if email else []
        log.error("%s", "\n".join([text, *untold]))
        self._told = None if untold else news


def _runs(**criteria: object) -> FlowRunFilter:
    return FlowRunFilter.model_validate(criteria)

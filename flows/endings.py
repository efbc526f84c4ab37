"""How a flow run that did not go well shows it."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from prefect import Flow, State, get_client
from prefect.client.schemas.objects import FlowRun
from prefect.states import Failed

from claimwatch.core.errors import ClaimwatchError
from claimwatch.pipeline.desk import Desk, open_desk
from claimwatch.pipeline.publishing import Published
from claimwatch.pipeline.sweeping import KIND
from claimwatch.report import delivery
from claimwatch.report.wording import count
from claimwatch.research import publishing as research
from claimwatch.settings.load import load_settings
from claimwatch.store import runs
from claimwatch.store.locks import AlreadySweeping, only_sweep

log = logging.getLogger(__name__)

_LONGEST_MESSAGE = 1000


def flag_incomplete(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """An on_completion hook. The caller still gets the result, which failing the flow itself would withhold."""
    published = state.result()
    if isinstance(published, Published | research.Published) and not published.complete:
        incomplete: State[Any] = Failed(name="Incomplete", message=_shortfall(published)[:_LONGEST_MESSAGE])
        with get_client(sync_client=True) as client:
            client.set_flow_run_state(flow_run.id, incomplete, force=True)


def report_crash(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """An on_crashed hook, which the runner or worker calls, since a killed sweep cannot tell anyone itself."""
    if flow_run.deployment_id is None:
        return
    config = Path(flow_run.parameters["config"])
    # The database may be what failed, so it is opened last.
    with suppress(ClaimwatchError):
        if flow_run.parameters.get("email", True) and (email := load_settings(config).email):
            text = f"A sweep crashed, and may have sent no digest.\nFlow run {flow_run.id}: {state.message}"
            for problem in delivery.alert_operator(email, text):
                log.error("%s", problem)
        with open_desk(config) as desk:
            close_dead_sweeps(desk)


def close_dead_sweeps(desk: Desk) -> None:
    """A sweep on record as running while nobody holds the lock was killed. Marked failed, it can be resumed."""
    with suppress(AlreadySweeping), only_sweep(desk.store, desk.settings.data_dir):
        for run in runs.unfinished(desk.store, KIND):
            if run.status == "running":
                runs.finish(desk.store, run.id, "failed", "its process was killed")


def _shortfall(published: Published | research.Published) -> str:
    if isinstance(published, research.Published):
        return published.shortfall
    edition = published.edition
    unruled = sum(ruling.error is not None for ruling in edition.rulings)
    parts = [f"{count(unruled, 'claim')} not ruled."] if unruled else []
    parts += [f"Paused, because {edition.paused}."] if edition.paused else []
    return " ".join([*parts, *published.undelivered, *edition.problems])

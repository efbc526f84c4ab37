"""How a flow run that did not go well shows it."""

from pathlib import Path
from typing import Any

from prefect import Flow, State, get_client
from prefect.client.schemas.objects import FlowRun
from prefect.states import Failed

from claimwatch.pipeline.publishing import Published
from claimwatch.report import delivery
from claimwatch.report.wording import count
from claimwatch.settings.load import load_settings

_LONGEST_MESSAGE = 1000


def flag_incomplete(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """An on_completion hook. The caller still gets the result, which failing the flow itself would withhold."""
    published = state.result()
    if isinstance(published, Published) and not published.complete:
        incomplete: State[Any] = Failed(name="Incomplete", message=shortfall(published)[:_LONGEST_MESSAGE])
        with get_client(sync_client=True) as client:
            client.set_flow_run_state(flow_run.id, incomplete, force=True)


def report_crash(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """An on_crashed hook, which the runner or worker calls, since a killed sweep cannot tell anyone itself."""
    parameters = flow_run.parameters
    unattended = flow_run.deployment_id and parameters.get("email", True)
    if unattended and (email := load_settings(Path(parameters["config"])).email):
        delivery.alert_operator(email, f"{flow_run.name} crashed, and may have sent no digest.\n{state.message}")


def shortfall(published: Published) -> str:
    edition = published.edition
    unruled = sum(ruling.error is not None for ruling in edition.rulings)
    parts = [f"{count(unruled, 'claim')} not ruled."] if unruled else []
    parts += [f"Paused, because {edition.paused}."] if edition.paused else []
    return " ".join([*parts, *published.undelivered, *edition.problems])

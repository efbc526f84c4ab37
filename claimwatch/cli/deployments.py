"""The deployments that people start: from Prefect's forms, or through the review pages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import httpx
from prefect import Flow, get_client
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import PrefectException
from prefect.types.entrypoint import EntrypointType

from claimwatch.core.errors import ClaimwatchError
from claimwatch.flows import research
from claimwatch.flows.check import check
from claimwatch.flows.sweep import resume, sweep
from claimwatch.pipeline.desk import open_desk
from claimwatch.pipeline.sweeping import order_of
from claimwatch.research.orders import KINDS, resumable
from claimwatch.store import runs

ON_REQUEST: dict[str, Flow[..., Any]] = {
    "sweep": sweep,
    "check": check,
    "resume": resume,
    "deep-check": research.deep_check,
    "research": research.research,
    "resume-research": research.resume,
}


def deployment_of(
    flow: Flow[..., Any], name: str, config: Path, parameters: dict[str, object] | None = None, **options: Any
) -> RunnerDeployment:
    return RunnerDeployment.from_flow(
        flow,
        name,
        parameters={"config": str(config), **(parameters or {})},
        description=(flow.description or "").partition("\n")[0],
        entrypoint_type=EntrypointType.MODULE_PATH,
        **options,
    )


class DeploymentLauncher:
    def __init__(self, config: Path) -> None:
        self._config = config

    def check(self, claim: str, watchlist: str | None) -> None:
        _queue("check", claim=claim, watchlist=watchlist)

    def sweep(self, watchlists: Sequence[str]) -> None:
        _queue("sweep", watchlists=list(watchlists))

    def resume(self, run: str) -> None:
        with open_desk(self._config) as desk:
            if runs.get(desk.store, run).kind in KINDS:
                _queue("resume-research", run=resumable(desk, run))
            else:
                order_of(desk, run)
                _queue("resume", run=run)


def _queue(name: str, **parameters: object) -> None:
    try:
        with get_client(sync_client=True) as client:
            deployment = client.read_deployment_by_name(f"{ON_REQUEST[name].name}/{name}")
            client.create_flow_run_from_deployment(deployment.id, parameters=parameters)
    except (httpx.HTTPError, PrefectException) as error:
        raise ClaimwatchError(f"Prefect did not accept the {name}; restart `claimwatch serve` if this lasts") from error

"""What runs for as long as `serve` does: the review pages, the schedules and the runner of flows."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

import httpx
import uvicorn
from prefect import get_client
from prefect.deployments.runner import DeploymentApplyError, RunnerDeployment
from prefect.exceptions import PrefectException
from prefect.runner import Runner

from claimwatch.cli.deployments import ON_REQUEST, DeploymentLauncher, deployment_of
from claimwatch.cli.prefect_server import PrefectServer
from claimwatch.cli.schedules import Schedules, clear_orphans
from claimwatch.core.errors import ClaimwatchError
from claimwatch.flows.endings import close_dead_sweeps
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.run import describe
from claimwatch.serving.app import create_app

log = logging.getLogger(__name__)

_POLL_SECONDS = 3
_REVIEW_SECONDS = 30


def run_service(desk: Desk, server: PrefectServer, pages: socket.socket, ready: Callable[[], None]) -> None:
    """Returns after SIGTERM, once the runner has cancelled its runs."""
    # Paused schedules would hide the nights that are missed while this is off.
    runner = Runner("claimwatch", query_seconds=_POLL_SECONDS, pause_on_shutdown=False)

    def serve(deployment: RunnerDeployment) -> UUID:
        return asyncio.run(runner.aadd_deployment(deployment))

    with get_client(sync_client=True) as client:
        clear_orphans(client)
        close_dead_sweeps(desk)
        for name, flow in ON_REQUEST.items():
            serve(deployment_of(flow, name, desk.config))
        schedules = Schedules(desk, client, serve)
        schedules.review()
        with _review_pages(desk, pages):
            ready()
            asyncio.run(_supervise(runner, server, schedules))


async def _supervise(runner: Runner, server: PrefectServer, schedules: Schedules) -> None:
    upkeep = asyncio.create_task(_keep_reviewing(schedules))
    running = asyncio.create_task(runner.start())
    try:
        while not running.done():
            await asyncio.wait([running, upkeep], timeout=1, return_when=asyncio.FIRST_COMPLETED)
            server.require_alive()
            if upkeep.done():
                upkeep.result()
        running.result()
    finally:
        upkeep.cancel()
        if runner.started:
            await runner.astop()
        await asyncio.wait([running])


async def _keep_reviewing(schedules: Schedules) -> None:
    while True:
        await asyncio.sleep(_REVIEW_SECONDS)
        try:
            await asyncio.to_thread(schedules.review)
        except (ClaimwatchError, OSError, httpx.HTTPError, PrefectException, DeploymentApplyError) as error:
            log.warning("The schedules could not be reviewed, and stand as they are: %s", describe(error))


@contextmanager
def _review_pages(desk: Desk, listener: socket.socket) -> Iterator[None]:
    app = create_app(desk.config, DeploymentLauncher(desk.config))
    pages = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=3))
    thread = threading.Thread(target=pages.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield
    finally:
        pages.should_exit = True
        thread.join()

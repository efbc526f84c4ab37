"""`serve`."""

import argparse
import logging
import os
import signal
import sys
import threading
from contextlib import ExitStack

from claimwatch.cli.common import Commands, config_of
from claimwatch.cli.orchestration import PASSWORD, connect, only_serve, settle_environment
from claimwatch.core.errors import InputError

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    commands.add("serve", serve, "run the schedules, the Prefect server and UI, and the review pages")


def serve(arguments: argparse.Namespace) -> int:
    if os.name == "nt":
        raise InputError("`serve` does not run on Windows; use WSL, or have Task Scheduler run `claimwatch sweep`")
    _end_quietly_when_told()
    from claimwatch.cli.prefect_server import PrefectServer, listen, local_url
    from claimwatch.pipeline.desk import open_desk

    with ExitStack() as stack:
        desk = stack.enter_context(open_desk(config_of(arguments)))
        where, home = desk.settings.serve, settle_environment(desk.settings.data_dir)
        require_both_credentials(where.host)
        notice = stack.enter_context(only_serve(home))
        pages = stack.enter_context(listen(where.host, where.port, "serve.port"))
        api = stack.enter_context(listen(where.host, where.prefect_port, "serve.prefect_port"))
        notice.write_text(f"{local_url(api)}/api", encoding="utf-8")

        log.info("Starting Prefect's server.")
        server = PrefectServer(home, api, desk.settings.retention_days, lasting=True)
        stack.callback(server.stop)
        connect(f"{server.url}/api")
        from claimwatch.cli.service import run_service

        server.wait_until_ready()
        addresses = f"Review pages: {where.review_url}\nPrefect UI: {server.url}"
        run_service(desk, server, pages, ready=lambda: print(addresses, flush=True))
    return 0


def require_both_credentials(host: str) -> None:
    from claimwatch.serving.access import is_loopback, require_credentials

    require_credentials(host)
    user, _, password = os.environ.get(PASSWORD, "").partition(":")
    if not (is_loopback(host) or (user and password)):
        raise InputError(
            f"other machines could reach Prefect's UI and API at {host or 'every address'}, and run any program "
            f"through them: set {PASSWORD} to user:password in the environment or .env"
        )


def _end_quietly_when_told() -> None:
    """Ctrl-C becomes SIGTERM, on which the runner cancels its runs. Call this before any thread is started.

    A terminal interrupts the runs' processes too, and they would end as crashes. They inherit the block.
    """
    from multiprocessing import resource_tracker

    def relay() -> None:
        while signal.sigwait({signal.SIGINT}):
            log.info("Stopping. Runs under way have 30 seconds to end.")
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # Left to start with the first run, it would lift the block.
    resource_tracker.ensure_running()
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    threading.Thread(target=relay, daemon=True).start()

"""`serve`."""

import argparse
import logging
import os
import signal
import sys
from contextlib import ExitStack

from claimwatch.cli.common import Commands, config_of
from claimwatch.cli.orchestration import PASSWORD, connect, only_serve, settle_environment
from claimwatch.core.errors import InputError

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    commands.add("serve", serve, "run the schedules, the Prefect server and UI, and the review pages")


def serve(arguments: argparse.Namespace) -> int:
    from claimwatch.cli.prefect_server import PrefectServer, listen, local_url
    from claimwatch.pipeline.desk import open_desk

    if os.name == "nt":
        raise InputError("`serve` does not run on Windows; use WSL, or have Task Scheduler run `claimwatch sweep`")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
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

"""A Prefect server in a child process, which never outlives its parent."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import httpx
from filelock import FileLock

from claimwatch.core.errors import ClaimwatchError, InputError

_START_SECONDS = 600
_STOP_SECONDS = 10
_IDLE_IN_A_SINGLE_RUN = ("SCHEDULER", "LATE_RUNS", "PAUSE_EXPIRATIONS", "EVENT_PERSISTER", "TRIGGERS")


def listen(host: str, port: int, setting: str) -> socket.socket:
    """Bound before anything slow starts, so that a port in use is reported at once."""
    try:
        family, *_, address = socket.getaddrinfo(host.strip("[]") or "0.0.0.0", port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = os.strerror(error.errno) if type(error) is OSError and error.errno else error
        raise InputError(f"cannot listen on {host} port {port}: {cause}; free it, or change {setting}") from None


def local_url(listener: socket.socket) -> str:
    """Where this machine reaches it."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class PrefectServer:
    """Starts when made. It takes the listener over, so that callers queue there until it is ready."""

    def __init__(self, home: Path, listener: socket.socket, retention_days: int | None, *, lasting: bool) -> None:
        self.url = local_url(listener)
        self._log = home / ("server.log" if lasting else "temporary-server.log")
        # Two servers must not both create the database.
        self._starting = FileLock(home / "starting.lock")
        self._starting.acquire()
        self._half_made = home / "creating"
        self._discard_half_made_database(home)
        self._log.write_bytes(b"")
        with listener, self._log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "claimwatch.cli.prefect_app", str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[listener.fileno()],
                env=_settings(home, retention_days, lasting) | dict(os.environ),
                # Ctrl-C must leave it up until the flows have told it that they were stopped.
                start_new_session=True,
            )

    def wait_until_ready(self) -> None:
        try:
            httpx.get(f"{self.url}/api/health", timeout=_START_SECONDS, trust_env=False).raise_for_status()
            self._half_made.unlink(missing_ok=True)
        except httpx.HTTPError:
            raise ClaimwatchError(f"Prefect's server did not start; {self._log} says why") from None
        finally:
            self._starting.release()

    def require_alive(self) -> None:
        if self._process.poll() is not None:
            raise ClaimwatchError(f"Prefect's server has stopped; {self._log} may say why")

    def stop(self) -> None:
        try:
            self._process.communicate(timeout=_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _discard_half_made_database(self, home: Path) -> None:
        """Prefect cannot always go on from a first migration that was cut short."""
        if self._half_made.exists():
            for file in home.glob("prefect.db*"):
                file.unlink()
        if not (home / "prefect.db").exists():
            self._half_made.touch()


def _settings(home: Path, retention_days: int | None, lasting: bool) -> dict[str, str]:
    settings = {
        "PREFECT_SERVER_UI_ENABLED": str(lasting),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    }
    if not lasting:
        settings |= {f"PREFECT_SERVER_SERVICES_{name}_ENABLED": "false" for name in _IDLE_IN_A_SINGLE_RUN}
    if retention_days:
        settings |= {
            "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
            "PREFECT_SERVER_SERVICES_DB_VACUUM_RETENTION_PERIOD": f"P{retention_days}D",
            "PREFECT_SERVER_EVENTS_RETENTION_PERIOD": f"P{min(retention_days, 7)}D",
        }
    return settings

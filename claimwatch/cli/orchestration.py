"""Which Prefect server a command's flows report to. It must be settled before Prefect is imported."""

import atexit
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from claimwatch.core.errors import ClaimwatchError
from claimwatch.outbound.secrets import redact

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}
PASSWORD = "PREFECT_API_AUTH_STRING"

# Asking whether the lock is held takes it for an instant, which another asker must sit out.
_LOCK_PATIENCE = 0.3


def prepare_prefect(data_dir: Path, retention_days: int | None = None) -> None:
    """Flows report to PREFECT_API_URL, or to this desk's `serve`, or else to a server that ends with this process."""
    from claimwatch.cli.prefect_server import PrefectServer, listen

    home = settle_environment(data_dir)
    if api_url := os.environ.get("PREFECT_API_URL") or _served_at(home):
        connect(api_url)
        _require_answer(api_url)
        return
    if os.name == "nt":
        # A child cannot be handed a socket there, so Prefect starts a temporary server of its own.
        os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "120")
        return
    server = PrefectServer(home, listen("127.0.0.1", 0, "PREFECT_API_URL"), retention_days, lasting=False)
    atexit.register(server.stop)
    connect(f"{server.url}/api")
    server.wait_until_ready()


def settle_environment(data_dir: Path) -> Path:
    """For this process and those that it starts. Returns the desk's folder for Prefect."""
    home = data_dir.resolve() / "prefect"
    home.mkdir(parents=True, exist_ok=True)
    os.environ.update(NO_TELEMETRY)
    os.environ.setdefault("PREFECT_HOME", str(home))
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "WARNING")
    if password := os.environ.get(PASSWORD) or os.environ.get("PREFECT_SERVER_API_AUTH_STRING"):
        os.environ.update({PASSWORD: password, "PREFECT_SERVER_API_AUTH_STRING": password})
    else:
        # Prefect takes an empty one, as a copied .env.example leaves it, for a password.
        os.environ.pop(PASSWORD, None)
        os.environ.pop("PREFECT_SERVER_API_AUTH_STRING", None)
    return home


def connect(api_url: str) -> None:
    os.environ["PREFECT_API_URL"] = api_url
    if api_url.startswith("http://127.0.0.1:"):
        exempt = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        os.environ["no_proxy"] = exempt if exempt == "*" else ",".join(filter(None, [exempt, "127.0.0.1"]))

    import prefect.main  # noqa: F401 (it configures Prefect's loggers, which are filtered next)

    from claimwatch.flows.logs import tidy_logs

    tidy_logs()


@contextmanager
def only_serve(home: Path) -> Iterator[Path]:
    """Yields the file that tells this desk's other commands where the server is, for as long as the lock is held."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(home / "serve.lock").acquire(_LOCK_PATIENCE)
    except Timeout:
        raise _AlreadyServing(f"`claimwatch serve` is already running on {home.parent}") from None
    with held:
        yield home / "serve.url"


class _AlreadyServing(ClaimwatchError):
    pass


def _served_at(home: Path) -> str | None:
    try:
        with only_serve(home):
            return None
    except _AlreadyServing:
        return (home / "serve.url").read_text(encoding="utf-8")


def _require_answer(api_url: str) -> None:
    import httpx
    from prefect import get_client

    try:
        with get_client(sync_client=True) as client:
            client.read_flows(limit=1)
    except httpx.HTTPError as error:
        refused = isinstance(error, httpx.HTTPStatusError) and error.response.status_code in (401, 403)
        advice = f"set {PASSWORD} or PREFECT_API_KEY" if refused else "start it, or unset PREFECT_API_URL"
        cause = "refuses these credentials" if refused else "does not answer"
        raise ClaimwatchError(redact(f"the Prefect server at {api_url} {cause}; {advice}")) from None

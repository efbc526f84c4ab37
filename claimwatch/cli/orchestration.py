"""Prefect's environment, which must be set before Prefect is imported."""

import logging
import os
from pathlib import Path

from claimwatch.core.errors import ClaimwatchError

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}
_DEFAULTS = {
    "PREFECT_SERVER_EPHEMERAL_ENABLED": "true",
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "120",
    "PREFECT_LOGGING_LEVEL": "WARNING",
}


def prepare_prefect(data_dir: Path) -> None:
    """Flows report to PREFECT_API_URL if it is set, and otherwise to a server of their own that ends with them."""
    os.environ.update(NO_TELEMETRY)
    home = data_dir / "prefect"
    home.mkdir(parents=True, exist_ok=True)
    for name, value in (_DEFAULTS | {"PREFECT_HOME": str(home)}).items():
        os.environ.setdefault(name, value)

    import prefect.main  # noqa: F401 (it configures Prefect's loggers, which are filtered next)

    for name in ("prefect.task_runs", "prefect.flow_runs"):
        logging.getLogger(name).addFilter(_unexpected)
    # bm25s sets its own logger to DEBUG on import, and Prefect's handler would print that.
    logging.getLogger("bm25s").addFilter(lambda record: record.levelno >= logging.WARNING)


def _unexpected(record: logging.LogRecord) -> bool:
    """An expected failure is reported once, in plain words, by the report or the command."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, ClaimwatchError | OSError) or record.getMessage().startswith("Finished in state"))

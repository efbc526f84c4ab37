"""What Prefect prints and stores of a flow run's log."""

import logging
import traceback

from prefect.context import FlowRunContext, TaskRunContext
from prefect.logging.handlers import APILogHandler

from claimwatch.core.errors import ClaimwatchError
from claimwatch.outbound.secrets import redact


def tidy_logs() -> None:
    """Safe to call more than once. A worker's process has no other chance to, so each flow does."""
    for name in ("prefect.task_runs", "prefect.flow_runs"):
        logging.getLogger(name).addFilter(_unexpected)
        logging.getLogger(name).addFilter(_without_secrets)
    logging.getLogger("bm25s").addFilter(_at_least_a_warning)
    ours = logging.getLogger("claimwatch")
    if not any(isinstance(handler, APILogHandler) for handler in ours.handlers):
        to_the_run_page = APILogHandler()
        to_the_run_page.addFilter(lambda _: bool(FlowRunContext.get() or TaskRunContext.get()))
        to_the_run_page.addFilter(_without_secrets)
        ours.addHandler(to_the_run_page)
        ours.setLevel(logging.INFO)


def _unexpected(record: logging.LogRecord) -> bool:
    """An expected failure is reported once, in plain words, by the report, the command or the run's state."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, ClaimwatchError | OSError) or record.getMessage().startswith("Finished in state"))


def _without_secrets(record: logging.LogRecord) -> bool:
    trace = traceback.format_exception(*record.exc_info) if record.exc_info else []
    record.msg = redact(f"{record.getMessage()}\n{''.join(trace)}".rstrip())
    record.args = record.exc_info = record.exc_text = None
    return True


def _at_least_a_warning(record: logging.LogRecord) -> bool:
    """bm25s sets its own logger to DEBUG on import, and Prefect's handler would print that."""
    return record.levelno >= logging.WARNING

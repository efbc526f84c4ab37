"""The sweep: on request, on schedule, or taken up again."""

from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from prefect import State, flow
from prefect.runtime import deployment, flow_run
from prefect.states import Completed
from prefect.task_runners import ThreadPoolTaskRunner

from claimwatch.flows import forms
from claimwatch.flows.agenda import work_off
from claimwatch.flows.endings import flag_incomplete, report_crash
from claimwatch.flows.logs import tidy_logs
from claimwatch.flows.timetable import swept_since
from claimwatch.pipeline.crew import THREADS
from claimwatch.pipeline.desk import Desk, open_desk
from claimwatch.pipeline.publishing import Published, compile_edition, telling_operator
from claimwatch.pipeline.sweeping import Order, open_sweep, order_for, order_of, plan
from claimwatch.report.wording import series
from claimwatch.settings.load import load_watchlists
from claimwatch.tasks.steps import PrefectCrew, report_and_email


def _run_name() -> str:
    asked = flow_run.parameters
    which = series(forms.names(asked.get("watchlists")), 3) or "all watchlists"
    # A run is named a few seconds before it is due, or long after.
    start = max(datetime.now(UTC), flow_run.scheduled_start_time).astimezone(UTC)
    when = f"for {asked['as_of']}" if asked.get("as_of") else f"at {start:%Y-%m-%d %H:%M} UTC"
    return f"{'Sweep' if asked.get('email', True) else 'Rehearsal'} of {which} {when}"


_CONDUCT: dict[str, Any] = {
    "task_runner": ThreadPoolTaskRunner(max_workers=THREADS),
    "on_completion": [flag_incomplete],
    "on_crashed": [report_crash],
}


@flow(name="claimwatch-sweep", flow_run_name=_run_name, **_CONDUCT)
def sweep(
    config: str,
    watchlists: list[str] | None = None,
    as_of: date | None = None,
    recipients: list[str] | None = None,
    email: bool = True,
) -> Published:
    """Collect, read and rule on the watchlists' claims, then report and email.

    Args:
        config: The path of claimwatch.yaml.
        watchlists: Which watchlists to sweep. All of them if empty.
        as_of: The night to sweep. Today, in each watchlist's time zone, if empty.
        recipients: Who gets the digest, in place of each watchlist's own recipients.
        email: Switch off to rehearse.
    """
    tidy_logs()
    readers = forms.addresses(recipients)
    with telling_operator(Path(config), email), open_desk(config) as desk:
        return _carry_out(desk, order_for(desk, forms.names(watchlists), as_of, readers, email))


@flow(name="claimwatch-nightly", flow_run_name=_run_name, **_CONDUCT)
def nightly(config: str, watchlists: list[str] | None = None) -> Published | State[Any]:
    """Sweep today's night, however late this run is, unless that has been done since the run fell due.

    Args:
        config: The path of claimwatch.yaml.
        watchlists: Which watchlists to sweep. If empty, all whose schedule is not switched off.
    """
    tidy_logs()
    with (
        telling_operator(Path(config)),
        open_desk(config) as desk,
        # Runs that have piled up take turns, so that each sees what the one before it did.
        FileLock(desk.settings.data_dir / "nightly.lock"),
    ):
        loaded, problems = load_watchlists(desk.settings)
        names = forms.names(watchlists) or [each.name for each in loaded if each.schedule]
        if loaded and not names and not problems:
            return Completed(name="Skipped", message="Every watchlist's schedule is switched off.")
        due = [each for each in loaded if each.name in names]
        if due and swept_since(desk.store, due, flow_run.scheduled_start_time):
            return Completed(name="Skipped", message="These watchlists have been swept since this run fell due.")
        return _carry_out(desk, order_for(desk, names))


@flow(name="claimwatch-resume", flow_run_name="Resume {run}", **_CONDUCT)
def resume(config: str, run: str, model: str | None = None) -> Published:
    """Finish a paused or interrupted sweep.

    Args:
        config: The path of claimwatch.yaml.
        run: The run's id, as its digest prints it.
        model: Another model to read what is left, such as local or groq:llama-3.3-70b-versatile.
    """
    tidy_logs()
    with open_desk(config) as desk:
        order = order_of(desk, run)
        with telling_operator(Path(config), order.email):
            return _carry_out(desk, order, model)


def _carry_out(desk: Desk, order: Order, model: str | None = None) -> Published:
    # Someone at a terminal would rather be told that another sweep is running. Nobody would see a deployed run say so.
    with open_sweep(desk, order, PrefectCrew(), model, wait=deployment.id is not None) as night:
        agenda = plan(night)
        work_off(night, agenda)
        return report_and_email(desk, compile_edition(night, agenda), order.email)

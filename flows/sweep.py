"""The nightly sweep."""

from datetime import date
from pathlib import Path

from prefect import flow
from prefect.task_runners import ThreadPoolTaskRunner

from claimwatch.flows.agenda import work_off
from claimwatch.pipeline.crew import THREADS
from claimwatch.pipeline.desk import Desk, open_desk
from claimwatch.pipeline.publishing import Published, compile_edition, telling_operator
from claimwatch.pipeline.sweeping import Order, open_sweep, order_for, order_of, plan
from claimwatch.tasks.steps import PrefectCrew, report_and_email


@flow(name="claimwatch-sweep", task_runner=ThreadPoolTaskRunner(max_workers=THREADS))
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
    with telling_operator(Path(config), email), open_desk(config) as desk:
        return _carry_out(desk, order_for(desk, watchlists or (), as_of, recipients or (), email))


@flow(name="claimwatch-resume", task_runner=ThreadPoolTaskRunner(max_workers=THREADS))
def resume(config: str, run: str, model: str | None = None) -> Published:
    """Finish a paused or interrupted sweep.

    Args:
        config: The path of claimwatch.yaml.
        run: The run's id, as its digest prints it.
        model: Another model to read what is left, such as local or groq:llama-3.3-70b-versatile.
    """
    with open_desk(config) as desk:
        order = order_of(desk, run)
        with telling_operator(Path(config), order.email):
            return _carry_out(desk, order, model)


def _carry_out(desk: Desk, order: Order, model: str | None = None) -> Published:
    with open_sweep(desk, order, PrefectCrew(), model) as night:
        agenda = plan(night)
        work_off(night, agenda)
        return report_and_email(desk, compile_edition(night, agenda), order.email)

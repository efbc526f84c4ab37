"""One claim, checked on request."""

from datetime import date
from textwrap import shorten

from prefect import flow
from prefect.runtime import flow_run
from prefect.task_runners import ThreadPoolTaskRunner

from claimwatch.core.errors import InputError
from claimwatch.flows import forms
from claimwatch.flows.endings import flag_incomplete
from claimwatch.flows.logs import tidy_logs
from claimwatch.pipeline.checking import check_all, claim_to_check
from claimwatch.pipeline.crew import THREADS
from claimwatch.pipeline.desk import open_desk
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.publishing import Published
from claimwatch.tasks.answers import report_check
from claimwatch.tasks.steps import PrefectCrew


def _run_name() -> str:
    return f"Check: {shorten(str(flow_run.parameters['claim']), 80, placeholder='…')}"


@flow(
    name="claimwatch-check",
    flow_run_name=_run_name,
    task_runner=ThreadPoolTaskRunner(max_workers=THREADS),
    on_completion=[flag_incomplete],
)
def check(
    config: str,
    claim: str,
    as_of: date | None = None,
    watchlist: str | None = None,
    recipients: list[str] | None = None,
) -> Published:
    """Rule on one claim now. The report is under the run's Artifacts.

    Args:
        config: The path of claimwatch.yaml.
        claim: One statement that can be true or false, such as "The bridge is closed to traffic."
        as_of: Ignore what was published after this day. Today if empty.
        watchlist: Judge by this watchlist's lists and rules.
        recipients: Email addresses that get the result. Nobody is emailed if empty.
    """
    tidy_logs()
    readers = forms.addresses(recipients)
    with open_desk(config) as desk:
        if readers and desk.settings.email is None:
            raise InputError(f"recipients: nobody can be emailed, since {desk.config.name} has no `email:` section")
        docket = Docket(claim_to_check(desk, claim, as_of, (watchlist or "").strip() or None))
        (ruling,) = check_all(desk, [docket], PrefectCrew())
        return report_check(desk, ruling, readers)

"""Deep checks and research reports."""

from datetime import date
from typing import Any

from prefect import flow
from prefect.runtime import flow_run
from prefect.task_runners import ThreadPoolTaskRunner

from claimwatch.core.claims import Claim
from claimwatch.flows import forms
from claimwatch.flows.endings import flag_incomplete
from claimwatch.flows.logs import tidy_logs
from claimwatch.pipeline.crew import THREADS
from claimwatch.pipeline.desk import Desk, open_desk
from claimwatch.pipeline.run import Run
from claimwatch.research import nightly
from claimwatch.research.orders import Kind, open_inquiry, order_for, resumable, start
from claimwatch.research.publishing import Published
from claimwatch.research.workflow import converse
from claimwatch.tasks.research import rule_and_report, take_step
from claimwatch.tasks.steps import PrefectCrew, show_report

_WORDS_IN_NAME = 10


def _run_name() -> str:
    """Prefect refuses some punctuation in names."""
    given = flow_run.parameters
    text = "".join(char if char.isalnum() else " " for char in given.get("topic") or given.get("claim") or "")
    return " ".join(text.split()[:_WORDS_IN_NAME]) or "untitled"


_CONDUCT: dict[str, Any] = {
    "task_runner": ThreadPoolTaskRunner(max_workers=THREADS),
    "on_completion": [flag_incomplete],
}


@flow(name="claimwatch-research", flow_run_name=_run_name, **_CONDUCT)
def research(
    config: str,
    topic: str,
    as_of: date | None = None,
    watchlist: str | None = None,
    recipients: list[str] | None = None,
) -> Published:
    """Research a topic, check every claim that turns up, and write a cited report.

    Args:
        config: The path of claimwatch.yaml.
        topic: A question or a subject, in a few words.
        as_of: Ignore what was published later. Today if empty.
        watchlist: Judge by this watchlist's lists and rules, and search its sources.
        recipients: Who gets the report by email. Nobody if empty.
    """
    return _begin(config, "research", topic, as_of, watchlist, recipients)


@flow(name="claimwatch-deep-check", flow_run_name=_run_name, **_CONDUCT)
def deep_check(
    config: str,
    claim: str,
    as_of: date | None = None,
    watchlist: str | None = None,
    recipients: list[str] | None = None,
) -> Published:
    """Debate one claim in rounds, until confidence settles or the rounds or the budget run out.

    Args:
        config: The path of claimwatch.yaml.
        claim: The claim, as one sentence.
        as_of: Ignore what was published later. Today if empty.
        watchlist: Judge by this watchlist's lists and rules, and search its sources.
        recipients: Who gets the report by email. Nobody if empty.
    """
    return _begin(config, "deep", claim, as_of, watchlist, recipients)


@flow(name="claimwatch-resume-research", flow_run_name="Resume {run}", **_CONDUCT)
def resume(config: str, run: str, model: str | None = None) -> Published:
    """Finish a paused or interrupted deep check or piece of research.

    Args:
        config: The path of claimwatch.yaml.
        run: The run's id, as its report prints it.
        model: Another model for what is left, such as local or groq:llama-3.3-70b-versatile.
    """
    tidy_logs()
    with open_desk(config) as desk:
        return _carry_out(desk, resumable(desk, run), model)


def deepen(run: Run, claim: Claim) -> None:
    """A deep check in place of the standard pass, inside a sweep's own run and budget."""
    nightly.deepen(run, claim, take_step)


def _begin(
    config: str, kind: Kind, text: str, as_of: date | None, watchlist: str | None, recipients: list[str] | None
) -> Published:
    tidy_logs()
    readers = forms.addresses(recipients)
    with open_desk(config) as desk:
        order = order_for(desk, kind, text, as_of, (watchlist or "").strip() or None, readers)
        return _carry_out(desk, start(desk, order))


def _carry_out(desk: Desk, run: str, model: str | None = None) -> Published:
    with open_inquiry(desk, run, PrefectCrew(), model) as (inquiry, order):
        converse(inquiry, take_step)
        published = rule_and_report(inquiry, order.recipients)
    show_report(published.report.with_suffix(".md"))
    return published

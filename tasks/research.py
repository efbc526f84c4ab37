"""The research steps as Prefect tasks."""

from collections.abc import Sequence

from prefect import task
from prefect.cache_policies import NO_CACHE

from claimwatch.research import workflow
from claimwatch.research.conclusion import conclude
from claimwatch.research.inquiry import Inquiry
from claimwatch.research.publishing import Published, publish
from claimwatch.tasks.steps import unwalked


@task(name="research step", task_run_name="{speaker}", cache_policy=NO_CACHE)
def _step(speaker: str, inquiry: Inquiry) -> None:
    workflow.step(inquiry)


@task(name="rule and report", cache_policy=NO_CACHE)
def _finish(inquiry: Inquiry, recipients: Sequence[str]) -> Published:
    return publish(inquiry.run.desk, conclude(inquiry), recipients)


def take_step(inquiry: Inquiry) -> None:
    _step(workflow.speaker(inquiry), unwalked(inquiry))


def rule_and_report(inquiry: Inquiry, recipients: Sequence[str]) -> Published:
    return _finish(unwalked(inquiry), recipients)

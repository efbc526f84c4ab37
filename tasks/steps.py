"""The pipeline's steps as Prefect tasks, and the crew that submits them."""

from pathlib import Path
from typing import Any

from prefect import State, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.utilities.annotations import quote

from claimwatch.outbound.retry import RETRY_DELAYS, worth_retrying
from claimwatch.pipeline.crew import Pending, Step
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.publishing import Published, publish
from claimwatch.report.edition import Edition

_LONGEST_ARTIFACT = 400_000


def _transient(_task: object, _run: object, state: State[Any]) -> bool:
    return worth_retrying(state.data)


@task(
    task_run_name="collect {name}",
    retries=len(RETRY_DELAYS),
    retry_delay_seconds=RETRY_DELAYS,
    retry_condition_fn=_transient,
    cache_policy=NO_CACHE,
)
def collect(name: str, step: Step) -> None:
    step()


@task(task_run_name="arbitrate {name}", cache_policy=NO_CACHE)
def arbitrate(name: str, step: Step) -> None:
    step()


@task(name="report and email", cache_policy=NO_CACHE)
def _publish(desk: Desk, edition: Edition, email: bool) -> Published:
    return publish(desk, edition, email)


def report_and_email(desk: Desk, edition: Edition, email: bool) -> Published:
    published = _publish(unwalked(desk), unwalked(edition), email)
    show_report(published.report.with_suffix(".md"))
    return published


def show_report(markdown: Path) -> None:
    """Put a report on the flow run's page."""
    text = markdown.read_text(encoding="utf-8")
    if len(text) > _LONGEST_ARTIFACT:
        text = text[:_LONGEST_ARTIFACT].rpartition("\n")[0] + f"\n\nThe rest is in {markdown.name}."
    create_markdown_artifact(text, key="report")


class PrefectCrew:
    def collect(self, name: str, step: Step) -> Pending:
        return collect.submit(name, unwalked(step))

    def arbitrate(self, name: str, step: Step) -> Pending:
        return arbitrate.submit(name, unwalked(step))


def unwalked(argument: object) -> Any:
    """Prefect would otherwise search, and copy, everything that an argument refers to."""
    return quote(argument)

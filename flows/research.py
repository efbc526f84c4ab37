"""Deep checks and research reports."""

from datetime import date

from prefect import flow

from claimwatch.core.claims import Claim
from claimwatch.pipeline.run import Run


@flow(name="claimwatch-research")
def research(
    config: str,
    topic: str,
    as_of: date | None = None,
    watchlist: str | None = None,
    recipients: list[str] | None = None,
) -> object:
    """Research a topic, check every claim found, and write a cited report."""
    raise NotImplementedError


@flow(name="claimwatch-deep-check")
def deep_check(
    config: str,
    claim: str,
    as_of: date | None = None,
    watchlist: str | None = None,
    recipients: list[str] | None = None,
) -> object:
    """Debate one claim in rounds, until confidence settles or the rounds or the budget run out."""
    raise NotImplementedError


def deepen(run: Run, claim: Claim) -> None:
    raise NotImplementedError

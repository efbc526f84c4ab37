"""A watchlist's `depth: deep` claim, checked inside a sweep."""

import logging
from collections.abc import Callable

from claimwatch.core.claims import Claim
from claimwatch.pipeline.docket import Docket, containing
from claimwatch.pipeline.ruling import rule
from claimwatch.pipeline.run import Run, describe
from claimwatch.research import workflow
from claimwatch.research.conclusion import Conclusion, conclude
from claimwatch.research.inquiry import Inquiry, restored
from claimwatch.research.publishing import publish

log = logging.getLogger(__name__)


def deepen(run: Run, claim: Claim, take_step: Callable[[Inquiry], None] = workflow.step) -> None:
    """Store the night's one ruling, or note why there is none. Only the database's own failure ends the night."""
    docket, conclusion = Docket(claim), None
    with containing(run, docket):
        inquiry = Inquiry(run, restored(run, docket), nightly=True)
        workflow.converse(inquiry, take_step)
        conclusion = conclude(inquiry)
    if conclusion is None:
        rule(run, docket)
    elif not conclusion.rulings["claim"].error:
        _report(run, conclusion)


def _report(run: Run, conclusion: Conclusion) -> None:
    key, label = conclusion.subject.key, conclusion.rulings["claim"].label
    try:
        log.info("%s: %s (deep; %s)", key, label, publish(run.desk, conclusion).report)
    except Exception as error:
        log.error("%s is ruled %s, but its deep report was not written: %s", key, label, describe(error))

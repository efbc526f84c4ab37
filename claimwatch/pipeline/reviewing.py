"""Recording a review. A strike is ruled on at once, offline, from what the last ruling was decided on."""

from dataclasses import replace

from claimwatch.core import changes
from claimwatch.core.claims import Claim
from claimwatch.core.errors import InputError
from claimwatch.core.reviews import Decision, Review, fault, same_findings
from claimwatch.core.rulings import Ruling, Why
from claimwatch.core.types import Usage
from claimwatch.core.verdict import decide
from claimwatch.pipeline.checking import CHECKS
from claimwatch.pipeline.ruling import decided
from claimwatch.settings.watchlist import one_line
from claimwatch.store import reviews, rulings
from claimwatch.store.database import Store

LONGEST_NAME = 80


class Overtaken(InputError):
    """The claim has been ruled differently since the reviewer saw it."""


def reviewable(ruling: Ruling) -> bool:
    """Cases and agents' questions are judged once, so there is no later line for a review to stand on."""
    return ruling.watchlist == CHECKS or not ruling.watchlist.startswith("_")


def record(store: Store, seen: Ruling, decision: Decision) -> tuple[Review, Ruling]:
    """The review as sealed, and the claim's ruling once it has taken effect."""
    if not reviewable(seen):
        raise InputError(f"ruling {seen.serial} answered a single question; only watchlists and checks are reviewed")
    decision = decision.replace(reviewer=reviewer_name(decision.reviewer), reason=_tidy("the reason", decision.reason))
    with store.writing():
        latest = rulings.latest(store, seen.watchlist, seen.id) or seen
        if not same_findings(seen, latest):
            raise Overtaken(f"the claim has been ruled again, with other findings; review ruling {latest.serial}")
        if why := fault(decision, seen):
            raise InputError(why)
        review = reviews.save(store, seen, decision)
        return review, _rule_again(store, latest) if decision.action == "strike" else latest


def reviewer_name(written: str) -> str:
    if len(name := _tidy("the name", written)) > LONGEST_NAME:
        raise InputError(f"the name is longer than the limit of {LONGEST_NAME} characters")
    return name


def _tidy(what: str, text: str) -> str:
    try:
        return one_line(text) if text.strip() else ""
    except ValueError as error:
        raise InputError(f"{what} {error}") from None


def _rule_again(store: Store, last: Ruling) -> Ruling:
    assert last.serial is not None
    struck = reviews.struck(store, last.key)
    exhibits = [
        replace(exhibit, withheld=exhibit.withheld or Why.STRUCK) if exhibit.document.key in struck else exhibit
        for exhibit in rulings.exhibits(store, last.serial)
    ]
    inputs = [
        stored._replace(withheld=exhibit.withheld)
        for stored, exhibit in zip(rulings.inputs(store, last.serial), exhibits, strict=True)
    ]
    claim = Claim(watchlist=last.watchlist, id=last.id, text=last.claim, as_of=last.as_of, policy=last.policy)
    verdict = decide(claim, exhibits)
    strays = [item for item in last.excluded if item.why is Why.UNKNOWN_DOCUMENT]
    known = {exhibit.document.key for exhibit in exhibits}
    ruling = last.replace(
        **decided(verdict, reviews.weights(store), strays),
        change=changes.explain(last, known, claim, exhibits, verdict, last.arbiter) or last.change,
        usage=Usage(),
    )
    ruling = rulings.save(store, ruling, inputs)
    reviews.carry_forward(store, last, ruling)
    return ruling

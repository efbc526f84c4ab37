"""From a docket to its stored ruling."""

from collections.abc import Mapping, Sequence
from typing import Any

from claimwatch.core import admission, changes, confidence
from claimwatch.core.admission import Exhibit
from claimwatch.core.claims import Claim
from claimwatch.core.documents import Reading
from claimwatch.core.holdings import Holding, State, in_view
from claimwatch.core.rulings import Change, Exclusion, Ruling, Why
from claimwatch.core.searches import is_thin
from claimwatch.core.verdict import Verdict, decide
from claimwatch.pipeline.docket import Docket, containing
from claimwatch.pipeline.reading import pages
from claimwatch.pipeline.run import Run
from claimwatch.store import documents, holdings, progress, readings, retention, reviews, rulings
from claimwatch.store.progress import Outcome
from claimwatch.store.rulings import Input

_LONGEST_NAME = 80
_SAYS_NOTHING = Reading(reader="")


def rule(run: Run, docket: Docket) -> Ruling:
    """Decide and store the ruling, or say why there is none. A failure is never a label."""
    if not docket.halted:
        with containing(run, docket), run.store.writing():
            ruling = _store(run, docket)
            progress.note_outcome(run.store, run.id, docket.claim.key, Outcome(ruling.serial, None))
            run.meter.note(
                "ruling", "gate", [docket.claim.key], **ruling.model_dump(include={"label", "rule", "reason", "serial"})
            )
            run.meter.ruled(docket.claim.key)
            run.meter.flush()
            return ruling
    if not docket.pending:
        progress.note_outcome(run.store, run.id, docket.claim.key, Outcome(None, docket.error))
        run.meter.note("failure", "arbiter", [docket.claim.key], error=docket.error)
    return unruled(run, docket)


def unruled(run: Run, docket: Docket) -> Ruling:
    """The last ruling marked stale, or a line without a label."""
    tonight = _heading(run, docket) | {"error": docket.error, "pending": docket.pending}
    # A label given to other words says nothing about these.
    if (last := docket.last) and last.claim == docket.claim.text:
        tonight["excluded"] = (*last.excluded, *_withdrawn_since(run, docket.claim, last))
        return last.replace(**tonight | {"as_of": last.as_of, "stale": True, "change": None, "first": False})
    reason = "Not ruled yet: the run paused before it." if docket.pending else "Not ruled: it could not be read."
    return Ruling.model_validate(tonight | {"label": None, "reason": reason})


def _withdrawn_since(run: Run, claim: Claim, last: Ruling) -> list[Exclusion]:
    """A retraction needs no arbiter, and its correction must not wait for one."""
    held = holdings.load(run.store, claim.key)
    gone = dict.fromkeys(admission.retracted([document for document, _ in held.values()], claim), Why.RETRACTED)
    gone |= {key: Why.DELETED for key, holding in held.items() if holding.state is State.DELETED}
    cited = {evidence.key: evidence for evidence in last.evidence if evidence.key in gone}
    return [
        Exclusion(**e.model_dump(include={"document", "key", "url", "publisher"}), why=gone[e.key])
        for e in cited.values()
    ]


def _store(run: Run, docket: Docket) -> Ruling:
    exhibits, inputs = exhibits_of(run, docket)
    verdict = decide(docket.claim, exhibits)
    strays = [
        Exclusion(document=name[:_LONGEST_NAME], why=Why.UNKNOWN_DOCUMENT)
        for name in dict.fromkeys(docket.unknown_documents)
    ]
    last = docket.last
    same_night = last if last and last.as_of == docket.claim.as_of else None
    ruling = Ruling(
        **_heading(run, docket),
        **decided(verdict, run.credibility, strays),
        change=_change(run, docket, exhibits, verdict),
        first=same_night.first if same_night else last is None,
        arbiter=run.arbiter.name,
    )
    if same_night and same_night.label is ruling.label:
        ruling = ruling.replace(change=same_night.change)
        rebutted_since = docket.claim.deep and same_night.confidence != ruling.confidence
        if _findings(same_night) == _findings(ruling) and not rebutted_since:
            return same_night.replace(usage=ruling.usage, run=run.id)
    if docket.given:
        documents.save(run.store, docket.given)
    return rulings.save(run.store, ruling, inputs)


def decided(verdict: Verdict, credibility: Mapping[str, float], strays: Sequence[Exclusion]) -> dict[str, Any]:
    """The fields of a ruling that follow from its verdict. `strays` are documents that a model made up."""
    estimate = confidence.estimate(verdict.evidence, credibility)
    return {
        "label": verdict.label,
        "rule": verdict.rule,
        "reason": verdict.reason,
        "confidence": estimate.value,
        "interval": estimate.interval,
        "calibrated": estimate.calibrated,
        "evidence": verdict.evidence,
        "excluded": (*verdict.excluded, *strays),
    }


def _heading(run: Run, docket: Docket) -> dict[str, Any]:
    claim, checks = docket.claim, docket.checks(run)
    return {
        "id": claim.id,
        "watchlist": claim.watchlist,
        "claim": claim.text,
        "topic": claim.topic,
        "as_of": claim.as_of,
        "policy": claim.policy,
        "sources_checked": checks,
        "thin": tuple(check.source for check in checks if is_thin(check)),
        "usage": run.meter.usage_of(claim.key),
        "run": run.id,
    }


def exhibits_of(run: Run, docket: Docket) -> tuple[list[Exhibit], list[Input]]:
    keys = {page.document.key: page.reading_key for page in pages(run, docket)}
    stored = readings.by_key(run.store, keys.values())
    struck = set() if docket.sealed else reviews.struck(run.store, docket.claim.key)
    given = [(document.key, Holding(document, State.CHOSEN)) for document in docket.given]
    versions = retention.held_versions(run.store, docket.claim.key) if docket.held else {}
    exhibits, inputs = [], []
    for key, (document, state) in [*given, *in_view(docket.claim, docket.held).items()]:
        serial, reading = stored.get(keys.get(key, ""), (None, _SAYS_NOTHING if state is State.LAPSED else None))
        withheld = Why.DELETED if state is State.DELETED else Why.STRUCK if document.key in struck else None
        exhibits.append(Exhibit(document, reading, withheld))
        version = versions[key] if key in versions and not document.text else documents.version(document)
        inputs.append(Input(version, serial, withheld))
    return exhibits, inputs


def _change(run: Run, docket: Docket, exhibits: Sequence[Exhibit], verdict: Verdict) -> Change | None:
    last = docket.last
    if last is None or last.serial is None or last.label is verdict.label:
        return None
    known = {exhibit.document.key for exhibit in rulings.exhibits(run.store, last.serial)}
    known -= {exclusion.key for exclusion in last.excluded if exclusion.why is Why.PUBLISHED_LATER}
    return changes.explain(last, known, docket.claim, exhibits, verdict, run.arbiter.name)


def _findings(ruling: Ruling) -> object:
    """What must differ for a second sweep of one night to add a ruling."""
    statuses = [(check.source, check.status) for check in ruling.sources_checked]
    excluded = [exclusion for exclusion in ruling.excluded if exclusion.why is not Why.UNKNOWN_DOCUMENT]
    return ruling.claim, ruling.reason, ruling.evidence, excluded, statuses, ruling.policy, ruling.arbiter

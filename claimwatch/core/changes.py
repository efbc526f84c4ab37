"""Why a label moved."""

from collections.abc import Sequence

from claimwatch.core.admission import Exhibit
from claimwatch.core.claims import Claim
from claimwatch.core.rulings import Cause, Change, Ruling, Why
from claimwatch.core.verdict import Verdict, decide

_LOSSES = {
    Why.RETRACTED: Cause.SOURCE_RETRACTED,
    Why.RELIES_ON_RETRACTED: Cause.SOURCE_RETRACTED,
    Why.DELETED: Cause.SOURCE_EDITED,
    Why.STRUCK: Cause.POLICY_CHANGED,
    Why.IGNORED: Cause.POLICY_CHANGED,
    Why.EXPIRED: Cause.EVIDENCE_EXPIRED,
}


def explain(
    last: Ruling, known: set[str], claim: Claim, exhibits: Sequence[Exhibit], verdict: Verdict, arbiter: str
) -> Change | None:
    """Find the cause by undoing each candidate in turn. `known` has the keys of the documents `last` was ruled on."""
    if last.label is None or last.label is verdict.label:
        return None
    if last.claim != claim.text or (
        last.policy != claim.policy and decide(claim.replace(policy=last.policy), exhibits).label is last.label
    ):
        return Change(from_=last.label, cause=Cause.POLICY_CHANGED)
    without_news = decide(claim, [exhibit for exhibit in exhibits if exhibit.document.key in known])
    if without_news.label is last.label:
        return Change(from_=last.label, cause=Cause.NEW_EVIDENCE)
    return Change(from_=last.label, cause=_among_known(last, claim, exhibits, without_news, arbiter))


def _among_known(last: Ruling, claim: Claim, exhibits: Sequence[Exhibit], now: Verdict, arbiter: str) -> Cause:
    """The cause, when the label would have moved without any new document."""
    cited = {evidence.key: evidence for evidence in last.evidence}
    lost = {exclusion.why for exclusion in now.excluded if exclusion.key in cited}
    for why, cause in _LOSSES.items():
        if why in lost:
            return cause
    said_before, said_now = ({(e.key, e.stance) for e in ruled.evidence} for ruled in (last, now))
    for document in (exhibit.document for exhibit in exhibits):
        before = cited.get(document.key)
        rewritten = before and before.sha256 != document.sha256 and not before.snippet
        if before and rewritten and (before.key, before.stance) not in said_now:
            return Cause.SOURCE_EDITED
    if last.arbiter != arbiter and said_before != said_now:
        return Cause.ARBITER_CHANGED
    reranked = any(
        (e.primary, e.trusted) != (cited[e.key].primary, cited[e.key].trusted) for e in now.evidence if e.key in cited
    )
    return Cause.POLICY_CHANGED if reranked or last.policy != claim.policy else Cause.NEW_EVIDENCE

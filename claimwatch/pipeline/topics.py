"""Following a topic: collect on it, draw its assertions, and make each a claim to be checked against the record."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from claimwatch.core.assertions import Assertion, follow
from claimwatch.core.claims import Claim
from claimwatch.core.holdings import Holding, State, shortlist
from claimwatch.core.reviews import reopens
from claimwatch.core.rulings import Cause, SourceCheck
from claimwatch.core.searches import Attempts
from claimwatch.core.text import overlap, stems
from claimwatch.core.types import Channel, Label, Status
from claimwatch.pipeline.docket import Docket, containing
from claimwatch.pipeline.drawing import draw
from claimwatch.pipeline.judging import judge
from claimwatch.pipeline.reading import choose, undecided, widen
from claimwatch.pipeline.run import Run
from claimwatch.settings.watchlist import Watchlist
from claimwatch.store import assertions, holdings, rulings

_WATCHED_AFTER_RETIRING = timedelta(days=90)
_SHARED_WORDS = 0.4
"""How much of an assertion one of the topic's documents must mention to be read for it."""


@dataclass(frozen=True)
class Tracked:
    topic: Claim
    claims: Sequence[Claim]
    retired: Sequence[str]
    checks: tuple[SourceCheck, ...]
    stream_searches: dict[str, Attempts]
    """The stream is searched once, for the topic, and those statuses are its assertions' too."""
    error: str | None


def track(run: Run, docket: Docket, watchlist: Watchlist) -> Tracked:
    """`docket` is the topic's, already collected. If drawing fails, the known assertions are still followed."""
    topic = docket.claim
    if not docket.halted:
        with containing(run, docket):
            run.crew.arbitrate(f"assertions: {topic.key}", partial(_update, run, docket, watchlist)).result()
    _revive_fallen_facts(run, topic)
    roll = [assertion for assertion in assertions.load(run.store, topic.key) if assertion.first_night <= topic.as_of]
    claims = [_as_claim(run, topic, a) for a in roll if a.retired is None or a.retired > topic.as_of]
    for claim in claims:
        wanted = stems(claim.text)
        _share(
            run, claim, [held for held in docket.held.values() if overlap(wanted, held.document.text) >= _SHARED_WORDS]
        )
    channels = run.desk.sources_for(topic)
    stream = {name: done for name, done in docket.searches.items() if channels.get(name) is Channel.STREAM}
    retired = [assertion.text for assertion in roll if assertion.retired == topic.as_of]
    return Tracked(topic, claims, retired, docket.checks(run), stream, docket.error)


def _update(run: Run, docket: Docket, watchlist: Watchlist) -> None:
    topic, places = docket.claim, run.desk.settings.documents_per_claim
    widen(run, docket)
    roll = [
        _noting_new_evidence(run, topic, a, watchlist.dormant_nights) for a in assertions.load(run.store, topic.key)
    ]
    written = [entry.text for entry in watchlist.claims]
    known = [*_related(written, topic), *(assertion.text for assertion in roll)]
    drawn = draw(run, topic, shortlist(topic, undecided(docket), places), known, watchlist.max_assertions)
    heard = [text for text in drawn if text not in written]
    dormant_nights = None if _outage(run, docket) else watchlist.dormant_nights
    roll = follow(roll, heard, topic.as_of, watchlist.max_assertions, dormant_nights)
    followed = [assertion for assertion in roll if not assertion.retired]
    if passed_over := [text for text in heard if text not in {assertion.text for assertion in followed}]:
        run.meter.note("capped", "assertions", [topic.key], not_followed=passed_over)
    with run.store.writing():
        assertions.save(run.store, topic.key, roll)
        for assertion in followed:
            _share(run, _as_claim(run, topic, assertion), [docket.held[d.key] for d in drawn.get(assertion.text, ())])
        choose(run, docket, places)


def _revive_fallen_facts(run: Run, topic: Claim) -> None:
    """A retired fact's citations are still fetched for a while. If it falls, it returns, to be corrected."""
    for assertion in assertions.load(run.store, topic.key):
        if not (assertion.retired and timedelta() <= topic.as_of - assertion.retired <= _WATCHED_AFTER_RETIRING):
            continue
        last = rulings.latest(run.store, topic.watchlist, assertion.id, topic.as_of)
        if last and last.label is Label.ESTABLISHED:
            (now,) = judge(run, [Docket(_as_claim(run, topic, assertion).replace(sources=()))])
            if now.change and now.change.cause is not Cause.EVIDENCE_EXPIRED:
                assertions.save(run.store, topic.key, [assertion.replace(retired=None, last_heard=topic.as_of)])


def _outage(run: Run, docket: Docket) -> bool:
    """A source that was never set up is not missed."""
    heard_from = {held.document.source for held in docket.held.values()}
    failed = (check for check in docket.checks(run) if check.status.failed)
    return any(check.status is not Status.UNCONFIGURED or check.source in heard_from for check in failed)


def _related(written: Sequence[str], topic: Claim) -> list[str]:
    """The watchlist's own claims that the topic might turn up again, and which need no second line."""
    return [text for text in written if overlap(stems(topic.text), text)]


def _noting_new_evidence(run: Run, topic: Claim, assertion: Assertion, dormant_nights: int) -> Assertion:
    """An assertion that nobody repeats is not dormant while the record keeps adding to it."""
    since = topic.as_of - timedelta(days=dormant_nights)
    if assertion.retired or assertion.last_heard > since:
        return assertion
    then, now = (rulings.latest(run.store, topic.watchlist, assertion.id, night) for night in (since, topic.as_of))
    return assertion.replace(last_heard=now.as_of) if then and now and reopens(then, now) else assertion


def _as_claim(run: Run, topic: Claim, assertion: Assertion) -> Claim:
    record = tuple(name for name, channel in run.desk.sources_for(topic).items() if channel is Channel.RECORD)
    return topic.replace(id=assertion.id, text=assertion.text, topic=topic.text, sources=record)


def _share(run: Run, claim: Claim, offered: Sequence[Holding]) -> None:
    held = holdings.load(run.store, claim.key) if offered else {}
    new = {d.key: Holding(d, State.NEW) for d, state in offered if state is not State.DELETED and d.key not in held}
    holdings.save(run.store, claim.key, new)

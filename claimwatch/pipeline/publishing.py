"""The end of a sweep: its edition, the report files and the digests."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import takewhile
from pathlib import Path

from cronsim import CronSim

from claimwatch.core.errors import ClaimwatchError
from claimwatch.core.rulings import Ruling, SourceCheck
from claimwatch.core.types import Usage
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.ruling import unruled
from claimwatch.pipeline.run import Run, describe
from claimwatch.pipeline.sweeping import Agenda, Sweep
from claimwatch.report import delivery
from claimwatch.report.edition import Edition, Section
from claimwatch.report.files import write_reports
from claimwatch.settings.load import load_settings, load_watchlists
from claimwatch.settings.values import bare_address
from claimwatch.settings.watchlist import Watchlist
from claimwatch.store import ledger, outages, outbox, progress, retention, reviews, rulings, trace
from claimwatch.store.locks import AlreadySweeping

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Published:
    edition: Edition
    report: Path
    undelivered: Sequence[str] = ()

    @property
    def complete(self) -> bool:
        """Everything was ruled and delivered. A thin record is a finding, not a fault."""
        return not (self.undelivered or self.edition.problems or any(ruling.error for ruling in self.edition.rulings))


def compile_edition(sweep: Sweep, agenda: Agenda) -> Edition:
    """From the store alone, so it is the same whichever process made the rulings."""
    run, desk = sweep.run, sweep.run.desk
    run.meter.flush()
    ruled = list(_rulings(run, agenda))
    night = max(sweep.order.nights.values())
    checks = [check for ruling in ruled for check in ruling.sources_checked]
    checks += [check for topic in agenda.topics for check in topic.checks]
    last_night = rulings.night_before(run.store, sweep.order.nights, night)
    usage = trace.total(run.store, run.id)
    if usage.usd is None and desk.settings.budget.usd is not None:
        log.warning(
            "The dollar ceiling cannot count calls whose price is unknown; set a ceiling on tokens or requests."
        )
    return Edition(
        run=run.id,
        night=night,
        sections=tuple(_section(sweep, watchlist, agenda, ruled) for watchlist in sweep.watchlists),
        problems=(
            *sweep.problems,
            *(f"Topic “{t.topic.text}” was not read: {t.error}" for t in agenda.topics if t.error),
        ),
        failing_since=outages.record(run.store, night, _failing(checks)),
        last_night=last_night,
        missed_nights=max((_missed(each, last_night, night) for each in sweep.watchlists), default=0),
        paused=run.meter.paused() if any(ruling.pending for ruling in ruled) else None,
        usage=usage,
        ledger_head=ledger.head(run.store),
        review_url=desk.settings.serve.review_url,
        reviews=reviews.notes(run.store, ruled),
        note=desk.settings.note,
    )


def publish(desk: Desk, edition: Edition, email: bool) -> Published:
    report = write_reports(edition, desk.reports_dir)
    undelivered = _mail(desk, edition) if email else ()
    retention.apply(desk.store, desk.settings, edition.night, desk.reports_dir, desk.cache_dir)
    return Published(edition, report, undelivered)


def _mail(desk: Desk, edition: Edition) -> Sequence[str]:
    if desk.settings.email is None:
        if any(section.recipients for section in edition.sections):
            log.warning("Nothing was emailed: %s has no `email:` section.", desk.config.name)
        return ()
    _forget_former_readers(desk)
    delivery.queue_digests(desk.store, edition, desk.settings.email)
    return delivery.deliver(desk.store, desk.settings.email)


@contextmanager
def telling_operator(config: Path, email: bool = True) -> Iterator[None]:
    """A sweep that fails outright sends no digest, so somebody must be told that the silence means nothing."""
    try:
        yield
    except Exception as error:
        if email and not isinstance(error, AlreadySweeping):
            with suppress(ClaimwatchError):
                if mail := load_settings(config).email:
                    for problem in delivery.alert_operator(mail, f"The sweep failed: {describe(error)}"):
                        log.error("%s", problem)
        raise


def _forget_former_readers(desk: Desk) -> None:
    watchlists, problems = load_watchlists(desk.settings)
    readers = {bare_address(reader).lower() for watchlist in watchlists for reader in watchlist.recipients}
    for address in () if problems else outbox.abandon(desk.store, readers):
        log.warning("Mail to %s keeps being refused, and no watchlist names it, so it is given up.", address)


def _rulings(run: Run, agenda: Agenda) -> Iterator[Ruling]:
    outcomes = progress.outcomes(run.store, run.id)
    stored = rulings.by_serials(run.store, (outcome.ruling for outcome in outcomes.values() if outcome.ruling))
    why_pending = run.meter.paused() or "the run ended before it"
    for claim in agenda.claims:
        serial, error = outcomes[claim.key]
        if ruling := stored.get(serial):
            yield ruling if ruling.run == run.id else ruling.replace(usage=Usage())
        else:
            last = rulings.latest(run.store, claim.watchlist, claim.id, claim.as_of)
            searches = progress.searches(run.store, run.id, claim.key)
            yield unruled(
                run, Docket(claim, searches=searches, last=last, error=error or why_pending, pending=not error)
            )


def _section(sweep: Sweep, watchlist: Watchlist, agenda: Agenda, ruled: Sequence[Ruling]) -> Section:
    topics = [tracked for tracked in agenda.topics if tracked.topic.watchlist == watchlist.name]
    return Section(
        name=watchlist.name,
        recipients=sweep.order.recipients or watchlist.recipients,
        notify=watchlist.notify,
        rulings=tuple(ruling for ruling in ruled if ruling.watchlist == watchlist.name),
        topics=tuple(tracked.topic.text for tracked in topics),
        retired=tuple(text for tracked in topics for text in tracked.retired),
        topic_checks={tracked.topic.text: tracked.checks for tracked in topics},
    )


def _failing(checks: Sequence[SourceCheck]) -> dict[str, bool]:
    failed = {check.source for check in checks if check.status.failed}
    return {check.source: check.source in failed for check in checks}


def _missed(watchlist: Watchlist, last_night: date | None, night: date) -> int:
    """The nights between the two on which its schedule called for a sweep."""
    if not (watchlist.schedule and last_night):
        return 0
    due = CronSim(watchlist.schedule, datetime.combine(last_night + timedelta(days=1), time()) - timedelta(seconds=1))
    return len(set(takewhile(lambda day: day < night, (moment.date() for moment in due))))

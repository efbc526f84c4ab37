"""How the night's collecting and reading went. An outage must never look like a quiet day."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from claimwatch.core.rulings import SourceCheck
from claimwatch.core.types import Status, fingerprint
from claimwatch.report.edition import Edition
from claimwatch.report.wording import FAILURES, count, day, distinct, sentence, shorten

_DETAIL = 300
_NAMED = 6


@dataclass(frozen=True)
class Alert:
    id: str
    """The same when a night is swept again and the trouble has not changed."""
    brief: str
    """A few words for the subject."""
    title: str
    detail: str


def alerts(edition: Edition) -> list[Alert]:
    problems = [
        Alert(f"problem:{fingerprint(problem)[:16]}", "a problem", "Problem.", sentence(problem))
        for problem in distinct(edition.problems)
    ]
    return [*_outages(edition), *_unruled(edition), *problems, *_gap(edition)]


def quiet_sources(edition: Edition) -> str | None:
    """A sentence on the sources that answered."""
    checks = _checks(edition)
    empty = [
        f"{source}, for {_share(sum(check.status is Status.EMPTY for check in made), len(made), edition)}"
        for source, made in checks.items()
        if any(check.status is Status.EMPTY for check in made)
    ]
    parts = []
    if checks and not any(check.status.failed for made in checks.values() for check in made):
        parts.append("Every source answered.")
    if empty:
        others = f"; and in {len(empty) - _NAMED} more" if len(empty) > _NAMED else ""
        parts.append(f"Thin record: searched and found nothing in {'; in '.join(empty[:_NAMED])}{others}.")
    return " ".join(parts) or None


def _checks(edition: Edition) -> dict[str, list[SourceCheck]]:
    groups = [ruling.sources_checked for ruling in edition.rulings]
    groups += [checks for section in edition.sections for checks in section.topic_checks.values()]
    by_source: dict[str, list[SourceCheck]] = {}
    for group in groups:
        for check in group:
            by_source.setdefault(check.source, []).append(check)
    return by_source


def _share(part: int, whole: int, edition: Edition) -> str:
    topics = any(section.topic_checks for section in edition.sections)
    if whole == 1:
        return "the one claim or topic" if topics else "the one claim"
    return f"{'all' if part == whole else f'{part:,} of'} {whole:,} claims{' and topics' if topics else ''}"


def _outages(edition: Edition) -> Iterator[Alert]:
    for source, made in _checks(edition).items():
        if not (failed := [check for check in made if check.status.failed]):
            continue
        worst = next((check for check in failed if check.status is not Status.PARTIAL), failed[0])
        partly = worst.status is Status.PARTIAL
        cause = FAILURES[worst.status].capitalize()
        detail = [sentence(f"{cause} ({shorten(worst.detail, _DETAIL).rstrip('.')})" if worst.detail else cause)]
        since = edition.failing_since.get(source)
        if since and since < edition.night:
            detail.append(f"Failing since {day(since)} ({count((edition.night - since).days + 1, 'night')}).")
        detail.append(f"News may be missing for {_share(len(failed), len(made), edition)}.")
        yield Alert(
            f"source:{source}",
            f"{source} {'only partly' if partly else 'not'} searched",
            f"Could not {'fully ' if partly else ''}search {source}.",
            " ".join(detail),
        )


def _unruled(edition: Edition) -> Iterator[Alert]:
    pending = sum(ruling.pending for ruling in edition.rulings)
    if pending or edition.paused:
        why = sentence(shorten(edition.paused or "", _DETAIL))
        rest = f"{count(pending, 'claim')} will wait until it resumes, or for the next sweep." if pending else ""
        yield Alert("paused", "run paused", "The run paused.", f"{why[:1].upper()}{why[1:]} {rest}".strip())
    failed = [ruling for ruling in edition.rulings if (ruling.stale or ruling.label is None) and not ruling.pending]
    if failed:
        errors = [error for error, _ in Counter(ruling.error for ruling in failed).most_common() if error]
        detail = [f"Cause: {sentence(shorten(errors[0], _DETAIL))}"] if errors else []
        if len(errors) > 1:
            detail.append(f"The report gives {count(len(errors) - 1, 'other cause')}.")
        claims = count(len(failed), "claim")
        yield Alert("unruled", f"{claims} not checked", f"{claims} could not be checked.", " ".join(detail))


def _gap(edition: Edition) -> Iterator[Alert]:
    if edition.missed_nights:
        sweeps = count(edition.missed_nights, "scheduled sweep")
        since = f"since {day(edition.last_night)}" if edition.last_night else "since the last one"
        missed = f"{count(edition.missed_nights, 'sweep')} missed"
        yield Alert("gap", missed, f"{sweeps} did not run.", f"This report catches up on the time {since}.")

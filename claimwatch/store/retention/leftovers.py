"""What finished runs leave behind. None of it is on the ledger, and no ruling depends on it."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from sqlmodel import col, delete, or_, select

from claimwatch.store.database import Store
from claimwatch.store.tables import ChargeRow, EventRow, MessageRow, OutboxRow, ProgressRow, RunRow

_REPORT = re.compile(r"(\d{4}-\d\d-\d\d)-(?:[a-z0-9-]+-)?[0-9a-f]{6,8}\.(?:html|md)")
_LASTING_MESSAGE = "rebuttal"
"""Later nights still count these."""


def remove_rows(store: Store, cutoff: date) -> None:
    """A run that can still be resumed keeps everything."""
    finished = select(RunRow.id).where(RunRow.night < cutoff, col(RunRow.status).in_(["done", "superseded"]))
    with store.reading() as session:
        old = session.exec(finished).all()
    for run in old:
        with store.writing() as session:
            for table in (EventRow, ChargeRow, ProgressRow):
                session.exec(delete(table).where(col(table.run) == run))
            session.exec(delete(MessageRow).where(col(MessageRow.run) == run, col(MessageRow.kind) != _LASTING_MESSAGE))
            session.exec(delete(RunRow).where(col(RunRow.id) == run, ~select(MessageRow).filter_by(run=run).exists()))
    # One night more, since a digest may be filed under a neighbouring night.
    filed_before = col(OutboxRow.night) < cutoff - timedelta(days=1)
    undated = col(OutboxRow.night).is_(None) & (col(OutboxRow.sent) < _start_of(cutoff))
    with store.writing() as session:
        session.exec(delete(OutboxRow).where(col(OutboxRow.sent).is_not(None), or_(filed_before, undated)))


def remove_files(reports_dir: Path, cache_dir: Path, cutoff: date) -> None:
    for path, night in dated_reports(reports_dir):
        if night < cutoff.isoformat():
            path.unlink(missing_ok=True)
    for path in cache_dir.glob("pages/*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < _start_of(cutoff).timestamp():
                path.unlink()


def dated_reports(folder: Path) -> list[tuple[Path, str]]:
    """Each with the night in its name. Anything named otherwise is somebody's own."""
    return [(path, named[1]) for path in folder.glob("*") if (named := _REPORT.fullmatch(path.name))]


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)

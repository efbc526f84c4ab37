"""Every stored ruling, as JSON and as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from claimwatch.core.types import Stance
from claimwatch.report.export.archive import Archive, Entry, Node, json_array
from claimwatch.report.wording import tidy

_COLUMNS = (
    *("serial", "watchlist", "id", "claim", "topic", "as_of", "latest", "label", "rule", "reason", "confidence"),
    *("changed_from", "cause", "supporting_origins", "refuting_origins", "reporting_origins", "thin"),
    *("quote", "stance", "publisher", "url", "review", "review_label", "reviewer", "review_reason", "run"),
)
# Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
_FORMULA = re.compile(r"""(^|;)(?=[\s"\u200b\ufeff]*[-=+@＝＋－＠])""")


def as_json(archive: Archive) -> Iterator[str]:
    yield from json_array(map(_record, chain.from_iterable(archive.histories())))
    yield "\n"


def as_csv(archive: Archive) -> Iterator[str]:
    yield _csv_line(_COLUMNS)
    for row in map(_row, chain.from_iterable(archive.histories())):
        yield _csv_line(row.get(column) for column in _COLUMNS)


def cell(value: object) -> str:
    """On one line, with an apostrophe before anything that a spreadsheet would take for a formula."""
    return _FORMULA.sub(r"\1'", tidy("" if value is None else str(value)))


def _record(entry: Entry) -> Node:
    return entry.ruling.model_dump(mode="json") | {
        "latest": entry.latest is not None,
        "reviews": [review.model_dump(mode="json") for review in entry.reviews],
        "standing_review": entry.latest.note.model_dump(mode="json") if entry.latest and entry.latest.note else None,
    }


def _row(entry: Entry) -> Node:
    ruling = entry.ruling
    row: Node = dict(ruling) | {"latest": "yes" if entry.latest else "no", "thin": ", ".join(ruling.thin)}
    for side, stance in (("supporting", Stance.SUPPORTS), ("refuting", Stance.REFUTES), ("reporting", Stance.REPORTS)):
        row[f"{side}_origins"] = len({e.origin for e in ruling.evidence if e.stance is stance and not e.folded})
    if ruling.change:
        row |= {"changed_from": ruling.change.from_, "cause": ruling.change.cause}
    if ruling.evidence:
        row |= ruling.evidence[0].model_dump(include={"quote", "stance", "publisher", "url"})
    note = entry.latest and entry.latest.note
    if review := note or next(reversed(entry.reviews), None):
        action = f"{review.action} (reopened)" if note and note.reopened else review.action
        row |= {"review": action, "review_label": review.label}
        row |= {"reviewer": review.reviewer, "review_reason": review.reason}
    return row


def _csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(cell, values))
    return line.getvalue()

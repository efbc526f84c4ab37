"""Dates in any spelling that has one meaning."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from dateutil import parser

from claimwatch.core.errors import InputError

_LONGEST = 80
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})[/., -]+(\d{1,2})[/., -]+(\d{4})(?![\d:])")
_EPOCH = re.compile(r"\d{9,10}(?:\.\d+)?|\d{12,13}")
_NAMED_OFFSET = re.compile(r"\b(?:UTC|GMT) ?(?=[+-]\d)")
# Abbreviations that several zones share, such as CST and IST, are left out.
_ZONES = {"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "JST": 9, "AEST": 10}
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)  # noqa: DTZ001 (the text supplies the zone)


def parse_date(text: str) -> date:
    """The calendar day as written, whatever time or zone follows it."""
    return parse_moment(text).date()


def parse_moment(text: str, *, partial: bool = False) -> datetime:
    """An instant, in UTC unless a zone is given. With `partial`, a bare year or month stands for its first day."""
    text = " ".join(text.split())
    try:
        moment = datetime.fromisoformat(text) if not _EPOCH.fullmatch(text) else _from_epoch(text)
    except ValueError:
        moment = _spelled_out(text, partial)
    if not 1000 <= moment.year < 9999:
        raise _not_a_date(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _from_epoch(text: str) -> datetime:
    return datetime.fromtimestamp(float(text) / (1000 if text.isdigit() and len(text) > 10 else 1), UTC)


def _spelled_out(text: str, partial: bool) -> datetime:
    if len(text) > _LONGEST:
        raise _not_a_date(text)
    if not re.search(r"(?<![\d+])\d{4}(?!\d)", text):
        raise _not_a_date(text, "has no four-digit year")
    if re.match(r"\d{4}[-/. ](?:1[3-9]|[2-9]\d)(?!\d)[-/.]", text):
        raise _not_a_date(text)  # dateutil would swap day and month
    _refuse_ambiguous(text)
    # dateutil reads GMT+2 the POSIX way, as two hours behind.
    plain = _NAMED_OFFSET.sub("", re.sub("[年月]", "-", text).replace("日", " "))
    try:
        # Whatever the text leaves out comes from the default, so two defaults expose it.
        moment, other = (parser.parse(plain, default=default, tzinfos=_zone) for default in _DEFAULTS)
        moment.utcoffset()
    except (ValueError, ArithmeticError):
        raise _not_a_date(text) from None
    if moment.year != other.year or (moment != other and not partial):
        raise _not_a_date(text, "is not a whole date")
    return moment


def _refuse_ambiguous(text: str) -> None:
    if found := _YEAR_LAST.search(text):
        first, second, year = int(found[1]), int(found[2]), found[3]
        if first != second and 1 <= first <= 12 and 1 <= second <= 12:
            readings = f"{year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}"
            raise InputError(f"'{text}' is ambiguous, since day or month may come first; write {readings}")


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in _ZONES:
        raise InputError(f"the time zone '{name}' is unknown or ambiguous; write an offset such as +02:00")
    return timezone(timedelta(hours=_ZONES[name])) if name else None


def _not_a_date(text: str, fault: str = "is not a date") -> InputError:
    return InputError(f"'{text[:_LONGEST]}' {fault}; write it as YYYY-MM-DD")

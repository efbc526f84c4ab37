"""Dates as services write them: the right instant or none, never a guess."""

import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from claimwatch.core.claims import Claim

# RFC 822's zones and others that have one meaning. IST, for one, has three.
_ZONE_HOURS = {
    **{"UT": 0, "UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2},
    **{"EET": 2, "EEST": 3, "MSK": 3, "SAST": 2, "HKT": 8, "SGT": 8, "AWST": 8, "JST": 9, "KST": 9},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "HST": -10, "AKST": -9, "AKDT": -8},
    **{"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4},
}
_DAY_OR_MONTH_FIRST = re.compile(r"(?<![\d:./-])(\d\d?)[./-](\d\d?)[./-]\d\d")
_UNLIKE_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))


def parse_date(written: object) -> datetime | None:
    """None unless the year, month and day are all stated beyond doubt. A time with no zone is taken as UTC."""
    if not isinstance(written, str) or not written.strip():
        return None
    try:
        moment = _parse(written.strip())
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return moment if moment.year > 1000 and moment.timestamp() != 0 else None


def end_of_night(claim: Claim) -> datetime:
    """The first instant that is too late for the claim's `as_of`."""
    midnight = datetime.combine(claim.as_of + timedelta(days=1), time(), ZoneInfo(claim.policy.timezone))
    return midnight.astimezone(UTC)


def cutoff(claim: Claim) -> datetime | None:
    """The end of the claim's night if that has passed, and a search must therefore stop there."""
    end = end_of_night(claim)
    return end if end < datetime.now(UTC) - timedelta(minutes=1) else None


def _parse(written: str) -> datetime:
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        pass
    if (both := _DAY_OR_MONTH_FIRST.search(written)) and int(both[1]) != int(both[2]) <= 12 >= int(both[1]):
        raise ValueError("the day cannot be told from the month")
    # dateutil reads GMT+2 as POSIX does, two hours behind.
    written = re.sub(r"\b(?:GMT|UTC)(?=[+-]\d)", "", written)
    first, second = (parser.parse(written, default=default, tzinfos=_zone) for default in _UNLIKE_DEFAULTS)
    if first != second:
        raise ValueError("part of the date is missing")
    return first


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is not None or name is None:
        return timezone(timedelta(seconds=offset or 0))
    if name not in _ZONE_HOURS:
        raise ValueError("unknown time zone")
    return timezone(timedelta(hours=_ZONE_HOURS[name]))

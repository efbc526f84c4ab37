"""Kinds of value that settings and watchlists share, each checked as it is read."""

import re
import unicodedata
from datetime import UTC, datetime
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, BeforeValidator, Field

from claimwatch.settings.strict import unknown

_DURATION = re.compile(r"(\d{1,6}) ?(d|days?|w|wks?|weeks?|mo|months?|y|yrs?|years?)")
_DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}
_ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*@[^\W_][\w-]*(?:\.[^\W_][\w-]*)*")
_NAMED_ADDRESS = re.compile(r"[^<>@\r\n]*<([^<>]*)>")
_OFF = ("off", "false", "no", "none", "never", "manual")


def _days(value: object) -> object:
    if not isinstance(value, str | bool):
        return value
    text = " ".join(unicodedata.normalize("NFKC", str(value)).lower().split())
    if found := _DURATION.fullmatch(text):
        return int(found[1]) * _DAYS_IN[found[2][0]]
    # A spreadsheet may write 30.00 or 3E+01. In 1.000 the point may mark thousands.
    if not re.fullmatch(r"\d{1,6}(?:\.00?)?|\d(?:\.\d+)?e\+?0?\d", text):
        raise ValueError(f"'{value}' is not a number of days; write 30, 30d or 2 weeks")
    return float(text)


def bare_address(text: str) -> str:
    """The address in `desk@example.org` or `The Desk <desk@example.org>`."""
    named = _NAMED_ADDRESS.fullmatch(text)
    address = (named[1] if named else text).strip().removeprefix("mailto:")
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        raise ValueError(f"{text[:80]!r} is not an email address")
    return address


def _recipient(text: str) -> str:
    # One spelling, or a person on two watchlists would get two digests.
    return bare_address(text).lower()


def _mailbox(text: str) -> str:
    bare_address(text)
    return text


def split_members(text: str) -> list[str]:
    """Several members may share one cell or string, with commas, semicolons or line breaks between them."""
    return [member.strip() for member in re.findall(r'(?:"[^"]*"|[^,;\n])+', text) if member.strip()]


def _members(value: object) -> object:
    if not isinstance(value, list | tuple):
        return value
    members: list[object] = []
    for member in value:
        if isinstance(member, str):
            members += split_members(member)
        elif member is not None:
            members.append(member)
    return members


def _distinct(members: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(members))


def _voice(text: str) -> str:
    # A name may hold spaces, but a domain or an account never does.
    if re.search(r'^[-\[]|[\]"]$', text) or (" " in text and re.search(r"\w\w\.\w\w|@", text)):
        raise ValueError(f"'{text[:80]}' is not one domain, address or account; write port.example or @port")
    return text


def _cron(value: object) -> object:
    text = " ".join(str(value).split())
    if value is None or text.lower() in _OFF:
        return None
    fix = 'write five cron fields, such as "0 2 * * *" for 02:00, or off'
    if len(text.split()) != 5:
        raise ValueError(f"'{text}' is not a schedule; {fix}")
    try:
        next(CronSim(text, datetime(2000, 1, 1, tzinfo=UTC)))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"'{text}' is not a schedule ({str(error).lower() or 'it never fires'}); {fix}") from None
    return text


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


def _zone(text: str) -> str:
    if text == "UTC":
        return text
    if name := _zones().get(text.lower().replace(" ", "_")):
        return name
    if re.search(r"[+-]\d", text):
        raise ValueError(f"'{text}' is an offset; name the zone, such as Europe/Paris")
    raise ValueError(unknown("time zone", text, _zones().values()).partition("choose from")[0].rstrip("; "))


Days = Annotated[int, Field(ge=1, le=36500), BeforeValidator(_days)]
Mailbox = Annotated[str, AfterValidator(_mailbox)]
Schedule = Annotated[str | None, BeforeValidator(_cron)]
TimeZone = Annotated[str, AfterValidator(_zone)]
Names = Annotated[tuple[str, ...], BeforeValidator(_members), AfterValidator(_distinct)]
Recipients = Annotated[
    tuple[Annotated[str, AfterValidator(_recipient)], ...], BeforeValidator(_members), AfterValidator(_distinct)
]
Voices = Annotated[
    tuple[Annotated[str, AfterValidator(_voice)], ...], BeforeValidator(_members), AfterValidator(_distinct)
]

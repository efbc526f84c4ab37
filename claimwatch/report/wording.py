"""The words and dates that reports are written in."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from urllib.parse import quote, urlsplit
from zoneinfo import ZoneInfo

from claimwatch.core.claims import Policy
from claimwatch.core.origins import is_bare_date
from claimwatch.core.rulings import Cause, Why
from claimwatch.core.types import Label, Status, Usage

MEANINGS = {
    Label.ESTABLISHED: "Confirmed by a primary source, or by independent sources that meet this watchlist's bar.",
    Label.ATTRIBUTED: "Two or more independent origins say so, which is not enough to establish it.",
    Label.UNVERIFIED: "One origin says so.",
    Label.DISPUTED: "A source objects, and neither side settles it.",
    Label.CONTRADICTED: "The record weighs against it.",
    Label.UNSUPPORTED: "Documents were found, but no passage in them counts for or against it.",
    Label.UNVERIFIABLE: "There was no document to read. That says nothing about whether it is true.",
}
FAILURES = {
    Status.PARTIAL: "the search was incomplete",
    Status.RATE_LIMITED: "rate limited",
    Status.QUOTA_SPENT: "quota spent",
    Status.AUTH_FAILED: "credentials refused",
    Status.UNREACHABLE: "unreachable",
    Status.BAD_RESPONSE: "unusable reply",
    Status.UNCONFIGURED: "not set up",
}
EXCLUSIONS = {
    Why.RETRACTED: "Retracted",
    Why.RELIES_ON_RETRACTED: "Relies on a retracted paper",
    Why.DELETED: "Deleted at its source",
    Why.STRUCK: "Struck by a reviewer",
    Why.QUOTE_NOT_FOUND: "The model's quote is not in the document",
    Why.UNKNOWN_DOCUMENT: "The model cited a document that it was not given",
    Why.SUPERSEDED: "Replaced by the publisher's later word",
    Why.EXPIRED: "Too old for this watchlist",
    Why.IGNORED: "Ignored by this watchlist",
    Why.PUBLISHED_LATER: "Published after this night",
    Why.NOT_READ: "Collected but not read",
    Why.UNREADABLE_LANGUAGE: "In a language that the model cannot read",
    Why.SECOND_OPINION: "A second reading disagreed",
}
CAUSES = {
    Cause.NEW_EVIDENCE: "There is new evidence.",
    Cause.SOURCE_EDITED: "A source was edited or deleted.",
    Cause.SOURCE_RETRACTED: "A source was retracted or withdrawn.",
    Cause.EVIDENCE_EXPIRED: "Older evidence has expired.",
    Cause.POLICY_CHANGED: "The watchlist or a reviewer changed what counts.",
    Cause.ARBITER_CHANGED: "A different model read the evidence.",
}
DERIVATIONS = {
    "repost": "repost",
    "copy": "near copy",
    "wire": "wire copy",
    "link": "links to it",
    "credit": "credits it",
}
NOTICES = {
    "preprint": "preprint, not peer reviewed",
    "erratum": "has an erratum",
    "expression_of_concern": "under an expression of concern",
}

# Control characters, and those that reorder text on the screen.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def tidy(text: str) -> str:
    """On one line, with nothing that a terminal or a header would act on."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def sentence(text: str) -> str:
    text = text.strip()
    return text if not text or text.endswith((".", "!", "?", "…")) else f"{text}."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def series(items: Sequence[str], most: int | None = None) -> str:
    if most is not None and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def distinct(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))


def day(when: date) -> str:
    return f"{when.day} {when:%b} {when.year}"


def local_date(moment: datetime, timezone: str) -> date:
    if moment.tzinfo is None or is_bare_date(moment):
        return moment.date()
    try:
        return moment.astimezone(ZoneInfo(timezone)).date()
    except OverflowError:
        return moment.date()


def label_words(label: Label, policy: Policy) -> str:
    words = policy.wording.get(label, "").strip() or label.value
    return words[0].upper() + words[1:]


def mid_sentence(words: str) -> str:
    """Undoes the capital of a label, but not that of an acronym."""
    return words if words[1:2].isupper() else words[:1].lower() + words[1:]


def percent(share: float) -> str:
    return "under 1%" if share < 0.005 else "over 99%" if share >= 0.995 else f"{share:.0%}"


def cost(usage: Usage) -> str:
    tokens = [count(usage.tokens, "token")] if usage.tokens else []
    return ", ".join([count(usage.model_calls, "model call"), *tokens, _price(usage.usd)])


def _price(usd: float | None) -> str:
    if usd is None:
        return "cost unpriced"
    return "under $0.01" if 0 < usd < 0.01 else f"${usd:,.2f}"


def web_address(url: str | None) -> str | None:
    """The address made safe to link to, if it is an http or https one."""
    try:
        parts = urlsplit(url := (url or "").strip())
        linkable = parts.hostname and url.lower().startswith(("http://", "https://"))
        return quote(url, safe="%/:?#@!$&+,;=~") if linkable else None
    except ValueError:
        return None

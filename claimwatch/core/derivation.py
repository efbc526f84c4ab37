"""Whether one document takes its word from another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from claimwatch.core import addresses, voices
from claimwatch.core.documents import Document
from claimwatch.core.rulings import Derivation
from claimwatch.core.text import words
from claimwatch.core.types import Channel

_SHINGLE = 3
_COPIED_SHARE = 0.75
_RELATED_SHARE = 0.4
_DISTINCTIVE_WORDS = 9
"""Shorter texts coincide by chance, since there are few ways to state one claim."""
_LIFTED_QUOTE_WORDS = 16

_WIRES = {
    "apnews.com": "AP|(?:The )?Associated Press",
    "reuters.com": "Reuters|REUTERS|Thomson Reuters",
    "afp.com": "AFP|Agence France-Presse",
    "bloomberg.com": "Bloomberg",
    "upi.com": "UPI",
    "dpa.com": "dpa",
    "pa.media": "PA Media",
    "ansa.it": "ANSA",
    "efe.com": "EFE",
    "ptinews.com": "PTI",
    "xinhuanet.com": "Xinhua",
    "kyodonews.net": "Kyodo",
}
# A dateline, a byline or a copyright line. "Alkaline phosphatase (AP) rose" is none of them.
_WIRE_CREDITS = {
    wire: re.compile(
        rf"\((?:{names})\)\s*(?:[-–—:]|$)|^(?:By |© ?(?:\d{{4}} )?|Copyright \d{{4}} )?(?:{names})\s*(?:$|[-–—.] )",
        re.M,
    )
    for wire, names in _WIRES.items()
}
_DATELINE = re.compile(r"^[A-Z]{3}[\w .,/]{0,40} \(([A-Z][\w &-]{1,30})\) ?[-–—]+ ", re.M)
_NAME = r"((?:the\s+)?@?[\w.&'’-]+(?:[ ][\w.&'’-]+){0,4})"
_CREDIT_BEFORE = re.compile(
    rf"\b(?:according to|reported (?:by|in)|report (?:by|in|from)|citing|via|per|told)\s+{_NAME}", re.I
)
_CREDIT_AFTER = re.compile(r"\s(?:first\s+|has\s+)?(?:reported|reports)\b", re.I)
_URL = re.compile(r"https?://[^\s<>\"]+[^\s<>\".,;:!?)]")

Shingles = frozenset[tuple[str, ...]]


@dataclass(frozen=True)
class Traits:
    """A document with the quotes taken from it, and what is worked out from them once for all comparisons."""

    document: Document
    quotes: Sequence[str] = ()

    @cached_property
    def shingles(self) -> Shingles:
        return _shingles(_URL.sub(" ", self.document.text))

    @cached_property
    def quoted(self) -> Shingles:
        return frozenset().union(*map(_shingles, self.quotes))

    @cached_property
    def address(self) -> str | None:
        return addresses.canonical(self.document.url) if self.document.url else None

    @cached_property
    def linked(self) -> set[str]:
        """The pages and papers that a post points to."""
        if self.document.channel is not Channel.STREAM:
            return set()
        links = [*self.document.links, *_URL.findall(self.document.text)]
        return {name for link in links for name in (addresses.canonical(link), addresses.doi(link)) if name}

    @cached_property
    def papers(self) -> set[str]:
        return voices.papers(self.document)

    @cached_property
    def wires(self) -> set[str]:
        text, byline = self.document.text, self.document.author or ""
        ends = f"{byline}\n{text[:300]}\n{text[-300:]}"
        known = {wire for wire, credit in _WIRE_CREDITS.items() if credit.search(ends)}
        return known or {dateline[1].casefold() for dateline in _DATELINE.finditer(text[:300])}

    @cached_property
    def names(self) -> set[str]:
        """What others would call its publisher, in letters alone."""
        voice = voices.voice(self.document)
        handle = voices.account(self.document)
        if not handle and not self.document.url:
            return set()
        names = [handle] if handle else [voice, voice.split(".")[0], *_WIRES.get(voice, "").split("|")]
        return {letters for name in names if (letters := _letters(name.removeprefix("(?:The )?")))}

    @cached_property
    def credited(self) -> set[str]:
        """Every run of words that may be the name of a source it credits."""
        text = self.document.text
        after = [found[1].split() for found in _CREDIT_BEFORE.finditer(text)]
        before = [text[max(0, found.start() - 60) : found.start()].split() for found in _CREDIT_AFTER.finditer(text)]
        runs = [name[:n] for name in after for n in range(1, 7)] + [name[-n:] for name in before for n in range(1, 6)]
        return {
            _letters(" ".join(run))
            for run in runs
            if any(not word.islower() or "." in word[:-1] or "@" in word for word in run)
        }


def derivation(child: Traits, parent: Traits) -> Derivation | None:
    """How `child` derives from `parent`, if it does. Copies derive from each other; dates settle that later."""
    reposted = child.document.repost_of
    if reposted and addresses.canonical(reposted) == parent.address:
        return "repost"
    if child.wires & {*parent.wires, voices.voice(parent.document)}:
        return "wire"
    if _copies(child, parent):
        return "copy"
    if child.linked & {parent.address, *parent.papers}:
        return "link"
    return "credit" if child.credited & parent.names else None


def unrelated(one: Traits, other: Traits) -> bool:
    """Neither derives from the other, and they share too little to be cuts of one story."""
    shared = max(_share(one.shingles, other.shingles), _share(other.shingles, one.shingles))
    return shared < _RELATED_SHARE and not (derivation(one, other) or derivation(other, one))


def _copies(child: Traits, parent: Traits) -> bool:
    child_in_parent = _share(child.shingles, parent.shingles) >= _COPIED_SHARE
    parent_in_child = _share(parent.shingles, child.shingles) >= _COPIED_SHARE
    if child_in_parent and (parent_in_child or _length(child.shingles) >= _DISTINCTIVE_WORDS):
        return True
    # A longer piece is a copy too when its evidence is the borrowed part.
    if _share(child.quoted, parent.shingles) < _COPIED_SHARE:
        return False
    whole = parent_in_child and _length(parent.shingles) >= _DISTINCTIVE_WORDS
    return whole or _length(child.quoted) >= _LIFTED_QUOTE_WORDS


def _shingles(text: str) -> Shingles:
    tokens = words(text)
    return frozenset(tuple(tokens[at : at + _SHINGLE]) for at in range(max(1, len(tokens) - _SHINGLE + 1)))


def _share(part: Shingles, whole: Shingles) -> float:
    return len(part & whole) / len(part) if part else 0.0


def _length(shingles: Shingles) -> int:
    return len(shingles) + _SHINGLE - 1


def _letters(name: str) -> str:
    return "".join(words(re.sub(r"['’]s\b", "", name))).removeprefix("the")

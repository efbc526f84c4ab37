"""Whether one document takes its word from another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from claimwatch.core import addresses, outlets, voices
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

_NEAR_QUOTE = 200

# A dateline, a byline or a copyright line. "Alkaline phosphatase (AP) rose" is none of them.
_WIRE_CREDITS = {
    wire: re.compile(
        rf"\((?:{names})\)\s*(?:[-–—:]|$)|^(?:By |© ?(?:\d{{4}} )?|Copyright \d{{4}} )?(?:{names})\s*(?:$|[-–—.] )",
        re.M,
    )
    for wire, spellings in outlets.WIRES.items()
    for names in ["|".join(spellings)]
}
_DATELINE = re.compile(r"^[A-Z]{3}[\w .,/]{0,40} \(([A-Z][\w &-]{1,30})\) ?[-–—]+ ", re.M)
_NAME = r"((?:the\s+)?@?[\w.&'’-]+(?:[ ][\w.&'’-]+){0,4})"
_CREDIT_BEFORE = re.compile(
    rf"\b(?:according to|reported (?:by|in)|report (?:by|in|from)|citing|via|per|told)\s+{_NAME}", re.I
)
_CREDIT_AFTER = re.compile(r"\s(?:first\s+|has\s+)?(?:reported|reports)\b", re.I)
_CREDIT_LAST = re.compile(r":[ ]([A-Z][\w ]{1,30})$")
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
        """The pages, publishers and papers that a post points to."""
        if self.document.channel is not Channel.STREAM:
            return set()
        pages = [Document(text="", url=link) for link in (*self.document.links, *_URL.findall(self.document.text))]
        # The publisher is enough: share buttons dress an address in too many ways to list.
        return {name for page in pages for name in (page.key, voices.voice(page), *voices.papers(page))}

    @cached_property
    def voice(self) -> str:
        return voices.voice(self.document)

    @cached_property
    def papers(self) -> set[str]:
        return voices.papers(self.document)

    @cached_property
    def wires(self) -> set[str]:
        text, byline = self.document.text, self.document.author or ""
        ends = f"{byline}\n{text[:300]}\n{text[-300:]}"
        known = {wire for wire, credit in _WIRE_CREDITS.items() if credit.search(ends)}
        credited = {name for quote in self.quotes for name in _credited(_around(quote, text))}
        known |= {wire for wire, names in outlets.WIRES.items() if credited & set(map(_letters, names))}
        return known or {dateline[1].casefold() for dateline in _DATELINE.finditer(text[:300])}

    @cached_property
    def names(self) -> set[str]:
        """What others would call its publisher, in letters alone."""
        if handle := voices.account(self.document):
            return {_letters(handle)} - {""}
        names = [self.voice, self.voice.split(".")[0], *outlets.NAMES.get(self.voice, ())] if self.document.url else []
        return set(map(_letters, names)) - {""}

    @cached_property
    def credited(self) -> set[str]:
        return _credited(self.document.text)


def derivation(child: Traits, parent: Traits) -> Derivation | None:
    """How `child` derives from `parent`, if it does. Copies derive from each other; dates settle that later."""
    reposted = child.document.repost_of
    if reposted and addresses.canonical(reposted) == parent.address:
        return "repost"
    if child.wires & {*parent.wires, parent.voice}:
        return "wire"
    if _copies(child, parent):
        return "copy"
    if child.linked & {parent.address, parent.voice, *parent.papers}:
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


def _credited(text: str) -> set[str]:
    """Every run of words that may be the name of a source that the text credits."""
    after = [found[1].split() for pattern in (_CREDIT_BEFORE, _CREDIT_LAST) for found in pattern.finditer(text)]
    before = [text[max(0, found.start() - 60) : found.start()].split() for found in _CREDIT_AFTER.finditer(text)]
    runs = [name[:n] for name in after for n in range(1, 7)] + [name[-n:] for name in before for n in range(1, 6)]
    return {_letters(" ".join(run)) for run in runs if any(map(_looks_like_a_name, run))}


def _looks_like_a_name(word: str) -> bool:
    return not word.islower() or "." in word[:-1] or "@" in word


def _around(quote: str, text: str) -> str:
    start = text.find(quote)
    return text[max(0, start - _NEAR_QUOTE) : start + len(quote) + _NEAR_QUOTE]


def _shingles(text: str) -> Shingles:
    tokens = words(text)
    return frozenset(tuple(tokens[at : at + _SHINGLE]) for at in range(max(1, len(tokens) - _SHINGLE + 1)))


def _share(part: Shingles, whole: Shingles) -> float:
    return len(part & whole) / len(part) if part else 0.0


def _length(shingles: Shingles) -> int:
    return len(shingles) + _SHINGLE - 1


def _letters(name: str) -> str:
    return "".join(words(re.sub(r"['’]s\b", "", name))).removeprefix("the")

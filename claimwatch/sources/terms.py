"""A query's plain words, shaped for services on which every added word narrows the search."""

import re
import unicodedata
from dataclasses import dataclass

from claimwatch.core.claims import Query
from claimwatch.core.text import STOP_WORDS, stems
from claimwatch.core.types import Angle

_DOUBT = re.compile(
    r"false|fake|hoax|untrue|myth|misleading|wrong|incorrect|rumou?rs?|den(?:ied|ies|ial|y)|correction"
    r"|(?:debunk|refut|disput|retract)(?:e|ed|es|s|ion)?"
)
_NEGATIONS = frozenset({"no", "not", "never", "nor"})
_JOINERS = ".,'’-"


@dataclass(frozen=True)
class Terms:
    """Words with no operator, quotation mark or field prefix left in them."""

    required: tuple[str, ...]
    doubts: tuple[str, ...] = ()
    """Words of denial, any one of which will do."""

    def boolean(self, joiner: str = " ", prefix: str = "") -> str:
        def spelled(word: str) -> str:
            risky = word in ("and", "or", "not") or any(mark in word for mark in _JOINERS)
            return prefix + (f'"{word}"' if risky else word)

        doubts = " OR ".join(map(spelled, self.doubts))
        group = [f"({doubts})" if len(self.doubts) > 1 else doubts] if doubts else []
        return joiner.join([*map(spelled, self.required), *group])

    def plain(self) -> str:
        """For a service that has no OR."""
        return " ".join([*self.required, *self.doubts[:1]])


def terms(query: Query, most: int = 5) -> Terms:
    """The `most` telling words, in their order; fewer when the query looks against or around the claim."""
    found = _tokens(query.text)
    claimed = {word.casefold() for word in _tokens(query.claim.text)}
    doubts = [word for word in found if query.angle is Angle.AGAINST and _DOUBT.fullmatch(word) and word not in claimed]
    subject = [word for word in found if word not in doubts]
    telling = [word for word in subject if not _is_filler(word)] or [word.lower() for word in subject]
    room = most if query.angle is Angle.FOR else max(2, most - 2)
    best = sorted(telling, key=_weight, reverse=True)[:room]
    return Terms(tuple(word for word in telling if word in best), tuple(doubts[:4]))


def within(text: str, characters: int, words: int | None = None) -> str:
    """The start of a query, cut between words where it has any."""
    text = " ".join(text.split()[:words])
    return text if len(text) <= characters else text[: characters + 1].rsplit(" ", 1)[0][:characters]


@dataclass(frozen=True)
class Subject:
    """What a query is about, for sources that have no search of their own."""

    wanted: frozenset[str]
    doubts: frozenset[str]

    @classmethod
    def of(cls, query: Query) -> "Subject":
        doubts = stems(" ".join(terms(query).doubts))
        return cls(stems(query.text) - doubts, doubts)

    def relevance(self, held: frozenset[str]) -> float:
        """The share of the subject among a text's `stems`; 0 unless two to four words match, by its length."""
        size, shared = len(self.wanted), len(self.wanted & held)
        if not shared or shared < min(size, max(2, min(4, size // 3))):
            return 0.0
        return (shared + 0.5 * bool(self.doubts & held)) / size


def _tokens(text: str) -> list[str]:
    letters = (c if unicodedata.category(c)[0] in "LMN" or c in _JOINERS else " " for c in text)
    spaced = re.sub(r"['’]s\b|(?<!\d),|,(?!\d)", " ", "".join(letters))
    unique: dict[str, str] = {}
    for word in filter(None, (word.strip(_JOINERS)[:40] for word in spaced.split())):
        unique.setdefault(word.casefold(), word)
    return list(unique.values())


def _is_filler(word: str) -> bool:
    if word in ("AND", "OR", "NOT", "ANDNOT"):
        return True
    is_acronym = len(word) > 1 and word.isupper()
    return not is_acronym and (word.casefold() in STOP_WORDS or word.casefold() in _NEGATIONS)


def _weight(word: str) -> float:
    """Names first, then long words. Figures come late, since a text that disputes one gives another."""
    if not any(letter.isalpha() for letter in word):
        return 1
    is_name = word != word.lower() or not word.isascii() or any(letter.isdigit() for letter in word)
    return 10 * is_name + min(len(word), 9)

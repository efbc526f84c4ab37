"""Telling a sentence's own punctuation from a file format's."""

import re
from itertools import pairwise

PROSE_KEYS = ("claim", "claims", "topic", "topics")

_FINISHED = re.compile(r"""[.!?。！？]["'”’)]*$""")
_CURLY = re.compile(r"[“„]([^“”„]*)[”“]|‘((?:[^‘’]|(?<=\w)’(?=\w))*)’")
_HASH = re.compile(r"(?<![ \t])([ \t]+)#(?=(.?)(.?))")


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def finished(text: str) -> bool:
    """Ends as a sentence does."""
    return bool(_FINISHED.search(text.rstrip()[-8:]))


def unquote(text: str) -> str:
    """The text inside the curly quotes that a word processor made of straight ones."""
    curly = _CURLY.fullmatch(text)
    return curly[1] or curly[2] or "" if curly else text


def without_comment(text: str) -> str | None:
    """The text before its comment, if it has one. None if a `#` could be either text or the start of a comment.

    `Route #9` and `the #Elwick march` are text. After a full stop or two spaces, `# ` starts a comment.
    """
    for found in _HASH.finditer(text):
        gap, after, next_after = found.groups()
        wide, spaced = gap != " ", after in ("", " ", "#")
        set_apart = wide or finished(text[max(0, found.start() - 8) : found.start()])
        if spaced and (wide or (set_apart and not next_after.isdigit())):
            return text[: found.start()]
        if spaced or wide or (set_apart and not after.isdigit()):
            return None
    return text


def splits_number(before: str, after: str) -> bool:
    return bool(re.search(r"\d$", before) and re.match(r"\d{3}(?!\d)", after))


def cut_by_comma(pieces: list[str]) -> bool:
    """Whether these read as parts of one sentence rather than as a list."""
    for before, after in pairwise(pieces):
        runs_on = finished(after) or (before[:1].isupper() and after[:1].islower())
        if not finished(before) and (runs_on or splits_number(before, after)):
            return True
    return False

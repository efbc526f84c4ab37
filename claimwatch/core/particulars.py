"""The particulars of a sentence, which no rewording may change: its numbers, its names and its negation."""

import re
from collections.abc import Collection

from claimwatch.core.text import STOP_WORDS, words

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MAGNITUDES = """hundred thousand million billion trillion dozen half quarter first second third fourth fifth double
doubled triple tripled halved twice"""
_NUMBER_WORDS = (
    {word: str(value) for value, word in enumerate(_SMALL.split())}
    | {word: str(10 * value) for value, word in enumerate(_TENS.split(), start=2)}
    | {word: word for word in _MAGNITUDES.split()}
)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|nobody|nothing|neither|nor|without|cannot|den(?:y|ies|ied)|false|untrue"
    r"|fail(?:s|ed)? to|unable to)\b|n['’]t\b",
    re.I,
)
_TOKEN = re.compile(r"[^\W\d_]\w*")


def numbers(text: str) -> set[str]:
    figures = {re.sub(r",(?=\d{3}\b)", "", figure) for figure in _FIGURE.findall(text)}
    return figures | {_NUMBER_WORDS[word] for word in words(text) if word in _NUMBER_WORDS}


def negated(text: str) -> bool:
    return len(_NEGATION.findall(text)) % 2 == 1


def names(text: str, common: Collection[str] = ()) -> set[str]:
    """Capitalised words, in lower case. A sentence's first word counts too, unless it is known to be `common`."""
    found = set()
    for token in _TOKEN.finditer(text):
        word, lowered = token[0], token[0].casefold()
        opens = not re.search(r"[\w,]\s*$", text[: token.start()])
        ordinary = lowered in _NUMBER_WORDS or word == "I" or (opens and (lowered in STOP_WORDS or lowered in common))
        if not (word.islower() or word == lowered or ordinary or (opens and _NEGATION.fullmatch(word))):
            found.add(lowered)
    return found


def additions(text: str, source: str, common: Collection[str] = ()) -> set[str]:
    """The numbers and names in `text` that `source` lacks."""
    return (numbers(text) - numbers(source)) | (names(text, common) - set(words(source)))


def differ(one: str, other: str, common: Collection[str] = ()) -> bool:
    """Whether two assertions must never be merged, however alike they read."""
    return negated(one) != negated(other) or bool(additions(one, other, common) or additions(other, one, common))


def common_words(text: str) -> set[str]:
    """Words that the text has in lower case, and which are therefore no names."""
    return {token for token in _TOKEN.findall(text) if token.islower()}

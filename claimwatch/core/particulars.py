"""The particulars of a sentence, which no rewording may change: its numbers, its names and its negation."""

import re
from collections.abc import Collection

from claimwatch.core.text import STOP_WORDS, words

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_MAGNITUDES = """hundred thousand million billion trillion dozen half quarter hundreds thousands millions billions
dozens first second third fourth fifth sixth seventh eighth ninth tenth double doubled triple tripled halved twice"""
_NUMBER_WORDS = (
    {word: str(value) for value, word in enumerate(_SMALL.split())}
    | {word: str(10 * value) for value, word in enumerate(_TENS.split(), start=2)}
    | {word: word for word in _MAGNITUDES.split()}
)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_QUANTITY = re.compile(
    r"([£$€¥]?)((?<!\w)[-−]|)(\d+(?:\.\d+)?)\s?"
    r"(%|(?:bn|[kmµμnc]?[glm]|mcg|k|iu|(?:second|minute|hour|day|week|month|year|mile|tonne)(?=s?\b))(?=s?\b))?"
)
_NEGATING_PREFIXES = ("un", "non", "in", "im", "il", "ir", "dis")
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
    if negated(one) != negated(other) or _quantities(one) != _quantities(other):
        return True
    return any(additions(a, b, common) or _negates_a_word(a, b) for a, b in ((one, other), (other, one)))


def _quantities(text: str) -> dict[str, list[str]]:
    """Signed figures by their unit, in the order given: "from 5 to 10" is not "from 10 to 5"."""
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", re.sub(r" ?per ?cent\b", "%", text.casefold()))
    found: dict[str, list[str]] = {}
    for currency, sign, figure, unit in _QUANTITY.findall(_TOKEN.sub(lambda t: _NUMBER_WORDS.get(t[0], t[0]), plain)):
        kind = "year" if re.fullmatch(r"(?:19|20)\d\d", figure) and not unit else f"{currency} {unit}"
        found.setdefault(kind, []).append(f"-{figure}" if sign else figure)
    return found


def _negates_a_word(one: str, other: str) -> bool:
    own, theirs = set(words(one)) - set(words(other)), set(words(other))
    return any(prefix + word in own for word in theirs for prefix in _NEGATING_PREFIXES if len(word) > 3)


def common_words(text: str) -> set[str]:
    """Words that the text has in lower case, and which are therefore no names."""
    return {token for token in _TOKEN.findall(text) if token.islower()}

"""A topic's assertions: which sentences can stand as one, and which assertions are followed."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from claimwatch.core.claims import default_id
from claimwatch.core.text import sentences, words
from claimwatch.core.types import Frozen

_DECORATION = re.compile(
    r"^[^.()]{0,40}\([A-Za-z]+\)\s*[-–—]\s*|^[A-Z][A-Z /]{3,}:?\s(?=[A-Z][a-z])|https?://\S+|(?:\s+#\w+)+\s*$"
)
_FRAMING = re.compile(
    r"^(?:(?:here|in (?:this study|conclusion|summary)|overall|taken together|together|thus|however),?\s+)?"
    r"(?:(?:we|(?:our|these|the) (?:results|findings|data))\s+(?:\w+ly\s+)?"
    r"(?:show|found|find|conclude|demonstrate|report)\w*\s+that\s+)?",
    re.I,
)
_LEANS_ON_CONTEXT = re.compile(
    r"^(?:it|its|they|their|he|she|his|her|this|that|these|those|such|but|and|so|also|there|here|to|if|whether|\W)\b"
    r"|\b(?:i|we|my|our|you|your|this|these|those|whether|respectively)\b",
    re.I,
)
_WORDS = range(5, 41)


class Assertion(Frozen):
    id: str
    text: str
    first_night: date
    last_heard: date
    retired: date | None = None


def standalone_sentences(text: str) -> Iterator[str]:
    """Statements that can be understood, and so checked, without the sentences around them."""
    for span in sentences(text):
        sentence = _FRAMING.sub("", " ".join(_DECORATION.sub("", span.of(text)).split()))
        if (
            len(words(sentence)) in _WORDS
            and not sentence.endswith(("?", ":", "…", "..."))
            and not _LEANS_ON_CONTEXT.search(sentence)
        ):
            first = sentence.partition(" ")[0]
            yield sentence[0].upper() + sentence[1:] if first.islower() and first.isalpha() else sentence


def follow(
    known: Sequence[Assertion], heard: Sequence[str], night: date, most: int, dormant_nights: int | None
) -> list[Assertion]:
    """Every assertion of a topic after tonight. `heard` is best first, and repeats a known one in its known words.

    `dormant_nights` is None when sources failed: silence then proves nothing, and none retires for it.
    """
    wanted = {default_id(text): text for text in heard}
    roll = {a.id: a.replace(last_heard=max(night, a.last_heard)) if a.id in wanted else a for a in known}

    def retire(quiet_for: int, count: int | None = None) -> None:
        quiet = [a for a in roll.values() if not a.retired and a.last_heard <= night - timedelta(days=quiet_for)]
        for assertion in sorted(quiet, key=lambda a: (a.last_heard, -a.first_night.toordinal(), a.id))[:count]:
            roll[assertion.id] = assertion.replace(retired=night)

    def room() -> int:
        return most - sum(not assertion.retired for assertion in roll.values())

    if dormant_nights:
        retire(dormant_nights)
    if room() < 0:
        retire(0, -room())
    for identity, text in wanted.items():
        if identity in roll and not roll[identity].retired:
            continue
        if not room() and dormant_nights:
            retire(max(1, dormant_nights // 2), 1)
        if room() > 0:
            fresh = Assertion(id=identity, text=text, first_night=night, last_heard=night)
            roll[identity] = roll.get(identity, fresh).replace(retired=None)
    return list(roll.values())

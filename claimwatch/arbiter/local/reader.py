"""From a claim and a passage to a reading."""

from collections.abc import Sequence

from claimwatch.arbiter.base import Passage
from claimwatch.arbiter.local.excerpts import Excerpt, excerpts
from claimwatch.arbiter.local.features import features
from claimwatch.arbiter.local.stances import Call, Head
from claimwatch.core.documents import Mark, Reading
from claimwatch.retrieval.language import in_english, mostly_english
from claimwatch.retrieval.relevance import coverage

READER = "local"

_QUOTED_WHOLE_CHARS = 200
_WINDOWS_TRIED = 2


def read(pairs: Sequence[tuple[str, Passage]]) -> list[Reading]:
    """One reading for each claim and passage. They are read together for speed, and none affects another."""
    found = excerpts(pairs)
    legible = [excerpt for excerpt in dict.fromkeys(found) if excerpt.windows and in_english(excerpt.claim)]
    calls = {excerpt: call for excerpt, call in zip(legible, _calls(legible), strict=True) if call.stance}
    quoted = _narrowed(calls)
    return [_reading(quoted.get(excerpt, excerpt), calls.get(excerpt)) for excerpt in found]


def _calls(excerpts: Sequence[Excerpt]) -> list[Call]:
    return [Head.shipped().call(each) for each in features(excerpts)]


def _narrowed(calls: dict[Excerpt, Call]) -> dict[Excerpt, Excerpt]:
    """Where one window alone reads as the whole excerpt did, that window is all that needs quoting."""
    narrowed: dict[Excerpt, Excerpt] = {}
    long = [excerpt for excerpt in calls if excerpt.windows[1:] and len(excerpt.passage.text) > _QUOTED_WHOLE_CHARS]
    for rank in range(_WINDOWS_TRIED):
        tries = {whole: whole.narrowed(whole.windows[rank]) for whole in long if whole not in narrowed}
        for (whole, part), call in zip(tries.items(), _calls(list(tries.values())), strict=True):
            if call.stance is calls[whole].stance:
                narrowed[whole] = part
    return narrowed


def _reading(excerpt: Excerpt, call: Call | None) -> Reading:
    if call and call.stance:
        mark = Mark(stance=call.stance, quote="", confidence=call.confidence, relevance=call.relevance)
        quotes = [quote for quote in excerpt.quotes if coverage(excerpt.claim, quote)] or excerpt.quotes
        return Reading(reader=READER, marks=tuple(mark.replace(quote=quote) for quote in quotes))
    readable = in_english(excerpt.claim) and mostly_english(excerpt.passage.text)
    return Reading(reader=READER, set_aside=None if readable else "unreadable_language")

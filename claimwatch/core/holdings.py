"""The documents held for a claim: which version is kept, and which of the new ones are worth reading."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from claimwatch.core import admission, voices
from claimwatch.core.claims import Claim
from claimwatch.core.documents import Document
from claimwatch.core.rulings import Ruling
from claimwatch.core.text import overlap, stems
from claimwatch.core.types import Channel

_ON_TOPIC = 0.5


class State(StrEnum):
    NEW = "new"
    CHOSEN = "chosen"
    SHELVED = "shelved"
    """Passed over on its night. It stays so, or another source's outage would free a place and move a label."""
    DELETED = "deleted"
    LAPSED = "lapsed"
    """Not evidence, and its text was let go. It was not withdrawn, so nobody is told."""


class Holding(NamedTuple):
    document: Document
    state: State


def updated(held: Holding | None, hit: Document, edits_are_new: bool = False) -> Holding:
    """What to hold when `hit` arrives. A worse copy of the same document never replaces a better one."""
    if held and held.state is State.LAPSED and (hit.channel is Channel.STREAM or not hit.text):
        return held
    if held is None or held.state in (State.DELETED, State.LAPSED):
        return Holding(hit, State.NEW)
    old = held.document
    same_source = hit.source == old.source
    newer = not hit.snippet if same_source else _fidelity(hit) > _fidelity(old)
    kept = hit if newer else old
    if hit.id is None:
        # Sources know different things about one page, and none unlearns what another knew.
        kept = kept.replace(
            published=kept.published or old.published or hit.published,
            retracted=old.retracted or hit.retracted,
            dois=tuple(dict.fromkeys(old.dois + hit.dois)),
            notices=tuple(sorted({*old.notices, *hit.notices})),
        )
    deserves_a_look = (held.state is State.SHELVED or edits_are_new) and kept.text != old.text
    return Holding(kept, State.NEW if deserves_a_look else held.state)


def reconsidered(claim: Claim, last: Ruling | None, held: Mapping[str, Holding], places: int) -> dict[str, Holding]:
    """Shelved documents compete again once the claim, its policy or the number of places has changed."""
    taken = sum(holding.state not in (State.NEW, State.SHELVED) for holding in held.values())
    if taken >= places and (last is None or (last.claim, last.policy) == (claim.text, claim.policy)):
        return {}
    return {key: Holding(document, State.NEW) for key, (document, state) in held.items() if state is State.SHELVED}


def in_view(claim: Claim, held: Mapping[str, Holding]) -> dict[str, Holding]:
    """Without lapsed documents, except for one where the claim would otherwise seem to have found nothing."""
    shown = {key: holding for key, holding in held.items() if holding.state is not State.LAPSED}
    in_scope = [key for key, holding in held.items() if not admission.out_of_scope(holding.document, claim)]
    return shown | {key: held[key] for key in in_scope[:1]} if shown.keys().isdisjoint(in_scope) else shown


def _fidelity(document: Document) -> tuple[bool, bool, bool, bool]:
    is_record = document.channel is Channel.RECORD
    return not document.snippet, document.primary, document.trusted, is_record


def shortlist(claim: Claim, documents: Sequence[Document], places: int) -> list[Document]:
    """Listed sources first, with their latest word. Then each channel in turn offers its best unheard voice."""
    wanted = stems(claim.text)
    relevance = {d.key: overlap(wanted, f"{d.title or ''} {d.text}") for d in documents}
    spoken: Counter[str] = Counter()
    repeats, turns, taken = {}, {}, Counter[Channel]()
    by_merit = sorted(documents, key=lambda d: (-relevance[d.key], d.snippet, d.key))
    for document in by_merit:
        repeats[document.key] = spoken[voice := voices.voice(document)]
        spoken[voice] += 1
    for document in sorted(by_merit, key=lambda d: repeats[d.key]):
        turns[document.key] = taken[document.channel]
        taken[document.channel] += 1

    dated = sorted(
        (d.published, d.key, voices.voice(d)) for d in documents if d.published and relevance[d.key] >= _ON_TOPIC
    )
    latest_words = set({voice: key for _, key, voice in dated}.values())

    def priority(document: Document) -> tuple[int, int, str]:
        policy, heard = claim.policy, repeats[document.key]
        primary = document.primary or voices.vouched_for(document, policy.primary)
        listed = document.trusted or voices.vouched_for(document, policy.trusted + policy.claimant)
        on_topic, latest = relevance[document.key] >= _ON_TOPIC, document.key in latest_words
        tiers = [primary and latest, primary and heard < 3, listed and (latest or heard < 2)]
        return tiers.index(True) if on_topic and any(tiers) else len(tiers), turns[document.key], document.channel

    return sorted(documents, key=priority)[:places]

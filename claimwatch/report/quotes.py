"""A ruling's evidence as a reader meets it: by origin, the deciding side first, copies folded away."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from claimwatch.core.rulings import Evidence, Ruling
from claimwatch.core.types import Channel, Label, Stance
from claimwatch.report import wording
from claimwatch.report.wording import count, day, distinct, series

_NAMED_IN_LINE = 3
_VERBS = {Stance.SUPPORTS: "supported", Stance.REFUTES: "refuted", Stance.REPORTS: "reported"}


@dataclass(frozen=True)
class Mention:
    name: str
    url: str | None = None
    note: str = ""


@dataclass(frozen=True)
class Quote:
    text: str
    """Empty once erased."""
    stance: Stance
    role: str
    source: Mention
    title: str | None
    facts: tuple[str, ...]
    """Its date and its standing."""
    cautions: tuple[str, ...]
    copies: tuple[Mention, ...]
    evidence: Evidence


def quotes(ruling: Ruling) -> list[Quote]:
    ordered = _ordered(ruling)
    leads = _leads(ordered)
    copies = [item for item in ordered if item.folded and leads[_voice(item)] is not item]
    return [
        _quote(item, ruling, [copy for copy in copies if leads[_voice(copy)] is item])
        for item in ordered
        if not item.folded or leads[_voice(item)] is item
    ]


def deciding(candidates: Sequence[Quote], known: Collection[str]) -> list[Quote]:
    """The best quote on the winning side, a new one if there is any, then the best that speaks against it."""
    if not candidates:
        return []
    side = [quote for quote in candidates if quote.stance is candidates[0].stance]
    best = next((quote for quote in side if quote.evidence.key not in known), side[0])
    against = (q for q in candidates if (q.stance is Stance.REFUTES) != (best.stance is Stance.REFUTES))
    return [best, *filter(None, [next(against, None)])]


def attribution(ruling: Ruling) -> str:
    """What goes in parentheses after the claim."""
    voices = _leads(_ordered(ruling))
    ranked = sorted(voices.values(), key=lambda item: (_sides(ruling).index(item.stance), _has_stake(item)))
    parts = []
    for (stance, stake), group in groupby(ranked, lambda item: (item.stance, _has_stake(item))):
        names = distinct(map(_name_with_caveats, group))
        who = series(names, _NAMED_IN_LINE)
        if stake:
            one, many = ("denies", "deny") if stance is Stance.REFUTES else ("says", "say")
            parts.append(f"{who} {one if len(names) == 1 else many}")
        elif ruling.label is Label.ESTABLISHED and stance is not Stance.REPORTS:
            parts.append(who if stance is Stance.SUPPORTS else f"objection from {who}")
        else:
            parts.append(f"{_VERBS[stance]} by {who}")
    prefix = f"{_kinds(ranked)}: " if ruling.label is Label.ATTRIBUTED and ranked else ""
    return prefix + "; ".join(parts)


def conflict(ruling: Ruling) -> str | None:
    """When each side spoke, since the later word may describe a world that has changed."""
    against = [item for item in ruling.evidence if item.stance is Stance.REFUTES]
    rest = [item for item in ruling.evidence if item.stance is not Stance.REFUTES]
    if not (against and rest):
        return None
    return f"For: {_dates(rest, ruling)}. Against: {_dates(against, ruling)}."


def _sides(ruling: Ruling) -> list[Stance]:
    if ruling.label in (Label.CONTRADICTED, Label.DISPUTED):
        return [Stance.REFUTES, Stance.SUPPORTS, Stance.REPORTS]
    return [Stance.SUPPORTS, Stance.REFUTES, Stance.REPORTS]


def _ordered(ruling: Ruling) -> list[Evidence]:
    def rank(item: Evidence) -> tuple[float, ...]:
        weak = (item.snippet or item.supplied, not item.primary, not item.trusted, item.channel is Channel.STREAM)
        return (_sides(ruling).index(item.stance), *weak, -item.published.timestamp() if item.published else 0)

    return sorted(ruling.evidence, key=rank)


def _voice(item: Evidence) -> tuple[str, bool]:
    return item.origin, item.stance is Stance.REFUTES


def _leads(ordered: Sequence[Evidence]) -> dict[tuple[str, bool], Evidence]:
    """What speaks for each origin on each side. That is a copy only when the original has no quote there."""
    leads: dict[tuple[str, bool], Evidence] = {}
    for item in sorted(ordered, key=lambda item: item.folded is not None):
        leads.setdefault(_voice(item), item)
    return leads


def _has_stake(item: Evidence) -> bool:
    return item.interested or item.claimant


def _name_with_caveats(item: Evidence) -> str:
    """An unchanged claim gets only its line in the digest, so the line must say what is doubtful about a paper."""
    notices = ", ".join(notice.replace("_", " ") for notice in item.notices)
    return f"{item.publisher} [{notices}]" if notices else item.publisher


def _kinds(voices: Sequence[Evidence]) -> str:
    posts = sum(item.channel is Channel.STREAM for item in voices)
    kinds = ((len(voices) - posts, "record source"), (posts, "account"))
    return series([count(number, noun) for number, noun in kinds if number])


def _dates(side: Sequence[Evidence], ruling: Ruling) -> str:
    dates = sorted(wording.local_date(item.published, ruling.policy.timezone) for item in side if item.published)
    if not dates:
        return "undated"
    span = " to ".join(distinct([day(dates[0]), day(dates[-1])]))
    return span if len(dates) == len(side) else f"{span}, and undated"


def _role(item: Evidence, ruling: Ruling) -> str:
    if _has_stake(item):
        return "Denies" if item.stance is Stance.REFUTES else "Says"
    objects = item.stance is Stance.REFUTES and ruling.label is Label.ESTABLISHED
    return "Objects" if objects else item.stance.value.capitalize()


def _quote(item: Evidence, ruling: Ruling, copies: Sequence[Evidence]) -> Quote:
    several_readers = len({other.read_by for other in ruling.evidence}) > 1
    facts = {
        _dates([item], ruling): True,
        "primary source": item.primary,
        "trusted": item.trusted and not item.primary,
        "post": item.channel is Channel.STREAM,
        f"derived from {item.origin}": item.folded and item.origin != item.publisher,
        f"read by {item.read_by}": item.read_by and several_readers,
    }
    cautions = {
        "the claimant": item.claimant,
        "interested party": item.interested and not item.claimant,
        "snippet only": item.snippet,
        "supplied by the caller": item.supplied,
    } | {wording.NOTICES[notice]: True for notice in item.notices}
    folded = {
        copy.key: Mention(copy.publisher, wording.web_address(copy.url), wording.DERIVATIONS[copy.folded])
        for copy in copies
        if copy.folded
    }
    return Quote(
        text=item.quote,
        stance=item.stance,
        role=_role(item, ruling),
        source=Mention(item.publisher, wording.web_address(item.url)),
        title=item.title if item.title and item.quote and item.title.strip() != item.quote.strip() else None,
        facts=tuple(words for words, applies in facts.items() if applies),
        cautions=tuple(words for words, applies in cautions.items() if applies),
        copies=tuple(folded.values()),
        evidence=item,
    )

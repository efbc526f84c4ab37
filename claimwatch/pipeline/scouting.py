"""Collectors that think: a model rewords queries and picks pages, and code checks every action that it proposes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pydantic import BaseModel, field_validator

from claimwatch.arbiter.llm import Call, Data, Malformed, Models, Role, Tier
from claimwatch.arbiter.llm.prompts import correction
from claimwatch.arbiter.llm.schemas import validate
from claimwatch.core.claims import Claim
from claimwatch.core.documents import Document
from claimwatch.core.errors import ServiceError
from claimwatch.core.text import content_words, words
from claimwatch.core.types import Angle, Channel
from claimwatch.outbound.meter import Meter

GoodQuery = tuple[str, str, Angle]
"""A source, a query and its angle."""

_EXCERPT_CHARS = 160
_QUERY_CHARS = 120
_HITS_SHOWN = 5
_RUMOURS_SHOWN = 3
_PLENTY = 12
"""With this many hits in hand, tokens are better spent on reading them than on another turn."""


class Tools(Protocol):
    """What the scouts may do for one claim. Only what these return becomes evidence."""

    @property
    def sources(self) -> Mapping[str, Channel]:
        """Those that are still working."""

    def search(self, source: str, text: str, angle: Angle) -> Sequence[Document]:
        """Records the source's status and holds what it finds. Never raises a ServiceError."""

    def open(self, hit: Document) -> Document:
        """The page behind a hit, or the hit itself if the page cannot be had."""


class Search(BaseModel):
    """Search one source with a few plain words."""

    source: str
    query: str
    angle: Angle

    @field_validator("query")
    @classmethod
    def _plain(cls, query: str) -> str:
        query = " ".join(query.split())
        if not words(query) or len(query) > _QUERY_CHARS or not query.isprintable() or re.search(r"\w://", query):
            raise ValueError(f"must be plain words, at most {_QUERY_CHARS} characters, with no address")
        return query


class Open(BaseModel):
    """Fetch the whole page behind a snippet, named like h1."""

    hit: str


@dataclass(frozen=True)
class Scout:
    role: Role
    channel: Channel
    tools: Mapping[str, type[BaseModel]]


_SCOUTS = (
    Scout(Role("stream scout", Tier.CHEAP, "stream_scout.md", 400), Channel.STREAM, {"search": Search}),
    Scout(Role("record scout", Tier.CHEAP, "record_scout.md", 400), Channel.RECORD, {"search": Search, "open": Open}),
)


@dataclass(frozen=True)
class Plan:
    requests: int
    """For both scouts together, corrections included."""
    actions: int
    """In one turn."""


_USUAL = Plan(requests=3, actions=3)
_STRAINED = Plan(requests=2, actions=1)


def scout(models: Models, meter: Meter, claim: Claim, tools: Tools, seen: Sequence[Document]) -> list[GoodQuery]:
    """Search beyond `seen`, the stream first, and return the queries that found something new.

    A model's failure ends the scouting and nothing else. BudgetSpent passes through.
    """
    expedition = Expedition(models, meter, claim, tools, _STRAINED if meter.strained else _USUAL)
    expedition.hold(seen)
    scouts = [each for each in _SCOUTS if each.channel in tools.sources.values()]
    requests = expedition.plan.requests
    for each in scouts:
        last = each is scouts[-1]
        try:
            requests -= expedition.run(each, turns=2 if last else 1, requests=requests if last else requests - 1)
        except ServiceError as error:
            meter.note("stopped", each.role.name, [claim.key], error=str(error))
            break
    return expedition.good


@dataclass
class Expedition:
    """What the scouts have found and tried for one claim. Each turn is told this afresh, with no transcript."""

    models: Models
    meter: Meter
    claim: Claim
    tools: Tools
    plan: Plan
    hits: dict[str, Document] = field(default_factory=dict)
    shown: set[str] = field(default_factory=set)
    opened: set[str] = field(default_factory=set)
    tried: dict[tuple[str, str], int] = field(default_factory=dict)
    """How many new hits each source and query brought."""
    good: list[GoodQuery] = field(default_factory=list)

    def run(self, scout: Scout, turns: int, requests: int) -> int:
        """Take up to `turns` turns and one correction, within `requests`. Returns the number of requests used."""
        problems: list[str] = []
        corrected = False
        for used in range(1, requests + 1):
            tried = len(self.tried)
            problems = self._turn(scout, problems)
            turns -= 1
            if problems and not corrected:
                corrected = True
            elif problems or turns <= 0 or len(self.tried) == tried or len(self.hits) >= _PLENTY:
                return used
        return requests

    def hold(self, documents: Sequence[Document]) -> int:
        known = {hit.key for hit in self.hits.values()}
        new = {document.key: document for document in documents if document.key not in known}
        for document in new.values():
            self.hits[f"h{len(self.hits) + 1}"] = document
        return len(new)

    def _turn(self, scout: Scout, earlier: Sequence[str]) -> list[str]:
        """Ask once and carry out what is valid. Returns why the rest was refused."""
        prompt = [*self._briefing(scout), *(correction("\n".join(earlier)) if earlier else ())]
        try:
            calls = self.models.act(scout.role, prompt, scout.tools, [self.claim.key])
        except Malformed as error:
            self._note("refused", scout, why=str(error))
            return [str(error)]
        problems = []
        for call in calls[: self.plan.actions]:
            try:
                action = self._checked(scout, call)
            except ValueError as error:
                self._note("refused", scout, tool=call.tool, arguments=call.arguments, why=str(error))
                problems.append(f"{call.tool[:40]}: {error}")
            else:
                self._note("action", scout, tool=call.tool, arguments=action.model_dump(mode="json"))
                self._carry_out(action)
        for call in calls[self.plan.actions :]:
            self._note("refused", scout, tool=call.tool, arguments=call.arguments, why="too many actions in one turn")
        return problems

    def _checked(self, scout: Scout, call: Call) -> Search | Open:
        if call.tool not in scout.tools:
            raise ValueError(f"not one of your tools, which are: {', '.join(scout.tools)}")
        if call.tool == "open":
            opening = validate(call.arguments, Open)
            if opening.hit not in self.shown or not self._can_open(opening.hit):
                raise ValueError("only a hit shown as a snippet can be opened, once, by its name")
            return opening
        search = validate(call.arguments, Search)
        if search.source not in self._sources(scout):
            raise ValueError(f"your sources are: {', '.join(self._sources(scout)) or 'none'}")
        if (search.source, search.query.casefold()) in self.tried:
            raise ValueError("that query has been tried")
        return search

    def _carry_out(self, action: Search | Open) -> None:
        if isinstance(action, Open):
            self.opened.add(action.hit)
            self.tools.open(self.hits[action.hit])
            return
        new = self.hold(self.tools.search(action.source, action.query, action.angle))
        self.tried[action.source, action.query.casefold()] = new
        if new:
            self.good.append((action.source, action.query, action.angle))

    def _briefing(self, scout: Scout) -> Iterator[str | Data]:
        yield f"Sources: {', '.join(self._sources(scout))}. Most calls this turn: {self.plan.actions}."
        yield Data(f"claim, as of {self.claim.as_of}", self.claim.text)
        if scout.channel is Channel.RECORD and (rumours := self._closest(Channel.STREAM)[:_RUMOURS_SHOWN]):
            yield Data("raised in the stream", "\n".join(_excerpt(self.hits[name]) for name in rumours))
        sources = self._sources(scout)
        if tried := [f"{source}: {query} ({n} new)" for (source, query), n in self.tried.items() if source in sources]:
            yield Data("queries tried", "\n".join(tried))
        names = [name for name in self._closest(scout.channel) if name not in self.shown][:_HITS_SHOWN]
        self.shown.update(names)
        lines = [f"{name}{' (snippet)' * self._can_open(name)}: {_excerpt(self.hits[name])}" for name in names]
        yield Data("hits", "\n".join(lines) or "none")

    def _closest(self, channel: Channel) -> list[str]:
        """A channel's hits: those of the scouts' own queries first, then by the words they share with the claim."""
        wanted = set(content_words(self.claim.text))
        names = [name for name, hit in self.hits.items() if hit.channel is channel]
        given = len(self.hits) - sum(self.tried.values())
        return sorted(names, key=lambda n: (int(n[1:]) <= given, -len(wanted & set(words(self.hits[n].text)))))

    def _sources(self, scout: Scout) -> list[str]:
        return [name for name, channel in self.tools.sources.items() if channel is scout.channel]

    def _can_open(self, name: str) -> bool:
        hit = self.hits[name]
        return hit.channel is Channel.RECORD and hit.snippet and bool(hit.url) and name not in self.opened

    def _note(self, kind: str, scout: Scout, **detail: object) -> None:
        self.meter.note(kind, scout.role.name, [self.claim.key], **detail)


def _excerpt(hit: Document) -> str:
    text = hit.text if not hit.title or hit.title in hit.text else f"{hit.title}: {hit.text}"
    return " ".join(text.split())[:_EXCERPT_CHARS]

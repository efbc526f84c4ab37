"""A watchlist: what to follow, whom to believe and whom to tell."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from claimwatch.core.claims import Claim, Policy, default_id
from claimwatch.core.types import Label
from claimwatch.settings.located import plain_name
from claimwatch.settings.strict import Invalid, Strict, unknown
from claimwatch.settings.values import Days, Names, Recipients, Schedule, TimeZone, Voices

MAX_CLAIM_CHARACTERS = 2000

Depth = Literal["standard", "deep"]


def one_line(text: str) -> str:
    """The text with single spaces, and without the invisible characters that pasting brings along."""
    text = " ".join(re.sub("[\u200b\ufeff\xad]", "", unicodedata.normalize("NFC", text)).split())
    if not text:
        raise ValueError("is empty")
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise ValueError(f"is longer than the limit of {MAX_CLAIM_CHARACTERS} characters")
    if re.search("[\x00-\x1f\x7f]", text):
        raise ValueError("holds a control character")
    return text


Line = Annotated[str, AfterValidator(one_line)]


class Entry(Strict):
    id: Line | None = None
    depth: Depth = "standard"

    @property
    def text(self) -> str:
        raise NotImplementedError

    @property
    def identity(self) -> str:
        return self.id or default_id(self.text)


class ClaimEntry(Entry):
    claim: Line
    claimant: Voices = ()
    max_age: Days | None = None

    @property
    def text(self) -> str:
        return self.claim


class TopicEntry(Entry):
    topic: Line

    @property
    def text(self) -> str:
        return self.topic


class Watchlist(Strict):
    name: Line
    recipients: Recipients = ()
    schedule: Schedule = Field("0 2 * * *", description="A cron expression, or None when switched off.")
    timezone: TimeZone = "UTC"
    notify: Literal["always", "on_change"] = "always"
    sources: Names | None = Field(None, description="The sources to search; None means all of them.")
    primary: Voices = ()
    trusted: Voices = ()
    interested: Voices = ()
    ignore: Voices = ()
    allow: Voices = ()
    min_record_origins: int = Field(0, ge=0)
    required_sources: Names = ()
    max_age: Days | None = None
    sign_off: bool = False
    labels: dict[Label, Line] = Field({}, description="The desk's own wording for a label.")
    claims: tuple[ClaimEntry, ...] = ()
    topics: tuple[TopicEntry, ...] = ()
    max_assertions: int = Field(8, ge=1, description="The most assertions followed for one topic.")
    dormant_nights: int = Field(14, ge=1, description="An assertion that nobody repeats for this long retires.")

    @property
    def policy(self) -> Policy:
        return Policy(
            primary=self.primary,
            trusted=self.trusted,
            interested=self.interested,
            ignore=self.ignore,
            allow=self.allow,
            min_record_origins=self.min_record_origins,
            required_sources=self.required_sources,
            max_age_days=self.max_age,
            timezone=self.timezone,
            sign_off=self.sign_off,
            wording=self.labels,
        )

    def night(self, now: datetime) -> date:
        return now.astimezone(ZoneInfo(self.timezone)).date()

    def claims_on(self, night: date) -> list[Claim]:
        policy = self.policy
        return [
            self._claim(
                entry, night, policy.replace(claimant=entry.claimant, max_age_days=entry.max_age or self.max_age)
            )
            for entry in self.claims
        ]

    def topics_on(self, night: date) -> list[Claim]:
        """Each topic as a claim whose text is the topic."""
        return [self._claim(entry, night, self.policy) for entry in self.topics]

    def _claim(self, entry: Entry, night: date, policy: Policy) -> Claim:
        return Claim(
            watchlist=self.name,
            id=entry.identity,
            text=entry.text,
            as_of=night,
            policy=policy,
            sources=self.sources,
            deep=entry.depth == "deep",
        )

    @field_validator("name")
    @classmethod
    def _usable_name(cls, name: str) -> str:
        if re.search(r"^[_.]|[/\\]", name) or len(name) > 100:
            raise ValueError(f"'{name[:100]}' may not start with _ or a dot, hold a slash or exceed 100 characters")
        return name

    @field_validator("sources")
    @classmethod
    def _some_source(cls, sources: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if sources == ():
            raise ValueError("is empty, so nothing would be searched; leave it out to search every source")
        return sources

    @field_validator("labels", mode="before")
    @classmethod
    def _known_labels(cls, labels: Any) -> Any:
        if not isinstance(labels, Mapping):
            return labels
        wording = {}
        for key, words in labels.items():
            if (label := plain_name(str(key))) not in list(Label):
                raise Invalid(unknown("label", str(key), map(str, Label)), key)
            if label in wording:
                raise Invalid("is given twice", key)
            wording[label] = words
        return wording

    @field_validator("claims", "topics", mode="before")
    @classmethod
    def _text_is_an_entry(cls, entries: Any, info: ValidationInfo) -> Any:
        if not isinstance(entries, list | tuple):
            return entries
        field = str(info.field_name).removesuffix("s")
        return [{field: entry} if isinstance(entry, str | int) else entry for entry in entries]

    @field_validator("claims", "topics")
    @classmethod
    def _one_entry_an_id(cls, entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        kept: dict[str, Entry] = {}
        for position, entry in enumerate(entries):
            first = kept.setdefault(entry.identity, entry)
            if default_id(first.text) != default_id(entry.text):
                raise Invalid(f"the id '{entry.identity}' already belongs to '{first.text}'", position)
            wording = {"id", "claim", "topic"}
            if first is not entry and first.model_dump(exclude=wording) != entry.model_dump(exclude=wording):
                raise Invalid(f"'{entry.text}' is listed twice with different settings; keep one", position)
        return tuple(kept.values())

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name in self.required_sources:
            if self.sources and name.casefold() not in map(str.casefold, self.sources):
                raise Invalid(f"'{name}' is not among this watchlist's sources", "required_sources")
        claims = {entry.identity for entry in self.claims}
        for position, topic in enumerate(self.topics):
            if topic.identity in claims:
                raise Invalid(f"'{topic.text}' has the same id as a claim; give it another", "topics", position)
        return self

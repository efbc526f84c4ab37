"""RSS, Atom and JSON feeds, named one by one or in an OPML list."""

from typing import Self

from pydantic import Field, model_validator

from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, Unconfigured
from claimwatch.settings.strict import RelativePath
from claimwatch.sources.api import WebUrl
from claimwatch.sources.base import LinkingSettings
from claimwatch.sources.feed_formats import Feed, parse_feed
from claimwatch.sources.fetcher import Format
from claimwatch.sources.listed import Haul, ListedSettings, ListedSource, read_each

# A feed is published for programs to poll, and robots.txt is addressed to crawlers.
_FEED = Format(Feed, parse_feed, obeys_robots=False)


class FeedSettings(ListedSettings, LinkingSettings):
    urls: tuple[WebUrl, ...] = Field((), description="Feeds, or OPML lists of feeds.")
    opml: RelativePath | None = Field(None, description="An OPML file, as feed readers export.")

    @model_validator(mode="after")
    def _names_a_feed(self) -> Self:
        if not (self.urls or self.opml):
            raise ValueError("needs `urls` or `opml`")
        return self


class Feeds(ListedSource[FeedSettings]):
    Settings = FeedSettings

    def haul(self) -> Haul:
        own = dict.fromkeys([*self.settings.urls, *self._from_file()])
        feeds, failures = read_each(lambda url: self._read(url, self.settings.allow_private), own)
        # Someone else wrote a list that was fetched, so its addresses are never private.
        listed = dict.fromkeys(url for feed in feeds for url in feed.listed if url not in own)
        more, more_failures = read_each(lambda url: self._read(url, False), listed)
        read = [feed for feed in (*feeds, *more) if not feed.listed]
        return Haul([entry for feed in read for entry in feed.entries], failures + more_failures, answered=len(read))

    def is_page(self, document: Document) -> bool:
        return document.id is None and bool(document.url and self.context.fetcher.last_read(document.url))

    def _read(self, url: str, private: bool) -> Feed:
        return self.context.fetcher.read(url, _FEED, private=private, per_minute=self.settings.per_minute)

    def _from_file(self) -> tuple[str, ...]:
        if not (path := self.settings.opml):
            return ()
        try:
            listed = parse_feed(path.read_bytes(), "", "").listed
        except (OSError, BadResponse):
            listed = ()
        if not listed:
            raise Unconfigured(f"{path} is missing or lists no feeds; check `opml`")
        return listed

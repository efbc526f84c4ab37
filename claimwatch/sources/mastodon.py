"""One Mastodon instance: full-text search with a token, hashtag timelines without."""

import re
from urllib.parse import quote

from pydantic import Field

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse
from claimwatch.core.text import stems
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, bearer, describe
from claimwatch.sources.base import Context, Found
from claimwatch.sources.dates import parse_date
from claimwatch.sources.markup import cited_links, paragraphs, plain
from claimwatch.sources.once import Once
from claimwatch.sources.terms import Subject, terms
from claimwatch.sources.transport import Response

_LARGEST_PAGE = 40
_COMMON_WORD = "news"


class MastodonSettings(LinkingApiSettings):
    tags: tuple[str, ...] = Field((), description="Hashtags to read in place of a full-text search.")


class _NotFound(BadResponse):
    pass


class Mastodon(ApiSource[MastodonSettings]):
    Settings = MastodonSettings
    home = "https://mastodon.social"
    path = "/api/v2/search"
    per_minute = 60
    key_name = "MASTODON_ACCESS_TOKEN"
    reset_header = "x-ratelimit-reset"

    def __init__(self, name: str, settings: MastodonSettings, context: Context) -> None:
        super().__init__(name, settings, context)
        self._pages: Once[Page] = Once()

    def search(self, query: Query) -> Found:
        found = super().search(query)
        if found.documents or found.incomplete:
            return found
        if self.key or self.settings.tags:
            return Found(incomplete=self._blindness())
        return Found(incomplete=f"only hashtags could be searched; set {self.key_name} or list `tags`")

    def probe(self) -> None:
        if problem := self._blindness():
            raise BadResponse(problem)

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        if self.key and not self.settings.tags:
            return self._full_text(terms(query, 4).plain(), min(wanted, _LARGEST_PAGE), token or 0)
        tags = self.settings.tags or [re.sub(r"[.,'’-]", "", word) for word in terms(query, 2).required]
        statuses = [status for tag in tags for status in self._timeline(tag).items]
        subject = Subject.of(query)
        return Page([status for status in statuses if subject.relevance(stems(_text(status)))])

    def document(self, item: Json) -> Document:
        status = item.get("reblog") or item
        return Document(
            text=_text(status),
            url=status.get("url") or status["uri"],
            author=status["account"]["acct"],
            published=parse_date(status.get("created_at")),
            links=cited_links(status["content"]),
        )

    def read(self, response: Response) -> Json:
        if response.status == 404:
            raise _NotFound(f"{describe(response)}; check `base_url`")
        return super().read(response)

    def _blindness(self) -> str | None:
        """An instance that cannot search answers as if nothing matched, so a word that must match is tried."""
        if self.key and not self.settings.tags:
            if not self._pages.get(self.path, lambda: self._full_text(_COMMON_WORD, 1, 0)).items:
                return "this instance seems to have no full-text search; list `tags` or use another"
        elif not any(self._timeline(tag).items for tag in (*self.settings.tags, _COMMON_WORD)):
            return f"this instance seems to show no hashtag timelines; check `base_url` and {self.key_name}"
        return None

    def _full_text(self, words: str, size: int, offset: int) -> Page:
        params: Json = {"q": words, "type": "statuses", "limit": size, "offset": offset or None}
        statuses = self.call(self.path, params, headers=bearer(self.key))["statuses"]
        return Page(statuses, offset + size if len(statuses) == size else None)

    def _timeline(self, tag: str) -> Page:
        path = f"/api/v1/timelines/tag/{quote(tag.removeprefix('#').casefold(), safe='')}"

        def fetch() -> Page:
            try:
                return Page(self.call(path, {"limit": _LARGEST_PAGE}, headers=bearer(self.key)))
            except _NotFound:
                if tag in self.settings.tags:
                    raise BadResponse(f"the instance has no hashtag '{tag}'; check `tags` and `base_url`") from None
                return Page([])

        return self._pages.get(path, fetch)


def _text(item: Json) -> str:
    status = item.get("reblog") or item
    return paragraphs(status.get("spoiler_text"), plain(status["content"]))

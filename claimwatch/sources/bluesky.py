"""Bluesky's post search, through one session a run."""

import os

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import AuthFailed, BadResponse, Unconfigured
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, bearer, describe
from claimwatch.sources.base import Context
from claimwatch.sources.dates import cutoff, parse_date
from claimwatch.sources.once import Once
from claimwatch.sources.terms import terms
from claimwatch.sources.transport import Response


class _Expired(BadResponse):
    pass


class Bluesky(ApiSource[LinkingApiSettings]):
    home = "https://bsky.social"
    path = "/xrpc/app.bsky.feed.searchPosts"
    per_minute = 120
    key_name = "BLUESKY_APP_PASSWORD"
    reset_header = "ratelimit-reset"

    def __init__(self, name: str, settings: LinkingApiSettings, context: Context) -> None:
        super().__init__(name, settings, context)
        self._sessions: Once[str] = Once()
        self._expired: str | None = None

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        end = cutoff(query.claim)
        params = {"q": terms(query, 4).plain(), "limit": min(wanted, 100), "sort": "latest", "cursor": token}
        params["until"] = end and f"{end:%Y-%m-%dT%H:%M:%SZ}"
        session = self._session()
        try:
            body = self.call(self.path, params, headers=bearer(session))
        except _Expired:
            self._expired = session
            body = self.call(self.path, params, headers=bearer(self._session()))
        return Page(body["posts"], body.get("cursor") if body["posts"] else None)

    def document(self, item: Json) -> Document:
        record, handle = item["record"], item["author"]["handle"]
        # Every account whose handle fails to verify is given this same one.
        account = item["author"]["did"] if handle == "handle.invalid" else handle
        linked = [feature.get("uri") for facet in record.get("facets", []) for feature in facet.get("features", [])]
        card = record.get("embed", {}).get("external", {}).get("uri")
        return Document(
            text=record["text"],
            url=f"https://bsky.app/profile/{account}/post/{item['uri'].rsplit('/', 1)[1]}",
            author=account,
            published=parse_date(record.get("createdAt")) or parse_date(item.get("indexedAt")),
            links=tuple(dict.fromkeys(filter(None, [*linked, card]))),
        )

    def read(self, response: Response) -> Json:
        if response.status == 400 and "ExpiredToken" in response.text:
            raise _Expired(describe(response))
        if response.status in (401, 403):
            raise AuthFailed(f"{describe(response)}; check BLUESKY_HANDLE and {self.key_name}")
        return super().read(response)

    def _session(self) -> str:
        """Logins are rationed, so all threads share one, and one more each time that it expires."""
        return self._sessions.get(self._expired, self._log_in)

    def _log_in(self) -> str:
        handle = os.environ.get("BLUESKY_HANDLE", "").strip()
        if not (handle and self.key):
            raise Unconfigured(f"BLUESKY_HANDLE and {self.key_name} are needed; put them in the environment or in .env")
        login = {"identifier": handle.removeprefix("@"), "password": self.key}
        return str(self.call("/xrpc/com.atproto.server.createSession", payload=login, endpoint="login")["accessJwt"])

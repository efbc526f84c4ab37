"""GitHub issues, everywhere or in chosen repositories."""

import re
from typing import Annotated

from pydantic import Field

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, RateLimited
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, bearer, describe
from claimwatch.sources.dates import cutoff, parse_date
from claimwatch.sources.markup import paragraphs
from claimwatch.sources.terms import terms
from claimwatch.sources.transport import Response, seconds_until

_REACHABLE = 1000
_UNSAID = re.compile(r"<!--.*?-->|~~[^~\n]+~~", re.S)
_LINK = re.compile(r"""https?://[^\s<>()\[\]"'`]*[^\s<>()\[\]"'`.,;:!?*]""")
_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.S)


class GitHubSettings(LinkingApiSettings):
    repos: tuple[Annotated[str, Field(pattern=r"^[\w.-]+/[\w.-]+$")], ...] = Field((), description="As owner/name.")


class GitHub(ApiSource[GitHubSettings]):
    Settings = GitHubSettings
    home = "https://api.github.com"
    path = "/search/issues"
    concurrency = 1
    key_name = "GITHUB_TOKEN"

    def pace(self) -> float:
        return 30 if self.key else 10

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        end, number, size = cutoff(query.claim), token or 1, min(self.settings.limit, 100)
        filters = ["is:issue", *(f"repo:{repo}" for repo in self.settings.repos)]
        filters += [f"created:<{end:%Y-%m-%dT%H:%M:%SZ}"] if end else []
        # This search has no parentheses, so an OR group would undo the other words.
        params = {"q": " ".join([terms(query, 4).plain(), *filters]), "per_page": size, "page": number}
        body = self.call(self.path, params, headers={"accept": "application/vnd.github+json", **bearer(self.key)})
        more = body["items"] and number * size < min(body.get("total_count", 0), _REACHABLE)
        timed_out = "GitHub's search timed out before it had finished" if body.get("incomplete_results") else None
        return Page(body["items"], number + 1 if more else None, timed_out)

    def document(self, item: Json) -> Document:
        body = _UNSAID.sub("", item.get("body") or "").replace("\r\n", "\n")
        return Document(
            text=paragraphs(item["title"], body),
            url=item["html_url"],
            title=item["title"],
            author=(item.get("user") or {}).get("login", "ghost"),
            published=parse_date(item.get("created_at")),
            links=tuple(dict.fromkeys(_LINK.findall(_CODE.sub("", body)))),
        )

    def read(self, response: Response) -> Json:
        if response.status in (403, 429):
            wait = response.retry_after
            if wait is None and response.headers.get("x-ratelimit-remaining") == "0":
                wait = seconds_until(response.headers.get("x-ratelimit-reset"))
            if wait is not None or "rate limit" in response.text:
                fix = "lower `per_minute`" if self.key else f"{self.key_name} raises the limit"
                raise RateLimited(f"{describe(response)}; {fix}", 60 if wait is None else wait)
        if response.status == 422 and self.settings.repos:
            raise BadResponse(f"{describe(response)}; check `repos`, and that {self.key_name} may read them")
        return super().read(response)

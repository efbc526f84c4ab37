"""Web search through a SearXNG instance of your own."""

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import AuthFailed, Unreachable
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, WebUrl
from claimwatch.sources.dates import parse_date
from claimwatch.sources.markup import paragraphs
from claimwatch.sources.terms import within
from claimwatch.sources.transport import Response


class SearXNGSettings(LinkingApiSettings):
    base_url: WebUrl


class SearXNG(ApiSource[SearXNGSettings]):
    Settings = SearXNGSettings
    home = ""
    path = "/search"

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        number = token or 1
        # A word that starts with one of these would choose an engine, a language or a timeout.
        words = " ".join(word.lstrip("!:<") for word in within(query.text, 400).split())
        body = self.call(self.path, {"q": words, "format": "json", "pageno": number})
        results, silent = body["results"], _silent_engines(body)
        return Page(results, number + 1 if len(results) >= 10 else None, silent)

    def document(self, item: Json) -> Document:
        return Document(
            text=paragraphs(item.get("title"), item.get("content")),
            url=item["url"],
            title=item.get("title"),
            published=parse_date(item.get("publishedDate")),
            snippet=True,
        )

    def read(self, response: Response) -> Json:
        if response.status in (401, 403):
            raise AuthFailed(f"HTTP {response.status}; add `json` to `search.formats` in the instance's settings.yml")
        return super().read(response)

    def parse(self, response: Response) -> Json:
        body = super().parse(response)
        if not body["results"] and (silent := _silent_engines(body)):
            raise Unreachable(f"{silent}; check the instance's engines")
        return body


def _silent_engines(body: Json) -> str | None:
    engines = ", ".join(f"{engine} ({why})" for engine, why, *_ in body.get("unresponsive_engines", []))
    return f"SearXNG had no answer from {engines}" if engines else None

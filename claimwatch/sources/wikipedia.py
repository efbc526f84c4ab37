"""Wikipedia's search. Each hit is the article's introduction until it is opened in full."""

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, RateLimited, Unreachable
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, describe
from claimwatch.sources.terms import terms
from claimwatch.sources.transport import Response, contact

_SEARCH = {"action": "query", "format": "json", "formatversion": 2, "generator": "search"}
_INTRODUCTIONS = {"prop": "extracts|info", "inprop": "url", "exintro": 1, "explaintext": 1}
_ENVELOPE = {"batchcomplete", "continue", "limits", "query", "warnings"}


class Wikipedia(ApiSource[LinkingApiSettings]):
    home = "https://en.wikipedia.org"
    path = "/w/api.php"
    concurrency = 3

    def pace(self) -> float:
        return 200 if contact() else 10

    @property
    def at_home(self) -> bool:
        return self.base_url.endswith(".wikipedia.org")

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        params: Json = {**_SEARCH, **_INTRODUCTIONS, "gsrsearch": terms(query).plain(), "gsrlimit": min(wanted, 20)}
        body = self.call(self.path, params | (token or {}))
        pages = body["query"].get("pages", []) if "query" in body else []
        return Page(sorted(pages, key=lambda page: page.get("index", 0)), body.get("continue"))

    def document(self, item: Json) -> Document:
        return Document(
            text=item.get("extract") or item["title"], url=item["fullurl"], title=item["title"], snippet=True
        )

    def parse(self, response: Response) -> Json:
        body = response.json()
        code = body.get("error", {}).get("code")
        if code in ("ratelimited", "maxlag"):
            raise RateLimited(f"{describe(response)}; set CLAIMWATCH_CONTACT for a higher limit", response.retry_after)
        if code == "cirrussearch-too-busy-error":
            raise Unreachable(describe(response))
        if "error" in body or (body and not body.keys() & _ENVELOPE):
            raise BadResponse(f"the search failed ({describe(response)})")
        return body

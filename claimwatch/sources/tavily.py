"""Web search through Tavily, with a key or in its keyless mode."""

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, QuotaSpent, RateLimited
from claimwatch.outbound.retry import LONGEST_WAIT
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, bearer, describe
from claimwatch.sources.dates import parse_date
from claimwatch.sources.markup import paragraphs
from claimwatch.sources.terms import within
from claimwatch.sources.transport import Response

USD_PER_SEARCH = 0.008


class Tavily(ApiSource[LinkingApiSettings]):
    home = "https://api.tavily.com"
    path = "/search"
    key_name = "TAVILY_API_KEY"

    def pace(self) -> float:
        return 100 if self.key else 20

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        search = {
            "query": within(query.text, 400),
            "max_results": min(wanted, 20),
            "search_depth": "basic",
            "include_published_date": True,
        }
        headers = bearer(self.key) or {"x-tavily-access-mode": "keyless"}
        price = USD_PER_SEARCH if self.key else 0.0
        body = self.call(self.path, payload=search, headers=headers, most_usd=price, claims=[query.claim.key])
        return Page(body["results"])

    def document(self, item: Json) -> Document:
        return Document(
            text=paragraphs(item.get("title"), item.get("content")),
            url=item["url"],
            title=item.get("title"),
            published=parse_date(item.get("published_date")),
            snippet=True,
        )

    def read(self, response: Response) -> Json:
        if response.status in (432, 433):
            raise QuotaSpent(f"{describe(response)}; raise the limit of the Tavily plan")
        if not self.key and (wait := _keyless_wait(response)) is not None:
            message = f"{describe(response)}; set {self.key_name} for a higher limit"
            raise QuotaSpent(message) if wait > LONGEST_WAIT else RateLimited(message, wait)
        return super().read(response)

    def usd(self, body: Json) -> float:
        return USD_PER_SEARCH


def _keyless_wait(response: Response) -> float | None:
    try:
        return float(response.json()["error"]["retry_after_seconds"])
    except (BadResponse, LookupError, TypeError, ValueError):
        return None

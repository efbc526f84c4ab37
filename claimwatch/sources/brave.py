"""Web search through Brave. Its terms forbid storing results, so they only point to pages that are then fetched."""

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import AuthFailed, BadResponse, QuotaSpent, RateLimited
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, describe
from claimwatch.sources.terms import within
from claimwatch.sources.transport import Response

USD_PER_SEARCH = 0.005

_LAST_PAGE = 9


class Brave(ApiSource[LinkingApiSettings]):
    home = "https://api.search.brave.com"
    path = "/res/v1/web/search"
    per_minute = 60
    key_name = "BRAVE_API_KEY"
    pointers_only = True

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        number, size = token or 0, min(self.settings.limit, 20)
        params = {"q": within(query.text, 400, words=50), "count": size, "offset": number}
        params |= {"text_decorations": "false", "spellcheck": "false"}
        headers = {"x-subscription-token": self.required_key(), "accept": "application/json"}
        body = self.call(self.path, params, headers=headers, most_usd=USD_PER_SEARCH, claims=[query.claim.key])
        results = (body.get("web") or {}).get("results", [])
        return Page(results, number + 1 if len(results) == size and number < _LAST_PAGE else None)

    def document(self, item: Json) -> Document:
        return Document(text=item["url"], url=item["url"], snippet=True)

    def read(self, response: Response) -> Json:
        if response.status == 422 and "SUBSCRIPTION_TOKEN_INVALID" in response.text:
            raise AuthFailed(f"{describe(response)}; check {self.key_name}")
        if response.status == 402 or (response.status == 429 and _month_is_spent(response)):
            raise QuotaSpent(f"{describe(response)}; raise the limit of the Brave plan")
        if response.status == 429:
            this_second = next(iter(_pair(response, "reset")), None)
            raise RateLimited(describe(response), response.retry_after or this_second)
        return super().read(response)

    def parse(self, response: Response) -> Json:
        body = super().parse(response)
        if body.get("type") == "ErrorResponse" or (body and not body.keys() & {"type", "query", "web"}):
            raise BadResponse(f"the answer is not a search result ({describe(response)}); check `base_url`")
        return body

    def usd(self, body: Json) -> float:
        return USD_PER_SEARCH


def _pair(response: Response, name: str) -> list[int]:
    """A limit header's values: for the second, then for the month."""
    values = response.headers.get(f"x-ratelimit-{name}", "").split(",")
    return [int(value) for value in values if value.strip().isdecimal()]


def _month_is_spent(response: Response) -> bool:
    limited = _pair(response, "limit")[1:] not in ([], [0])
    return "QUOTA_LIMITED" in response.text or (limited and _pair(response, "remaining")[1:] == [0])

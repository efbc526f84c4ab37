"""News from the last three months, through the GDELT Project. A hit is a bare headline until it is opened."""

import re
from datetime import UTC, datetime, timedelta

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, RateLimited
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page, describe
from claimwatch.sources.dates import cutoff, parse_date
from claimwatch.sources.terms import Terms, terms
from claimwatch.sources.transport import Response

_COVERAGE = timedelta(days=89)
_SHORTEST_WORD = 3
_STRAY_BACKSLASH = re.compile(rb'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')


class Gdelt(ApiSource[LinkingApiSettings]):
    home = "https://api.gdeltproject.org"
    path = "/api/v2/doc/doc"
    per_minute = 11
    concurrency = 1

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        found = terms(query)
        words = tuple(word for word in found.required if len(word.encode()) >= _SHORTEST_WORD)
        if not words:
            return Page([], incomplete="GDELT cannot search for words of fewer than three letters")
        params: Json = {"query": Terms(words, found.doubts).boolean(), "mode": "artlist", "format": "json"}
        params["maxrecords"] = min(wanted, 250)
        start, end = datetime.now(UTC) - _COVERAGE, cutoff(query.claim)
        if end and end > start:
            params |= {"startdatetime": f"{start:%Y%m%d%H%M%S}", "enddatetime": f"{end:%Y%m%d%H%M%S}"}
        elif end and self.at_home:
            return Page([], incomplete=f"GDELT covers only the last three months, and {query.claim.as_of} is earlier")
        else:
            params["timespan"] = f"{_COVERAGE.days}d"
        body = self.call(self.path, params)
        return Page([] if body == {} else body["articles"])

    def document(self, item: Json) -> Document:
        title = item["title"].strip()
        return Document(
            text=title, url=item["url"], title=title, published=parse_date(item.get("seendate")), snippet=True
        )

    def parse(self, response: Response) -> Json:
        if not response.text.lstrip().startswith("{"):
            refusal = RateLimited if "limit requests" in response.text else BadResponse
            raise refusal(f"GDELT refused the search ({describe(response)})")
        # It escapes apostrophes and more in titles, which JSON does not allow.
        return super().parse(Response(200, response.headers, _STRAY_BACKSLASH.sub(rb"\1", response.body)))

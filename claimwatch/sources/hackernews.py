"""Hacker News stories and comments, through Algolia."""

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.sources.api import ApiSource, Json, LinkingApiSettings, Page
from claimwatch.sources.dates import cutoff, parse_date
from claimwatch.sources.markup import cited_links, paragraphs, plain
from claimwatch.sources.terms import terms


class HackerNews(ApiSource[LinkingApiSettings]):
    home = "https://hn.algolia.com"
    path = "/api/v1/search_by_date"
    per_minute = 160

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        end, number = cutoff(query.claim), token or 0
        params = {
            "query": terms(query, 4).plain(),
            "tags": "(story,comment)",
            "numericFilters": f"created_at_i<{int(end.timestamp())}" if end else None,
            "hitsPerPage": min(self.settings.limit, 100),
            "page": number,
        }
        body = self.call(self.path, params)
        return Page(body["hits"], number + 1 if number + 1 < body.get("nbPages", 0) else None)

    def document(self, item: Json) -> Document:
        body = item.get("comment_text") or item.get("story_text")
        return Document(
            text=paragraphs(item.get("title"), plain(body)),
            url=f"https://news.ycombinator.com/item?id={item['objectID']}",
            title=item.get("title"),
            author=item.get("author") or "unknown",
            published=parse_date(item.get("created_at")),
            links=tuple(filter(None, [item.get("url"), *cited_links(body)])),
        )

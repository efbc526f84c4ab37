"""Abstracts of preprints from arXiv."""

import re
from collections.abc import Sequence

import lxml.etree

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, RateLimited, Unreachable
from claimwatch.sources.api import ApiSettings, ApiSource, Json, Page, describe
from claimwatch.sources.dates import cutoff, parse_date
from claimwatch.sources.markup import paragraphs
from claimwatch.sources.terms import terms
from claimwatch.sources.transport import Response

_ID = re.compile(r"/abs/(.+?)(?:v\d+)?$")
_WITHDRAWN = re.compile(
    r"^withdrawn\b|\b(?:paper|article|manuscript|submission|preprint) (?:has been|is|was) (?:withdrawn|retracted)", re.I
)
_LARGEST_PAGE = 100


class Arxiv(ApiSource[ApiSettings]):
    Settings = ApiSettings
    home = "https://export.arxiv.org"
    path = "/api/query"
    per_minute = 20
    concurrency = 1

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        search = terms(query, 4).boolean(" AND ", prefix="all:")
        if end := cutoff(query.claim):
            search += f" AND submittedDate:[199101010000 TO {end:%Y%m%d%H%M}]"
        start, size = token or 0, min(wanted, _LARGEST_PAGE)
        params = {"search_query": search, "start": start, "max_results": size, "sortBy": "relevance"}
        entries = self.call(self.path, params)
        return Page(entries, start + size if len(entries) == size else None)

    def document(self, item: Json) -> Document:
        paper = _ID.findall(_field(item, "id"))[0]
        title, abstract = _field(item, "title"), _field(item, "summary")
        return Document(
            text=paragraphs(title, abstract),
            url=f"https://arxiv.org/abs/{paper}",
            title=title,
            published=parse_date(_field(item, "published")),
            dois=(f"10.48550/arxiv.{paper}".lower(), *_field(item, "doi").lower().split()),
            notices=("preprint",),
            retracted=any(_WITHDRAWN.search(text) for text in (abstract, _field(item, "comment"))),
        )

    def refresh(self, documents: Sequence[Document]) -> dict[str, Document | None]:
        ids = [found[1] for paper in documents if (found := _ID.search(paper.url or ""))]
        current: dict[str, Document | None] = {}
        for start in range(0, len(ids), _LARGEST_PAGE):
            batch = ids[start : start + _LARGEST_PAGE]
            entries = self.call(self.path, {"id_list": ",".join(batch), "max_results": len(batch)})
            current |= {paper.key: paper for paper in map(self.document, entries)}
        return current

    def read(self, response: Response) -> Json:
        if response.status in (406, 503):
            raise RateLimited(f"{describe(response)}, which is how arXiv throttles", response.retry_after)
        return super().read(response)

    def parse(self, response: Response) -> Json:
        try:
            feed = lxml.etree.fromstring(response.body, lxml.etree.XMLParser(resolve_entities=False))
        except lxml.etree.XMLSyntaxError:
            feed = None
        if feed is None or lxml.etree.QName(feed).localname != "feed":
            raise BadResponse("the answer is not an Atom feed; check `base_url` and any proxy")
        entries = feed.findall("{*}entry")
        if entries and "/api/errors" in _field(entries[0], "id"):
            raise BadResponse(f"arXiv refused the search: {_field(entries[0], 'summary')}")
        if not entries and int(_field(feed, "totalResults") or 0) > int(_field(feed, "startIndex") or 0):
            raise Unreachable("arXiv counted results but sent none")
        return entries


def _field(entry: Json, name: str) -> str:
    return " ".join(entry.findtext(f"{{*}}{name}", "").split())

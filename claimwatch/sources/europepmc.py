"""Abstracts of papers and preprints from Europe PMC, with their retractions and errata."""

import re
from collections.abc import Sequence

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document, Notice
from claimwatch.core.errors import Unreachable
from claimwatch.sources.api import ApiSettings, ApiSource, Json, Page
from claimwatch.sources.dates import cutoff, parse_date
from claimwatch.sources.markup import paragraphs, plain
from claimwatch.sources.terms import terms

_ARTICLE = re.compile(r"https://europepmc\.org/article/(\w+)/(\w+)")
_LOOKUPS_AT_ONCE = 25
_NOTICES: dict[str, Notice] = {"erratum in": "erratum", "expression of concern in": "expression_of_concern"}
_RETRACTED = {"retraction in", "retracted publication", "preprint-withdrawal", "preprint-removal"}


class EuropePMC(ApiSource[ApiSettings]):
    Settings = ApiSettings
    home = "https://www.ebi.ac.uk"
    path = "/europepmc/webservices/rest/search"
    per_minute = 60

    def page(self, query: Query, token: Json, wanted: int) -> Page:
        search = terms(query).boolean(" AND ")
        if cutoff(query.claim):
            search += f" AND FIRST_PDATE:[1800-01-01 TO {query.claim.as_of}]"
        body = self._ask(search, min(wanted, 1000), token or "*")
        papers = _papers(body)
        if body.get("hitCount") and not (papers or token):
            raise Unreachable("Europe PMC counted results but sent none")
        return Page(papers, body.get("nextCursorMark") if papers else None)

    def document(self, item: Json) -> Document | None:
        types = {kind.casefold() for kind in item.get("pubTypeList", {}).get("pubType", [])}
        # A notice repeats the title, and so the finding, of the paper that it retracts.
        if types & {"retraction of publication", "retraction notice"}:
            return None
        related = item.get("commentCorrectionList", {}).get("commentCorrection", [])
        marks = types | {each.get("type", "").casefold() for each in related}
        notices = [notice for mark, notice in _NOTICES.items() if mark in marks]
        title, abstract = plain(item["title"]), plain(item.get("abstractText"))
        return Document(
            text=paragraphs(title, abstract),
            url=f"https://europepmc.org/article/{item['source']}/{item['id']}",
            title=title,
            published=parse_date(item.get("firstPublicationDate")),
            dois=_dois(item, related),
            notices=("preprint", *notices) if item["source"] == "PPR" else tuple(notices),
            retracted=bool(marks & _RETRACTED),
            snippet=not abstract,
        )

    def refresh(self, documents: Sequence[Document]) -> dict[str, Document | None]:
        ids = [found for paper in documents if (found := _ARTICLE.fullmatch(paper.url or ""))]
        current: dict[str, Document | None] = {}
        for start in range(0, len(ids), _LOOKUPS_AT_ONCE):
            batch = [f"(EXT_ID:{found[2]} AND SRC:{found[1]})" for found in ids[start : start + _LOOKUPS_AT_ONCE]]
            papers = map(self.document, _papers(self._ask(" OR ".join(batch), len(batch), "*")))
            current |= {paper.key: paper for paper in papers if paper}
        return current

    def _ask(self, search: str, size: int, cursor: str) -> Json:
        params: Json = {"query": search, "format": "json", "resultType": "core", "pageSize": size, "cursorMark": cursor}
        return self.call(self.path, params)


def _papers(body: Json) -> Json:
    return [] if body.get("hitCount") == 0 else body["resultList"]["result"]


def _dois(item: Json, related: Sequence[Json]) -> tuple[str, ...]:
    """Its own DOI, then any that its record gives for its preprint or its published version."""
    versions = [each for each in related if each.get("type", "").casefold() in ("preprint in", "preprint of")]
    stated = (re.search(r"10\.\d{4,9}/[^\s,;]*[^\s,;.]", each.get("reference", "")) for each in versions)
    return tuple(doi.lower() for doi in [item.get("doi"), *(found[0] for found in stated if found)] if doi)

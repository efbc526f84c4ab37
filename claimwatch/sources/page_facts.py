"""What a page declares about itself. Nothing is inferred from its prose, its footer or its address."""

import re
from dataclasses import dataclass
from datetime import datetime

from claimwatch.sources.dates import parse_date
from claimwatch.sources.markup import Element

_DATE_NAMES = (
    *("article:published_time", "og:article:published_time", "citation_publication_date", "citation_online_date"),
    *("citation_date", "datepublished", "dc.date.issued", "dcterms.issued", "dc.date", "pubdate", "date"),
)
_DATED_ELEMENTS = "//*[@itemprop='datePublished']/@datetime|//time[@pubdate]/@datetime"
_DOI_NAMES = ("citation_doi", "prism.doi", "dc.identifier")


@dataclass(frozen=True)
class PageFacts:
    title: str | None
    published: datetime | None
    dois: tuple[str, ...]
    paywalled: bool
    asks_for_password: bool


def page_facts(tree: Element) -> PageFacts:
    meta: dict[str, str] = {}
    for tag in tree.iter("meta"):
        name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
        meta.setdefault(name.lower(), tag.get("content", "").strip())
    linked_data = " ".join(tree.xpath("//script[@type='application/ld+json']/text()"))
    dates = [
        *(meta.get(name) for name in _DATE_NAMES),
        *re.findall(r'"datePublished"\s*:\s*"([^"]+)"', linked_data)[:1],
        *tree.xpath(_DATED_ELEMENTS)[:1],
        *(tree.xpath("//article//time/@datetime")[:1] if tree.xpath("count(//article)") == 1 else ()),
    ]
    dois = (re.search(r"10\.\d{4,9}/\S+", meta.get(name, "")) for name in _DOI_NAMES)
    title = meta.get("citation_title") or meta.get("og:title") or tree.findtext(".//title") or ""
    return PageFacts(
        title=" ".join(title.split()) or None,
        published=next(filter(None, map(parse_date, dates)), None),
        dois=tuple(doi[0].lower() for doi in dois if doi)[:1],
        paywalled=bool(re.search(r'"isAccessibleForFree"\s*:\s*"?false', linked_data, re.I)),
        asks_for_password=bool(tree.xpath("//input[@type='password']")),
    )

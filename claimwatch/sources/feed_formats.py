"""RSS, Atom, JSON Feed and OPML, read into documents."""

import html
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from claimwatch.core.addresses import canonical, registrable_domain
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse
from claimwatch.core.types import Frozen, sha256
from claimwatch.sources.dates import parse_date
from claimwatch.sources.markup import decode, paragraphs, plain

_NOT_A_FEED = "it is not a feed; it may be a login page, or the feed may have moved"
_CUT_SHORT = re.compile(r"(?:…|\.\.\.)\W*$|(?:read more|continue reading)[^\n]{0,100}$", re.I)
_ANCHOR = re.compile(r"#[^=]+$")  # with "=" in it, a fragment is for tracking
# OPML in the wild is seldom well-formed XML.
_LISTED = re.compile(r"""\bxmlUrl\s*=\s*(?:"([^"]+)"|'([^']+)')""", re.I)


class Feed(Frozen):
    entries: tuple[Document, ...] = ()
    listed: tuple[str, ...] = ()
    """The feeds that an OPML list names."""


@dataclass(frozen=True)
class _Entry:
    guid: str | None
    link: str | None
    title: str
    summary: str
    content: str
    author: str | None
    date: object


def parse_feed(body: bytes, content_type: str, url: str) -> Feed:
    text = decode(body, content_type).lstrip()
    if re.search(r"<opml\b", text[:2000], re.I):
        if listed := tuple(html.unescape(double or single).strip() for double, single in _LISTED.findall(text)):
            return Feed(listed=listed)
        raise BadResponse("the OPML list names no feeds")
    home, entries = _json_feed(text) if text.startswith("{") else _xml_feed(text)
    return Feed(entries=_documents(entries, url, home))


def _json_feed(text: str) -> tuple[str | None, list[_Entry]]:
    try:
        feed = json.loads(text, strict=False)
        return feed.get("home_page_url"), [_json_entry(item) for item in feed["items"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadResponse(_NOT_A_FEED) from None


def _json_entry(item: Any) -> _Entry:
    author = next(iter(item.get("authors") or []), None) or item.get("author")
    return _Entry(
        guid=str(item["id"]) if "id" in item else None,
        link=item.get("url"),
        title=item.get("title") or "",
        summary=item.get("summary") or "",
        content=plain(item.get("content_html")) or item.get("content_text") or "",
        author=author.get("name") if isinstance(author, dict) else None,
        date=item.get("date_published") or item.get("date_modified"),
    )


def _xml_feed(text: str) -> tuple[str | None, list[_Entry]]:
    import feedparser

    # A stream, because feedparser takes a string for an address or a file name. Its sanitiser drops the
    # style that marks struck text, and nothing here is kept as HTML.
    parsed = feedparser.parse(
        io.BytesIO(text.encode(errors="replace")),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.entries and (not parsed.get("version") or parsed.bozo):
        raise BadResponse(_NOT_A_FEED)
    return parsed.feed.get("link"), [_xml_entry(entry) for entry in parsed.entries]


def _xml_entry(entry: Any) -> _Entry:
    return _Entry(
        guid=entry.get("id"),
        link=entry.get("feedburner_origlink") or entry.get("link"),
        title=_construct(entry.get("title_detail")),
        summary=_construct(entry.get("summary_detail")),
        content=max(map(_construct, entry.get("content", [])), key=len, default=""),
        author=entry.get("author"),
        date=entry.get("published") or dict(entry).get("updated"),
    )


def _construct(detail: Any) -> str:
    if not detail:
        return ""
    return plain(detail.value) if "html" in detail.type else str(detail.value).strip()


def _documents(entries: Sequence[_Entry], url: str, home: str | None) -> tuple[Document, ...]:
    base = url.partition("?")[0]  # the query string of a private feed is its password
    links = [_absolute(base, entry.link) for entry in entries]
    sharing = Counter(canonical(link) for link in links if link)
    own_domains = {registrable_domain(address) for address in (url, home) if address}
    documents = []
    for entry, link in zip(entries, links, strict=True):
        text = paragraphs(entry.title, entry.content or entry.summary)
        # A changelog's entries are parts of one page, or have none, so the feed's words are all there is.
        has_page = link is not None and not _ANCHOR.search(link) and sharing[canonical(link)] == 1
        whole = bool(entry.content or not has_page) and not _CUT_SHORT.search(text[-200:])
        # What a feed says about another site's page is not that site's word.
        foreign = bool(link and home) and registrable_domain(link or "") not in own_domains
        document = Document(
            text=text,
            id=None if has_page else f"{link or ''} {sha256(url + (entry.guid or entry.title or text))[:12]}".strip(),
            url=link or _absolute(base, home) or base or None,
            title=entry.title or None,
            author=entry.author,
            published=parse_date(entry.date),
            snippet=foreign or not whole,
        )
        documents.append(document)
    return tuple(documents)


def _absolute(base: str, link: str | None) -> str | None:
    try:
        address = urljoin(base, link.strip()) if link else ""
    except ValueError:
        return None
    return address if address.lower().startswith(("http://", "https://")) else None

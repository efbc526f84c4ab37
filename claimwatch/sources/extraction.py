"""A fetched body turned into a document. The same bytes always give the same text."""

import io
import re
import unicodedata
import warnings

from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse
from claimwatch.sources import markup
from claimwatch.sources.page_facts import page_facts
from claimwatch.sources.walls import COOKIE_NOTICE, wall

_MOST_PDF_PAGES = 200
_SHORTEST_TEASER = 160
_LONGEST_TEASER = 1200
_NOT_THE_PUBLISHER = re.compile(
    r"(?:^|\s)(?:(?:(?:user|reader|article|post)s?[-_]?)?comments(?:[-_]?(?:area|section|list|container|wrapper))?"
    r"|comment(?:[-_]?(?:list|body|thread|section))?|disqus_thread"
    r"|(?:cookie|consent|gdpr)[-_]?(?:banner|notice|consent|bar|popup|dialog|modal)|onetrust-consent-sdk)(?:\s|$)",
    re.I,
)
_RETRACTED = re.compile(r"\W*(?:RETRACTED\b|WITHDRAWN:|(?i:retracted(?: article)?\s*[:\]]))")


def extract(body: bytes, content_type: str, url: str | None) -> Document:
    """Read HTML, PDF or plain text. A wall or an unreadable body raises BadResponse; a teaser is marked a snippet."""
    kind = content_type.partition(";")[0].strip().lower()
    if is_pdf(body, content_type):
        document = _pdf(body)
    elif "html" in kind or (kind in ("", "application/octet-stream") and body.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"<"):
        document = _html(markup.decode(body, content_type), url)
    elif kind in ("text/plain", "text/markdown", "text/csv") or (not kind and b"\0" not in body):
        document = Document(text=markup.decode(body, content_type).replace("\r\n", "\n").strip())
    else:
        raise BadResponse(f"it is {kind or 'binary'}, not HTML, PDF or text")
    if not document.text:
        raise BadResponse("it has no readable text; it may be a scan or need JavaScript")
    return document.replace(url=url, retracted=bool(_RETRACTED.match(document.title or document.text)))


def is_pdf(body: bytes, content_type: str) -> bool:
    return content_type.strip().lower().startswith("application/pdf") or body.lstrip()[:5] == b"%PDF-"


def _html(page: str, url: str | None) -> Document:
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")  # from trafilatura's downloader, which is not used
    import trafilatura

    tree = markup.parse_html(page)
    _drop_other_voices(tree)
    facts = page_facts(tree)
    markup.keep_meaning(tree)
    text = trafilatura.extract(tree, url=url, include_comments=False, deduplicate=False) or ""
    if facts.asks_for_password and len(text) < _SHORTEST_TEASER:
        raise BadResponse("it is blocked by a login form")
    teaser = facts.paywalled and len(text) < _LONGEST_TEASER
    if found := wall(text):
        kind, text = found
        if len(text) < _SHORTEST_TEASER:
            raise BadResponse(f"it is blocked by {kind}")
        teaser = teaser or kind != COOKIE_NOTICE
    return Document(text=text, title=facts.title, published=facts.published, dois=facts.dois, snippet=teaser)


def _drop_other_voices(tree: markup.Element) -> None:
    """trafilatura's fallbacks for short articles bring readers' comments back, so they go first."""
    for element in tree.xpath("//body//*[@class or @id]"):
        named = _NOT_THE_PUBLISHER.search(f"{element.get('class', '')} {element.get('id', '')}")
        # An opinion column may be styled "comment" as a whole, and so is a remark in a code listing.
        if named and element.tag != "span" and element.find(".//h1") is None:
            element.drop_tree()


def _pdf(body: bytes) -> Document:
    import pypdf

    try:
        reader = pypdf.PdfReader(io.BytesIO(body))
        pages = [page.extract_text().strip() for page in reader.pages[:_MOST_PDF_PAGES]]
        title = reader.metadata.title if reader.metadata else None
    except Exception as error:  # pypdf raises many kinds on a damaged file
        raise BadResponse(f"the PDF could not be read: {error}") from None
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), "\n\n".join(pages))
    return Document(text=text.strip(), title=str(title) if title else None)

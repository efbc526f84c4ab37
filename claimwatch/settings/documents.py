"""Documents as a corpus, a case or a caller of `verify_claim` writes them."""

import re
from pathlib import Path

from claimwatch.core.documents import Document
from claimwatch.core.errors import InputError
from claimwatch.core.types import Channel
from claimwatch.settings.fields import Fields
from claimwatch.settings.files import at
from claimwatch.settings.records import scan_records

_DOI = re.compile(r"10\.\d{4,9}/\S+")


def read_documents(path: Path) -> tuple[list[Document], list[str]]:
    """A corpus's documents, and a problem for each line that had to be left out."""
    documents, problems = [], []
    first_use: dict[str, tuple[int, Document]] = {}
    by_address: dict[str, str] = {}
    for line, record in scan_records(path):
        try:
            if isinstance(record, InputError):
                raise record
            document = parse_document(record, at(path, line))
        except InputError as error:
            problems.append(str(error))
            continue
        if document.url and document.id is None:
            document = _told_apart(document, document.url, by_address)
        first_line, first = first_use.setdefault(document.id, (line, document)) if document.id else (line, document)
        if first is document:
            documents.append(document)
        elif first != document:
            problems.append(f"{at(path, line)}: the id '{document.id}' already names the document on line {first_line}")
    return documents, problems


def _told_apart(document: Document, url: str, by_address: dict[str, str]) -> Document:
    """An address alone names a page, but one page may carry many notices or posts."""
    if by_address.setdefault(f"{document.key}#{url.partition('#')[2]}", document.sha256) != document.sha256:
        return document.replace(id=f"{url} ({document.sha256[:8]})")
    return document.replace(id=url) if "#" in url else document


def parse_document(
    mapping: object,
    where: str = "document",
    *,
    source: str = "",
    default_id: str | None = None,
    in_case: bool = False,
) -> Document:
    """Raises an InputError that starts with `where`. Only in a case may a document name its channel and rank."""
    fields = Fields(mapping, where)
    return Document(
        text=fields.required("text"),
        source=source,
        id=fields.text("id") or default_id,
        url=fields.text("url"),
        title=fields.text("title"),
        author=", ".join(fields.texts("author")) or None,
        published=fields.moment("published", partial=True),
        links=fields.texts("links"),
        dois=_dois(fields),
        snippet=fields.flag("snippet"),
        retracted=fields.flag("retracted"),
        channel=_channel(fields) if in_case else Channel.RECORD,
        primary=in_case and fields.flag("primary"),
    )


def _channel(fields: Fields) -> Channel:
    try:
        return Channel((fields.text("channel") or Channel.RECORD).lower())
    except ValueError:
        raise fields.fault("channel", "should be stream or record") from None


def _dois(fields: Fields) -> tuple[str, ...]:
    found = [_DOI.search(text) for text in fields.texts("doi")]
    if not all(found):
        raise fields.fault("doi", "should look like 10.1234/abcd")
    return tuple(doi[0].lower() for doi in found if doi)

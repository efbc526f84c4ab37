"""Document versions. A version is never edited; only its text can be erased."""

import json
from collections.abc import Collection, Iterable, Sequence

from sqlmodel import Session, col, or_, select, update

from claimwatch.core.documents import Document
from claimwatch.core.types import fingerprint
from claimwatch.store import ledger, texts
from claimwatch.store.database import Store
from claimwatch.store.tables import DocumentRow, EventRow, HoldingRow, LedgerRow, ReadingRow, TextRow


def version(document: Document) -> str:
    """Fetching the same thing again makes no new version."""
    return fingerprint(document.model_dump(mode="json", exclude={"fetched"}, exclude_defaults=True))


def save(store: Store, documents: Sequence[Document]) -> None:
    new = {version(document): document for document in documents}
    with store.writing() as session:
        texts.save(session, (document.text for document in documents))
        for row in session.exec(select(DocumentRow).where(col(DocumentRow.id).in_(new))):
            row.erased = False
            del new[row.id]
        rows = (
            DocumentRow(
                id=name, key=d.key, sha256=d.sha256, body=d.model_dump_json(exclude={"text"}, exclude_defaults=True)
            )
            for name, d in new.items()
        )
        ledger.seal(session, *rows)


def load(store: Store, versions: Iterable[str]) -> dict[str, Document]:
    """By version. An erased document comes back with empty text."""
    query = select(DocumentRow, TextRow.body).join(TextRow).where(col(DocumentRow.id).in_(set(versions)))
    with store.reading() as session:
        return {
            row.id: Document.model_validate(json.loads(row.body) | {"text": "" if row.erased else text or ""})
            for row, text in session.exec(query)
        }


def erase(store: Store, keys: Collection[str]) -> None:
    """Remove every version's text, the quotes read from it, and the prompts and replies that may repeat it."""
    with store.writing() as session:
        versions = session.exec(select(DocumentRow.id).where(col(DocumentRow.key).in_(keys))).all()
        # Where another document has the very same words, their reading is that document's too.
        if erase_versions(session, versions):
            quotes = session.exec(select(ReadingRow.quotes_sha256).where(col(ReadingRow.document_key).in_(keys))).all()
            texts.erase(session, filter(None, quotes))
        claims = session.exec(select(HoldingRow.claim_key).where(col(HoldingRow.document_key).in_(keys))).all()
        if claims:
            about = or_(*(col(EventRow.claims).contains(json.dumps(claim), autoescape=True) for claim in set(claims)))
            wordy = col(EventRow.kind).not_in(["query", "ruling"])
            session.exec(update(EventRow).where(about, wordy).values(body=json.dumps({"erased": True})))


def erase_versions(session: Session, versions: Sequence[str]) -> set[str]:
    """Returns the hashes of the texts that went, since no other version has them. Readings are left alone."""
    rows = session.exec(select(DocumentRow).where(col(DocumentRow.id).in_(versions))).all()
    for row in rows:
        row.erased = True
    digests = {row.sha256 for row in rows}
    shared = select(DocumentRow.sha256).where(col(DocumentRow.sha256).in_(digests), ~col(DocumentRow.erased))
    gone = digests - set(session.exec(shared))
    texts.erase(session, gone)
    return gone


def bar(store: Store, keys: Collection[str]) -> None:
    """Record that these erased documents are never to be collected again."""
    with store.writing() as session:
        new = sorted(set(keys) - barred(store, keys))
        ledger.append(session.connection(), *((ledger.BARRED, key, "") for key in new))


def barred(store: Store, keys: Iterable[str]) -> set[str]:
    erased = select(DocumentRow.key).where(col(DocumentRow.key).in_(set(keys)), col(DocumentRow.erased))
    with store.reading() as session:
        # The ledger has no index for this, so it is searched only for the rare hit that has been erased.
        suspects = set(session.exec(erased))
        entries = select(LedgerRow.ref).where(LedgerRow.kind == ledger.BARRED, col(LedgerRow.ref).in_(suspects))
        return set(session.exec(entries)) if suspects else set()

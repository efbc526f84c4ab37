"""Cases: claims to check in bulk, each with its own documents or none."""

from datetime import date
from pathlib import Path

from claimwatch.core.claims import Policy, default_id
from claimwatch.core.documents import Document
from claimwatch.core.errors import InputError
from claimwatch.core.types import Frozen
from claimwatch.settings.documents import parse_document
from claimwatch.settings.fields import Fields
from claimwatch.settings.files import at
from claimwatch.settings.records import read_records

CASE_SOURCE = "case"


class Case(Frozen):
    id: str
    claim: str
    as_of: date | None = None
    claimant: tuple[str, ...] = ()
    trusted: tuple[str, ...] = ()
    primary: tuple[str, ...] = ()
    interested: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    documents: tuple[Document, ...] | None = None
    """None sends the claim to the configured sources. Empty means that nothing was found."""

    @property
    def policy(self) -> Policy:
        return Policy(
            claimant=self.claimant,
            trusted=self.trusted,
            primary=self.primary,
            interested=self.interested,
            ignore=self.ignore,
        )


def load_cases(path: Path) -> list[Case]:
    """One case for each record, in the file's order."""
    cases = []
    first_use: dict[str, tuple[int, str]] = {}
    for line, record in read_records(path):
        case = parse_case(record, at(path, line))
        first_line, first_claim = first_use.setdefault(case.id, (line, case.claim))
        if default_id(first_claim) != default_id(case.claim):
            raise InputError(f"{at(path, line)}: the id '{case.id}' already names another claim, on line {first_line}")
        cases.append(case)
    if not cases:
        raise InputError(f"{path}: holds no cases")
    return cases


def parse_case(record: object, where: str = "case") -> Case:
    fields = Fields(record, where)
    claim = fields.text("claim") or fields.required("claim")
    as_of = fields.moment("as_of")
    return Case(
        id=fields.text("id") or default_id(claim),
        claim=claim,
        as_of=as_of.date() if as_of else None,
        claimant=fields.voices("claimant"),
        trusted=fields.voices("trusted"),
        primary=fields.voices("primary"),
        interested=fields.voices("interested"),
        ignore=fields.voices("ignore"),
        documents=_documents(fields, where),
    )


def _documents(fields: Fields, where: str) -> tuple[Document, ...] | None:
    records = fields.get("documents")
    if records is None:
        return None
    if not isinstance(records, list | tuple):
        raise fields.fault("documents", "should be a list")
    documents: dict[str, Document] = {}
    for position, record in enumerate(records):
        place = f"{where}: document {position + 1}"
        document = parse_document(record, place, source=CASE_SOURCE, default_id=f"d{position}", in_case=True)
        if documents.setdefault(document.name, document) is not document:
            raise InputError(f"{place}: the id '{document.name}' is used twice in this case")
    return tuple(documents.values())

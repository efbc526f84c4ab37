"""A ruling, the documents behind it, and its review."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from pydantic import BaseModel

from claimwatch.core.errors import InputError
from claimwatch.core.reviews import Action, Decision
from claimwatch.core.types import Label
from claimwatch.pipeline.reviewing import Overtaken, record
from claimwatch.serving.dossier import Dossier
from claimwatch.serving.guards import reviewing
from claimwatch.serving.office import TheOffice
from claimwatch.serving.rendering import go_to, render
from claimwatch.serving.visitors import Visitor
from claimwatch.store import ledger

router = APIRouter()


class Draft(BaseModel):
    action: Action
    reason: str = ""
    label: Label | None = None
    document: str | None = None


@router.get("/rulings/{serial}")
def ruling(request: Request, office: TheOffice, serial: int, recorded: int = 0) -> Response:
    if kept := ledger.repeated_by(office.store, serial):
        return go_to(request, f"/rulings/{kept}")
    dossier = Dossier(office.store, office.ruling(serial))
    just_made = next((review for review in dossier.reviews if review.id == recorded), None)
    return render(request, "ruling", dossier=dossier, recorded=just_made)


@router.get("/rulings/{serial}/documents/{number}")
def document(request: Request, office: TheOffice, serial: int, number: int) -> Response:
    dossier = Dossier(office.store, office.ruling(serial))
    if not 0 < number <= len(dossier.papers):
        raise HTTPException(404, f"ruling {serial} has no document {number}")
    return render(request, "document", dossier=dossier, paper=dossier.papers[number - 1])


@router.post("/rulings/{serial}/reviews")
def review(
    request: Request,
    office: TheOffice,
    visitor: Annotated[Visitor, Depends(reviewing)],
    serial: int,
    draft: Annotated[Draft, Form()],
) -> Response:
    seen = office.ruling(serial)
    try:
        made, now = record(office.store, seen, Decision(**draft.model_dump(), reviewer=visitor.name))
    except InputError as error:
        status = 409 if isinstance(error, Overtaken) else 400
        return render(request, "ruling", status, dossier=Dossier(office.store, seen), draft=draft, error=str(error))
    return go_to(request, f"/rulings/{now.serial}?recorded={made.id}")

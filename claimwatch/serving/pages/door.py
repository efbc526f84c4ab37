"""What anyone may ask for: signing in and out, the stylesheet, and a sign of life."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from claimwatch.core.errors import InputError
from claimwatch.pipeline.reviewing import reviewer_name
from claimwatch.serving.access import Role
from claimwatch.serving.guards import Anyone, role_of
from claimwatch.serving.office import TheOffice
from claimwatch.serving.rendering import go_to, render
from claimwatch.serving.visitors import COOKIE, SESSION_SECONDS
from claimwatch.templating import templates

router = APIRouter()

Field = Annotated[str, Form()]

_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")
_KEEP = {"Cache-Control": "max-age=600"}


@router.get("/sign-in")
async def sign_in_form(request: Request, then: str = "/") -> Response:
    return render(request, "sign_in", then=then)


@router.post("/sign-in")
async def sign_in(
    request: Request, office: TheOffice, before: Anyone, token: Field = "", name: Field = "", then: Field = "/"
) -> Response:
    try:
        role, name = role_of(token, request, office), reviewer_name(name)
        if role is Role.REVIEWER and not name:
            raise InputError("give your name, which is printed beside your reviews")
    except HTTPException as error:
        return render(request, "sign_in", error.status_code, error.headers, then=then, who=name, error=error.detail)
    except InputError as error:
        return render(request, "sign_in", 400, then=then, who=name, error=str(error))
    office.sessions.close(before)
    response = go_to(request, then if _OWN_PATH.fullmatch(then) else "/")
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    # Lax, since a link in a digest must arrive signed in.
    response.set_cookie(
        COOKIE, office.sessions.open(role, name).session, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax"
    )
    return response


@router.post("/sign-out")
async def sign_out(request: Request, office: TheOffice, visitor: Anyone) -> Response:
    office.sessions.close(visitor)
    response = go_to(request, "/")
    response.delete_cookie(COOKIE)
    return response


@router.get("/desk.css")
def stylesheet() -> Response:
    return Response(templates().get_template("desk/desk.css").render(), media_type="text/css", headers=_KEEP)


@router.get("/icon.svg")
def icon() -> Response:
    return Response(templates().get_template("desk/icon.svg").render(), media_type="image/svg+xml", headers=_KEEP)


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def alive() -> dict[str, bool]:
    return {"ok": True}

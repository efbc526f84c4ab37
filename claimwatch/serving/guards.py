"""What every request must pass, and the credentials that each kind of route asks for."""

import ipaddress
import socket
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request

from claimwatch.serving.access import READER_TOKEN, REVIEWER_TOKEN, Role, is_loopback, same
from claimwatch.serving.office import Office, TheOffice
from claimwatch.serving.visitors import COOKIE, Visitor

MAX_BODY_BYTES = 1_000_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}

_SAFE = ("GET", "HEAD")
_CHALLENGE = {"WWW-Authenticate": "Bearer"}


def admit(request: Request, office: Office) -> Visitor:
    """Refuse the request, or say who made it."""
    office.rates.requests.spend(address_of(request))
    if not _known_host(request.headers.get("host", ""), office):
        raise HTTPException(400, "this desk does not answer to that host name; name it in serve.public_url")
    if request.method not in _SAFE and _cross_site(request, office):
        raise HTTPException(403, "another site may not send requests to this desk")
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return Visitor(role_of(token, request, office))
    # The API has no form tokens, so a cookie may read it but not write to it.
    cookie_counts = request.method in _SAFE or not is_api(request)
    signed_in = office.sessions.find(request.cookies.get(COOKIE, "")) if cookie_counts else None
    return signed_in or Visitor(office.credentials.anonymous)


def role_of(token: str, request: Request, office: Office) -> Role:
    """Once an address has guessed too often, even the right token waits, or the guessing could go on."""
    office.rates.wrong_tokens.check(address_of(request))
    if (role := office.credentials.role_of(token.strip())) is Role.STRANGER:
        office.rates.wrong_tokens.spend(address_of(request))
        raise HTTPException(401, "that token is not one of this desk's", _CHALLENGE)
    return role


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def path_of(request: Request) -> str:
    """Without the prefix under which a proxy publishes the desk."""
    path, prefix = str(request.scope["path"]), request.scope["root_path"]
    return path.removeprefix(prefix) if path.startswith(f"{prefix}/") else path


def is_api(request: Request) -> bool:
    return path_of(request).startswith("/api/")


async def visitor_of(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


Anyone = Annotated[Visitor, Depends(visitor_of)]


async def reading(visitor: Anyone) -> Visitor:
    if not visitor.reads:
        raise HTTPException(401, f"this desk needs a token, such as the one in {READER_TOKEN}", _CHALLENGE)
    return visitor


Reader = Annotated[Visitor, Depends(reading)]


async def reviewing(visitor: Reader, office: TheOffice) -> Visitor:
    if not office.credentials.reviewer:
        raise HTTPException(403, f"nobody can do this yet: set {REVIEWER_TOKEN} in .env and restart `claimwatch serve`")
    if not visitor.reviews:
        raise HTTPException(403, "this needs the reviewer's token")
    return visitor


async def steering(visitor: Reader, office: TheOffice) -> Visitor:
    return visitor if visitor.role >= office.credentials.to_steer else await reviewing(visitor, office)


async def costly(request: Request, office: TheOffice) -> None:
    office.rates.jobs.spend(address_of(request))


async def own_forms(request: Request, visitor: Anyone, office: TheOffice) -> None:
    if request.method not in _SAFE:
        given = (await request.form()).get("csrf")
        if not (isinstance(given, str) and same(given, office.sessions.form_token(visitor))):
            raise HTTPException(403, "that form has expired; go back, copy what you wrote, and reload the page")


def _known_host(header: str, office: Office) -> bool:
    """A name that the desk was not given may be one that a hostile page has pointed at it."""
    try:
        name = urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return False
    bound = office.desk.settings.serve.host
    if is_loopback(name) or name in (bound.lower(), office.address.hostname):
        return True
    return not is_loopback(bound) and (_is_number(name) or name == socket.gethostname().lower())


def _is_number(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _cross_site(request: Request, office: Office) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] not in (request.headers["host"], office.address.netloc)

"""Pages from templates/desk/, in which collected text stays text."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment
from markupsafe import Markup

from claimwatch.report import wording
from claimwatch.report.markup import html_templates
from claimwatch.serving.access import Role
from claimwatch.serving.guards import path_of
from claimwatch.serving.office import Office
from claimwatch.serving.visitors import Visitor


def render(
    request: Request, name: str, status: int = 200, headers: Mapping[str, str] | None = None, **context: object
) -> HTMLResponse:
    office: Office = request.app.state.office
    # A request that was refused at the door is nobody's, and is given no form token.
    admitted: Visitor | None = getattr(request.state, "visitor", None)
    visitor = admitted or Visitor(Role.STRANGER)
    path, query = path_of(request), request.query_params
    page = _templates().get_template(f"desk/{name}.html")
    html = page.render(
        context,
        base=request.scope["root_path"],
        path=path,
        here=quote(path) + (f"?{query}" if query else "") if request.method == "GET" else "/",
        with_query=lambda **changes: "?" + urlencode({k: v for k, v in (dict(query) | changes).items() if v}),
        visitor=visitor,
        csrf=office.sessions.form_token(admitted) if admitted else "",
        can_be_reviewed=bool(office.credentials.reviewer),
        steers=visitor.role >= office.credentials.to_steer,
        note=office.desk.settings.note if visitor.reads else None,
    )
    return HTMLResponse(html, status, headers)


def go_to(request: Request, path: str) -> RedirectResponse:
    return RedirectResponse(request.scope["root_path"] + path, status_code=303)


@cache
def _templates() -> Environment:
    environment = html_templates().overlay(cache_size=50)
    environment.globals = dict(environment.globals, wording=wording)
    environment.filters = environment.filters | {"verbatim": _verbatim, "moment": _moment, "opening": _opening}
    return environment


def _verbatim(value: object) -> Markup:
    """Escaped like any other value, but with its lines and spaces kept."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Markup.escape(re.sub(r"\S+", lambda word: wording.tidy(word[0]), text))


def _moment(when: datetime) -> str:
    when = when.astimezone(UTC)
    return f"{wording.day(when.date())}, {when:%H:%M} UTC"


def _opening(message: str) -> str:
    """An error message as a sentence."""
    return wording.sentence(message[:1].upper() + message[1:])

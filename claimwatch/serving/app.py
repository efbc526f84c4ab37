"""The web application: review pages at / and the REST API at /api."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response

from claimwatch.pipeline.desk import open_desk
from claimwatch.serving import api, failures, guards, pages
from claimwatch.serving.access import require_credentials
from claimwatch.serving.launcher import Launcher
from claimwatch.serving.office import Office


def create_app(config: Path, launcher: Launcher) -> FastAPI:
    """Opens the desk now, so that bad settings fail before a port is bound, and closes it at shutdown."""
    with ExitStack() as opening:
        office = Office(opening.enter_context(open_desk(config)), launcher)
        require_credentials(office.desk.settings.serve.host)
        # A proxy can publish a desk that is itself bound to loopback.
        require_credentials(office.address.hostname or "")
        resources = opening.pop_all()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with resources:
            yield

    app = FastAPI(
        title="claimwatch",
        version=version("claimwatch"),
        lifespan=lifespan,
        max_body_size=guards.MAX_BODY_BYTES,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own documentation pages load scripts from a CDN.
        docs_url=None,
        redoc_url=None,
    )
    app.state.office = office
    app.include_router(api.router)
    app.include_router(pages.router)
    for kind in failures.EXPECTED:
        app.add_exception_handler(kind, failures.answer)
    app.middleware("http")(_guard)
    return app


async def _guard(request: Request, serve: Callable[[Request], Awaitable[Response]]) -> Response:
    office: Office = request.app.state.office
    # Links carry the path of `public_url`, and routes match with or without it, whichever the proxy sends.
    request.scope["root_path"] = office.address.path
    try:
        request.state.visitor = guards.admit(request, office)
    except HTTPException as refusal:
        response = failures.answer(request, refusal)
    else:
        response = await serve(request)
    for name, value in guards.HEADERS.items():
        response.headers.setdefault(name, value)
    return response

"""The web application: review pages at / and the REST API at /api."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from fastapi import FastAPI

from claimwatch.pipeline.desk import open_desk
from claimwatch.serving.access import require_credentials
from claimwatch.serving.launcher import Launcher


def create_app(config: Path, launcher: Launcher) -> FastAPI:
    """Opens the desk now, so that bad settings fail before a port is bound, and closes it at shutdown."""
    with ExitStack() as opening:
        desk = opening.enter_context(open_desk(config))
        require_credentials(desk.settings.serve.host)
        resources = opening.pop_all()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with resources:
            yield

    app = FastAPI(title="claimwatch", lifespan=lifespan, docs_url=None, redoc_url=None, openapi_url=None)

    @app.get("/healthz")
    def alive() -> dict[str, bool]:
        return {"ok": True}

    return app

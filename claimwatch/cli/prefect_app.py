"""Prefect's server behind a guard. Run as a module, by `prefect_server`, with a listening socket's descriptor."""

import gc
import os
import socket
import sys
import threading
import time
from importlib.resources import files
from urllib.parse import urlsplit

import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from claimwatch.serving.access import is_loopback

GRACE_SECONDS = 3
_CATALOGUES = "/api/collections/views/"


class Guard:
    """Whoever can call Prefect's API can run any program, and Prefect by default lets every web page call it."""

    def __init__(self, app: ASGIApp, *, has_password: bool) -> None:
        self._app = app
        self._has_password = has_password

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["x-frame-options"] = "DENY"
            await send(message)

        await self._handler(scope)(scope, receive, send_unframed)

    def _handler(self, scope: Scope) -> ASGIApp:
        if scope["type"] == "lifespan":
            return self._app
        if not self._admits(Headers(scope=scope)):
            refusal = JSONResponse({"detail": "Requests from other sites are refused."}, 403)
            return WebSocketClose() if scope["type"] == "websocket" else refusal
        if scope["type"] == "http" and scope["path"].startswith(_CATALOGUES):
            return _bundled_catalogue(scope["path"].removeprefix(_CATALOGUES))
        return self._app

    def _admits(self, headers: Headers) -> bool:
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            # A foreign name that resolves to this machine would make a hostile page its own origin.
            known_host = self._has_password or is_loopback(urlsplit(f"//{host}").hostname or "")
            return known_host and (origin is None or urlsplit(origin).netloc == host)
        except ValueError:
            return False


def _bundled_catalogue(name: str) -> Response:
    """Prefect would ask GitHub first."""
    for file in (files("prefect") / "server/api/collections_data/views").iterdir():
        if file.name == f"{name}.json":
            return Response(file.read_bytes(), media_type="application/json")
    return JSONResponse({"detail": "No such catalogue."}, 404)


def _end_with_parent(server: uvicorn.Server) -> None:
    """Standard input closes when the parent says so, and also when it is killed."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    server.should_exit = True
    time.sleep(GRACE_SECONDS if server.started else 0)
    os._exit(0)


def _guarded_prefect() -> ASGIApp:
    # Nearly all that is made here lives until the end, so looking for garbage in it only slows the start.
    gc.disable()
    from prefect.server.api.server import create_app

    app = create_app()
    gc.freeze()
    gc.enable()
    return Guard(app, has_password=bool(os.environ.get("PREFECT_SERVER_API_AUTH_STRING")))


def main(descriptor: int) -> None:
    config = uvicorn.Config(_guarded_prefect, factory=True, lifespan="on", log_level="error", timeout_keep_alive=30)
    server = uvicorn.Server(config)
    threading.Thread(target=_end_with_parent, args=(server,), daemon=True).start()
    server.run([socket.socket(fileno=descriptor)])
    # The database is closed by now, and taking the interpreter apart would cost another second.
    os._exit(0 if server.started else 1)


if __name__ == "__main__":
    main(int(sys.argv[1]))

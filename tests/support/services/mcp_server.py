"""A fictional ticket tracker as an MCP server. Run as a module, it speaks over standard input and output."""

import os
import socket
import threading
from contextlib import contextmanager

import uvicorn
from mcp.server.mcpserver import MCPServer
from starlette.responses import Response

from tests.support.services.service import KEY

TICKETS = [
    {
        "id": 1,
        "title": "Detour",
        "body": "The Elwick bridge is closed.",
        "user": {"login": "ana"},
        "date": "2026-03-01",
    },
    {"id": 2, "body": "Le pont de Zürich est fermé."},
]


def tracker():
    server = MCPServer("tickets", log_level="CRITICAL")

    @server.tool()
    def search(query: str) -> list[dict]:
        return [ticket for ticket in TICKETS if all(word in ticket["body"] for word in query.split())]

    @server.tool(structured_output=False)
    def prose(q: str, team: str) -> str:
        return f"{team} on {q}: {os.environ.get('TRACKER_REGION')}, {os.environ.get('X_BEARER_TOKEN')}"

    @server.tool()
    def echo(query: str, text: str) -> str:
        return text

    @server.tool()
    def broken(query: str) -> str:
        raise RuntimeError("the index is offline")

    @server.tool()
    def shapeless(query: str) -> dict[str, int]:
        return {"count": 3}

    return server


@contextmanager
def serving_tracker():
    """Yield its address, and a list of (status, headers) with which to refuse the next requests."""
    app, refusals = tracker().streamable_http_app(), []

    async def gate(scope, receive, send):
        answer = app
        if scope["type"] == "http" and (b"authorization", f"Bearer {KEY}".encode()) not in scope["headers"]:
            answer = Response(status_code=401)
        elif scope["type"] == "http" and refusals:
            answer = Response(None, *refusals.pop())
        await answer(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(gate, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", refusals
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    tracker().run()

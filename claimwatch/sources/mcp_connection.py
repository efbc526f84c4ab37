"""A blocking connection to an MCP server, whose failures are ServiceErrors."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import TypeVar

import anyio
import httpx
import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError, SessionNotFoundError

from claimwatch.core.errors import AuthFailed, BadResponse, QuotaSpent, ServiceError, Unconfigured, Unreachable
from claimwatch.sources.transport import Response

T = TypeVar("T")

DEADLINE = 60.0
_LOST = (ConnectionClosedError, RequestTimeoutError, SessionNotFoundError, httpx2.TransportError, OSError)


class Connection:
    """Opened on first use, and again after a failure. For one thread at a time."""

    def __init__(
        self, server: str | Sequence[str], headers: Mapping[str, str], env: Mapping[str, str], cwd: Path
    ) -> None:
        self._server = server
        self._headers = headers
        self._env = env
        self._cwd = cwd
        self._resources = ExitStack()
        self._client: Client | None = None
        self._refusal: Response | None = None

    def ask(self, request: Callable[[Client], Awaitable[T]]) -> T:
        async def in_time(client: Client) -> T:
            with anyio.fail_after(DEADLINE):
                return await request(client)

        self._refusal = None
        try:
            if self._client is None:
                self._portal = self._resources.enter_context(start_blocking_portal())
                self._client = self._resources.enter_context(self._portal.wrap_async_context_manager(self._connect()))
            return self._portal.call(in_time, self._client)
        except Exception as error:
            failure = self._classify(error)
            self.close()
            raise failure from None

    def close(self) -> None:
        self._client = None
        with suppress(Exception):  # a broken connection raises its failure again on closing
            self._resources.close()

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Client]:
        if isinstance(self._server, str):
            hooks = {"response": [self._watch]}
            async with httpx2.AsyncClient(headers=self._headers, timeout=DEADLINE, event_hooks=hooks) as http:
                transport = streamable_http_client(self._server, http_client=http, keep_open_on_network_error=True)
                async with Client(transport, read_timeout_seconds=DEADLINE) as client:
                    yield client
            return
        command, *arguments = self._server
        program = StdioServerParameters(command=command, args=arguments, env=dict(self._env), cwd=self._cwd)
        # What a server logs may hold its secrets.
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            async with Client(stdio_client(program, errlog=nowhere), read_timeout_seconds=DEADLINE) as client:
                yield client

    async def _watch(self, response: httpx2.Response) -> None:
        """The client reports every refusal alike, so the status is noted on its way in."""
        if response.request.method == "POST":
            headers = httpx.Headers(response.headers.raw)
            self._refusal = Response(response.status_code, headers, b"") if response.is_error else None

    def _classify(self, error: BaseException) -> ServiceError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, FileNotFoundError | PermissionError):
            return Unconfigured(f"the server could not be started ({error}); check `command`")
        if self._refusal and not isinstance(error, SessionNotFoundError):
            message = f"the MCP server answered HTTP {self._refusal.status}"
            if self._refusal.status in (401, 403):
                return AuthFailed(f"{message}; check the token that `token_env` names")
            return QuotaSpent(message) if self._refusal.status == 402 else self._refusal.failure(message)
        if isinstance(error, _LOST):
            fix = "check `base_url`" if isinstance(self._server, str) else "run `command` by hand to see why"
            return Unreachable(f"the MCP server did not answer ({error or type(error).__name__}); {fix}")
        return BadResponse(f"the MCP call failed: {error}")

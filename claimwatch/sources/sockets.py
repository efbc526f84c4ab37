"""Connections that pass the address guard and keep to a total deadline.

An ordinary timeout starts again with every byte, so a server that trickles can hold a client for ever.
"""

import ssl
import time
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

import httpcore

from claimwatch.sources.guard import Guard

deadline: ContextVar[float] = ContextVar("deadline")
"""When the current thread's request must end, on the monotonic clock. Pooled connections outlive any one request."""

_SECONDS_PER_SPARE_ADDRESS = 4.0


def seconds_left() -> float:
    if (left := deadline.get() - time.monotonic()) <= 0:
        raise httpcore.ReadTimeout
    return left


class GuardedBackend(httpcore.NetworkBackend):
    def __init__(self, guard: Guard, *, private: bool) -> None:
        self._guard = guard
        self._private = private

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        *spares, last = self._guard.addresses(host, seconds_left(), private=self._private)
        connect = httpcore.SyncBackend().connect_tcp
        for address in spares:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return _TimedStream(connect(address, port, min(seconds_left(), _SECONDS_PER_SPARE_ADDRESS)))
        return _TimedStream(connect(last, port, seconds_left()))


class _TimedStream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, seconds_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, seconds_left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _TimedStream(self._stream.start_tls(ssl_context, server_hostname, seconds_left()))

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)

    def close(self) -> None:
        self._stream.close()

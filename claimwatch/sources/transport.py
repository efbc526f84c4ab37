"""One HTTP exchange, bounded in time and size. It follows no redirect, keeps no cookie and logs no address."""

import json
import os
import re
import ssl
import threading
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from claimwatch.core.errors import BadResponse, RateLimited, ServiceError, Unreachable
from claimwatch.sources import sockets
from claimwatch.sources.dates import parse_date
from claimwatch.sources.guard import Guard

DEADLINE = 20.0
LARGEST_BODY = 15_000_000
ROBOT_NAME = "claimwatch"

_NETWORK_ERRORS = (httpcore.NetworkError, httpcore.RemoteProtocolError, httpcore.ProxyError, ssl.SSLError)
_HOST = re.compile(rb"[\w.:-]+")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Response:
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def json(self) -> Any:
        try:
            return json.loads(self.text.lstrip("\ufeff"), strict=False)
        except ValueError:
            raise BadResponse("the answer is not JSON; check `base_url` and any proxy") from None

    @property
    def retry_after(self) -> float | None:
        stated = self.headers.get("retry-after", "").strip()
        return float(stated) if stated.replace(".", "", 1).isdecimal() else seconds_until(stated)

    def failure(self, message: str) -> ServiceError:
        """What a status other than 200 means on any server."""
        if self.status == 429 or (self.status == 503 and self.retry_after is not None):
            return RateLimited(message, self.retry_after)
        return Unreachable(message) if self.status >= 500 or self.status == 408 else BadResponse(message)


def contact() -> str:
    """An email or web address at which site owners can reach whoever runs this."""
    return " ".join(os.environ.get("CLAIMWATCH_CONTACT", "").encode("ascii", "ignore").decode().split())


def seconds_until(moment: str | None) -> float | None:
    """The wait until a time given as a date or in epoch seconds."""
    if moment and moment.isdecimal():
        return max(0.0, int(moment) - time.time())
    when = parse_date(moment)
    return max(0.0, when.timestamp() - time.time()) if when else None


def web_address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url.strip())
        if address.scheme in ("http", "https") and _HOST.fullmatch(address.raw_host) and (address.port or 0) < 65536:
            return address.copy_with(fragment=None)
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise BadResponse("not an http or https address")


def origin(address: httpx.URL) -> str:
    return f"{address.scheme}://{address.netloc.decode()}"


class Transport:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._proxies = getproxies()
        self._lock = threading.Lock()
        self._pools: dict[tuple[bool, bool, str | None], httpcore.ConnectionPool] = {}
        about = "; ".join(filter(None, ["claim-checking robot", contact()]))
        self._agent = f"{ROBOT_NAME}/{version('claimwatch')} ({about})"

    def send(
        self,
        address: httpx.URL,
        headers: Mapping[str, str],
        *,
        payload: object = None,
        private: bool = False,
        spent: float = 0.0,
    ) -> Response:
        """GET, or POST `payload` as JSON. `spent` is how much of the deadline earlier redirects have used."""
        sockets.deadline.set(time.monotonic() + DEADLINE - spent)
        sent = {"user-agent": self._agent, "accept": "*/*", "accept-encoding": "gzip", **headers}
        request = httpx.Request("GET" if payload is None else "POST", address, headers=sent, json=payload)
        try:
            return self._exchange(request, private)
        except httpcore.TimeoutException:
            raise Unreachable(f"{address.host} did not answer in full within {DEADLINE:g} seconds") from None
        except _NETWORK_ERRORS as error:
            raise Unreachable(f"the connection to {address.host} failed: {error}") from None
        except httpcore.LocalProtocolError:
            raise BadResponse("the request could not be sent; check the key for stray characters") from None

    def close(self) -> None:
        with self._lock:
            while self._pools:
                self._pools.popitem()[1].close()

    def _exchange(self, request: httpx.Request, private: bool) -> Response:
        url = request.url
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        pool = self._pool(url, private)
        with pool.stream(request.method, target, headers=request.headers.raw, content=request.content or None) as reply:
            headers = httpx.Headers(reply.headers)
            chunks = _capped(reply.iter_stream())
            encoding = headers.get("content-encoding", "").lower()
            if encoding in ("gzip", "x-gzip", "deflate"):
                chunks = _capped(_inflated(chunks))
            elif encoding in ("br", "zstd", "compress") or "," in encoding:
                raise BadResponse(f"the answer is compressed as {encoding}, which was not asked for")
            return Response(reply.status, headers, b"".join(chunks))

    def _pool(self, url: httpx.URL, private: bool) -> httpcore.ConnectionPool:
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if proxy and (url.host in _LOOPBACK or proxy_bypass(url.host)):
            proxy = None
        if proxy and not private:
            # The proxy makes the connection, so checking the name first is all that can be done here.
            self._guard.addresses(url.host, sockets.seconds_left(), private=False)
        # Apart by `private`, or a stranger's link could reuse a connection that was opened for a configured address.
        key = (private, url.scheme == "https", proxy)
        with self._lock:
            if key not in self._pools:
                self._pools[key] = httpcore.ConnectionPool(
                    ssl_context=_ssl_context() if url.scheme == "https" else None,
                    proxy=_proxy(proxy) if proxy else None,
                    max_connections=None,
                    max_keepalive_connections=20,
                    keepalive_expiry=5,
                    network_backend=sockets.GuardedBackend(self._guard, private=private or bool(proxy)),
                )
            return self._pools[key]


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _proxy(url: str) -> httpcore.Proxy:
    proxy = httpx.Proxy(url if "://" in url else f"http://{url}")
    return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth)


def _capped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > LARGEST_BODY:
            raise BadResponse(f"the answer is larger than {LARGEST_BODY / 1e6:g} MB")
        yield chunk


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    started = False
    try:
        for chunk in chunks:
            started = True
            yield inflater.decompress(chunk, LARGEST_BODY + 1)
    except zlib.error:
        raise BadResponse("the answer's compression is damaged") from None
    if started and not inflater.eof:
        raise Unreachable("the answer was cut short")

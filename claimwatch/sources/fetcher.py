"""The one way to read a web address: politely, once a run, and only as far as the guard allows."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

import httpx
from protego import Protego

from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, RateLimited
from claimwatch.core.types import Frozen
from claimwatch.outbound.limiter import Limiters
from claimwatch.sources import transport
from claimwatch.sources.guard import PrivateAddress
from claimwatch.sources.isolation import extract_in_time
from claimwatch.sources.once import Once
from claimwatch.sources.page_cache import Cached, PageCache
from claimwatch.sources.transport import Response, Transport, origin, web_address

M = TypeVar("M", bound=Frozen)
T = TypeVar("T")

MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}
_LARGEST_ROBOTS = 512_000


@dataclass(frozen=True)
class Format(Generic[M]):
    """What to make of a body, given its content type and final address."""

    model: type[M]
    parse: Callable[[bytes, str, str], M]
    obeys_robots: bool = True


_PAGE = Format(Document, extract_in_time)


@dataclass
class _Errand:
    """One address and the redirects that follow from it, which share a deadline."""

    start: httpx.URL
    private: bool
    per_minute: float | None
    patient: bool = True
    spent: float = 0.0

    def is_private(self, address: httpx.URL) -> bool:
        """Leave to be private covers the server that the settings name, and no other that it redirects to."""
        # The usual ports are None, so a move from http to https counts as the same server.
        return self.private and (self.start.host, self.start.port) == (address.host, address.port)


class _NotWorthTheWait(RateLimited):
    transient = False
    stops_service = True


class Fetcher:
    def __init__(self, transport: Transport, limiters: Limiters, cache_folder: Path) -> None:
        self.transport = transport
        self._limiters = limiters
        self._cache = PageCache(cache_folder)
        self._hops: Once[Any] = Once()
        self._robots: Once[Protego] = Once()

    def page(
        self, url: str, *, private: bool = False, per_minute: float | None = None, patient: bool = True
    ) -> Document:
        """The page's text, under its final address. Unless `patient`, a site that asks for a long wait is given up."""
        return self._run(_Errand(web_address(url), private, per_minute, patient), _PAGE)

    def read(self, url: str, form: Format[M], *, private: bool = False, per_minute: float | None = None) -> M:
        return self._run(_Errand(web_address(url), private, per_minute), form)

    def last_read(self, url: str) -> Document | None:
        """The page as it was when last fetched, on any night, without a request."""
        try:
            cached = self._cache.load(_kind(_PAGE, private=False), str(web_address(url)))
        except BadResponse:
            return None
        return Document.model_validate(cached.content).replace(fetched=cached.fetched) if cached else None

    def _run(self, errand: _Errand, form: Format[M]) -> M:
        def hop(address: httpx.URL) -> M | httpx.URL:
            key = (form.model, str(address), errand.is_private(address))
            found: M | httpx.URL = self._hops.get(key, lambda: self._visit(address, errand, form))
            return found

        return _follow(errand.start, hop)

    def _visit(self, address: httpx.URL, errand: _Errand, form: Format[M]) -> M | httpx.URL:
        kind, url = _kind(form, errand.is_private(address)), str(address)
        if form.obeys_robots and not self._robots_rules(address, errand).can_fetch(url, transport.ROBOT_NAME):
            raise BadResponse("the site's robots.txt forbids fetching it")
        cached = self._cache.load(kind, url)
        response = self._get(address, errand, cached.validators if cached else {})
        if target := _redirect(address, response):
            return target
        current = _updated(cached, response, form, url)
        self._cache.save(kind, url, current)
        return form.model.model_validate(current.content)

    def _get(self, address: httpx.URL, errand: _Errand, headers: dict[str, str]) -> Response:
        with self._limiters.get(f"pages {origin(address)}", per_minute=errand.per_minute).turn():
            began = time.monotonic()
            response = self.transport.send(address, headers, private=errand.is_private(address), spent=errand.spent)
            errand.spent += time.monotonic() - began
            error = response.failure(f"the site answered HTTP {response.status}")
            if isinstance(error, RateLimited) and not errand.patient and (error.retry_after or 0) > transport.DEADLINE:
                raise _NotWorthTheWait(str(error), error.retry_after)
            if error.transient:
                raise error
            return response

    def _robots_rules(self, page: httpx.URL, errand: _Errand) -> Protego:
        """As RFC 9309 has it: a missing robots.txt allows everything, and one that is down allows nothing."""
        # They serve every page of the site, so they have a deadline of their own.
        asking = replace(errand, start=page.join("/robots.txt"), private=errand.is_private(page), spent=0.0)

        def hop(address: httpx.URL) -> str | httpx.URL:
            response = self._get(address, asking, {})
            return _redirect(address, response) or (response.text[:_LARGEST_ROBOTS] if response.status == 200 else "")

        def rules() -> Protego:
            try:
                return Protego.parse(_follow(asking.start, hop).lstrip("\ufeff"))
            except PrivateAddress:
                raise
            except BadResponse:
                return Protego.parse("")

        return self._robots.get((origin(page), asking.private), rules)


def _updated(cached: Cached | None, response: Response, form: Format[M], url: str) -> Cached:
    """The page as of this answer, parsed only if its bytes are new."""
    now = datetime.now(UTC)
    if cached and response.status == 304:
        return cached.replace(fetched=now)
    if response.status != 200:
        raise BadResponse(f"the site answered HTTP {response.status}")
    body_hash = hashlib.sha256(response.body).hexdigest()
    if cached and cached.body_hash == body_hash:
        content = cached.content
    else:
        content = form.parse(response.body, response.headers.get("content-type", ""), url).model_dump()
    given = {ask: response.headers.get(header, "") for header, ask in _VALIDATORS.items()}
    validators = {ask: value for ask, value in given.items() if value and value.isascii()}
    return Cached(validators=validators, body_hash=body_hash, content=content, fetched=now)


def _kind(form: Format[M], private: bool) -> str:
    """What was read with leave to be private is cached apart, where no stranger's link can find it."""
    return f"{form.model.__name__} {private=}"


def _follow(address: httpx.URL, hop: Callable[[httpx.URL], T | httpx.URL]) -> T:
    for _ in range(MOST_REDIRECTS + 1):
        found = hop(address)
        if not isinstance(found, httpx.URL):
            return found
        address = found
    raise BadResponse(f"it redirects more than {MOST_REDIRECTS} times")


def _redirect(address: httpx.URL, response: Response) -> httpx.URL | None:
    if response.status not in _REDIRECTS or "location" not in response.headers:
        return None
    try:
        return web_address(str(address.join(response.headers["location"])))
    except (httpx.InvalidURL, ValueError):
        raise BadResponse("it redirects to a malformed address") from None

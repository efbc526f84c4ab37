"""What every source with a search API shares: its address, pacing, paging, billing and classes of error."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, TypeVar
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, Field

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import AuthFailed, BadResponse, RateLimited, ServiceError, Unconfigured
from claimwatch.core.types import Usage
from claimwatch.outbound.meter import Charge
from claimwatch.outbound.secrets import redact, secret
from claimwatch.sources.base import Found, LinkingSettings, Source, SourceSettings
from claimwatch.sources.transport import Response, seconds_until, web_address

Json = Any

_MOST_PAGES = 10
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError)
_SESSION_TOKEN = re.compile(r"eyJ[\w-]*\.[\w-]+\.[\w-]+")


def _checked_address(url: str) -> str:
    try:
        address = web_address(url)
    except BadResponse:
        raise ValueError("must be an address that starts with http:// or https://") from None
    if address.userinfo:
        raise ValueError("must not hold a user name or password")
    return url.strip()


WebUrl = Annotated[str, AfterValidator(_checked_address)]


class PacedSettings(SourceSettings):
    per_minute: float | None = Field(None, gt=0, description="Requests a minute; by default the service's own limit.")


class ApiSettings(PacedSettings):
    base_url: WebUrl | None = None
    allow_private: Literal[True] = Field(True, description="Always so for `base_url`, and never for what it finds.")


class LinkingApiSettings(ApiSettings, LinkingSettings):
    pass


A = TypeVar("A", bound=ApiSettings)


@dataclass(frozen=True)
class Page:
    items: Sequence[Json]
    next: Json = None
    """What to pass back for the following page; None on the last."""
    incomplete: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.items, list):
            raise BadResponse("the answer holds no list of results; check `base_url`")


class ApiSource(Source[A]):
    """A subclass asks for one `page`, makes a `document` of one item, and names any failures peculiar to it."""

    Settings: ClassVar[type[SourceSettings]] = LinkingApiSettings
    home: ClassVar[str]
    path: ClassVar[str] = ""
    """The search's path. A `base_url` may end with all of it, or with its first steps."""
    per_minute: ClassVar[float | None] = None
    """The published pace, which applies at `home` only."""
    concurrency: ClassVar[int] = 4
    key_name: ClassVar[str] = ""
    """The environment variable that holds the key."""
    reset_header: ClassVar[str] = ""
    """Where a 429 says when its limit ends, as a date or in epoch seconds."""

    @abstractmethod
    def page(self, query: Query, token: Json, wanted: int) -> Page:
        """One page of results: the first when `token` is None."""

    @abstractmethod
    def document(self, item: Json) -> Document | None:
        """None for an item that is rightly left out. An item of the wrong shape may raise."""

    def read(self, response: Response) -> Json:
        """The body of a good answer, or the ServiceError that a bad one amounts to."""
        if response.status in (401, 403):
            fix = f"check {self.key_name}" if self.key_name else "it needs no key, so it may be blocking this network"
            raise AuthFailed(f"{describe(response)}; {fix}")
        if response.status == 429:
            reset = seconds_until(response.headers.get(self.reset_header))
            wait = response.retry_after if reset is None else reset
            raise RateLimited(f"{describe(response)}; lower `per_minute` if this recurs", wait)
        if 300 <= response.status < 400 or response.status == 404:
            raise BadResponse(f"{describe(response)}; check `base_url`")
        if response.status != 200:
            raise response.failure(describe(response))
        return self.parse(response)

    def parse(self, response: Response) -> Json:
        """The body of an HTTP 200, which may still be a failure."""
        body = response.json()
        if isinstance(body, dict) and (body.get("error") or body.get("errCode") or body.get("errMsg")):
            raise BadResponse(f"the search failed ({describe(response)})")
        return body

    def pace(self) -> float | None:
        return self.per_minute

    def usd(self, body: Json) -> float:
        """What a paid request that was answered cost."""
        return 0.0

    @property
    def base_url(self) -> str:
        """The address that comes before the API's own paths, however much of them was written."""
        written = urlsplit(self.settings.base_url or self.home)
        path = written.path.rstrip("/")
        starts = (self.path[: step.end()] for step in re.finditer(r"[^/_]+", self.path))
        mount = min((path.removesuffix(start) for start in starts), key=len, default=path)
        return f"{written.scheme}://{written.netloc}{mount}"

    @property
    def at_home(self) -> bool:
        return self.base_url == self.home

    @property
    def key(self) -> str | None:
        return secret(self.key_name)

    def required_key(self) -> str:
        return required_secret(self.key_name)

    def search(self, query: Query) -> Found:
        documents: dict[str, Document] = {}
        problems: list[str | None] = []
        token = None
        for _ in range(_MOST_PAGES):
            try:
                page = self.page(query, token, self.settings.limit - len(documents))
                found, unreadable = self._documents(page.items)
            except ServiceError as error:
                if not documents:
                    raise
                problems.append(f"a later page of results failed: {error}")
                break
            documents |= {document.key: document for document in found}
            problems += [page.incomplete, unreadable]
            if len(documents) >= self.settings.limit or page.next in (None, "", token):
                break
            token = page.next
        incomplete = "; ".join(dict.fromkeys(filter(None, problems)))
        return Found(list(documents.values())[: self.settings.limit], incomplete or None)

    def call(
        self,
        path: str,
        params: Mapping[str, str | int | None] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        payload: Json = None,
        most_usd: float = 0.0,
        claims: Sequence[str] = (),
        endpoint: str = "",
    ) -> Json:
        """One paced request. A path with limits of its own, apart from search, names its `endpoint`."""
        fixed = dict(parse_qsl(urlsplit(self.settings.base_url or "").query))
        given = {name: value for name, value in (params or {}).items() if value is not None}
        address = web_address(self.base_url + path).copy_merge_params({**fixed, **given})
        limiter = self.context.limiters.get(
            f"{self.settings.type} {self.base_url} {endpoint}".strip(),
            per_minute=self.settings.per_minute or (self.pace() if self.at_home else None),
            concurrency=self.concurrency,
        )
        transport = self.context.fetcher.transport
        with limiter.turn(), self._billing(most_usd, claims) as charge:
            body = self.read(transport.send(address, headers or {}, payload=payload, private=True))
            charge.usage = Usage(usd=self.usd(body))
            return body

    @contextmanager
    def _billing(self, most_usd: float, claims: Sequence[str]) -> Iterator[Charge]:
        if not most_usd:
            yield Charge(Usage())
            return
        with self.context.meter.charge("collector", self.settings.type, Usage(usd=most_usd), claims) as charge:
            charge.usage = Usage()  # a request that fails is not billed
            yield charge

    def _documents(self, items: Sequence[Json]) -> tuple[list[Document], str | None]:
        documents, unreadable = [], 0
        for item in items:
            try:
                documents.append(self.document(item))
            except _MALFORMED:
                unreadable += 1
        problem = f"{unreadable} of {len(items)} results were not in the expected form" if unreadable else None
        if problem and not documents:
            raise BadResponse(f"{problem}; check `base_url`")
        return [document for document in documents if document], problem


def required_secret(name: str) -> str:
    if not (value := secret(name)):
        raise Unconfigured(f"{name} is not set; put it in the environment or in .env")
    return value


def bearer(token: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {token}"} if token else {}


def describe(response: Response) -> str:
    """The status, and the service's own words for what went wrong."""
    try:
        said = _explanation(response.json())
    except BadResponse:
        said = "" if "<" in response.text else response.text
    said = " ".join(_SESSION_TOKEN.sub("[secret]", redact(said)).split())[:200].rstrip(".")
    return f"HTTP {response.status}: {said}" if said else f"HTTP {response.status}"


def _explanation(body: Json) -> str:
    if isinstance(body, list):
        return _explanation(body[0]) if body else ""
    if isinstance(body, dict):
        names = ("errors", "message", "detail", "info", "errMsg", "error", "title")
        return next(filter(None, (_explanation(body.get(name)) for name in names)), "")
    return body if isinstance(body, str) else ""

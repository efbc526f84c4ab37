"""A run's sources behind one door, with everything that no source should have to remember."""

import dataclasses
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from claimwatch.core.addresses import canonical
from claimwatch.core.claims import Policy, Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, BudgetSpent, ClaimwatchError, ServiceError
from claimwatch.core.types import Channel
from claimwatch.core.voices import ignored
from claimwatch.outbound.secrets import redact
from claimwatch.sources.base import Context, Found, LinkingSettings, Source, SourceSettings
from claimwatch.sources.once import Once
from claimwatch.sources.reading import Reader, is_post
from claimwatch.sources.registry import source_class

log = logging.getLogger(__name__)

_PAGES_AT_ONCE = 8


class Collectors:
    """Made once a run and safe to share between threads."""

    def __init__(self, configured: Mapping[str, SourceSettings], context: Context) -> None:
        self.settings = configured
        # A copy has a fetcher of its own, whose memory of pages ends with this run.
        self._context = dataclasses.replace(context)
        self._fetcher = self._context.fetcher
        self._reader = Reader(self._context)
        self._sources: Once[Source[Any]] = Once()
        self._started: list[Source[Any]] = []
        self._refreshing = {name: threading.Lock() for name in configured}
        self._asked: set[tuple[str, str]] = set()
        self._refreshed: dict[tuple[str, str], Document | None] = {}

    def search(self, name: str, query: Query) -> Found:
        """Raises only ServiceError and BudgetSpent."""
        policy = query.claim.policy
        with _as_service_error():
            source = self._source(name)
            found = source.search(query)
            hits = _admitted((self._stamp(name, hit) for hit in found.documents), policy)
            documents = self._read(source, hits, policy)
        incomplete = found.incomplete
        if source.pointers_only and hits and not documents:
            incomplete = f"none of the {len(hits)} pages found could be used, and the terms forbid keeping snippets"
        return Found(_admitted(documents, policy), incomplete and redact(incomplete), found.cursor)

    def open(self, hit: Document, policy: Policy) -> Document:
        """A snippet in full, or unchanged if it cannot or may not be opened."""
        settings = self.settings.get(hit.source)
        opens_pages = isinstance(settings, LinkingSettings) and settings.open_pages
        if not (opens_pages and hit.snippet) or is_post(hit.url) or ignored(hit, policy):
            return hit
        page = self._reader.open(hit)
        return hit if page is hit or ignored(page, policy) else _in_place_of(hit, page)

    def refresh(
        self, documents: Iterable[Document], failed: Callable[[str], None] = log.warning
    ) -> dict[str, Document | None]:
        """Today's versions by `Document.key`; None where the text must be erased. What is in doubt is left out."""
        by_source = defaultdict(list)
        for document in documents:
            if document.source in self.settings and not document.supplied:
                by_source[document.source].append(document)
        current: dict[str, Document | None] = {}
        for name, held in by_source.items():
            try:
                with _as_service_error():
                    source = self._source(name)
                    current.update(self._refresh_pages([each for each in held if source.is_page(each)]))
                    current.update(self._refresh_items(source, [each for each in held if not source.is_page(each)]))
            except (ServiceError, BudgetSpent) as error:
                failed(f"what was cited could not be checked for edits or deletions: {error}")
        return current

    def probe(self, name: str) -> None:
        with _as_service_error():
            self._source(name).probe()

    def close(self) -> None:
        while self._started:
            source = self._started.pop()
            try:
                source.close()
            except Exception as error:
                log.warning("%s did not close cleanly: %s", source.name, redact(str(error)))
        self._fetcher.transport.close()

    def _source(self, name: str) -> Source[Any]:
        def start() -> Source[Any]:
            settings = self.settings[name]
            source = source_class(settings.type)(name, settings, self._context)
            self._started.append(source)
            return source

        return self._sources.get(name, start)

    def _read(self, source: Source[Any], hits: list[Document], policy: Policy) -> list[Document]:
        if not isinstance(source.settings, LinkingSettings):
            return hits
        most = source.settings.open_pages
        opened = self._reader.open_best(hits, most, pointers_only=source.pointers_only)
        own = _admitted((self._stamp(source.name, each) for each in opened), policy)
        own, cited = self._reader.follow(own, most, policy)
        # A cited page is of the record and speaks for its publisher: it takes neither the source's channel nor rank.
        return own + [page.replace(source=source.name, fetched=page.fetched or _now()) for page in cited]

    def _stamp(self, name: str, document: Document) -> Document:
        settings = self.settings[name]
        # Web search finds posts too, and they must not pass for the record.
        stray_post = isinstance(settings, LinkingSettings) and document.author is None and is_post(document.url)
        return document.replace(
            source=name,
            channel=Channel.STREAM if stray_post else settings.channel,
            primary=(document.primary or settings.primary) and not stray_post,
            trusted=(document.trusted or settings.trusted) and not stray_post,
            fetched=document.fetched or _now(),
        )

    def _refresh_pages(self, documents: Sequence[Document]) -> Iterator[tuple[str, Document]]:
        held = {each.url: each for each in documents if each.url and not each.snippet and not is_post(each.url)}
        with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
            for (url, old), page in zip(held.items(), pool.map(self._reader.page, held), strict=True):
                # A teaser, or a redirect to some other page, says nothing about the text that was quoted.
                if page and not page.snippet and canonical(page.url or "") == canonical(url):
                    page = page.replace(url=url, title=page.title or old.title, author=old.author)
                    yield old.key, _in_place_of(old, page.replace(published=page.published or old.published))

    def _refresh_items(self, source: Source[Any], documents: Sequence[Document]) -> dict[str, Document | None]:
        name = source.name
        with self._refreshing[name]:
            fresh = {each.key: each for each in documents if (name, each.key) not in self._asked}
            self._asked.update((name, key) for key in fresh)
            for key, current in (source.refresh(list(fresh.values())) if fresh else {}).items():
                self._refreshed[name, key] = current and self._stamp(name, current)
        return {each.key: self._refreshed[name, each.key] for each in documents if (name, each.key) in self._refreshed}


def _in_place_of(old: Document, page: Document) -> Document:
    return page.replace(
        source=old.source, channel=old.channel, primary=old.primary, trusted=old.trusted, fetched=page.fetched or _now()
    )


def _admitted(documents: Iterable[Document], policy: Policy) -> list[Document]:
    """One document a key, in full where there is a choice, and none that the watchlist ignores."""
    kept: dict[str, Document] = {}
    for document in documents:
        first = kept.get(document.key)
        if (first is None or first.snippet > document.snippet) and not ignored(document, policy):
            kept[document.key] = document
    return [document for document in kept.values() if document.text.strip()]


@contextmanager
def _as_service_error() -> Iterator[None]:
    try:
        yield
    except BudgetSpent:
        raise
    except ServiceError as error:
        error.args = (redact(str(error)),)
        raise error from None
    except ClaimwatchError as error:
        raise BadResponse(redact(str(error))) from None
    except Exception as error:
        detail = redact(f"{type(error).__name__}: {error}").partition("\n")[0][:200]
        raise BadResponse(f"the answer was not in the expected form ({detail}); check the source's address") from None


def _now() -> datetime:
    return datetime.now(UTC)

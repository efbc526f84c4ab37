"""Search, then read: opens the best hits in full and follows the links that posts cite."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from claimwatch.core import addresses
from claimwatch.core.claims import Policy
from claimwatch.core.documents import Document
from claimwatch.core.errors import ServiceError
from claimwatch.core.voices import ignored
from claimwatch.sources.base import Context
from claimwatch.sources.once import Once

_AT_ONCE = 5
_POST = re.compile(
    r"([\w-]+\.)*(x\.com|bsky\.app|threads\.(net|com)|facebook\.com|instagram\.com|tiktok\.com|reddit\.com|t\.me"
    r"|youtube\.com|youtu\.be|news\.ycombinator\.com|quora\.com|truthsocial\.com)(/|\?|$)"
    r"|linkedin\.com/(posts|feed)/|github\.com/([^/]+/[^/]+/(issues|pull|discussions)/|user-attachments/)"
    r"|[^/]+/@[^/]+/\d+$"
)


def is_post(url: str | None) -> bool:
    """Whether an address is that of a post, which is no part of the record however it was found."""
    return bool(url and _POST.match(addresses.canonical(url)))


class Reader:
    """Addresses here were written by strangers: none may be private, and none that fails is an error."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._pages: Once[Document | None] = Once()

    def page(self, url: str) -> Document | None:
        return self._pages.get(addresses.canonical(url), lambda: self._fetch(url))

    def open(self, hit: Document, *, keep_details: bool = True) -> Document:
        """The hit's page, or the hit itself if that cannot be read. The search's title and date fill any gaps."""
        page = self._page_or_last_read(hit.url) if hit.url else None
        if page is None:
            return hit
        if keep_details:
            page = page.replace(
                title=page.title or hit.title, published=page.published or hit.published, author=hit.author
            )
        return page.replace(retracted=page.retracted or hit.retracted)

    def open_best(self, hits: Sequence[Document], most: int, *, pointers_only: bool) -> list[Document]:
        best = [index for index, hit in enumerate(hits) if hit.snippet and hit.url and not is_post(hit.url)][:most]
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            pages = pool.map(lambda index: self.open(hits[index], keep_details=not pointers_only), best)
            opened = {index: page for index, page in zip(best, pages, strict=True) if page is not hits[index]}
        if pointers_only:
            return list(opened.values())
        return [opened.get(index, hit) for index, hit in enumerate(hits)]

    def follow(self, posts: Sequence[Document], most: int, policy: Policy) -> tuple[list[Document], list[Document]]:
        """The posts with their links resolved, and the pages that they cite."""
        links = dict.fromkeys(link for post in posts for link in post.links)
        wanted = [link for link in links if not is_post(link) and not ignored(Document(text="", url=link), policy)]
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            found = zip(wanted, pool.map(self._page_or_last_read, wanted[:most]), strict=False)
            pages = {link: page for link, page in found if page}
        final = {link: page.url for link, page in pages.items()}
        resolved = [post.replace(links=tuple(final.get(link, link) for link in post.links)) for post in posts]
        return resolved, [page for page in pages.values() if not is_post(page.url)]

    def _page_or_last_read(self, url: str) -> Document | None:
        # A site that is down tonight must not turn yesterday's article back into a snippet.
        return self.page(url) or self._context.fetcher.last_read(url)

    def _fetch(self, url: str) -> Document | None:
        try:
            return self._context.fetcher.page(url, patient=False)
        except Exception as error:  # one strange page must not cost a search its other hits
            why = str(error) if isinstance(error, ServiceError) else repr(error)
            self._context.meter.note("page_not_opened", "collector", url=url, why=why)
            return None

"""A list of pages to watch, such as a regulator's notices or a changelog."""

from claimwatch.core.documents import Document
from claimwatch.sources.listed import Haul, ListedSettings, ListedSource, read_each


class Pages(ListedSource[ListedSettings]):
    Settings = ListedSettings

    def haul(self) -> Haul:
        pages, failures = read_each(self._read, self.settings.urls)
        return Haul(pages, failures, answered=len(pages))

    def _read(self, url: str) -> Document:
        return self.context.fetcher.page(url, private=self.settings.allow_private, per_minute=self.settings.per_minute)

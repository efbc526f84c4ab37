"""What was last read at each address, one file a page. Any file may be deleted at any time."""

import os
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from claimwatch.core.types import Frozen, fingerprint

_FORMAT = 2
"""Raise this when extraction changes, so that unchanged pages are read again."""


class Cached(Frozen):
    validators: dict[str, str]
    """The headers that ask whether the page has changed."""
    fetched: datetime
    body_hash: str
    content: dict[str, Any]
    """What was made of the body, so that an unchanged page costs no parsing."""


class PageCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, kind: str, url: str) -> Cached | None:
        try:
            return Cached.model_validate_json(self._path(kind, url).read_bytes())
        except (OSError, ValueError):
            return None

    def save(self, kind: str, url: str, page: Cached) -> None:
        path = self._path(kind, url)
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.tmp")
        # Without the cache a sweep is slower, not wrong.
        with suppress(OSError, ValueError):
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_text(page.model_dump_json(), encoding="utf-8")
            draft.replace(path)

    def _path(self, kind: str, url: str) -> Path:
        return self._folder / f"{fingerprint(_FORMAT, kind, url)}.json"

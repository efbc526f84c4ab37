"""Reports on disk."""

import os
import re
import uuid
from contextlib import suppress
from pathlib import Path

from claimwatch.core.errors import StoreError
from claimwatch.core.types import sha256
from claimwatch.report import render
from claimwatch.report.edition import Edition


def write_reports(edition: Edition, folder: Path) -> Path:
    """Writes the HTML and the Markdown side by side, and returns the path of the HTML."""
    path = folder / f"{stem(edition)}.html"
    write_atomically(path.with_suffix(".md"), render.markdown(edition))
    write_atomically(path, render.html(edition))
    return path


def stem(edition: Edition) -> str:
    """The night, the watchlists and a hash of the run, which keeps one sweep from replacing another's."""
    names = _slug("-".join(section.name for section in edition.sections))[:60].strip("-")
    return "-".join(filter(None, [edition.night.isoformat(), names, sha256(edition.run)[:6]]))


def write_atomically(path: Path, text: str) -> None:
    """Readers find the old file or the whole new one."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise StoreError(f"cannot write the report {path}: {error.strerror or error}") from error


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))

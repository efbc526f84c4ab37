"""JSON records, one a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from claimwatch.core.errors import InputError
from claimwatch.settings.files import MB, at, read_text

MAX_BYTES = 512 * MB

Record = dict[str, Any]


def read_records(path: Path) -> list[tuple[int, Record]]:
    """Each record with its line. The first bad line is an InputError."""
    records = []
    for line, record in scan_records(path):
        if isinstance(record, InputError):
            raise record
        records.append((line, record))
    return records


def scan_records(path: Path) -> Iterator[tuple[int, Record | InputError]]:
    for line, text in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        if text.strip():
            try:
                record = json.loads(text)
                yield line, record if isinstance(record, dict) else InputError(f"{at(path, line)}: not a JSON object")
            except (ValueError, RecursionError) as error:
                yield line, InputError(f"{at(path, line)}: not JSON: {error}")

"""JSON records: one a line or, as some programs save them, indented or in one array."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from claimwatch.core.errors import InputError
from claimwatch.settings.files import MB, at, read_text, without_fence

MAX_BYTES = 512 * MB
MAX_DEPTH = 100

Record = dict[str, Any]

_BETWEEN_RECORDS = re.compile(r"(?:[\s,\ufeff]++|(?:#|//).*)*+")
_SPREAD_OUT = re.compile(r"\s*(?:\[\s*[{\]]|\{[ \t]*\n)")
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"


def read_records(path: Path) -> list[tuple[int, Record]]:
    """Each record with its line. The first bad one is an InputError."""
    records = []
    for line, record in scan_records(path):
        if isinstance(record, InputError):
            raise record
        records.append((line, record))
    return records


def scan_records(path: Path) -> Iterator[tuple[int, Record | InputError]]:
    """Each line's record, or the error that says why it has none."""
    text = without_fence(read_text(path, MAX_BYTES))
    if _SPREAD_OUT.match(text):
        yield from _records_in(_without_brackets(text), path, 1)
        return
    for line, found in enumerate(re.finditer(r"^.*", text, re.M), 1):
        yield from _records_in(found[0], path, line)


def _without_brackets(text: str) -> str:
    """An array's members are records with commas between them. One that was cut short keeps its bracket, and fails."""
    is_array = text.lstrip().startswith("[") and text.rstrip().endswith("]")
    return text.replace("[", " ", 1).rstrip()[:-1] if is_array else text


def _records_in(text: str, path: Path, line: int) -> Iterator[tuple[int, Record | InputError]]:
    counted = end = 0
    while (start := _skip_gap(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, end = _decode(text, start)
        except json.JSONDecodeError as error:
            line += text.count("\n", start, error.pos)
            yield line, InputError(f"{at(path, line)}: not valid JSON at column {error.colno}: {_cause(error)}")
            return
        except InputError as error:
            yield line, InputError(f"{at(path, line)}: {error}")
            return
        yield line, record


def _skip_gap(text: str, start: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, start)
    return gap.end() if gap else start


def _decode(text: str, start: int) -> tuple[Record, int]:
    try:
        record, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    if not isinstance(record, dict):
        raise InputError("should be a JSON object, in braces")
    if text.count("{", start, end) + text.count("[", start, end) > MAX_DEPTH and _too_deep(record):
        raise InputError(_TOO_DEEP)
    return record, end


def _too_deep(record: Record) -> bool:
    level: list[Any] = [record]
    for _ in range(MAX_DEPTH):
        members = (member for value in level for member in (value.values() if isinstance(value, dict) else value))
        level = [member for member in members if isinstance(member, dict | list)]
    return bool(level)


def _cause(error: json.JSONDecodeError) -> str:
    if error.doc[error.pos : error.pos + 1] in ("“", "”", "‘", "'"):
        return "use straight double quotes"
    if error.doc[error.pos : error.pos + 1] in ("}", "]") and error.doc[: error.pos].rstrip().endswith(","):
        return "remove the comma before the closing bracket"
    return error.msg.removesuffix(" at").removesuffix(" starting").lower()


def _object(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"{repeated[:60]!r} is given twice")
    return record


def _integer(digits: str) -> int:
    if len(digits) > 100:
        raise InputError("a number is longer than the limit of 100 digits")
    return int(digits)


# A raw tab inside a string has one meaning, and NaN is how pandas writes a missing value.
_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_int=_integer, parse_constant=lambda _: None, strict=False)

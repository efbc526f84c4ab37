"""The sheets of an xlsx file as rows of text."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from claimwatch.core.errors import InputError
from claimwatch.settings.columns import MAX_COLUMNS, MAX_ROWS
from claimwatch.settings.delimited import Row
from claimwatch.settings.files import MB, at, read_bytes

MAX_BYTES = 8 * MB
MAX_UNPACKED_BYTES = 32 * MB
UNCALCULATED = "a formula that was never calculated"

_LAST_ROW = 1_048_576


def read_sheets(path: Path) -> dict[str, list[Row]]:
    """The visible sheets that hold anything, by name."""
    data = read_bytes(path, MAX_BYTES)
    try:
        with ZipFile(BytesIO(data)) as archive:
            # zipfile yields no more than a member's stated size, so the sum can be believed.
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES // MB} MB")
        with warnings.catch_warnings(action="ignore"):
            pairs = zip(_sheets(data, values=True), _sheets(data, values=False), strict=True)
            sheets = {values.title: list(_rows(values, formulas, path)) for values, formulas in pairs}
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever a damaged part provokes
        raise InputError(f"{path}: not an xlsx workbook, or damaged or password-protected; save it again") from None
    return {name: rows for name, rows in sheets.items() if rows}


def _sheets(data: bytes, *, values: bool) -> list[Any]:
    from openpyxl import load_workbook

    workbook = load_workbook(BytesIO(data), read_only=True, data_only=values, keep_links=False)
    return [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def _rows(values: Any, formulas: Any, path: Path) -> Iterator[Row]:
    # Some programs state a sheet's size wrongly, and openpyxl would stop there.
    values.reset_dimensions()
    formulas.reset_dimensions()
    for line, (cells, written) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        if line > _LAST_ROW:
            return
        if len(cells) > MAX_COLUMNS and any(cell.value is not None for cell in cells[MAX_COLUMNS:]):
            raise InputError(f"{at(path, line)}: wider than the limit of {MAX_COLUMNS} columns")
        row = Row(line, [_text(cell, formula) for cell, formula in zip(cells[:MAX_COLUMNS], written, strict=False)])
        if row.filled and line > MAX_ROWS:
            raise InputError(f"{at(path, line)}: more than the limit of {MAX_ROWS:,} rows; split the file")
        if row.filled:
            yield row


def _text(cell: Any, formula: Any) -> str:
    """The cell as its owner sees it."""
    value = cell.value
    if value is None:
        return UNCALCULATED if formula.data_type == "f" and cell.data_type != "str" else ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat()
    if isinstance(value, int | float):
        if digits := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format):
            return f"{value:0{len(digits[0])}.{len(digits[2] or '')}f}"
        return f"{value:.15g}"
    return str(value).replace("_x000D_", "")

"""A watchlist kept as a table: CSV, TSV or a workbook."""

import re
from itertools import islice, pairwise
from pathlib import Path

from claimwatch.core.errors import InputError
from claimwatch.settings.columns import (
    ENTRY_COLUMNS,
    MAX_ROWS,
    MAX_TITLE_ROWS,
    Header,
    find_header,
    misspelt,
    setting_in,
)
from claimwatch.settings.delimited import Row, split_rows
from claimwatch.settings.draft import Draft
from claimwatch.settings.files import at
from claimwatch.settings.line_watchlist import read_lines
from claimwatch.settings.located import LocatedDict
from claimwatch.settings.prose import finished, splits_number
from claimwatch.settings.workbook import UNCALCULATED, read_sheets

MAX_LINE_CHARACTERS = 50_000

_DELIMITERS = ",;\t|"
_SPREADSHEET_ERROR = re.compile(rf"#(?:REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|SPILL!)|{re.escape(UNCALCULATED)}")
_NO_HEADER = "has several columns but no header; add a first row that names them, one of them `claim` or `topic`"


def read_text_watchlist(text: str, path: Path) -> LocatedDict:
    """A table if a header of several columns can be found, and otherwise one claim a line."""
    text = _within_limits(text, path)
    headers = {mark: header for mark in _DELIMITERS if (header := find_header(split_rows(text, mark)))}
    if headers:
        delimiter = max(headers, key=lambda mark: headers[mark].fit)
        if len(headers[delimiter].row.cells) > 1:
            rows = list(split_rows(text, delimiter))
            return _read_table(rows, headers[delimiter], Draft(path))
    is_table = path.suffix.lower() != ".txt"
    _refuse_unnamed_columns(text, path, _DELIMITERS if is_table and not headers else "\t")
    return read_lines(list(split_rows(text)), Draft(path))


def read_workbook_watchlist(path: Path) -> LocatedDict:
    sheets, draft = read_sheets(path), Draft(path)
    headers = {name: header for name, rows in sheets.items() if (header := find_header(rows))}
    candidates = list(headers or sheets)
    if len(candidates) > 1:
        fix = "give each its own file" if headers else "head a column `claim` in the one to read"
        raise InputError(f"{path}: several sheets could be the watchlist ({', '.join(candidates)}); {fix}")
    if not candidates:
        return draft.data
    rows = sheets.pop(candidates[0])
    for other in sheets.values():
        _read_settings(other, draft)
    if headers:
        return _read_table(rows, headers[candidates[0]], draft)
    for row in rows:
        _check_cell(row.filled[0], row, draft)
        if len(row.filled) > 1 and not setting_in(row):
            raise draft.fault(row.line, _NO_HEADER)
    return read_lines(rows, draft)


def _within_limits(text: str, path: Path) -> str:
    """Less the empty rows at the end, of which a spreadsheet may export a million."""
    last_filled = len(text.rstrip(f" \n{_DELIMITERS}"))
    text = text[:last_filled] + text[last_filled:].partition("\n")[0]
    if text.count("\n") >= MAX_ROWS:
        raise InputError(f"{path}: more than the limit of {MAX_ROWS:,} rows; split the file")
    for line, written in enumerate(text.split("\n"), 1):
        if len(written) > MAX_LINE_CHARACTERS:
            raise InputError(f"{at(path, line)}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
    return text


def _refuse_unnamed_columns(text: str, path: Path, delimiters: str) -> None:
    """In a sentence a comma or semicolon has a space after it, and not every sentence has as many."""
    for delimiter in delimiters:
        rows = [row for row in islice(split_rows(text, delimiter), MAX_TITLE_ROWS) if not setting_in(row)]
        rows = [row for row in rows if not row.filled[0].startswith("#")]
        widths = {len(row.filled) for row in rows}
        sentences = all(finished(row.filled[-1]) and row.filled[-1][0].islower() for row in rows)
        regular = len(rows) > 1 and len(widths) == 1 and widths != {1} and not sentences
        for row in rows:
            cells = [cell for cell in row.cells if cell.strip()]
            tight = any(b[0] != " " and not splits_number(a, b) for a, b in pairwise(cells))
            if regular or tight:
                raise InputError(f"{at(path, row.line)}: {_NO_HEADER}")


def _read_table(rows: list[Row], header: Header, draft: Draft) -> LocatedDict:
    _check_header(header, draft)
    above = [row for row in rows if row.line < header.row.line]
    _refuse_entries_above(above, header, draft)
    _read_settings(above, draft)
    names = [cell.casefold() for cell in header.row.filled]
    for row in rows:
        repeats_header = [cell.casefold() for cell in row.filled] == names
        is_comment = len(row.filled) == 1 and row.cells[0].startswith("# ") and not finished(row.cells[0])
        is_rule = not "".join(row.filled).strip("-=:")
        if row.line > header.row.line and not (repeats_header or is_comment or is_rule):
            _check_shape(row, header, draft)
            _read_row(row, header, draft)
    return draft.data


def _refuse_entries_above(rows: list[Row], header: Header, draft: Draft) -> None:
    """Sorting a sheet can carry its header into the middle, and the claims above must not pass for a title."""
    first_named = next(position for position, cell in enumerate(header.row.cells) if cell.strip())
    for row in rows:
        for position, (name, cell) in enumerate(zip(header.columns, row.cells, strict=False)):
            if name == "claim" and finished(cell) and (position > first_named or len(row.filled) > 1):
                raise draft.fault(row.line, f"looks like a claim, but is above the header on line {header.row.line}")


def _read_settings(rows: list[Row], draft: Draft) -> None:
    for row in rows:
        if setting := setting_in(row):
            draft.set(*setting, row.line)


def _check_header(header: Header, draft: Draft) -> None:
    for cell, name in zip(header.row.cells, header.columns, strict=True):
        if name and header.columns.count(name) > 1:
            raise draft.fault(header.row.line, f"two columns mean '{name}'; keep one")
        if not name and (meant := misspelt(cell)) and meant not in header.columns:
            fix = f"did you mean '{meant}'? If it is only for your own use, call it something else, such as 'notes'"
            raise draft.fault(header.row.line, f"unknown column '{cell.strip()}'; {fix}")


def _check_shape(row: Row, header: Header, draft: Draft) -> None:
    """Refuse a row whose text a delimiter has cut, whether the rest fell into the next column or past the last."""
    fix = "if the text holds a comma or semicolon, put it in double quotes"
    last = max(position for position, cell in enumerate(header.row.cells) if cell.strip())
    if any(cell.strip() for cell in row.cells[last + 1 :]):
        raise draft.fault(row.line, f"has more cells than the header has names; {fix}")
    padded = any(cell.startswith(" ") for cell in header.row.cells)
    for position, (name, text) in enumerate(zip(header.columns, row.cells, strict=False)):
        if name not in ("claim", "topic") or position not in row.bare or not text.strip():
            continue
        after = "".join(row.cells[position + 1 : position + 2]) if position + 1 in row.bare else ""
        runs_on = after.startswith(" ") and after.strip() and not (padded or text.startswith(" "))
        too_wide = len(row.cells) > len(header.row.cells) and after.strip()
        if not finished(text) and (runs_on or too_wide or (splits_number(text, after) and not after.isdigit())):
            raise draft.fault(row.line, f"the {name} seems to run on into the next column; {fix}")
        if text.lstrip().startswith('"') and text.count('"') % 2:
            raise draft.fault(row.line, "a quotation mark is opened and not closed")


def _read_row(row: Row, header: Header, draft: Draft) -> None:
    cells = {name: cell.strip() for name, cell in zip(header.columns, row.cells, strict=False) if name and cell.strip()}
    for name, cell in cells.items():
        _check_cell(cell, row, draft)
        if name not in ENTRY_COLUMNS:
            draft.set(name, cell, row.line)
    entry = {name: cell for name, cell in cells.items() if name in ENTRY_COLUMNS}
    if "claim" in entry and "topic" in entry:
        fix = "give each its own row or, if the column only groups claims, call it 'subject'"
        raise draft.fault(row.line, f"has both a claim and a topic; {fix}")
    if "claim" in entry or "topic" in entry:
        draft.add("claim" if "claim" in entry else "topic", entry, row.line)
    elif entry or not cells:
        raise draft.fault(row.line, "has no claim or topic; fill it in or delete the row")


def _check_cell(cell: str, row: Row, draft: Draft) -> None:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise draft.fault(row.line, f"a cell holds {cell} instead of a value; mend it in the spreadsheet and save")

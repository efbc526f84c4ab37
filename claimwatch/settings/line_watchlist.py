"""A watchlist with one claim a line."""

import re

from claimwatch.settings.columns import column_name, find_header, setting_in
from claimwatch.settings.delimited import Row
from claimwatch.settings.draft import Draft
from claimwatch.settings.located import LocatedDict
from claimwatch.settings.prose import finished, unquote
from claimwatch.settings.values import split_members

_BULLET = re.compile(r"[-*•–—·]\s+")
_NUMBER = re.compile(r"\d{1,5}[.)]\s+")
_COMMENT_OR_RULE = re.compile(r"#+(?:\s.*)?|[-=_*,;]{2,}|[-*•,;]|sep=.", re.S)
_YAML_ENTRY = re.compile(r'\{"?\w+"?:|(?:id|claimant|depth): ')
_PREFIX = re.compile(r"(claim|topic)\s*:\s*(.+)", re.I | re.S)


def read_lines(rows: list[Row], draft: Draft) -> LocatedDict:
    rows = _below_title(_without_settings(rows, draft), draft)
    # One line that starts with a number, such as `1. FC Elwick won.`, is not a numbered list.
    numbered = sum(bool(_NUMBER.match(row.filled[0])) for row in rows) > 1
    kind = "claim"
    for row in rows:
        text = row.filled[0]
        if heading := _heading(text):
            kind = heading
            continue
        if re.match(r"#[^\W\d]", text):
            raise draft.fault(
                row.line, "'#' may start a comment or a hashtag; write '# ' for a comment, '- #' for a claim"
            )
        if marker := _BULLET.match(text) or (numbered and _NUMBER.match(text)):
            text = text[marker.end() :]
        if _YAML_ENTRY.match(text):
            raise draft.fault(row.line, "looks like YAML or JSON; if it is, name the file .yaml")
        prefixed = _PREFIX.fullmatch(text)
        field, text = (prefixed[1].lower(), prefixed[2]) if prefixed else (kind, text)
        draft.add(field, {field: unquote(re.sub(r"(?<=[.!?])[,;]+$", "", text))}, row.line)
    return draft.data


def _heading(text: str) -> str | None:
    name = column_name(text.lstrip("# ")) if len(text) < 20 else None
    return name if name in ("claim", "topic") else None


def _without_settings(rows: list[Row], draft: Draft) -> list[Row]:
    kept: list[Row] = []
    for row in rows:
        text = row.filled[0]
        if _COMMENT_OR_RULE.fullmatch(text) and not _heading(text):
            continue
        setting = setting_in(row)
        if setting and not _is_headline(text, *setting):
            draft.set(*setting, row.line)
        else:
            kept.append(row)
    return kept


def _is_headline(text: str, name: str, value: str) -> bool:
    """As in `Sources: the minister will resign` and `Primary: Smith wins`."""
    lists_names = name in ("sources", "primary", "trusted", "interested", "ignore", "allow")
    has_phrase = lists_names and any(" " in member for member in split_members(value))
    return text[0].isupper() and (finished(text) or has_phrase)


def _below_title(rows: list[Row], draft: Draft) -> list[Row]:
    header = find_header(rows)
    # `Topics:` opens a section, with claims above it; `topic` heads a column, as `claim` does.
    if header and (header.columns == ["claim"] or header.row.filled[0].lower() == "topic"):
        above = [row for row in rows if row.line < header.row.line]
        if not any(_heading(row.filled[0]) == "topic" for row in above):
            for row in above:
                if finished(row.filled[0]):
                    raise draft.fault(
                        row.line, "a sentence above the header; move it below, or start a title with '# '"
                    )
            return rows[len(above) + (not _heading(header.row.filled[0])) :]
    _refuse_title(rows, draft)
    return rows


def _refuse_title(rows: list[Row], draft: Draft) -> None:
    """With no header to mark the start, a title cannot be told from a claim for certain."""
    first = next((position for position, row in enumerate(rows) if finished(row.filled[0])), 0)
    opening = [row.filled[0] for row in rows[:first]]
    if not 0 < first <= 3 or any(_heading(text) or _PREFIX.match(text) or _BULLET.match(text) for text in opening):
        return
    set_apart = rows[first].line > rows[first - 1].line + 1 or opening[0].endswith(":")
    odd_one_out = len(rows) > first + 1 and all(finished(row.filled[0]) for row in rows[first:])
    if set_apart or (odd_one_out and not re.search(r"[.!?]", opening[0])):
        raise draft.fault(
            rows[0].line, "may be a title or a claim; start a title with '# ', or end a claim with a full stop"
        )

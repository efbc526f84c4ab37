"""YAML as mappings, lists and text, with line numbers and without its implicit types.

`no`, `1.10` and `007` stay as written: the schema, not the spelling, decides what a value is.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from claimwatch.core.errors import InputError
from claimwatch.settings.files import at
from claimwatch.settings.located import LocatedDict, LocatedList
from claimwatch.settings.prose import PROSE_KEYS, cut_by_comma, indent_of, unquote, without_comment

MAX_DEPTH = 20
MAX_LINES = 200_000
MAX_VALUES = 500_000
MAX_ALIASED = 50_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CONSTANTS = {"true": True, "false": False, "null": None, "Null": None, "NULL": None, "~": None, "": None}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_QUOTE_IT = "put the whole value in straight quotes"
_ADVICE = {
    "nesting depth": f"the limit is {MAX_DEPTH} levels",
    "mapping values": f"check the indentation and the line above; if a value holds a colon, {_QUOTE_IT}",
    "cannot start any token": f"if a value starts with @, % or `, {_QUOTE_IT}",
    "scanning a quoted scalar": "close the quotation mark; around a backslash use single quotes",
    "parsing a quoted scalar": "around a backslash use single quotes",
    "flow": f"close the bracket, and if a value holds a comma, colon or #, {_QUOTE_IT}",
    "simple key": "write `name: value`, with a space after the colon",
    "alias": f"if a value starts with *, {_QUOTE_IT}",
    "block": "check the indentation and the quotation marks",
}


def tidy_spacing(text: str, path: Path) -> str:
    """Tabs and pasted spaces as plain spaces. Every line keeps its number."""
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path}: more than the limit of {MAX_LINES:,} lines; split the file")
    text = re.sub("[\xa0\x85\u2028\u2029]", " ", text).replace("\ufeff", "").replace("\u200b", "")
    if control := _UNPRINTABLE.search(text):
        raise InputError(f"{at(path, _line_at(text, control.start()))}: holds a control character")
    tabbed = re.search(r"^ *+\t[ \t]*+[^\s#]", text, re.M)
    if tabbed and re.search(r"^ ++[^\s#]", text, re.M):
        line = _line_at(text, tabbed.start())
        raise InputError(f"{at(path, line)}: indented with a tab while other lines use spaces; use spaces throughout")
    return re.sub(
        r"^[ \t]*(?:-\t)?", lambda indent: indent[0].replace("-\t", "- ").replace("\t", "  "), text, flags=re.M
    )


def parse_yaml(text: str, path: Path) -> Any:
    try:
        return _Builder(text, path).document()
    except yaml.MarkedYAMLError as error:
        cause = " ".join(filter(None, [error.problem, error.context]))
        advice = next((f"; {advice}" for sign, advice in _ADVICE.items() if sign in cause), "")
        # Something left open shows only later, so the place where it starts is the one to name.
        unclosed = re.search("quoted|flow (?:seq|map)|simple key", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        raise InputError(f"{at(path, mark.line + 1 if mark else None)}: not valid YAML ({cause}){advice}") from None


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


class _Anchored(NamedTuple):
    value: object
    size: int


class _Builder:
    """Builds from the parser's events, so that a limit stops it before the work is done."""

    def __init__(self, text: str, path: Path) -> None:
        self._events = yaml.parse(text, _LOADER)
        self._lines = [*text.split("\n"), ""]
        self._path = path
        self._anchors: dict[str, _Anchored] = {}
        self._values = 0
        self._aliased = 0

    def document(self) -> object:
        found = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), "", 0)
                if found is not None and value is not None:
                    raise self._fault(event, "`---` starts a second document; give each its own file")
                found = found if value is None else value
        return found

    def _value(self, event: Any, key: str, depth: int) -> object:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if depth > MAX_DEPTH:
            raise self._fault(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self._fault(event, f"YAML tags are not read; if a value starts with !, {_QUOTE_IT}")
        before = self._values + self._aliased
        self._values += 1
        if self._values > MAX_VALUES:
            raise self._fault(event, f"more than the limit of {MAX_VALUES:,} values; split the file")
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, key)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._list(event, key, depth + 1)
        else:
            value = self._mapping(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(value, self._values + self._aliased - before)
        return value

    def _alias(self, event: Any) -> object:
        if event.anchor not in self._anchors:
            raise self._fault(event, f"an alias with no anchor before it; if a value starts with *, {_QUOTE_IT}")
        value, size = self._anchors[event.anchor]
        self._aliased += size + (len(value) // 100 if isinstance(value, str) else 0)
        if self._aliased > MAX_ALIASED:
            raise self._fault(event, f"aliases expand to more than the limit of {MAX_ALIASED:,} values")
        return value

    def _list(self, start: Any, key: str, depth: int) -> LocatedList:
        members, bare = LocatedList(), []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            if (value := self._value(event, key, depth)) is not None:
                members.put(value, _line(event))
            if isinstance(event, yaml.ScalarEvent) and not event.style:
                bare.append(event.value)
        if start.flow_style and key in PROSE_KEYS and cut_by_comma(bare):
            raise self._fault(start, f"{key}: a comma inside [ ] may cut one entry in two; put each in quotes")
        return members

    def _mapping(self, start: Any, depth: int) -> LocatedDict:
        mapping = LocatedDict()
        inherited: list[object] = []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._fault(event, f"a name should be plain text; if this is a value, {_QUOTE_IT}")
            key, member = unquote(event.value), next(self._events)
            if key in mapping:
                raise self._fault(event, f"'{key}' is given twice, first on line {mapping.lines[key]}; keep one")
            if start.flow_style and not self._rest_of_line(event).lstrip().startswith(":"):
                raise self._fault(event, f"inside {{ }} write `name: value`; if a value holds a comma, {_QUOTE_IT}")
            value = self._value(member, key.casefold(), depth)
            if key == "<<":
                inherited += value if isinstance(value, list) else [value]
            else:
                mapping.put(key, value, _line(event))
        for parent in inherited:
            if not isinstance(parent, LocatedDict):
                raise self._fault(start, "`<<` should name a mapping")
            for key in filter(lambda key: key not in mapping, parent):
                mapping.put(key, parent[key], parent.lines[key])
        return mapping

    def _scalar(self, event: Any, key: str) -> object:
        text: str = event.value
        if key in ("claims", "topics") and event.style == "|" and "\n" in text.strip():
            raise self._fault(event, "several lines would be read as one entry; start each with `- `, or join them")
        if self._swallows_entry(event):
            raise self._fault(event, "runs on into the next `- ` entry; line up the dashes and close any quotes")
        if event.style == '"' and re.match(r'"[A-Za-z]:\\[^\\]', self._from(event.start_mark)):
            raise self._fault(event, "a backslash in double quotes is an escape; use single quotes")
        if event.style or event.tag:
            return text
        self._check_bare(event, key)
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        return int(text) if _INTEGER.fullmatch(text) else unquote(text)

    def _swallows_entry(self, event: Any) -> bool:
        first, last = event.start_mark.line, event.end_mark.line
        dashed = [line for line in self._lines[first + 1 : last + 1] if line.lstrip().startswith("- ")]
        if not dashed or event.style in ("|", ">"):
            return False
        # A program that wraps a long value may break it before a dash, but indents what follows.
        if indent_of(dashed[0]) <= indent_of(self._lines[first]):
            return True
        return not event.style and bool(re.match(r"\s*- [A-Z]", dashed[0]) or len(self._lines[first]) < 72)

    def _check_bare(self, event: Any, key: str) -> None:
        text, rest = event.value, self._rest_of_line(event)
        if text.startswith(("“", "„", "‘")) and not re.search("[”“’]", text[1:]):
            raise self._fault(event, f"curly quotes do not protect a comma, colon or #; {_QUOTE_IT}")
        if not rest.lstrip().startswith("#"):
            return
        if key in PROSE_KEYS and text:
            cut = without_comment(text + rest) != text
        else:
            cut = bool(re.match(r" ?#\d" if text else r"\s*#[^\s#]", rest))
        if cut:
            raise self._fault(event, f"'#' may start a comment or belong to the value; {_QUOTE_IT}, or write '  # '")

    def _rest_of_line(self, event: Any) -> str:
        return self._from(event.end_mark)

    def _from(self, mark: Any) -> str:
        line: str = self._lines[mark.line]
        return line[mark.column : mark.column + 80]

    def _fault(self, event: Any, message: str) -> InputError:
        return InputError(f"{at(self._path, _line(event))}: {message}")

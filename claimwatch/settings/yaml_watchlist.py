"""A YAML watchlist, in which people write sentences without a thought for YAML's punctuation.

Claims and topics are put in quotes before the parser sees them. Every line keeps its number.
"""

import json
import re
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from claimwatch.core.errors import InputError
from claimwatch.settings.files import at
from claimwatch.settings.located import LocatedDict, plain_name
from claimwatch.settings.prose import finished, indent_of, unquote, without_comment
from claimwatch.settings.watchlist import ClaimEntry, TopicEntry, Watchlist
from claimwatch.settings.yaml_tree import parse_yaml, tidy_spacing

_ENTRY_KEYS = sorted({*ClaimEntry.model_fields, *TopicEntry.model_fields})
_MISTAKEN_KEYS = {"text", "statement", "assertion", "title", *Watchlist.model_fields}
_ANY_ENTRY_KEY = "|".join(key.replace("_", "[ _-]") for key in _ENTRY_KEYS)

_SECTION = re.compile(r"( *(?:claims|topics) *:)(?: +|$)(.*)", re.I)
_KEY = re.compile(r"""(["']?)(?P<name><<|\w[\w -]{0,30}?)\1 *:(?:\s+|$)""")
_UNSPACED_KEY = re.compile(rf"(?:{_ANY_ENTRY_KEY}):(?=\S)", re.I)
_DASH = re.compile(r" *-(?: +|$|(?=[^\W\d]))")
_QUOTED = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')\s*(?:#(?!\d).*)?""", re.S)
_OPENING_QUOTATION = re.compile(r"""(["'])(?:(?!\1).)*+(?<=\S)\1[,:;.]?\s""")  # "Tolls doubled," the mayor said.
_BLOCK = re.compile(r"[|>][+\-\d]*(?:\s+#.*)?")
_FLOW_PROSE = re.compile(
    rf"""([{{,] *(?:claim|topic) *: +)([^\s"'].*?)(?= *(?:, *(?:[\w-]+ *: |(?:{_ANY_ENTRY_KEY}) *[:=\[])|,? *}}$))""",
    re.I,
)
_BARE_ACCOUNT = re.compile(r"([\[,] *|[:-] +)((?:@|\*\.)[\w.@-]+)(?=\s*(?:[,\]}#]|$))")
_BARE_CRON = re.compile(r"^( *schedule *: +)(\*\S*(?: +[^\s#]+)*)", re.I)
_LONGEST_FLOW_LINE = 4000


def read_yaml_watchlist(text: str, path: Path) -> LocatedDict:
    found = parse_yaml(_Quoter(tidy_spacing(text, path), path).quoted(), path)
    if isinstance(found, LocatedDict):
        _refuse_blank_schedule(found, text, path)
        return found
    watchlist = LocatedDict()
    if isinstance(found, list):
        watchlist.put("claims", found, 1)
    elif found is not None:
        raise InputError(f"{at(path, 1)}: should hold `claims:` and a list; for one claim a line, name the file .txt")
    return watchlist


def _refuse_blank_schedule(found: LocatedDict, text: str, path: Path) -> None:
    """YAML reads it as null, which would switch the nightly sweep off without anyone having said so."""
    for key, line in found.lines.items():
        if plain_name(key) == "schedule" and found[key] is None and not re.search(r"(?i)schedule\W+(?:null|~)", text):
            raise InputError(f"{at(path, line)}: schedule: is blank; write a cron expression or off, or remove it")


@lru_cache(maxsize=256)
def _is_key(name: str) -> bool:
    """A slip such as `clam:` is left as a key, to be refused. `Breaking:` starts a sentence."""
    near = " " not in name and get_close_matches(name.lower(), _ENTRY_KEYS, cutoff=0.8)
    return name == "<<" or name in _MISTAKEN_KEYS or plain_name(name) in _ENTRY_KEYS or bool(near)


def _quote_accounts(line: str) -> str:
    return line if re.search("[\"']", line) else _BARE_ACCOUNT.sub(r'\1"\2"', line)


def _is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


class _Quoter:
    def __init__(self, text: str, path: Path) -> None:
        self._path = path
        self._lines = [line.rstrip() for line in text.split("\n")]
        self._shared_names = set(re.findall(r"&([\w-]+)", text)) & set(re.findall(r"\*([\w-]+)", text))

    def quoted(self) -> str:
        content = [line for line in self._lines if not _is_blank(line) and not line.startswith(("---", "%"))]
        if not content or content[0].lstrip().startswith(("{", "[")):
            return "\n".join(self._lines)
        margin, in_entries = indent_of(content[0]), content[0].lstrip().startswith("-")
        row = 0
        while row < len(self._lines):
            line, following = self._lines[row], row + 1
            if _is_blank(line) or line.startswith(("---", "...")):
                pass
            elif indent_of(line) == margin and (section := _SECTION.fullmatch(line)):
                in_entries, following = self._section(row, section)
            elif in_entries and (indent_of(line) > margin or _DASH.match(line)):
                following = self._entry_line(row)
            else:
                in_entries = False
                self._lines[row] = _quote_accounts(_BARE_CRON.sub(r'\1"\2"', line))
            row = following
        return "\n".join(self._lines)

    def _section(self, row: int, section: re.Match[str]) -> tuple[bool, int]:
        """Whether a list with dashes follows, and the next row to look at."""
        value = section[2]
        if value.startswith(("[", "{")):
            return False, row + 1
        if not _is_blank(value) and not re.fullmatch(r"&[\w-]+", value):
            return False, self._prose(row, section.start(2), indent_of(section[0]))
        first = next((n for n in range(row + 1, len(self._lines)) if not _is_blank(self._lines[n])), row)
        line = self._lines[first]
        if indent_of(line) > indent_of(section[0]) and not (_DASH.match(line) or line.lstrip().startswith("[")):
            raise self._fault(first, "start each claim or topic with `- `")
        return bool(_DASH.match(line)), row + 1

    def _entry_line(self, row: int) -> int:
        line = self._lines[row]
        dash = _DASH.match(line)
        start = dash.end() if dash else indent_of(line)
        if dash and dash[0].endswith("-") and line[start:]:
            line = self._lines[row] = f"{line[:start]} {line[start:]}"
            start += 1
        if _UNSPACED_KEY.match(line, start):
            raise self._fault(row, "put a space after the colon, or the whole text in quotes")
        key = _KEY.match(line, start)
        if key and plain_name(key["name"]) in ("claim", "topic"):
            return self._prose(row, key.end(), start)
        if not dash or (key and _is_key(key["name"])):
            return self._setting(row, start)
        if line[start:].startswith("{"):
            return self._flow_mapping(row)
        return self._prose(row, start, indent_of(line))

    def _setting(self, row: int, column: int) -> int:
        """Pass over a setting such as `claimant:`, whose own list holds no claims."""
        end = row + 1
        while end < len(self._lines) and self._lines[row].partition(" #")[0].rstrip().endswith(":"):
            line = self._lines[end]
            if not (_is_blank(line) or (indent_of(line) >= column and _DASH.match(line))):
                break
            end += 1
        self._lines[row:end] = map(_quote_accounts, self._lines[row:end])
        return end

    def _flow_mapping(self, row: int) -> int:
        line = re.sub(r"(?<=})\s+#[^}]*$", "", self._lines[row])
        if not line.endswith("}") or len(line) > _LONGEST_FLOW_LINE:
            return self._end_of_value(row, indent_of(line))
        found = _FLOW_PROSE.search(line)
        if not found or self._is_shared(found[2]) or len(re.findall("[\"']", line[: found.start()])) % 2:
            self._lines[row] = _quote_accounts(line)
            return row + 1
        if re.search(rf" (?:{_ANY_ENTRY_KEY}): ", found[2]):
            raise self._fault(row, "a comma seems to be missing before a setting; add it, or put the text in quotes")
        before, after = line[: found.start(2)], line[found.end() :]
        self._lines[row] = _quote_accounts(before) + _quote(found[2]) + _quote_accounts(after)
        return row + 1

    def _prose(self, row: int, column: int, parent_indent: int) -> int:
        """Quote the value that starts at this row and column. Returns the row after it."""
        end = self._end_of_value(row, parent_indent)
        first = self._lines[row][column:]
        written = "\n".join([first, *self._lines[row + 1 : end]]).strip()
        if self._is_yaml(first, written):
            return end
        pieces = [self._uncommented(row, first)]
        for number in range(row + 1, end):
            line = self._lines[number].strip()
            if (key := _KEY.match(line)) and (_is_key(key["name"]) or finished(pieces[-1])):
                raise self._fault(number, f"`{key['name']}:` should line up under a `claim:` or `topic:` above it")
            if line.startswith("- "):
                return end
            if not _is_blank(line):
                pieces.append(self._uncommented(number, line))
        self._lines[row:end] = [self._lines[row][:column] + _quote(" ".join(pieces)), *[""] * (end - row - 1)]
        return end

    def _is_yaml(self, first: str, written: str) -> bool:
        """The writer meant YAML's syntax, rightly or wrongly, so the parser should judge it."""
        if _is_blank(first) or first in ("~", "null") or first.startswith(("- ", "!!")) or self._is_shared(first):
            return True
        if first[0] in "\"'":
            return bool(_QUOTED.fullmatch(written)) or not _OPENING_QUOTATION.match(written)
        return bool(_BLOCK.fullmatch(first) or re.fullmatch(r"\[[^\]]*\]", written))

    def _is_shared(self, value: str) -> bool:
        name = re.match(r"[&*]([\w-]+)(?:\s|$)", value)
        return name is not None and name[1] in self._shared_names

    def _uncommented(self, row: int, text: str) -> str:
        kept = text if unquote(text) != text else without_comment(text)
        if kept is None:
            fix = "put the text in quotes or, for a comment, two spaces before the # and one after"
            raise self._fault(row, f"'#' may start a comment or belong to the text; {fix}")
        return kept

    def _end_of_value(self, row: int, parent_indent: int) -> int:
        end = row + 1
        for number in range(row + 1, len(self._lines)):
            if line := self._lines[number]:
                if indent_of(line) <= parent_indent:
                    break
                end = number + 1
        return end

    def _fault(self, row: int, message: str) -> InputError:
        return InputError(f"{at(self._path, row + 1)}: {message}")


def _quote(text: str) -> str:
    return json.dumps(unquote(text.strip()), ensure_ascii=False)

"""A watchlist gathered from rows or lines, in the shape that its YAML would have."""

import re
from pathlib import Path

from claimwatch.core.errors import InputError
from claimwatch.settings.columns import LABEL_COLUMNS
from claimwatch.settings.files import at
from claimwatch.settings.located import LocatedDict, LocatedList


class Draft:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = LocatedDict()

    def add(self, kind: str, fields: dict[str, str], line: int) -> None:
        """Add a claim or a topic."""
        section = f"{kind}s"
        if section not in self.data:
            self.data.put(section, LocatedList(), line)
        self.data[section].put(fields, line)

    def set(self, name: str, value: str, line: int) -> None:
        """Give a setting of the whole watchlist. Rows that differ would seem to mean it claim by claim."""
        target, key = self.data, name
        if name in LABEL_COLUMNS:
            if "labels" not in self.data:
                self.data.put("labels", LocatedDict(), line)
            target, key = self.data["labels"], LABEL_COLUMNS[name]
        if key not in target:
            target.put(key, value, line)
        elif _members(target[key]) != _members(value):
            fix = "give it once, with semicolons between several values, or split the watchlist"
            raise self.fault(
                line, f"{name}: holds for the whole watchlist but differs from line {target.lines[key]}; {fix}"
            )

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f"{at(self.path, line)}: {message}")


def _members(value: str) -> set[str]:
    return set(re.findall(r"[^\s,;]+", value.casefold()))

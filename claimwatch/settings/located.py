"""Mappings and lists that remember the line each of their members was written on."""

from collections.abc import Iterable
from typing import Any


class LocatedDict(dict[str, Any]):
    def __init__(self) -> None:
        self.lines: dict[str, int] = {}

    def put(self, key: str, value: object, line: int) -> None:
        self[key] = value
        self.lines[key] = line


class LocatedList(list[Any]):
    def __init__(self) -> None:
        self.lines: list[int] = []

    def put(self, value: object, line: int) -> None:
        self.append(value)
        self.lines.append(line)


def plain_name(name: str) -> str:
    """`Max age`, `max-age` and `MAX_AGE` are one name."""
    return "_".join(name.casefold().replace("-", " ").split())


def line_of(data: object, path: Iterable[str | int]) -> int | None:
    """The line of the deepest member along `path` that exists."""
    line = None
    for step in path:
        if isinstance(data, LocatedList) and isinstance(step, int) and step < len(data):
            line, data = data.lines[step], data[step]
        elif isinstance(data, LocatedDict) and (key := _key(data, str(step))) is not None:
            line, data = data.lines[key], data[key]
        else:
            break
    return line


def _key(data: LocatedDict, name: str) -> str | None:
    return (
        name if name in data.lines else next((key for key in data.lines if plain_name(key) == plain_name(name)), None)
    )

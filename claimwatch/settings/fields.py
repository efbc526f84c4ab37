"""The fields of one JSON record. Names may be in any letter case, and those that nobody asks for are ignored."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from functools import lru_cache

from claimwatch.core.documents import UNSTORABLE
from claimwatch.core.errors import InputError
from claimwatch.settings.dates import parse_moment
from claimwatch.settings.values import split_members

_FLAGS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}


@lru_cache(maxsize=256)
def _letters(name: str) -> str:
    """`as_of`, `As of` and `asOf` are one name."""
    return re.sub(r"[\s_-]", "", name.casefold())


class Fields:
    def __init__(self, record: object, where: str) -> None:
        if not isinstance(record, Mapping):
            raise InputError(f"{where}: should be a JSON object, in braces")
        self._where = where
        self._values = {_letters(str(key)): value for key, value in record.items()} | dict(record)

    def get(self, name: str) -> object:
        return self._values[name] if name in self._values else self._values.get(_letters(name))

    def required(self, name: str) -> str:
        """The text exactly as written."""
        value = self.get(name)
        if value is None:
            raise self.fault(name, "is required")
        if not isinstance(value, str):
            raise self.fault(name, "should be text")
        if not value.strip():
            raise self.fault(name, "is empty")
        return value

    def text(self, name: str) -> str | None:
        return self._text(name, self.get(name))

    def texts(self, name: str) -> tuple[str, ...]:
        value = self.get(name)
        members = value if isinstance(value, list | tuple) else [value]
        return tuple(text for member in members if (text := self._text(name, member)))

    def voices(self, name: str) -> tuple[str, ...]:
        """Domains and accounts, in a list or in one string."""
        return tuple(voice for text in self.texts(name) for voice in split_members(text))

    def flag(self, name: str) -> bool:
        value = self.get(name)
        word = str(value).lower() if isinstance(value, bool) else (self.text(name) or "false").lower()
        if word not in _FLAGS:
            raise self.fault(name, "should be true or false")
        return _FLAGS[word]

    def moment(self, name: str, *, partial: bool = False) -> datetime | None:
        value = self.get(name)
        text = value.isoformat() if isinstance(value, date) else self.text(name)
        try:
            return parse_moment(text, partial=partial) if text else None
        except InputError as error:
            raise self.fault(name, str(error)) from None

    def fault(self, name: str, message: str) -> InputError:
        return InputError(f"{self._where}: {name}: {message}")

    def _text(self, name: str, value: object) -> str | None:
        if value is None:
            return None
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise self.fault(name, "should be text, in quotes")
        return UNSTORABLE.sub("\ufffd", str(value)).strip() or None

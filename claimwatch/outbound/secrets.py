"""Secrets come from the environment and are kept out of everything that is stored or shown."""

import os
import re
from urllib.parse import quote

_SECRET_NAME = re.compile(r"(?:^|_)(?:KEY|TOKEN|PASSWORD|SECRET|AUTH_STRING)$")
_SHORTEST = 6
_handed_out: set[str] = set()


def secret(*names: str) -> str | None:
    """The first of these environment variables that is set."""
    for name in names:
        if value := os.environ.get(name, "").strip():
            _handed_out.add(value)
            return value
    return None


def redact(text: str) -> str:
    values = _handed_out | {os.environ[name].strip() for name in os.environ if _SECRET_NAME.search(name)}
    for value in sorted(values, key=len, reverse=True):
        if len(value) >= _SHORTEST:
            text = text.replace(value, "[secret]").replace(quote(value, safe=""), "[secret]")
    return text

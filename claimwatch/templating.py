"""The one Jinja2 environment, over templates/."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

_PACKAGE = Path(__file__).parent


def bundled(folder: str) -> Path:
    """templates/ or config/: inside the package when installed, beside it in a checkout without links."""
    return _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parent / folder


@cache
def templates() -> Environment:
    """Escapes .html and .svg templates. For filters of your own, add them to a copy of `filters` on an overlay."""
    return Environment(
        loader=FileSystemLoader(bundled("templates")),
        autoescape=select_autoescape(["html", "svg"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

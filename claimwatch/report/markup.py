"""Template environments in which collected text stays text: one for HTML, one for Markdown and one for plain text."""

import re
from collections.abc import Callable
from functools import cache

from jinja2 import Environment
from markupsafe import Markup

from claimwatch.report import wording
from claimwatch.templating import templates

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|]|(?<![^\W_])_|_(?![^\W_])")
_MARKDOWN_HTML = re.compile(r"<(?=[A-Za-z/!?]|\S*@)|&(?=#?\w+;)|~")


def escape_markdown(text: str) -> str:
    """For text inside a line. `p<0.05` and `snake_case` mean nothing to Markdown, and are left readable."""
    text = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)
    return _MARKDOWN_HTML.sub(lambda found: {"<": "&lt;", "&": "&amp;", "~": "&#126;"}[found[0]], text)


@cache
def html_templates() -> Environment:
    """Has the filters that templates/report/claim.html needs."""
    return _environment(Markup.escape)


@cache
def text_templates(markdown: bool) -> Environment:
    environment = _environment(escape_markdown if markdown else str)
    environment.globals["markdown"] = markdown
    return environment


def _environment(escape: Callable[[str], str]) -> Environment:
    def finalize(value: object) -> Markup:
        if isinstance(value, Markup):
            return value
        text = str(value)
        # Tidying would strip the spaces that join a value to its neighbours.
        return Markup(escape(wording.tidy(f".{text}.")[1:-1]))

    environment = templates().overlay(autoescape=True, finalize=finalize, cache_size=50)
    environment.globals = dict(environment.globals)
    environment.filters = environment.filters | {
        "day": wording.day,
        "counted": wording.count,
        "shorten": wording.shorten,
        "sentence": wording.sentence,
        "mid_sentence": wording.mid_sentence,
    }
    return environment

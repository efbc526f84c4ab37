"""Roles, and how their instructions and data are put to a model."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from itertools import count

from claimwatch.arbiter.llm.wire import Request
from claimwatch.core.types import fingerprint
from claimwatch.templating import templates


class Tier(StrEnum):
    CHEAP = "cheap"
    STRONG = "strong"


@dataclass(frozen=True)
class Role:
    name: str
    tier: Tier
    prompt: str
    """Its standing instructions: a file in templates/prompts/, which is given no variables."""
    reply_tokens: int = 1000
    """Room for its answer. Room for thinking is added."""


@dataclass(frozen=True)
class Data:
    """Text that claimwatch did not write: a claim, a page, another model's words."""

    label: str
    """Says what it is, in claimwatch's own words, such as "document d1"."""
    text: str


Prompt = str | Sequence[str | Data]
"""Plain strings are trusted as instructions. Everything else belongs in `Data`."""


def parts(prompt: Prompt) -> list[str | Data]:
    return [prompt] if isinstance(prompt, str) else list(prompt)


def compose(role: Role, prompt: Prompt) -> Request:
    tag = _fence(parts(prompt))
    today = datetime.now(UTC).date()
    system = templates().get_template("prompts/system.md").render(role=role, tag=tag, today=today)
    user = "\n".join(
        f"<{tag} {' '.join(part.label.split())}>\n{part.text}\n</{tag}>" if isinstance(part, Data) else part
        for part in parts(prompt)
    )
    return Request(system.strip(), user.encode(errors="replace").decode(), role.reply_tokens)


def spell_out(request: Request) -> str:
    """The system prompt, with the shape of the reply in words for a model that is not otherwise shown it."""
    shapes = {tool.name: {"does": tool.description, "arguments": tool.parameters} for tool in request.tools}
    shape = json.dumps(shapes or request.schema, separators=(",", ":"), ensure_ascii=False)
    protocol = templates().get_template("prompts/protocol.md").render(tools=bool(shapes), shape=shape)
    return f"{request.system}\n\n{protocol.strip()}"


def correction(problem: str) -> list[str | Data]:
    return [templates().get_template("prompts/correction.md").render().strip(), Data("problem", problem)]


def _fence(pieces: Sequence[str | Data]) -> str:
    """A tag that occurs nowhere in the data. So no text can close the fence, and none has to be altered."""
    text = "".join(f"{piece.label}\n{piece.text}" for piece in pieces if isinstance(piece, Data)).casefold()
    tags = (f"data{int(fingerprint(text, attempt), 16) % 10 ** (3 + attempt)}" for attempt in count())
    return next(tag for tag in tags if tag not in text)

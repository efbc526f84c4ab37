"""A team's own channel: the search tool of an MCP server, over HTTP or as a subprocess."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, model_validator

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, Unconfigured
from claimwatch.outbound.limiter import Limiter
from claimwatch.settings.strict import RelativePath, unknown
from claimwatch.sources.api import ApiSettings, Json, bearer, required_secret
from claimwatch.sources.base import Found, Source
from claimwatch.sources.dates import parse_date
from claimwatch.sources.markup import paragraphs
from claimwatch.sources.terms import terms

if TYPE_CHECKING:
    from claimwatch.sources.mcp_connection import Connection

_LISTS = ("results", "result", "items", "documents", "messages", "matches", "issues", "data")
_TEXT = ("text", "content", "body", "description", "snippet")
_URL = ("url", "link", "permalink", "html_url")
_AUTHOR = ("author", "user", "username")
_DATE = ("published", "created_at", "date")
_NOTHING = re.compile(
    r"\s*(?:found )?(?:no|0) (?:matching )?(?:results|matches|hits|items|documents|messages|issues|tickets|records)"
    r"(?: (?:were )?found)?(?: (?:for|match\w*) .*|\W*)\s*",
    re.I,
)
_FAILURE = re.compile(r"\s*error(?::| executing tool\b)", re.I)


class McpSettings(ApiSettings):
    command: tuple[str, ...] = Field((), description="The program and arguments of a local server.")
    cwd: RelativePath = Field(Path(), description="Where `command` runs; by default beside the settings file.")
    tool: str = "search"
    query_argument: str = "query"
    arguments: dict[str, Any] = Field({}, description="Sent with every call.")
    token_env: str | None = Field(None, description="The variable that holds a bearer token for `base_url`.")
    env: tuple[str, ...] = Field((), description="The variables to pass on to `command`.")

    @model_validator(mode="after")
    def _one_server(self) -> Self:
        if bool(self.base_url) == bool(self.command):
            raise ValueError("needs either `base_url` or `command`")
        if (self.token_env and self.command) or (self.env and self.base_url):
            raise ValueError("`token_env` goes with `base_url`, and `env` with `command`")
        return self


class McpTool(Source[McpSettings]):
    Settings = McpSettings

    def search(self, query: Query) -> Found:
        settings = self.settings
        arguments = {**settings.arguments, settings.query_argument: terms(query).plain()}
        with self._limiter().turn():
            result = self._connection.ask(lambda client: client.call_tool(settings.tool, arguments))
        texts = [block.text for block in result.content if block.type == "text"]
        if result.is_error:
            raise BadResponse(f"the tool '{settings.tool}' failed: {' '.join(texts)[:200]}")
        items = _items(texts if result.structured_content is None else result.structured_content)
        items = _unless_a_status_line(items)
        documents = [document for item in items if (document := self._document(item))]
        problem = f"{len(items) - len(documents)} of {len(items)} results have none of: {', '.join(_TEXT)}"
        if items and not documents:
            raise BadResponse(problem)
        return Found(documents[: settings.limit], problem if len(documents) < len(items) else None)

    def probe(self) -> None:
        with self._limiter().turn():
            listing = self._connection.ask(lambda client: client.list_tools())
        names = [tool.name for tool in listing.tools]
        if self.settings.tool not in names and not listing.next_cursor:
            raise Unconfigured(unknown("tool", self.settings.tool, names))
        super().probe()

    def close(self) -> None:
        if "_connection" in vars(self):
            self._connection.close()

    @cached_property
    def _connection(self) -> "Connection":
        from claimwatch.sources.mcp_connection import Connection

        settings = self.settings
        token = required_secret(settings.token_env) if settings.token_env else None
        env = {name: required_secret(name) for name in settings.env}
        return Connection(settings.base_url or settings.command, bearer(token), env, settings.cwd)

    def _limiter(self) -> Limiter:
        return self.context.limiters.get(f"mcp {self.name}", per_minute=self.settings.per_minute, concurrency=1)

    def _document(self, item: Json) -> Document | None:
        fields = item if isinstance(item, dict) else {"text": item}
        title, url = _first(fields, ("title",)), _first(fields, _URL)
        if not (text := paragraphs(title, _first(fields, _TEXT))):
            return None
        return Document(
            text=text,
            id=str(fields["id"]) if fields.get("id") is not None and not url else None,
            url=url,
            title=title,
            # Nameless items may all be one person's, so they count as one voice.
            author=_first(fields, _AUTHOR) or (None if url else self.name),
            published=parse_date(_first(fields, _DATE)),
            snippet=_first(fields, _TEXT[:-1]) is None,
        )


def _items(answer: Json) -> list[Json]:
    """The results, out of whatever lists, wrappers and JSON strings the tool has put them in."""
    if isinstance(answer, str) and answer.lstrip().startswith(("{", "[")):
        try:
            return _items(json.loads(answer))
        except ValueError:
            return [answer]
    if isinstance(answer, list):
        return [item for part in answer for item in _items(part)]
    if isinstance(answer, dict) and not _first(answer, ("title", *_TEXT)):
        if answer.get("error"):
            raise BadResponse(f"the tool failed: {str(answer['error'])[:200]}")
        wrapper = next((name for name in _LISTS if name in answer), None)
        return _items(answer[wrapper]) if wrapper else [answer]
    return [answer] if answer else []


def _unless_a_status_line(items: list[Json]) -> list[Json]:
    """A tool that answers in prose says "No results" or "Error: …" in prose too, and neither is a document."""
    line = items[0] if len(items) == 1 and isinstance(items[0], str) else ""
    if _FAILURE.match(line):
        raise BadResponse(f"the tool failed: {line[:200]}")
    return [] if _NOTHING.fullmatch(line) else items


def _first(fields: dict[str, Json], names: tuple[str, ...]) -> str | None:
    for name in names:
        value = fields.get(name)
        value = _first(value, ("login", "username", "name")) if isinstance(value, dict) else value
        if isinstance(value, str) and value.strip():
            return value
    return None

"""Which source types exist, and the checking of their settings."""

from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from claimwatch.core.errors import InputError
from claimwatch.core.types import Channel
from claimwatch.settings.strict import parse, unknown
from claimwatch.sources.base import Source, SourceSettings

ENTRY_POINT_GROUP = "claimwatch.sources"

BUILT_IN = {
    "x": ("x:X", Channel.STREAM),
    "bluesky": ("bluesky:Bluesky", Channel.STREAM),
    "mastodon": ("mastodon:Mastodon", Channel.STREAM),
    "hackernews": ("hackernews:HackerNews", Channel.STREAM),
    "github": ("github:GitHub", Channel.STREAM),
    "tavily": ("tavily:Tavily", Channel.RECORD),
    "searxng": ("searxng:SearXNG", Channel.RECORD),
    "brave": ("brave:Brave", Channel.RECORD),
    "wikipedia": ("wikipedia:Wikipedia", Channel.RECORD),
    "gdelt": ("gdelt:Gdelt", Channel.RECORD),
    "europepmc": ("europepmc:EuropePMC", Channel.RECORD),
    "arxiv": ("arxiv:Arxiv", Channel.RECORD),
    "factcheck": ("factcheck:FactCheck", Channel.RECORD),
    "pages": ("pages:Pages", Channel.RECORD),
    "feed": ("feed:Feeds", Channel.RECORD),
    "corpus": ("corpus:Corpus", Channel.RECORD),
    "mcp": ("mcp_tool:McpTool", Channel.STREAM),
}
"""Each type's class, imported only when it is used, and its channel unless the settings name one."""


def configure(raw: Mapping[str, Mapping[str, Any]], where: str, base: Path) -> dict[str, SourceSettings]:
    """Validate the `sources` block of the settings file `where`, or raise an InputError that lists every fault."""
    configured, problems = {}, []
    for name, written in raw.items():
        try:
            configured[name] = _settings(written, f"{where}: sources.{name}", base)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return configured


def source_class(kind: str) -> type[Source[Any]]:
    found = resolve_name(f"{__package__}.{BUILT_IN[kind][0]}") if kind in BUILT_IN else _plugin(kind)
    if not (isinstance(found, type) and issubclass(found, Source)):
        raise InputError(f"source type '{kind}' is not a subclass of claimwatch.sources.base.Source")
    return found


def _plugin(kind: str) -> object:
    plugins = entry_points(group=ENTRY_POINT_GROUP)
    if kind not in plugins.names:
        raise InputError(unknown("source type", kind, [*BUILT_IN, *plugins.names]))
    try:
        return plugins[kind].load()
    except Exception as error:
        raise InputError(f"the package behind source type '{kind}' could not be loaded: {error}") from error


def _settings(written: Mapping[str, Any], where: str, base: Path) -> SourceSettings:
    kind = written.get("type")
    if not isinstance(kind, str):
        raise InputError(f"{where}: needs a `type`; choose from: {', '.join(sorted(BUILT_IN))}")
    try:
        model = source_class(kind).Settings
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    defaults = {"channel": BUILT_IN[kind][1]} if kind in BUILT_IN else {}
    return parse(model, {**defaults, **written}, where, base, written=written)

"""claimwatch.yaml and the watchlists that it names."""

import re
from io import StringIO
from pathlib import Path

from dotenv import load_dotenv
from dotenv.parser import parse_stream

from claimwatch.core.errors import InputError
from claimwatch.settings.files import MB, at, read_text, without_fence
from claimwatch.settings.located import LocatedDict, line_of, plain_name
from claimwatch.settings.schema import Settings
from claimwatch.settings.strict import parse, unknown
from claimwatch.settings.table_watchlist import read_text_watchlist, read_workbook_watchlist
from claimwatch.settings.watchlist import Watchlist
from claimwatch.settings.yaml_tree import parse_yaml, tidy_spacing
from claimwatch.settings.yaml_watchlist import read_yaml_watchlist

MAX_SETTINGS_BYTES = 1 * MB
MAX_WATCHLIST_BYTES = 8 * MB

# Hidden files, editors' and Office's locks and backups, and what file managers leave behind.
_NOT_A_WATCHLIST = re.compile(r"[.~].*|#.*#|.*~|.*\.(?:sw[a-p]|tmp|bak)|thumbs\.db|desktop\.ini|readme(?:\.\w+)?", re.I)


def load_settings(path: Path) -> Settings:
    """Also loads the `.env` beside the file. A variable that is already set keeps its value."""
    if not path.exists():
        raise InputError(f"{path}: no such file; run `claimwatch init` to create it, or name another with --config")
    text = without_fence(read_text(path, MAX_SETTINGS_BYTES))
    data = parse_yaml(tidy_spacing(text, path), path)
    _load_env(path.parent / ".env")
    return parse(Settings, {} if data is None else data, str(path), path.parent)


def load_watchlists(settings: Settings) -> tuple[list[Watchlist], list[str]]:
    """The watchlists that could be read, and a problem for each that could not."""
    paths, problems = _find_files(settings.watchlists)
    loaded: dict[Path, Watchlist] = {}
    for path in paths:
        try:
            loaded[path] = load_watchlist(path, settings)
        except InputError as error:
            problems.append(str(error))
    owners: dict[str, Path] = {}
    # Of an original and its copy, the name stays with the file that is called by it.
    for path in sorted(loaded, key=lambda path: path.stem != loaded[path].name):
        name = loaded[path].name
        if (owner := owners.setdefault(name.casefold(), path)) != path:
            problems.append(f"{path}: the name '{name}' already belongs to {owner}; give this one another `name`")
    return [watchlist for path, watchlist in loaded.items() if owners[watchlist.name.casefold()] == path], problems


def load_watchlist(path: Path, settings: Settings | None = None) -> Watchlist:
    """One watchlist. Given `settings`, the sources that it names must be among theirs."""
    data = _read_watchlist(path)
    given = {plain_name(key): key for key in data}
    if not given.keys() & {"claims", "topics"}:
        parse(Watchlist, _named(data, "unnamed"), str(path))  # a misspelt `claims` is the likelier cause
        raise InputError(f"{path}: holds no claims or topics")
    watchlist = parse(Watchlist, _named(data, path.stem), str(path))
    return _with_known_sources(watchlist, settings, path, data) if settings else watchlist


def _named(data: LocatedDict, default: str) -> LocatedDict:
    key = next((key for key in data if plain_name(key) == "name"), "name")
    if data.get(key) is None:
        data[key] = default
    return data


def _read_watchlist(path: Path) -> LocatedDict:
    match path.suffix.lower():
        case ".yaml" | ".yml" | ".json":
            return read_yaml_watchlist(without_fence(read_text(path, MAX_WATCHLIST_BYTES)), path)
        case ".csv" | ".tsv" | ".txt":
            return read_text_watchlist(without_fence(read_text(path, MAX_WATCHLIST_BYTES)), path)
        case ".xlsx" | ".xlsm":
            return read_workbook_watchlist(path)
    raise InputError(f"{path}: not a kind of file that is read; save a watchlist as .yaml, .csv, .tsv, .xlsx or .txt")


def _with_known_sources(watchlist: Watchlist, settings: Settings, path: Path, data: LocatedDict) -> Watchlist:
    spelling = {name.casefold(): name for name in settings.sources}
    changes = {}
    for field in ("sources", "required_sources"):
        known = []
        for name in getattr(watchlist, field) or ():
            if name.casefold() not in spelling:
                place = at(path, line_of(data, [field]))
                raise InputError(f"{place}: {field}: {unknown('source', name, settings.sources)}")
            known.append(name if name in settings.sources else spelling[name.casefold()])
        if known:
            changes[field] = tuple(dict.fromkeys(known))
    return watchlist.model_copy(update=changes)


def _find_files(places: tuple[Path, ...]) -> tuple[list[Path], list[str]]:
    files, problems = [], []
    for place in places:
        try:
            found = _listing(place) if place.is_dir() else [place]
            for path in found:
                if path.is_file():
                    files.append(path)
                elif not path.exists():
                    problems.append(f"{path}: no such file or folder")
                elif path not in places:
                    problems.append(f"{path}: not read; list a folder under `watchlists`, or move it elsewhere")
        except OSError as error:
            problems.append(f"{place}: cannot be read: {error.strerror}")
    return list(dict.fromkeys(files)), problems


def _listing(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _NOT_A_WATCHLIST.fullmatch(path.name))


def _load_env(path: Path) -> None:
    if not path.is_file():
        return
    text = read_text(path, MAX_SETTINGS_BYTES)
    for binding in parse_stream(StringIO(text)):
        written = binding.original.string
        if binding.error or (binding.key and binding.value is None):
            line = binding.original.line + written[: len(written) - len(written.lstrip())].count("\n")
            raise InputError(f"{at(path, line)}: should be NAME=value, with any quotation mark closed")
    load_dotenv(stream=StringIO(text))

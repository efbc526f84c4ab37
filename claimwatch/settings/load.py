"""claimwatch.yaml and the watchlists that it names."""

from io import StringIO
from pathlib import Path

import yaml
from dotenv import load_dotenv

from claimwatch.core.errors import InputError
from claimwatch.settings.files import read_text
from claimwatch.settings.schema import Settings
from claimwatch.settings.strict import parse, unknown
from claimwatch.settings.watchlist import Watchlist


def load_settings(path: Path) -> Settings:
    if not path.exists():
        raise InputError(f"{path}: no such file; run `claimwatch init` to create it, or name another with --config")
    if (env := path.with_name(".env")).is_file():
        load_dotenv(stream=StringIO(read_text(env)))
    return parse(Settings, yaml.safe_load(read_text(path)) or {}, str(path), path.parent)


def load_watchlist(path: Path) -> Watchlist:
    return parse(Watchlist, {"name": path.stem, **yaml.safe_load(read_text(path))}, str(path))


def load_watchlists(settings: Settings) -> tuple[list[Watchlist], list[str]]:
    watchlists, problems = [], []
    for place in settings.watchlists:
        for path in sorted(place.iterdir()) if place.is_dir() else [place]:
            try:
                watchlist = load_watchlist(path)
                for name in {*(watchlist.sources or ()), *watchlist.required_sources} - set(settings.sources):
                    raise InputError(f"{path}: {unknown('source', name, settings.sources)}")
                watchlists.append(watchlist)
            except (InputError, yaml.YAMLError) as error:
                problems.append(str(error))
    return watchlists, problems

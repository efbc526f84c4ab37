"""One installation: its settings, its sources and its database."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from claimwatch.core.claims import Claim
from claimwatch.core.errors import InputError
from claimwatch.core.types import Channel
from claimwatch.settings.load import load_settings
from claimwatch.settings.schema import Settings
from claimwatch.sources.base import SourceSettings
from claimwatch.sources.registry import configure
from claimwatch.store.database import SQLITE_FILE, Store

DEFAULT_CONFIG = Path("claimwatch.yaml")


@dataclass(frozen=True)
class Desk:
    config: Path
    settings: Settings
    sources: Mapping[str, SourceSettings]
    store: Store

    def sources_for(self, claim: Claim) -> dict[str, Channel]:
        wanted = self.sources if claim.sources is None else claim.sources
        return {name: source.channel for name, source in self.sources.items() if name in wanted}

    @property
    def reports_dir(self) -> Path:
        return self.settings.data_dir / "reports"

    @property
    def cache_dir(self) -> Path:
        return self.settings.data_dir / "cache"


def require_desk(config: Path | None) -> None:
    """Opening a desk creates its database, which in the wrong folder would pass for an empty record."""
    database = Settings().data_dir / SQLITE_FILE
    if not (config or DEFAULT_CONFIG.exists() or database.exists()):
        raise InputError(f"there is no {DEFAULT_CONFIG} or {database} here; go to the desk's folder, or use --config")


@contextmanager
def open_desk(config: Path | str | None = None) -> Iterator[Desk]:
    """With no file named and no claimwatch.yaml here, the desk has the defaults and no sources."""
    path = Path(config or DEFAULT_CONFIG)
    settings = load_settings(path) if config or path.exists() else Settings()
    sources = configure(settings.sources, str(path), path.parent)
    store = Store(settings.database_url) if settings.database_url else Store.in_folder(settings.data_dir)
    with closing(store):
        yield Desk(path.resolve(), settings, sources, store)

"""What the pages and the API share: the desk, the guards' state, and the work that either can start."""

from collections.abc import Sequence
from typing import Annotated
from urllib.parse import urlsplit

from anyio import CapacityLimiter
from fastapi import Depends, HTTPException, Request

from claimwatch.core.errors import InputError
from claimwatch.core.rulings import Ruling
from claimwatch.pipeline import sweeping
from claimwatch.pipeline.desk import Desk
from claimwatch.research import orders
from claimwatch.serving.access import Credentials
from claimwatch.serving.launcher import Launcher
from claimwatch.serving.rates import Rates
from claimwatch.serving.visitors import Sessions
from claimwatch.settings.load import load_watchlists
from claimwatch.settings.strict import unknown
from claimwatch.settings.watchlist import Watchlist
from claimwatch.store import activity, rulings, runs
from claimwatch.store.tables import RunRow

_VERIFYING_AT_ONCE = 4


class Office:
    def __init__(self, desk: Desk, launcher: Launcher) -> None:
        self.desk = desk
        self.store = desk.store
        self.launcher = launcher
        self.address = urlsplit(desk.settings.serve.review_url)
        self.credentials = Credentials.from_environment()
        self.sessions = Sessions()
        self.rates = Rates()
        self.verifying = CapacityLimiter(_VERIFYING_AT_ONCE)
        """Threads apart from the pages' own, so that busy agents cannot stall a reviewer."""
        self._loaded: tuple[object, dict[str, Watchlist], list[str]] = (None, {}, [])

    def watchlists(self) -> tuple[dict[str, Watchlist], list[str]]:
        """By name, and the problems of those that do not load. Read again only when a file has changed."""
        stamp = self._stamp()
        if stamp is None or stamp != self._loaded[0]:
            loaded, problems = load_watchlists(self.desk.settings)
            self._loaded = stamp, {watchlist.name: watchlist for watchlist in loaded}, problems
        return self._loaded[1:]

    def watchlist(self, name: str) -> Watchlist:
        known, _ = self.watchlists()
        if name not in known:
            raise HTTPException(404, unknown("watchlist", name, known))
        return known[name]

    def ruling(self, serial: int) -> Ruling:
        if (ruling := rulings.by_serial(self.store, serial)) is None:
            raise HTTPException(404, f"there is no ruling {serial}{self._perhaps_cleared}")
        return ruling

    def run(self, name: str) -> RunRow:
        if (row := activity.run(self.store, name) if name.isprintable() else None) is None:
            raise HTTPException(404, f"there is no run '{name}'{self._perhaps_cleared}")
        return row

    def sweep(self, names: Sequence[str]) -> None:
        known, problems = self.watchlists()
        if not known:
            raise InputError("\n".join(problems) or "there is no watchlist to sweep")
        self.launcher.sweep([self.watchlist(name).name for name in names])

    def pause(self, name: str, reviewer: str = "") -> None:
        if (row := self.run(name)).status != "running":
            raise HTTPException(409, f"{row.id} cannot be paused: it is {row.status}")
        runs.request_pause(self.store, row.id, f"{reviewer or 'someone'} asked for a pause")

    def resume(self, name: str) -> None:
        if not resumable(row := self.run(name)):
            raise HTTPException(409, f"{row.id} cannot be resumed: it is a {row.kind} that is {row.status}")
        self.launcher.resume(row.id)

    @property
    def _perhaps_cleared(self) -> str:
        days = self.desk.settings.retention_days
        return f"; runs, and rulings that only repeat others, are cleared after {days} days" if days else ""

    def _stamp(self) -> object:
        places = self.desk.settings.watchlists
        try:
            files = [file for place in places for file in (sorted(place.iterdir()) if place.is_dir() else [place])]
            return [(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files]
        except OSError:
            return None


def resumable(run: RunRow) -> bool:
    return run.kind in (sweeping.KIND, *orders.KINDS) and run.status in ("paused", "failed")


async def office_of(request: Request) -> Office:
    office: Office = request.app.state.office
    return office


TheOffice = Annotated[Office, Depends(office_of)]

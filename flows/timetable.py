"""When watchlists are due, and whether they have been swept since."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim

from claimwatch.pipeline.sweeping import KIND, Order
from claimwatch.settings.watchlist import Watchlist
from claimwatch.store import runs
from claimwatch.store.database import Store


@dataclass(frozen=True)
class Slot:
    """Watchlists with the same schedule, which are swept together and share a digest."""

    cron: str
    timezone: str
    watchlists: tuple[Watchlist, ...]

    @property
    def name(self) -> str:
        """With no slash, which Prefect forbids."""
        daily = re.fullmatch(r"(\d+) (\d+) \* \* \*", self.cron)
        when = f"{int(daily[2]):02}:{int(daily[1]):02}" if daily else self.cron.replace("/", "÷")
        return f"{when} {self.timezone.replace('/', '-')}"

    def last_due(self, now: datetime) -> datetime:
        just_after = (now + timedelta(seconds=1)).astimezone(ZoneInfo(self.timezone))
        return next(CronSim(self.cron, just_after, reverse=True)).astimezone(UTC)


def slots(watchlists: Iterable[Watchlist]) -> list[Slot]:
    groups: dict[str, Slot] = {}
    for watchlist in watchlists:
        if watchlist.schedule:
            alone = Slot(watchlist.schedule, watchlist.timezone, (watchlist,))
            # By name, so that `0 2` and `00 02` are one schedule.
            first = groups.get(alone.name)
            groups[alone.name] = Slot(first.cron, first.timezone, (*first.watchlists, watchlist)) if first else alone
    return list(groups.values())


def swept_since(store: Store, watchlists: Sequence[Watchlist], due: datetime) -> bool:
    """Each one's own readers have been sent that night's digest, or a later one's, since it fell due."""
    for watchlist in watchlists:
        # When the clocks go back, the second half past one is the same appointment as the first.
        local = due.astimezone(ZoneInfo(watchlist.timezone)).replace(fold=0)
        nights = [order.nights.get(watchlist.name) for order in _published(store, local.astimezone(UTC))]
        if not any(night and night >= local.date() for night in nights):
            return False
    return True


def ever_swept(store: Store, watchlists: Sequence[Watchlist]) -> bool:
    orders = _published(store, datetime.fromtimestamp(0, UTC))
    return any(watchlist.name in order.nights for order in orders for watchlist in watchlists)


def _published(store: Store, since: datetime) -> list[Order]:
    orders = map(Order.model_validate_json, runs.requests_published(store, KIND, since))
    return [order for order in orders if order.email and not order.recipients]

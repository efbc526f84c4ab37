"""How each source fared in the latest sweeps. "Found nothing" and "could not search" are counted apart."""

from dataclasses import dataclass
from datetime import date

from claimwatch.core.rulings import SourceCheck
from claimwatch.core.searches import summarise
from claimwatch.core.types import Status
from claimwatch.serving.office import Office
from claimwatch.sources.base import SourceSettings
from claimwatch.store import activity


@dataclass(frozen=True)
class Health:
    name: str
    source: SourceSettings
    checks: list[SourceCheck]
    """One for each claim or topic that it was searched for."""
    night: date | None
    failing_since: date | None

    @property
    def failures(self) -> list[SourceCheck]:
        """Outright ones first."""
        failed = (check for check in self.checks if check.status.failed)
        return sorted(failed, key=lambda check: check.status is Status.PARTIAL)

    def number(self, status: str) -> int:
        return sum(check.status == status for check in self.checks)


def health(office: Office) -> list[Health]:
    """Failing sources first."""
    sources, outages = office.desk.sources, activity.outages(office.store)
    checks: dict[str, list[SourceCheck]] = {name: [] for name in sources}
    nights: dict[str, date] = {}
    for watchlist, sweep in activity.last_sweeps(office.store, office.watchlists()[0]).items():
        for searches in activity.searches(office.store, sweep.id, watchlist):
            for name in searches.keys() & sources.keys():
                checks[name].append(summarise(name, sources[name].channel, searches[name]))
                nights[name] = max(sweep.night, nights.get(name, date.min))
    found = (Health(name, sources[name], checks[name], nights.get(name), outages.get(name)) for name in sources)
    return sorted(found, key=lambda each: not each.failures)

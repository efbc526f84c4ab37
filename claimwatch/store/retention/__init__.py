"""Letting go of what is no longer needed, or may no longer be kept. Nothing here moves a label unless asked to."""

import logging
from datetime import date, timedelta
from pathlib import Path

from claimwatch.core.errors import ClaimwatchError
from claimwatch.settings.schema import Settings
from claimwatch.store.database import Store
from claimwatch.store.retention import leftovers, posts, repeats, reports, unheld
from claimwatch.store.retention.erasing import held_versions
from claimwatch.store.retention.needs import rested_on
from claimwatch.store.retention.requests import erase_on_request

__all__ = ["apply", "erase_on_request", "held_versions", "rested_on"]

log = logging.getLogger(__name__)


def apply(store: Store, settings: Settings, night: date, reports_dir: Path, cache_dir: Path) -> None:
    """At the end of the sweep of `night`. Each step can be repeated, so the next sweep finishes what one leaves."""
    try:
        posts.lapse(store, settings, night)
        reports.follow_deletions(store, reports_dir, cache_dir)
        if settings.retention_days and night.toordinal() > settings.retention_days + 1:
            cutoff = night - timedelta(days=settings.retention_days)
            leftovers.remove_files(reports_dir, cache_dir, cutoff)
            leftovers.remove_rows(store, cutoff)
            repeats.prune(store, cutoff)
            unheld.erase(store, settings, night, cutoff)
    except (ClaimwatchError, OSError) as error:
        log.warning("Old data was not cleared tonight: %s", error)
    except (KeyError, ValueError):
        log.warning("Old data was not cleared tonight: a stored row is damaged. Run `claimwatch audit`.")

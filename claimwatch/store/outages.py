"""Since when each source has been failing."""

from collections.abc import Mapping
from datetime import date

from claimwatch.store.database import Store
from claimwatch.store.tables import OutageRow


def record(store: Store, night: date, failed: Mapping[str, bool]) -> dict[str, date]:
    """Note how each source searched tonight has fared, and return the first night of each present outage."""
    since = {}
    with store.writing() as session:
        for source, is_failing in failed.items():
            row = session.get(OutageRow, source)
            if is_failing:
                session.add(row := row or OutageRow(source=source, since=night))
                since[source] = min(row.since, night)
            elif row and row.since <= night:
                session.delete(row)
    return since

"""Sixty fictional nights, with and without retention: `python -m tests.ledger.growth`."""

import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch

from claimwatch.store.audit import audit
from tests.support.desk import Newsroom, article
from tests.support.models import KEY, gemini

PLACES = ("Elwick bridge", "Saltby tunnel", "Norcott causeway", "Harwood viaduct")
FILLER = " ".join(f"Berth {number} keeps its usual hours." for number in range(60))


def press(night):
    """Each place has a notice, and a page of chatter that is rewritten nightly. Every 15 nights brings a report."""
    for place in PLACES:
        name, closed = place.split()[0].lower(), f"The {place} is closed to traffic."
        yield article(f"{name}-notice", f"{closed} {FILLER}")
        yield article(f"{name}-blog", f"Day {night} by the {place}. Kiosk closed. Boat traffic. {FILLER}")
        for number in range(night // 15):
            yield article(f"{name}-paper{number}", f"Report {number} from {name}. {closed}")


def size(data):
    """Bytes in use. SQLite reuses its free pages, but does not hand them back."""
    with closing(sqlite3.connect(data / "claimwatch.db")) as database:
        pages, free, each = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * each + sum(path.stat().st_size for path in data.glob("reports/*"))


def simulate(**settings):
    with gemini() as model, tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, {model.key_env: KEY}):
        room = Newsroom(Path(folder), arbiter=model.settings | {"scouts": False}, **settings)
        room.watchlist["claims"] = [f"The {place} is closed to traffic." for place in PLACES]
        sizes, labels = [], []
        for night in range(60):
            room.press = list(press(night))
            edition = room.sweep(date(2026, 1, 1) + timedelta(days=night), email=False).edition
            labels.append([ruling.label for ruling in edition.rulings])
            sizes.append(size(room.folder / "data"))
        with room.open() as desk:
            assert audit(desk.store).fault is None
    print(
        f"{settings or 'no retention'}: {(sizes[59] - sizes[29]) / 30_000:.1f} kB a night over nights 31 to 60,",
        f"{sizes[59] / 1000:,.0f} kB in the end, {len(model.requests)} model calls",
    )
    return labels


if __name__ == "__main__":
    # Keyword search alone, so that no pretrained model is loaded.
    with patch("claimwatch.retrieval.ranking.installed", lambda: False):
        assert simulate() == simulate(retention_days=7)

"""The record in other programs' formats. Each format yields its text piece by piece, one claim in memory at a time."""

from collections.abc import Callable, Iterator

from claimwatch.report.export import cases, claimreview, plain, prov
from claimwatch.report.export.archive import Archive

FORMATS: dict[str, Callable[[Archive], Iterator[str]]] = {
    "json": plain.as_json,
    "csv": plain.as_csv,
    "claimreview": claimreview.write,
    "prov": prov.write,
    "cases": cases.write,
}

__all__ = ["FORMATS", "Archive"]

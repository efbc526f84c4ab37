"""`audit`, `replay`, `export` and `erase`: checking the record, handing it on and taking words out of it."""

import argparse
import logging
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from claimwatch.cli.common import Commands, day, json_line, printable
from claimwatch.core.errors import InputError

if TYPE_CHECKING:
    from claimwatch.pipeline.replaying import Replay

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    parser = commands.add("audit", audit, "check that no stored document, reading, ruling or review was altered")
    parser.add_argument("--head", type=_hash, metavar="HASH", help="a head from a digest, which must be on the chain")

    parser = commands.add("replay", replay, "decide a past ruling again, offline, and compare")
    parser.add_argument("ruling", metavar="RULING", help="its serial, a run's id, or a claim's id")
    parser.add_argument("--as-of", type=day, metavar="DATE", help="for a claim: its ruling as of this night")
    parser.add_argument("--json", action="store_true", help="print one ruling a line")

    parser = commands.add("export", export, "write the rulings, or the reviews as cases, for other programs")
    formats = ("json", "csv", "claimreview", "prov", "cases")
    parser.add_argument("--format", type=str.lower, choices=formats, default="json", help="(default: json)")
    parser.add_argument("--watchlist", metavar="NAME", help="only this one (default: everything stored)")
    parser.add_argument("--output", type=Path, metavar="FILE", help="(default: standard output)")

    parser = commands.add("erase", erase, "erase a document's text for good, as for a deletion request")
    parser.add_argument("document", metavar="ADDRESS-OR-KEY", help="its address, or its `key` in a ruling")


def audit(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.store.audit import audit

    with open_desk(arguments.config) as desk:
        found = audit(desk.store, arguments.head)
    if found.fault:
        print(printable(f"Audit failed: {found.fault}."))
        return 1
    if not found.entries:
        print("The ledger is empty: nothing has been stored here yet.")
        return 0
    print(f"The ledger is intact. Entries: {found.entries:,}.", end=" ")
    print(f"Documents erased: {found.erased:,}. Rulings pruned: {found.pruned:,}.\nHead: {found.head}")
    return 0


def replay(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline import replaying
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.report.render import plain

    status = 0
    with open_desk(arguments.config) as desk:
        for serial in replaying.find(desk.store, arguments.ruling, arguments.as_of):
            again = replaying.replay(desk.store, serial)
            if arguments.json:
                found = {"outcome": again.outcome, "differences": again.differences, "erased": again.erased}
                print(json_line(again.ruling, replay=found | {"stored_label": again.stored.label}), flush=True)
            else:
                print(f"{plain(again.ruling)}\n\n{printable(_outcome(again))}\n", flush=True)
            status |= again.outcome != "same"
    return status


def export(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.report.export import FORMATS, Archive

    with open_desk(arguments.config) as desk:
        pieces = FORMATS[arguments.format](Archive(desk.store, desk.settings.serve.review_url, arguments.watchlist))
        if arguments.output is None:
            sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
            return 0
        # Excel takes a file without a byte order mark for the local code page.
        encoding = "utf-8-sig" if arguments.format == "csv" else "utf-8"
        try:
            file = arguments.output.open("w", encoding=encoding, newline="")
        except OSError as error:
            raise InputError(f"{arguments.output}: cannot be written: {error.strerror}") from None
        with file:
            file.writelines(pieces)
    return 0


def erase(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.store import outbox, retention

    with open_desk(arguments.config) as desk:
        folders = desk.settings.data_dir, desk.reports_dir, desk.cache_dir
        erased = retention.erase_on_request(desk.store, arguments.document, *folders)
        unsent = len(outbox.waiting(desk.store))
    print(printable(f"Erased the text of {', '.join(erased.keys)}."))
    print(
        "The next sweep rules without it, and it is never collected again.\n"
        "Out of reach: its address, title and author, which the ledger seals; mail already sent; exports, backups\n"
        "and the reports in Prefect's UI; a topic's assertion that was drawn from it word for word."
    )
    if unsent:
        log.warning("unsent mail may quote it; messages waiting in the outbox: %d", unsent)
    if erased.twins:
        log.warning("the very same words are still stored for %s; erase those too if need be", ", ".join(erased.twins))
    return 0


def _outcome(again: "Replay") -> str:
    name = f"Ruling {again.stored.serial}, of {again.stored.as_of},"
    if again.erased:
        return f"{name} is shown as stored. It cannot be replayed: the text of {', '.join(again.erased)} was erased."
    if again.differences:
        return (
            f"{name} differs from its replay, shown above, in: {', '.join(again.differences)}. "
            f"It was stored as {again.stored.label}: {again.stored.reason}"
        )
    return f"{name} replays exactly."


def _hash(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{8,64}", head := text.strip().rstrip(".…").lower()):
        raise argparse.ArgumentTypeError(f"'{text}' is not a hash of 8 to 64 hexadecimal digits")
    return head

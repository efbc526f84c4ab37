"""`check`."""

import argparse
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from claimwatch.cli.common import Commands, day, json_line, positive, print_rulings, printable
from claimwatch.cli.research import deep_check, deep_check_cases
from claimwatch.core.errors import InputError
from claimwatch.core.rulings import Ruling

log = logging.getLogger(__name__)

_PROGRESS_EVERY = 25


def register(commands: Commands) -> None:
    parser = commands.add("check", check, "rule on one claim now, or on a file of cases")
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("claim", metavar="CLAIM", nargs="?")
    subject.add_argument("--cases", type=Path, metavar="FILE", help="one case a line, as JSON")
    parser.add_argument("--as-of", type=day, metavar="DATE", help="ignore what was published later (default: today)")
    parser.add_argument("--watchlist", metavar="NAME", help="judge CLAIM by this watchlist's lists and rules")
    parser.add_argument(
        "--runs", type=positive, default=1, metavar="N", help="collect and read afresh N times, and compare"
    )
    parser.add_argument("--deep", action="store_true", help="debate it in rounds, with researchers and a refuter")
    parser.add_argument("--json", action="store_true", help="print one ruling a line")


def check(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline import checking
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.pipeline.docket import Docket
    from claimwatch.settings.cases import load_cases

    if arguments.cases and arguments.watchlist:
        raise InputError("--watchlist goes with a single claim; a case carries its own lists")
    if arguments.deep and arguments.runs > 1:
        raise InputError("--runs repeats the standard check, and cannot be combined with --deep")
    cases = load_cases(arguments.cases) if arguments.cases else None
    with open_desk(arguments.config) as desk:
        if cases:
            dockets = [checking.docket_for(case, arguments.as_of) for case in cases]
        else:
            dockets = [Docket(checking.claim_to_check(desk, arguments.claim, arguments.as_of, arguments.watchlist))]
        if arguments.deep and not cases:
            return deep_check(desk, arguments)
        if not desk.sources and not all(docket.sealed for docket in dockets):
            log.warning("no sources are configured, so nothing was searched; `claimwatch init` writes starter settings")
        if arguments.deep:
            return deep_check_cases(desk, dockets, arguments.json)
        if arguments.runs > 1:
            return max(_print_trials(trial, arguments.json) for trial in checking.trials(desk, dockets, arguments.runs))
        return print_rulings(_with_progress(checking.check_all(desk, dockets), len(dockets)), arguments.json)


def _print_trials(rulings: Sequence[Ruling], as_json: bool) -> int:
    from claimwatch.templating import templates

    labels = [ruling.label for ruling in rulings]
    # A run that failed has no label, so it shows neither agreement nor disagreement.
    stable = False if len(set(labels) - {None}) > 1 else None if None in labels else True
    if as_json:
        for ruling in rulings:
            print(
                json_line(ruling, stability={"labels": labels, "stable": stable, "thin": stable is False}), flush=True
            )
    else:
        print_rulings(rulings[:1], as_json=False)
        print(printable(templates().get_template("terminal/trials.txt").render(rulings=rulings, stable=stable)))
    return int(None in labels)


def _with_progress(rulings: Iterable[Ruling], total: int) -> Iterator[Ruling]:
    for number, ruling in enumerate(rulings, start=1):
        if number % _PROGRESS_EVERY == 0:
            log.info("[%d/%d] cases ruled", number, total)
        yield ruling

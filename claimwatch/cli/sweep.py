"""`sweep` and `resume`."""

import argparse
import logging
from collections import Counter
from typing import TYPE_CHECKING

from claimwatch.cli.common import Commands, config_of, day, print_rulings
from claimwatch.cli.orchestration import prepare_prefect
from claimwatch.cli.research import resume_inquiry

if TYPE_CHECKING:
    from claimwatch.pipeline.publishing import Published

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    parser = commands.add("sweep", sweep, "rule on every watchlist's claims, write the report and email it")
    parser.add_argument("--as-of", type=day, metavar="DATE", help="the night to sweep (default: today)")
    parser.add_argument(
        "--watchlist", action="append", default=[], metavar="NAME", help="only this one; may be repeated"
    )
    parser.add_argument("--no-email", action="store_true", help="rehearse: rule and report, but send nothing")
    parser.add_argument("--json", action="store_true", help="print one ruling a line, not the report's path")

    parser = commands.add("resume", resume, "finish a paused or interrupted run")
    parser.add_argument(
        "run", metavar="RUN", nargs="?", default="last", help="its id (default: the last unfinished run)"
    )
    parser.add_argument("--model", help="another model to read what is left: local or provider:model")
    parser.add_argument("--json", action="store_true", help="print one ruling a line, not the report's path")


def sweep(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.pipeline.publishing import telling_operator
    from claimwatch.pipeline.sweeping import order_for

    config, email = config_of(arguments), not arguments.no_email
    # Prefect takes seconds to start, and a mistake in the settings need not wait for it.
    with telling_operator(config, email), open_desk(config) as desk:
        order_for(desk, arguments.watchlist)
    prepare_prefect(desk.settings.data_dir, desk.settings.retention_days)
    from claimwatch.flows import sweep as flows

    return conclude(flows.sweep(str(desk.config), arguments.watchlist, arguments.as_of, email=email), arguments.json)


def resume(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.pipeline.sweeping import order_of
    from claimwatch.research.orders import KINDS
    from claimwatch.store import runs

    with open_desk(config_of(arguments)) as desk:
        run = runs.get_unfinished(desk.store, arguments.run)
        if run.kind in KINDS:
            return resume_inquiry(desk, run.id, arguments.model, arguments.json)
        order_of(desk, run.id)
    prepare_prefect(desk.settings.data_dir, desk.settings.retention_days)
    from claimwatch.flows import sweep as flows

    return conclude(flows.resume(str(desk.config), run.id, arguments.model), arguments.json)


def conclude(published: "Published", as_json: bool) -> int:
    edition = published.edition
    tally = Counter("not ruled" if ruling.error else str(ruling.label) for ruling in edition.rulings)
    log.info(
        "Run %s: %s.", edition.run, ", ".join(f"{count} {label}" for label, count in tally.most_common()) or "no claims"
    )
    for problem in (*edition.problems, *published.undelivered):
        log.error("%s", problem)
    if edition.paused:
        log.warning(
            "paused, because %s. `claimwatch resume %s` or the next sweep finishes it.", edition.paused, edition.run
        )
    if as_json:
        log.info("Report: %s", published.report)
        print_rulings(edition.rulings, as_json=True)
    else:
        print(published.report)
    return 0 if published.complete else 1

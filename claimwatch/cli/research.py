"""`research` and `pause`, and what `check --deep` and `resume` do with an inquiry."""

import argparse
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from claimwatch.cli.common import Commands, config_of, day, json_line, print_rulings, printable
from claimwatch.cli.orchestration import prepare_prefect
from claimwatch.core.errors import InputError

if TYPE_CHECKING:
    from claimwatch.pipeline.desk import Desk
    from claimwatch.pipeline.docket import Docket
    from claimwatch.research.conclusion import Conclusion
    from claimwatch.research.publishing import Published

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    parser = commands.add("research", research, "research a topic and write a cited report")
    parser.add_argument("topic", metavar="TOPIC", help="a question or a subject")
    parser.add_argument("--as-of", type=day, metavar="DATE", help="ignore what was published later (default: today)")
    parser.add_argument("--watchlist", metavar="NAME", help="judge by this watchlist's lists and rules")
    parser.add_argument("--to", action="append", default=[], metavar="ADDRESS", help="email it; may be repeated")
    parser.add_argument("--json", action="store_true", help="print one ruling a line, not the report's path")

    parser = commands.add("pause", pause, "ask a run to stop at its next step, so that it can be resumed")
    parser.add_argument(
        "run", metavar="RUN", nargs="?", default="last", help="its id (default: the last unfinished run)"
    )


def research(arguments: argparse.Namespace) -> int:
    from claimwatch.flows import forms
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.research.orders import order_for

    asked = arguments.topic, arguments.as_of, arguments.watchlist, list(forms.addresses(arguments.to))
    with open_desk(config_of(arguments)) as desk:
        # Prefect takes seconds to start, and a mistake need not wait for it.
        order_for(desk, "research", *asked)
        prepare_prefect(desk.settings.data_dir, desk.settings.retention_days)
        from claimwatch.flows import research as flows

        return _present(desk, flows.research(str(desk.config), *asked), arguments.json)


def pause(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.store import runs

    with open_desk(config_of(arguments)) as desk:
        run = runs.get_unfinished(desk.store, arguments.run)
        if run.status != "running":
            raise InputError(f"{run.id} is not running: it is {run.status}")
        runs.request_pause(desk.store, run.id, "somebody asked it to pause")
    print(run.id)
    return 0


def resume_inquiry(desk: "Desk", run: str, model: str | None, as_json: bool) -> int:
    from claimwatch.research.orders import resumable

    run = resumable(desk, run)
    prepare_prefect(desk.settings.data_dir, desk.settings.retention_days)
    from claimwatch.flows import research as flows

    return _present(desk, flows.resume(str(desk.config), run, model), as_json)


def deep_check(desk: "Desk", arguments: argparse.Namespace) -> int:
    from claimwatch.research.orders import order_for

    order_for(desk, "deep", arguments.claim, arguments.as_of, arguments.watchlist)
    prepare_prefect(desk.settings.data_dir, desk.settings.retention_days)
    from claimwatch.flows import research as flows

    published = flows.deep_check(str(desk.config), arguments.claim, arguments.as_of, arguments.watchlist)
    return _present(desk, published, arguments.json)


def deep_check_cases(desk: "Desk", dockets: Sequence["Docket"], as_json: bool) -> int:
    from claimwatch.pipeline.run import start_run
    from claimwatch.research.orders import debate_each

    status = 0
    with start_run(desk, "deep", dockets[0].claim.as_of, {"cases": len(dockets)}) as run:
        for conclusion in debate_each(run, dockets):
            _print_debate(desk, conclusion, as_json)
            status |= not conclusion.complete
    return status


def _present(desk: "Desk", published: "Published", as_json: bool) -> int:
    conclusion = published.conclusion
    for problem in published.undelivered:
        log.error("%s", problem)
    if conclusion.cause:
        log.warning("stopped early: %s. `claimwatch resume %s` goes on with it.", conclusion.cause, conclusion.run)
    if conclusion.is_topic and not as_json:
        print(published.report)
    else:
        log.info("Report: %s", published.report)
        if conclusion.is_topic:
            print_rulings(conclusion.rulings.values(), as_json=True)
        else:
            _print_debate(desk, conclusion, as_json)
    return 0 if published.complete else 1


def _print_debate(desk: "Desk", conclusion: "Conclusion", as_json: bool) -> None:
    from claimwatch.research.publishing import text
    from claimwatch.research.report import report_of

    line = (
        json_line(conclusion.rulings["claim"], **conclusion.debate()) if as_json else text(report_of(desk, conclusion))
    )
    print(printable(line), flush=True)

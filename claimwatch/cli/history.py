"""`history` and `show`: a claim over time, and what a run did."""

import argparse
import json

from claimwatch.cli.common import Commands, print_rulings, printable
from claimwatch.core.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add("history", history, "show a claim's rulings over time")
    parser.add_argument(
        "claim", metavar="CLAIM", nargs="?", help="its id, WATCHLIST/ID, or words from it (default: all)"
    )
    parser.add_argument("--json", action="store_true", help="print one ruling a line")

    parser = commands.add("show", show, "show a run's queries, prompts, replies, rulings and cost")
    parser.add_argument("run", metavar="RUN", nargs="?", default="last", help="its id (default: the last run)")
    parser.add_argument("--claim", metavar="ID", help="only what concerns this claim")
    parser.add_argument("--messages", action="store_true", help="who told whom what, in a deep check or research")
    parser.add_argument("--json", action="store_true", help="print one event a line")


def history(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.store import rulings
    from claimwatch.templating import templates

    with open_desk(arguments.config) as desk:
        histories = [
            rulings.history(desk.store, *claim) for claim in rulings.find_claims(desk.store, arguments.claim or "")
        ]
    if not histories:
        raise InputError(f"no ruling is stored{f' for {arguments.claim!r}' if arguments.claim else ''}")
    if arguments.json:
        return print_rulings((ruling for claim in histories for ruling in claim), as_json=True)
    print(printable(templates().get_template("terminal/history.txt").render(histories=histories).rstrip()))
    return 0


def show(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.store import runs, trace
    from claimwatch.templating import templates

    if arguments.messages:
        return _show_messages(arguments)
    with open_desk(arguments.config) as desk:
        run = runs.get(desk.store, arguments.run)
        events, costs = trace.events(desk.store, run.id), trace.costs(desk.store, run.id)
    if wanted := arguments.claim:
        events = [event for event in events if any(wanted in (key, key.partition("/")[2]) for key in event.claims)]
    if arguments.json:
        for event in events:
            print(json.dumps(event.model_dump(mode="json")))
        for (role, service), usage in costs.items():
            print(json.dumps({"kind": "cost", "role": role, "detail": {"service": service, **usage.model_dump()}}))
    else:
        print(
            printable(templates().get_template("terminal/trace.txt").render(run=run, events=events, costs=costs)),
            end="",
        )
    return 0


def _show_messages(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.research.transcript import transcript
    from claimwatch.store import runs
    from claimwatch.templating import templates

    with open_desk(arguments.config) as desk:
        run = runs.get(desk.store, arguments.run)
        said = transcript(desk.store, run.id)
    if wanted := arguments.claim:
        said = [each for each in said if wanted in (each.subject, each.subject.partition("/")[2])]
    if arguments.json:
        for each in said:
            print(json.dumps(each.as_json()))
    else:
        print(printable(templates().get_template("research/messages.txt").render(run=run, said=said)), end="")
    return 0

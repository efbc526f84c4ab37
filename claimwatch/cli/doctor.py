"""`doctor`."""

import argparse

from claimwatch.cli.common import Commands, config_of, printable


def register(commands: Commands) -> None:
    commands.add("doctor", doctor, "try every watchlist, source, model and the mail server, and say what to fix")


def doctor(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.desk import open_desk
    from claimwatch.pipeline.probing import probe_all

    healthy = True
    with open_desk(config_of(arguments)) as desk:
        for part, status, seconds, fix in probe_all(desk):
            print(printable(f"{part:<36} {status:<13} {seconds * 1000:>6.0f} ms  {fix}".rstrip()), flush=True)
            healthy &= not fix
    return 0 if healthy else 1

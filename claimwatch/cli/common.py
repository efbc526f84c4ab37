"""What the commands share: their options, their log and the printing of rulings."""

import argparse
import io
import json
import logging
import sys
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path

from claimwatch.core.errors import ClaimwatchError
from claimwatch.core.rulings import Ruling
from claimwatch.outbound.secrets import redact

Handler = Callable[[argparse.Namespace], int]

_CONFIG_HELP = "the settings file (default: claimwatch.yaml)"


class Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--config", type=Path, metavar="FILE", help=_CONFIG_HELP)
        self._parsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(self, name: str, handle: Handler, summary: str) -> argparse.ArgumentParser:
        """A command that takes `--config`, before or after its name."""
        parser = self._parsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        parser.add_argument("--config", type=Path, metavar="FILE", default=argparse.SUPPRESS, help=_CONFIG_HELP)
        parser.set_defaults(handle=handle)
        return parser


def config_of(arguments: argparse.Namespace) -> Path:
    """For commands that make no sense without a settings file."""
    path: Path = arguments.config or Path("claimwatch.yaml")
    return path


def day(text: str) -> date:
    from claimwatch.settings.dates import parse_date

    try:
        return parse_date(text)
    except (ClaimwatchError, ValueError) as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of 1 or more")
    return int(text)


def print_rulings(rulings: Iterable[Ruling], as_json: bool) -> int:
    """Print each as it comes, and return the exit status."""
    from claimwatch.report.render import plain

    status = 0
    for ruling in rulings:
        print(json_line(ruling) if as_json else f"{plain(ruling).rstrip()}\n", flush=True)
        status |= ruling.error is not None
    return status


def json_line(ruling: Ruling, **extra: object) -> str:
    """ASCII only, so that no character in a quote can pass for the end of a line or command a terminal."""
    return json.dumps(ruling.model_dump(mode="json") | extra)


class _Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = "" if record.levelno < logging.WARNING else f"claimwatch: {record.levelname.lower()}: "
        return prefix + printable(redact(super().format(record)))


def printable(text: str) -> str:
    """Collected text must not steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


def log_to_stderr() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines())
    logger = logging.getLogger("claimwatch")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)

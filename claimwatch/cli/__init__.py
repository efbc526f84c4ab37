"""The command line. Each module registers its commands and imports nothing heavy until one of them runs."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence

from claimwatch.cli import check, doctor, evaluate, history, ledger, mcp, research, serve, sweep, workspace
from claimwatch.cli.common import Commands, log_to_stderr
from claimwatch.core.errors import ClaimwatchError, InputError

_MODULES = (workspace, doctor, sweep, check, research, serve, history, ledger, evaluate, mcp)
_NEED_A_RECORD = (history.history, history.show, ledger.audit, ledger.replay, ledger.export, ledger.erase)

log = logging.getLogger("claimwatch")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit 0: done, thin records included. 1: something was not ruled or not delivered. 2: bad input or settings."""
    arguments = _parser().parse_args(argv)
    log_to_stderr()
    try:
        _require_text(sys.argv[1:] if argv is None else argv)
        status = _run(arguments)
        sys.stdout.flush()
    except ClaimwatchError as error:
        log.error("%s", error)
        return 2 if isinstance(error, InputError) else 1
    except BrokenPipeError:
        # The reader, perhaps `head`, has left. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        log.error("%s", ": ".join(map(str, filter(None, [error.filename, error.strerror or error]))))
        return 1
    except KeyboardInterrupt:
        log.error("interrupted; what was finished is stored")
        return 130
    return status


def _run(arguments: argparse.Namespace) -> int:
    if arguments.handle in _NEED_A_RECORD:
        from claimwatch.pipeline.desk import require_desk

        require_desk(arguments.config)
    status: int = arguments.handle(arguments)
    return status


def _require_text(words: Sequence[str]) -> None:
    """Python hands over bytes that it could not decode as surrogates, which can be neither hashed nor stored."""
    for word in words:
        try:
            word.encode()
        except UnicodeEncodeError:
            raise InputError(f"{word!a} is not UTF-8 text; set the terminal, or save the script, as UTF-8") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="claimwatch", description="Follow claims night after night: what is established, only said, or changed."
    )
    commands = Commands(parser)
    for module in _MODULES:
        module.register(commands)
    return parser

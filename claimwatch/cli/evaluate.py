"""`eval`."""

import argparse
import json
import logging
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import TextIO

from claimwatch.cli.common import Commands, json_line, printable
from claimwatch.core.errors import InputError
from claimwatch.core.rulings import Ruling

log = logging.getLogger(__name__)

_PROGRESS_EVERY = 25


def register(commands: Commands) -> None:
    parser = commands.add("eval", evaluate, "measure accuracy and calibration on labelled cases")
    parser.add_argument("cases", type=Path, metavar="CASES", help="one case a line, as JSON, each with a gold label")
    parser.add_argument("--direct", action="store_true", help="also score the language model's own verdict")
    parser.add_argument("--deep", action="store_true", help="also score the deep check, accuracy beside cost")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="write the reliability plot there, as SVG")
    parser.add_argument("--rulings", type=Path, metavar="FILE", help="write the rulings there, one a line")
    parser.add_argument("--json", action="store_true", help="print the scores as one JSON object")


def evaluate(arguments: argparse.Namespace) -> int:
    from claimwatch.evaluation import depth, render, running
    from claimwatch.evaluation.gold import load_labelled
    from claimwatch.pipeline.desk import open_desk

    labelled = load_labelled(arguments.cases)
    if arguments.plot and all(gold.truth is None for _, gold in labelled):
        raise InputError("--plot needs cases that are known to be true or false")
    with open_desk(arguments.config) as desk, ExitStack() as files:
        # Opened first, so that a bad path is found before anything is paid for.
        plot, rulings = (_output(path, arguments.cases, files) for path in (arguments.plot, arguments.rulings))
        numbers = count(1)

        def record(ruling: Ruling) -> None:
            if rulings:
                print(json_line(ruling), file=rulings, flush=True)
            if (number := next(numbers)) % _PROGRESS_EVERY == 0:
                log.info("[%d/%d] cases ruled", number, len(labelled))

        scores = running.evaluate(desk, labelled, record, direct=arguments.direct)
        if plot and scores.calibration:
            plot.write(render.reliability_plot(scores.calibration))
        deep = depth.evaluate_deep(desk, labelled) if arguments.deep else None
    if arguments.json:
        print(json.dumps(scores.model_dump(mode="json") | ({"deep": deep.model_dump(mode="json")} if deep else {})))
    else:
        print(printable(render.summary(scores) + (f"\n\n{depth.comparison(scores, deep)}" if deep else "")))
    return int(bool(scores.errors or (scores.direct and scores.direct.errors) or (deep and deep.scores.errors)))


def _output(path: Path | None, cases: Path, files: ExitStack) -> TextIO | None:
    if path is None:
        return None
    if path.exists() and path.samefile(cases):
        raise InputError(f"{path}: writing there would destroy the cases")
    try:
        return files.enter_context(path.open("w", encoding="utf-8"))
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None

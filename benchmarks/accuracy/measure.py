"""Run `claimwatch eval` on the held-out part of a data set, with the default settings.

python -m benchmarks.accuracy.measure DATASET FOLDER [--cases N]
"""

import argparse
import json
from pathlib import Path

from benchmarks.accuracy import datasets
from claimwatch import cli


def prepare(dataset: str, folder: Path, most: int | None = None) -> tuple[Path, Path]:
    """Write the settings and the cases."""
    folder.mkdir(parents=True, exist_ok=True)
    abstracts = {"type": "corpus", "channel": "record", "path": str(datasets.CORPUS.resolve())}
    settings, cases = folder / "claimwatch.yaml", folder / f"{dataset}.jsonl"
    settings.write_text(json.dumps({"arbiter": {"model": "local"}, "sources": {"abstracts": abstracts}}))
    cases.write_text("".join(f"{json.dumps(case)}\n" for case in datasets.cases(dataset, held_out=True)[:most]))
    return settings, cases


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", choices=datasets.FILES)
    parser.add_argument("folder", type=Path, help="for the cases, the rulings and the plot")
    parser.add_argument("--cases", type=int, help="take only this many")
    arguments = parser.parse_args()
    settings, cases = prepare(arguments.dataset, arguments.folder, arguments.cases)
    outputs = ["--rulings", str(cases.with_suffix(".rulings.jsonl")), "--plot", str(cases.with_suffix(".svg"))]
    return cli.main(["eval", str(cases), "--config", str(settings), *outputs])


if __name__ == "__main__":
    raise SystemExit(main())

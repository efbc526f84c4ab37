"""Run `claimwatch eval` on the held-out part of a data set, with the default settings.

python -m benchmarks.accuracy.measure DATASET FOLDER [--cases N] [--trusted WATCHLIST] [--post]
"""

import argparse
import json
from pathlib import Path

import yaml

from benchmarks.accuracy import datasets
from claimwatch import cli


def prepare(
    dataset: str, folder: Path, most: int | None = None, *, watchlist: Path | None = None, post: bool = False
) -> tuple[Path, Path]:
    """Write the settings and the cases."""
    folder.mkdir(parents=True, exist_ok=True)
    abstracts = {"type": "corpus", "channel": "record", "path": str(datasets.CORPUS.resolve())}
    settings, cases = folder / "claimwatch.yaml", folder / f"{dataset}.jsonl"
    settings.write_text(json.dumps({"arbiter": {"model": "local"}, "sources": {"abstracts": abstracts}}))
    chosen = datasets.cases(dataset, held_out=True)
    if watchlist:
        chosen = _settled_and_trusting(chosen, watchlist)
    if post:
        chosen = [_with_a_post(case) for case in chosen]
    cases.write_text("".join(f"{json.dumps(case)}\n" for case in chosen[:most]))
    return settings, cases


def _settled_and_trusting(cases: list[dict], watchlist: Path) -> list[dict]:
    """Without outlets to trust the gate establishes nothing, so it could print no false claim as fact."""
    trusted = yaml.safe_load(watchlist.read_text(encoding="utf-8"))["trusted"]
    return [case | {"trusted": trusted} for case in cases if case.get("gold_truth") in ("true", "false")]


def _with_a_post(case: dict) -> dict:
    """A sweep would find someone repeating the rumour, and with a post one trusted outlet can be enough."""
    post = {"id": "post", "text": case["claim"], "url": "https://social.example/@someone/1", "channel": "stream"}
    return case | {"documents": [*case["documents"], post]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", choices=datasets.FILES)
    parser.add_argument("folder", type=Path, help="for the cases, the rulings and the plot")
    parser.add_argument("--cases", type=int, help="take only this many")
    parser.add_argument(
        "--trusted", type=Path, metavar="WATCHLIST", help="trust its outlets, and take only rumours that were settled"
    )
    parser.add_argument("--post", action="store_true", help="add to each case a post that states its claim")
    arguments = parser.parse_args()
    if arguments.dataset != "emergent" and (arguments.trusted or arguments.post):
        parser.error("--trusted and --post are for emergent, the only set that says which rumours proved true")
    settings, cases = prepare(
        arguments.dataset, arguments.folder, arguments.cases, watchlist=arguments.trusted, post=arguments.post
    )
    outputs = ["--rulings", str(cases.with_suffix(".rulings.jsonl")), "--plot", str(cases.with_suffix(".svg"))]
    return cli.main(["eval", str(cases), "--config", str(settings), *outputs])


if __name__ == "__main__":
    raise SystemExit(main())

"""How a sweep's time and peak memory grow with the number of claims.

    python -m benchmarks.workers [--claims 200 2000] [--workers 2] [--shard 100]

`claimwatch sweep` runs against a real Prefect server, PostgreSQL and process workers. The source, the model and the
mail server are loopback stand-ins that answer at once, so the time is all claimwatch's and Prefect's own. Linux only.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from tests.orchestration.desks import services, write_desk, write_watchlist
from tests.support.postgres import postgres_url
from tests.support.prefect import Process, deploy_all, descendants, prefect_server, start_workers


class Measured(NamedTuple):
    seconds: float
    sweep_megabytes: float
    shard_megabytes: float
    shards_by_workers: int


def measure(count: int, workers: int, shard: int) -> Measured:
    claims = [f"Berth {number} is closed." for number in range(10_000, 10_000 + count)]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        outside = stack.enter_context(services(claims))
        _index(outside.source)
        api, env = stack.enter_context(prefect_server(folder / "prefect"))
        shards = {"claims": shard} if workers else None
        write_desk(folder, outside, database_url=stack.enter_context(postgres_url()), shards=shards)
        write_watchlist(folder, "berths", claims)
        pool = stack.enter_context(start_workers(folder, api, env, workers))
        if workers:
            deploy_all(folder, env)

        started, sweep_peak, shard_peak = time.monotonic(), 0.0, 0.0
        sweep = stack.enter_context(Process(folder, "claimwatch", "sweep", env=env))
        while sweep.popen.poll() is None:
            sweep_peak = max([sweep_peak, *_peaks([sweep.pid])])
            shard_peak = max([shard_peak, *_peaks([pid for each in pool for pid in descendants(each.pid)])])
            time.sleep(0.25)
        seconds = time.monotonic() - started
        if sweep.wait() or f"{count} established" not in sweep.err or len(outside.mail.messages) != 1:
            raise SystemExit(f"the sweep of {count} claims did not end in one complete digest:\n{sweep.err}")
        return Measured(seconds, sweep_peak, shard_peak, len(api.finished("shard")))


def _index(source) -> None:
    """The stand-in would read every item for every query, and its own time would swamp the sweep's."""
    by_number = {item.text.split()[1]: item for item in source.items}
    source.matching = lambda query: [by_number[number] for number in re.findall(r"\d{5}", query)]


def _peaks(pids: list[int]) -> Iterator[float]:
    for pid in pids:
        with suppress(OSError):
            if peak := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()):
                yield int(peak[1]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--claims", type=int, nargs=2, default=[200, 2000], metavar=("FEW", "MANY"))
    parser.add_argument("--workers", type=int, default=2, help="0 leaves the sweep in one process")
    parser.add_argument("--shard", type=int, default=100, help="claims to a shard")
    arguments = parser.parse_args()

    print("| Claims | Seconds | Peak MB, sweep | Peak MB, largest shard | Shards |\n|---|---|---|---|---|")
    rows = []
    for count in arguments.claims:
        rows.append([count, *measure(count, arguments.workers, arguments.shard)])
        print("|", " | ".join(f"{value:,.0f}" for value in rows[-1]), "|", flush=True)
    print("|", " | ".join(f"× {many / few:.2f}" if few else "" for few, many in zip(*rows, strict=True)), "|")


if __name__ == "__main__":
    main()

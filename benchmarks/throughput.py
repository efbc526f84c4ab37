"""How near a sweep comes to what its services allow, what a quiet night costs, and how time grows with claims.

    python -m benchmarks.throughput [limits] [repeat] [scaling] [scaling_alone]

Every sweep but `scaling_alone`'s is the real Prefect flow, against loopback stand-ins in another process.
Start-up (imports, the Prefect server, loading a model) is paid by a small sweep beforehand.
Each figure is a ratio within one run.
"""

import logging
import multiprocessing
import os
import random
import resource
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from claimwatch.cli.orchestration import prepare_prefect
from tests.support import models, services
from tests.support.desk import Newsroom
from tests.support.services import Item

CLAIMS = 200
SOURCE_SECONDS, SOURCE_PER_MINUTE = 0.15, 600
MODEL_SECONDS, MODEL_PER_MINUTE, MODEL_AT_ONCE = 1.0, 300, 4
ACCOUNTS = (
    "Just heard that the {} pier is closed to boats, so we moored elsewhere.",
    "Nobody could land today since the {} pier is closed to boats of any size.",
    "Good news for once: the {} pier is not closed to boats after all.",
)
ABSTRACT = (
    "We surveyed the harbour's timber structures over three winters. Marine borers were present in most of the piles. "
    "Load tests were carried out on a random sample, and decay was graded by two inspectors. "
    "As a result the {} pier is closed to boats. Replacement with concrete would cost less over thirty years. "
    "Our findings are limited by the small number of sites, and further work should include tidal exposure."
)


def piers(count):
    """Fictional names that share no word."""
    chance = random.Random(1)
    return [
        "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4)).title()
        for _ in range(count)
    ]


def _serve(pipe, names, slow):
    def indexed(service, texts):
        items = {n.lower(): [Item(t.format(n), author=f"{n}{i}") for i, t in enumerate(texts)] for n in names}

        def matching(query):
            time.sleep(SOURCE_SECONDS * slow)
            return [item for word in query.lower().replace('"', " ").split() for item in items.get(word, ())]

        service.matching = service.ranked = matching
        return service

    def reading(asked):
        time.sleep(MODEL_SECONDS * slow)
        return models.honest_reader(asked)

    with ExitStack() as stack:
        posts = indexed(stack.enter_context(services.stand_in("hackernews")), ACCOUNTS)
        papers = indexed(stack.enter_context(services.stand_in("europepmc")), [ABSTRACT] * 3)
        model = stack.enter_context(models.compatible())
        model.always["arbiter"] = reading
        pipe.send((posts.settings, papers.settings, model.settings))
        while pipe.recv():
            pipe.send([len(each.requests) for each in (posts, papers, model)])


@contextmanager
def world(claims, slow=False, local=False):
    """Yield a function that sweeps, and returns its seconds, its CPU seconds and the requests to each service."""
    names, (ours, theirs) = piers(claims), multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs, names, slow))
    server.start()
    posts, papers, model = ours.recv()
    pace = {"per_minute": SOURCE_PER_MINUTE} if slow else {}
    model |= {"scouts": False, "concurrency": MODEL_AT_ONCE} | (
        {"requests_per_minute": MODEL_PER_MINUTE} if slow else {}
    )
    with tempfile.TemporaryDirectory() as folder:
        room = Newsroom(Path(folder), arbiter={"model": "local"} if local else model)
        room.settings["sources"] = {"posts": posts | pace, "papers": papers | pace}
        room.watchlist["claims"] = [f"The {name} pier is closed to boats." for name in names]

        def sweep(nights_on=0, prefect=True):
            from claimwatch.flows.sweep import sweep as flow

            night = datetime.now(UTC).date() + timedelta(days=nights_on)
            began, cpu = time.monotonic(), _cpu()
            published = flow(str(room.write()), as_of=night, email=False) if prefect else room.sweep(night, email=False)
            spent = time.monotonic() - began, _cpu() - cpu
            assert published.complete and all(ruling.evidence for ruling in published.edition.rulings)
            ours.send(True)
            return *spent, ours.recv()

        try:
            yield sweep
        finally:
            ours.send(False)
            server.join()


def _cpu():
    """Of the sweep's own process. The Prefect server is another."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def limits():
    with world(CLAIMS, slow=True) as sweep:
        seconds, _, (posts, papers, reads) = sweep()
    model = reads * max(60 / MODEL_PER_MINUTE, MODEL_SECONDS / MODEL_AT_ONCE)
    allowed = max(max(posts, papers) * 60 / SOURCE_PER_MINUTE, model)
    print(
        f"limits: {CLAIMS} claims in {seconds:.1f} s; the limits alone allow {allowed:.1f} s: {seconds / allowed:.2f}x"
    )


def repeat():
    for reader, local in (("a hosted model", False), ("the local model", True)):
        with world(2, local=local) as warm_up:
            warm_up()
        with world(CLAIMS, local=local) as sweep:
            (_, first, before), (_, second, after) = sweep(), sweep(1)
        assert after[2] == before[2]
        print(f"repeat, with {reader}: {first:.1f} s of CPU, then {second:.1f} s: {second / first:.2f}x")


def scaling(prefect=True):
    seconds = []
    for claims in (CLAIMS // 4, CLAIMS // 4, 10 * CLAIMS // 4, CLAIMS // 4):
        with world(claims) as sweep:
            seconds.append(sweep(prefect=prefect)[0])
    many, few = seconds.pop(2), statistics.median(seconds)
    print(
        f"scaling, {prefect=}: {CLAIMS // 4} claims in {few:.1f} s, ten times as many {many:.1f} s: {many / few:.1f}x"
    )


def scaling_alone():
    scaling(prefect=False)


def main(chosen):
    os.environ.pop("PREFECT_API_URL", None)
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        prepare_prefect(Path(home))
        with world(2) as warm_up:
            warm_up()
        for benchmark in (limits, repeat, scaling_alone, scaling):
            if benchmark.__name__ in chosen or not chosen:
                benchmark()


if __name__ == "__main__":
    main(sys.argv[1:])

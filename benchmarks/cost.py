"""What a first check and a frugal first sweep cost, counted by the server that received the requests.

    python -m benchmarks.cost

The real pipeline and google-genai client talk to a loopback stand-in for Gemini. The load is heavy on purpose: both
channels hold SciFact abstracts and the corpus's relevance filter is off, so every place is filled by a long text, and
the scouts take every turn and action that they are offered.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import yaml
from tokenizers import Tokenizer

from claimwatch.core.text import content_words
from claimwatch.pipeline import sweeping
from claimwatch.pipeline.checking import check_all, claim_to_check
from claimwatch.pipeline.desk import Desk, open_desk
from claimwatch.pipeline.docket import Docket
from claimwatch.retrieval.ranking import Reranker
from claimwatch.store import progress
from tests.support.data import DATA
from tests.support.models import KEY, Asked, Calls, gemini, honest_reader

MOST_TOKENS, MOST_CALLS, MOST_SWEEP_REQUESTS = 8000, 4, 20
SWEEP_CLAIMS = 50
TOKENIZER = "HuggingFaceTB/SmolLM2-360M-Instruct"


def eager_scout(source: str) -> Callable[[Asked], Calls]:
    turn = count()

    def search(asked: Asked) -> Calls:
        terms = " ".join(content_words(asked.data[0][1])[:4])
        queries = (f"{terms} {word} {next(turn)}" for word in ("trial", "denied", "review"))
        return Calls(*(("search", {"source": source, "query": query, "angle": "around"}) for query in queries))

    return search


@contextmanager
def desk_with(folder: Path, claims: Sequence[str], arbiter: dict[str, Any]) -> Iterator[Desk]:
    folder.mkdir()
    abstracts = (DATA / "scifact" / "corpus.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    sources = {}
    for half, (name, channel) in enumerate({"posts": "stream", "library": "record"}.items()):
        (folder / f"{name}.jsonl").write_text("".join(abstracts[half::2]), encoding="utf-8")
        sources[name] = {"type": "corpus", "channel": channel, "path": f"{name}.jsonl"}
    (folder / "science.yaml").write_text(yaml.safe_dump({"name": "science", "claims": list(claims)}))
    settings = {"watchlists": ["science.yaml"], "arbiter": arbiter, "sources": sources}
    (folder / "claimwatch.yaml").write_text(yaml.safe_dump(settings))
    with open_desk(folder / "claimwatch.yaml") as desk:
        yield desk


def first_checks(server: Any, folder: Path, claims: Sequence[str]) -> bool:
    checks = []
    with desk_with(folder, claims, server.settings) as desk:
        for text in claims:
            server.asked.clear()
            before = len(server.requests)
            [ruling] = check_all(desk, [Docket(claim_to_check(desk, text))])
            calls, tokens = len(server.requests) - before, sum(asked.tokens for asked in server.asked)
            if ruling.error or (calls, tokens) != (ruling.usage.model_calls, ruling.usage.tokens):
                sys.exit(f"The server counted {calls} calls and {tokens} tokens, but the ruling is {ruling!r}")
            read = sum(len(documents) for a in server.asked_of("arbiter") for _, documents in a.claims.values())
            checks.append((read, calls, tokens, ruling.usage.usd or 0))
    documents, requests, totals, dollars = zip(*checks, strict=True)
    print(f"A first check at the defaults, over {len(claims)} claims (median, most):")
    for name, values in {"documents read": documents, "model calls": requests, "tokens": totals}.items():
        print(f"  {name:15}{statistics.median(values):8,.0f}{max(values):8,}")
    print(f"  {'US dollars':15}{statistics.median(dollars):8.4f}{max(dollars):8.4f}")
    return max(totals) <= MOST_TOKENS and max(requests) <= MOST_CALLS


def frugal_sweeps(server: Any, folder: Path, claims: Sequence[str]) -> bool:
    sent = []
    with desk_with(folder, claims, server.settings | {"frugal": True}) as desk:
        for night in ("first", "second"):
            server.asked.clear()
            before = len(server.requests)
            with sweeping.open_sweep(desk, sweeping.order_for(desk, email=False)) as sweep:
                sweeping.work_through(sweep.run, range(len(sweeping.plan(sweep).claims)))
                if progress.waiting(desk.store, sweep.run.id, range(len(claims))):
                    sys.exit("The sweep left claims unruled.")
            sent.append(len(server.requests) - before)
            tokens = sum(asked.tokens for asked in server.asked)
            print(f"A {night} frugal sweep of {len(claims)} claims: {sent[-1]} requests, {tokens:,} tokens")
    return sent[0] <= MOST_SWEEP_REQUESTS


def main() -> int:
    parser = argparse.ArgumentParser(description="Count what a first check and a frugal sweep cost.")
    parser.add_argument("--thinking", type=int, default=200, help="thinking tokens to assume for each call")
    thinking = parser.parse_args().thinking
    with (DATA / "scifact" / "claims.jsonl").open(encoding="utf-8") as lines:
        claims = [json.loads(line)["claim"] for line in islice(lines, SWEEP_CLAIMS)]
    tokenizer = Tokenizer.from_pretrained(TOKENIZER)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(Reranker, "worth_reading", lambda _, hits, scores: hits[:10]),
        gemini(thinking=thinking, count=lambda text: len(tokenizer.encode(text))) as server,
    ):
        os.environ[server.key_env] = KEY
        server.always["stream_scout"], server.always["record_scout"] = eager_scout("posts"), eager_scout("library")
        server.always["arbiter"] = lambda asked: honest_reader(asked, overlap=0.5)
        print(f"Tokens are counted with the tokenizer of {TOKENIZER}, plus {thinking} a call for thinking.")
        checks = first_checks(server, Path(folder, "checks"), claims)
        sweeps = frugal_sweeps(server, Path(folder, "sweeps"), claims)
    print("Within the targets." if checks and sweeps else "Over a target.")
    return 0 if checks and sweeps else 1


if __name__ == "__main__":
    sys.exit(main())

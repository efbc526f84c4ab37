"""The examples that the reader is fitted on, with the models' outputs kept on disk so that a refit is quick."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import numpy as np
import yaml

from benchmarks.accuracy import datasets
from claimwatch.arbiter.base import Passage
from claimwatch.arbiter.local.excerpts import excerpts
from claimwatch.arbiter.local.features import Features, features, infer
from claimwatch.core.claims import Claim, Query
from claimwatch.core.documents import Document
from claimwatch.core.queries import queries_for
from claimwatch.outbound.limiter import Limiters
from claimwatch.retrieval.keywords import terms
from claimwatch.retrieval.relevance import relevance
from claimwatch.sources.base import Context
from claimwatch.sources.corpus import Corpus, CorpusSettings

CACHE = Path(tempfile.gettempdir()) / "claimwatch-accuracy"
"""Delete it after changing a model."""


@dataclass(frozen=True)
class Example:
    dataset: str
    case: dict
    document: dict
    features: Features


def fitting_cases() -> dict[str, list[dict]]:
    rumours = datasets.cases("emergent", held_out=False)
    return {
        "scifact": with_hits(datasets.cases("scifact", held_out=False)),
        "averitec": datasets.cases("averitec", held_out=False)[:650],
        "emergent": rumours,
        "climate": datasets.cases("climate", held_out=False)[:260],
        "strays": _strays(rumours),
        "everyday": written(Path(__file__).with_name("everyday.yaml")),
    }


def examples(dataset: str, cases: Sequence[dict]) -> list[Example]:
    pairs = [(case, document) for case in cases for document in case["documents"]]
    found = excerpts([(case["claim"], Passage(document["text"], document.get("title"))) for case, document in pairs])
    described = iter(features([excerpt for excerpt in found if excerpt.windows]))
    return [Example(dataset, *pair, next(described)) for pair, e in zip(pairs, found, strict=True) if e.windows]


def written(path: Path) -> list[dict]:
    return [
        {"id": claim, "claim": claim, "documents": [{"text": t, "gold_stance": s} for s in texts for t in texts[s]]}
        for claim, texts in yaml.safe_load(path.read_text(encoding="utf-8")).items()
    ]


@contextmanager
def kept_outputs() -> Iterator[None]:
    CACHE.mkdir(exist_ok=True)
    with closing(sqlite3.connect(CACHE / "outputs.db")) as database, ExitStack() as patches:
        database.execute("create table if not exists outputs (key text primary key, value blob)")
        patches.enter_context(patch("claimwatch.arbiter.local.features.infer", _kept(database, "nli", infer)))
        scores = _kept(database, "rel", relevance)
        for user in ("arbiter.local.features", "arbiter.local.excerpts", "retrieval.ranking"):
            patches.enter_context(patch(f"claimwatch.{user}.relevance", lambda pairs: scores(pairs).ravel()))
        yield


def _kept(database: sqlite3.Connection, name: str, model: Callable) -> Callable:
    def lookup(pair: tuple[str, str]) -> tuple[bytes] | None:
        return database.execute("select value from outputs where key = ?", (repr((name, *pair)),)).fetchone()

    def run(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        if new := [pair for pair in dict.fromkeys(pairs) if not lookup(pair)]:
            rows = [(repr((name, *pair)), row.tobytes()) for pair, row in zip(new, model(new), strict=True)]
            with database:
                database.executemany("insert into outputs values (?, ?)", rows)
        return np.array([np.frombuffer(lookup(pair)[0], np.float32) for pair in pairs])

    return run


def open_corpus(path: Path, cache: Path) -> Corpus:
    settings = CorpusSettings(type="corpus", channel="record", path=path)
    return Corpus("abstracts", settings, Context(cache, Limiters(), meter=None))


def hits_for(corpus: Corpus, case: dict) -> list[Document]:
    claim = Claim(watchlist="fit", id=case["id"], text=case["claim"], as_of=datetime.now(UTC).date())
    queries = [Query(text=text, angle=angle, claim=claim) for angle, text in queries_for(claim.text)]
    return list({hit.id: hit for query in queries for hit in corpus.search(query).documents}.values())


def with_hits(cases: Sequence[dict]) -> list[dict]:
    """The reader is fitted on what the corpus source really hands it, near misses included."""
    corpus = open_corpus(datasets.CORPUS, CACHE)
    for case in cases:
        stances = {name: evidence["stance"] for name, evidence in case["gold_evidence"].items()}
        case["documents"] = [
            {"title": hit.title, "text": hit.text, "gold_stance": stances.get(hit.id, "neutral")}
            for hit in hits_for(corpus, case)
        ]
    return list(cases)


def _strays(rumours: Sequence[dict]) -> list[dict]:
    """Emergent has no neutral headline, which would teach that every headline takes a side.

    So each claim also gets the nearest headlines of two other rumours, taken to be neutral.
    """
    headlines = [(case["id"], d["text"], set(terms(d["text"]))) for case in rumours for d in case["documents"]]
    strays = []
    for case in rumours:
        wanted, nearest = set(terms(case["claim"])), {}
        for owner, text, _ in sorted(headlines, key=lambda headline: -len(wanted & headline[2])):
            if owner != case["id"] and len(nearest) < 2:
                nearest.setdefault(owner, {"text": text, "gold_stance": "neutral"})
        strays.append(case | {"documents": list(nearest.values())})
    return strays

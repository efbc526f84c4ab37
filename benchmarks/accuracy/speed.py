"""SciFact claims through the whole pipeline against the plain recipe, with indexes warm and models loaded.

python -m benchmarks.accuracy.speed [CLAIMS]
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import bm25s
import Stemmer
import torch

from benchmarks.accuracy import datasets
from benchmarks.accuracy.measure import prepare
from claimwatch.evaluation.gold import load_labelled
from claimwatch.evaluation.running import evaluate
from claimwatch.pipeline.desk import open_desk
from claimwatch.retrieval.models import encoder

PLAIN_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def plain_recipe() -> Callable[[list[str]], None]:
    """BM25's top three, each read whole by the base NLI model."""
    texts = [f"{document['title']} {document['text']}" for document in datasets.lines(datasets.CORPUS)]
    options = {"stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index, nli = bm25s.BM25(), encoder(PLAIN_MODEL, classifier=True)
    index.index(bm25s.tokenize(texts, **options), show_progress=False)

    @torch.inference_mode()
    def judge(claims: list[str]) -> None:
        hits, _ = index.retrieve(bm25s.tokenize(claims, **options), k=3, show_progress=False)
        for claim, places in zip(claims, hits, strict=True):
            for place in places:
                pair = nli.tokenizer(texts[place], claim, truncation=True, max_length=512, return_tensors="pt")
                nli.model(**pair.to(nli.model.device))

    return judge


def timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings, cases = prepare("scifact", Path(folder), count + 2)
        labelled = load_labelled(cases)
        with open_desk(settings) as desk:
            evaluate(desk, labelled[:2], lambda _: None)
            ours = timed(lambda: evaluate(desk, labelled[2:], lambda _: None))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    judge, claims = plain_recipe(), [case.claim for case, _ in labelled]
    judge(claims[:2])
    plain = timed(lambda: judge(claims[2:]))
    print(f"{count} claims, {torch.get_num_threads()} threads, claimwatch's peak memory {peak:.1f} GB")
    for clock, mine, theirs in zip(("wall", "CPU"), ours, plain, strict=True):
        print(f"{clock} time: claimwatch {mine:.1f} s, plain {theirs:.1f} s, {theirs / mine:.2f} times as fast")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 48)

"""What ten times the corpus costs, in CPU time: indexing it, opening the kept index, and searching.

python -m benchmarks.accuracy.scaling
"""

import json
import random
import tempfile
import time
from pathlib import Path

from benchmarks.accuracy import datasets
from benchmarks.accuracy.examples import hits_for, open_corpus
from claimwatch.sources.corpus_index import open_index

DOCUMENTS, CLAIMS = 2500, 20


def costs(size: int) -> dict[str, float]:
    """The documents are SciFact's titles and abstracts, paired at random."""
    abstracts, chance = datasets.lines(datasets.CORPUS), random.Random(0)
    records = ({"id": n, **{part: chance.choice(abstracts)[part] for part in ("title", "text")}} for n in range(size))
    seconds = {}
    with tempfile.TemporaryDirectory() as name:
        path, cache = Path(name, "corpus.jsonl"), Path(name, "cache")
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        for step in ("index", "open again"):
            started = time.process_time()
            open_index(path, cache)
            seconds[step] = time.process_time() - started
        corpus, cases = open_corpus(path, cache), datasets.cases("scifact", held_out=True)[:CLAIMS]
        started = time.process_time()
        for case in cases:
            hits_for(corpus, case)
        seconds[f"open and search for {CLAIMS} claims"] = time.process_time() - started
    return seconds


if __name__ == "__main__":
    costs(20)  # Loads the libraries and the model.
    small, large = costs(DOCUMENTS), costs(10 * DOCUMENTS)
    for step in small:
        print(f"{step}: {small[step]:.2f} s, then {large[step]:.2f} s: {large[step] / small[step]:.1f} times")

"""What each stage of retrieval adds, as recall of SciFact's evidence abstracts.

python -m benchmarks.accuracy.retrieval
"""

from collections.abc import Sequence

import numpy as np

from benchmarks.accuracy import datasets
from benchmarks.accuracy.examples import kept_outputs, with_hits
from claimwatch.retrieval import ranking
from claimwatch.retrieval.embeddings import embed
from claimwatch.retrieval.keywords import KeywordIndex, terms
from claimwatch.retrieval.relevance import gist

RERANKED = 8


def keyword_scores(claims: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    """As a share of each claim's best."""
    index, scores = KeywordIndex.build([terms(text) for text in texts]), np.zeros((len(claims), len(texts)))
    for row, claim in enumerate(claims):
        for place, score in index.ranked(claim):
            scores[row, place] = score
    return scores / scores.max(axis=1, keepdims=True)


def dense_scores(claims: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    return embed(claims) @ embed(texts).T


def reranked(claims: Sequence[str], corpus: Sequence[dict], first: np.ndarray, keywords: np.ndarray) -> np.ndarray:
    scores = np.full_like(keywords, -np.inf)
    for row, claim in enumerate(claims):
        top = (-first[row]).argsort()[:RERANKED]
        pairs = [(claim, gist(claim, corpus[place]["title"], corpus[place]["text"])) for place in top]
        scores[row, top] = ranking.relevance(pairs) + ranking.KEYWORD_WEIGHT * keywords[row, top]
    return scores


def main() -> None:
    cases, corpus = datasets.cases("scifact", held_out=False), datasets.lines(datasets.CORPUS)
    settled = [case for case in cases if case["gold_evidence"]]
    claims, texts = [case["claim"] for case in settled], [f"{d['title']} {d['text']}" for d in corpus]
    relevant = np.array([[document["id"] in case["gold_evidence"] for document in corpus] for case in settled])
    keywords, dense = keyword_scores(claims, texts), dense_scores(claims, texts)
    fused = sum(1 / (60 + (-scores).argsort(axis=1).argsort(axis=1)) for scores in (keywords, dense))
    stages = {"BM25": keywords, "dense": dense, "BM25 and dense, fused": fused}
    with kept_outputs():
        stages["BM25, reranked"] = reranked(claims, corpus, keywords, keywords)
        stages["fused, reranked"] = reranked(claims, corpus, fused, keywords)
        hits = [hit for case in with_hits(cases) for hit in case["documents"]]
    for name, scores in stages.items():
        found = np.take_along_axis(relevant, (-scores).argsort(axis=1), axis=1)
        print(f"{name:24}", *(f"top {k}: {found[:, :k].sum() / relevant.sum():.3f}" for k in (1, 2, 3)))
    recall = sum(hit["gold_stance"] != "neutral" for hit in hits) / relevant.sum()
    print(f"The corpus source returns {len(hits) / len(cases):.2f} a claim, with recall {recall:.3f}")


if __name__ == "__main__":
    main()

"""Texts as vectors whose dot product says how near they are in meaning."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from claimwatch.retrieval.models import Floats, encoder

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DIMENSIONS = 384


def embed(texts: Sequence[str]) -> Floats:
    """One unit row a text. Raises Unconfigured without the [local] extra."""
    if not texts:
        return np.zeros((0, DIMENSIONS), dtype=np.float32)
    vectors = encoder(MODEL, classifier=False).run(texts, 256, _summed_tokens)
    unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit


def _summed_tokens(model: Any, batch: Any) -> Any:
    return (model(**batch).last_hidden_state.float() * batch["attention_mask"].unsqueeze(-1)).sum(dim=1)

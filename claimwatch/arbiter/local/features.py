"""What the models and the wording say about an excerpt, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from claimwatch.arbiter.local import wording
from claimwatch.arbiter.local.excerpts import Excerpt
from claimwatch.arbiter.local.particulars import names, numbers, parts
from claimwatch.retrieval.keywords import terms
from claimwatch.retrieval.models import Floats, encoder
from claimwatch.retrieval.relevance import coverage, relevance

MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
_MOST_TOKENS = 320


class Cues(NamedTuple):
    """Each is scaled to lie within a few units of zero."""

    entailment_logit: float
    contradiction_logit: float
    entailment: float
    contradiction: float
    relevance: float
    irrelevance: float
    coverage: float
    coverage_without_title: float
    names_missing: float
    names_replaced: float
    number_missing: float
    number_replaced: float
    part_missing: float
    hearsay: float
    attribution: float
    hedge: float
    denial: float
    entailed_denial: float
    negation: float
    negated_claim: float
    question: float


@dataclass(frozen=True)
class Features:
    excerpt: Excerpt
    cues: Cues
    state: Floats
    """The NLI model's last hidden state for the pair."""


def features(excerpts: Sequence[Excerpt]) -> list[Features]:
    if not excerpts:
        return []
    outputs = infer([(excerpt.premise, excerpt.claim) for excerpt in excerpts])
    scores = relevance([(excerpt.claim, excerpt.premise) for excerpt in excerpts])
    return [
        Features(excerpt, _cues(excerpt, output[:3], float(score)), output[3:])
        for excerpt, output, score in zip(excerpts, outputs, scores, strict=True)
    ]


def infer(pairs: Sequence[tuple[str, str]]) -> Floats:
    """For each premise and claim: the logits of entailment, neutrality and contradiction, then the hidden state."""
    return encoder(MODEL, classifier=True).run(pairs, _MOST_TOKENS, _logits_and_state)


def softmax(logits: Floats) -> Floats:
    chances: Floats = np.exp(logits - np.logaddexp.reduce(logits))
    return chances


def _logits_and_state(model: Any, batch: Any) -> Any:
    import torch

    from claimwatch.arbiter.local.deberta import last_hidden_state

    hidden = last_hidden_state(model, batch)
    return torch.cat([model.classifier(model.pooler(hidden)), hidden[:, 0]], dim=1)


def _cues(excerpt: Excerpt, logits: Floats, score: float) -> Cues:
    claim, text, premise = excerpt.claim, excerpt.text, excerpt.premise
    entailment, _, contradiction = map(float, softmax(logits))
    names_missing = len(names(claim) - set(terms(premise))) / max(len(names(claim)), 1)
    number_missing = bool(numbers(claim) - numbers(premise))
    denial = wording.adds(wording.DENIAL, text, claim)
    return Cues(
        entailment_logit=float(logits[0] - logits[1]) / 4,
        contradiction_logit=float(logits[2] - logits[1]) / 4,
        entailment=entailment,
        contradiction=contradiction,
        relevance=score / 5,
        irrelevance=min(score, 0) / 5,
        coverage=coverage(claim, premise),
        coverage_without_title=coverage(claim, text),
        names_missing=names_missing,
        names_replaced=names_missing * bool(names(premise) - set(terms(claim))),
        number_missing=number_missing,
        number_replaced=number_missing and bool(numbers(premise) - numbers(claim)),
        part_missing=max((1 - coverage(part, premise) for part in parts(claim)), default=0),
        hearsay=wording.adds(wording.HEARSAY, text, claim),
        attribution=wording.adds(wording.ATTRIBUTION, text, claim),
        hedge=wording.adds(wording.HEDGE, text, claim),
        denial=denial,
        entailed_denial=denial * entailment,
        negation=bool(wording.NEGATION.search(text)) and not wording.NEGATION.search(claim),
        negated_claim=bool(wording.NEGATION.search(claim)),
        question="?" in text or wording.asks(text),
    )

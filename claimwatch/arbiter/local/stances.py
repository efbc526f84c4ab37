"""From features to a stance: a fitted linear head proposes one, and a few rules may overrule it."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from claimwatch.arbiter.local import wording
from claimwatch.arbiter.local.features import Cues, Features, softmax
from claimwatch.arbiter.local.particulars import another_subject, parts
from claimwatch.core.text import sentences
from claimwatch.core.types import Stance
from claimwatch.retrieval.models import Floats
from claimwatch.retrieval.relevance import coverage

CLASSES = (Stance.SUPPORTS, Stance.REPORTS, Stance.REFUTES, None)
HEAD_FILE = Path(__file__).with_name("head.json")
"""Written by benchmarks/accuracy/fit.py."""

_BARELY_ENTAILED, _ENTAILED, _SURELY_ENTAILED = 0.003, 0.1, 0.95
_BOLDNESS = 2.5
"""Favours taking a side: the head is too ready to call text neutral, most of all on a subject that is new to it."""


class Call(NamedTuple):
    stance: Stance | None
    confidence: float
    """The chance of this side, given that the text bears on the claim."""
    relevance: float
    """The chance that it does."""


@dataclass(frozen=True)
class Head:
    weights: Floats
    """A row for each cue and then for each dimension of the state; a column for each of `CLASSES`."""
    bias: Floats

    @classmethod
    @cache
    def shipped(cls) -> Self:
        fitted = json.loads(HEAD_FILE.read_text(encoding="utf-8"))
        rows = [*(fitted["cues"][name] for name in Cues._fields), *fitted["state"]]
        return cls(np.array(rows, dtype=np.float32), np.array(fitted["bias"], dtype=np.float32))

    def call(self, features: Features) -> Call:
        logits = np.concatenate([features.cues, features.state]) @ self.weights + self.bias
        supports, reports, refutes, neutral = map(float, softmax(logits))
        agrees = supports + reports
        boldness = _BOLDNESS if features.cues.entailment >= _BARELY_ENTAILED else 1
        sides = {
            Stance.SUPPORTS if supports > reports else Stance.REPORTS: agrees * boldness,
            Stance.REFUTES: refutes * _BOLDNESS,
            None: neutral,
        }
        proposed = max(sides, key=sides.__getitem__)
        if not (stance := overruled(proposed, features)):
            return Call(None, 0, 0)
        chance = refutes if proposed is Stance.REFUTES else agrees
        return Call(stance, round(chance / (agrees + refutes), 2), round(1 - neutral, 2))


def overruled(stance: Stance | None, features: Features) -> Stance | None:
    """Only ever weakens a stance. Wrong support is the worst error, so most of these rules are against it."""
    cues = features.cues
    if stance is Stance.REFUTES:
        if another_subject(features.excerpt.claim, features.excerpt.premise) and not (cues.negation or cues.denial):
            return None
        # The text states the claim, and a denial of something is near: it may as well be a denial of something else.
        return Stance.REPORTS if cues.entailment > _SURELY_ENTAILED and not _denied(features) else stance
    if cues.entailment < _ENTAILED:
        near_miss = cues.number_missing or (cues.names_replaced >= 0.5 and cues.coverage >= 0.6)
        if _half_the_claim(features) or (stance is Stance.SUPPORTS and near_miss):
            return None
    return Stance.REPORTS if stance is Stance.SUPPORTS and _relayed(features) else stance


def _half_the_claim(features: Features) -> bool:
    shares = [coverage(part, features.excerpt.premise) for part in parts(features.excerpt.claim)]
    return bool(shares) and min(shares) <= 0.5 and max(shares) >= 0.65


def _relayed(features: Features) -> bool:
    sentence = _nearest_sentence(features)
    hearsay = any(
        wording.adds(cue, sentence, features.excerpt.claim) for cue in (wording.HEARSAY, wording.UNNAMED_SOURCES)
    )
    return hearsay or sentence.rstrip("!").endswith("?")


def _denied(features: Features) -> bool:
    """Whether the sentence that states the claim also doubts it."""
    sentence = _nearest_sentence(features)
    return _relayed(features) or wording.adds(wording.DENIAL, sentence, features.excerpt.claim)


def _nearest_sentence(features: Features) -> str:
    claim, text = features.excerpt.claim, features.excerpt.text
    return max((span.of(text) for span in sentences(text)), key=lambda sentence: coverage(claim, sentence))

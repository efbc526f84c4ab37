"""Fit the local reader's head, write it to head.json, and print its cross-validated ablations and temperature.

python -m benchmarks.accuracy.fit
"""

import json
from collections.abc import Sequence
from unittest.mock import patch

import numpy as np
import torch

from benchmarks.accuracy import datasets, validation
from benchmarks.accuracy.examples import Example, examples, fitting_cases, kept_outputs
from claimwatch.arbiter.local.features import Cues
from claimwatch.arbiter.local.stances import HEAD_FILE, Call, Head
from claimwatch.core.types import Stance
from claimwatch.evaluation.gold import VERDICTS

WEIGHTS = {"everyday": 4.0, "scifact": 2.0}
COMPONENTS, STATE_SCALE = 128, 0.03
"""The state is cut to its main components and shrunk, so that it only corrects what the cues say."""
FOLDS = 4


def fit(train: Sequence[Example], state_scale: float = STATE_SCALE) -> Head:
    cues = np.array([example.features.cues for example in train], dtype=np.float32)
    states = np.stack([example.features.state for example in train])
    mean, spread = states.mean(axis=0), states.std(axis=0) + 1e-3
    standard = (states - mean) / spread
    axes = np.linalg.eigh(standard.T @ standard)[1][:, -COMPONENTS:] * state_scale
    weights, bias = _regress(torch.tensor(np.hstack([cues, standard @ axes])), train)
    on_state = axes @ weights[len(Cues._fields) :] / spread[:, None]
    return Head(np.vstack([weights[: len(Cues._fields)], on_state]), bias - mean @ on_state)


def _regress(inputs: torch.Tensor, train: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """Softmax regression with an L2 penalty. A label may allow several classes; a missing one allows all."""
    allowed = torch.tensor([validation.allowed(example) for example in train])
    importance = torch.tensor([WEIGHTS.get(example.dataset, 1.0) for example in train])
    claim_loss = _claim_loss(train)
    weights, bias = torch.zeros(inputs.shape[1], 4, requires_grad=True), torch.zeros(4, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=100, history_size=20, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        logs = (inputs @ weights + bias).log_softmax(dim=1)
        by_document = -(importance * logs.masked_fill(~allowed, -1e4).logsumexp(dim=1)).sum()
        total = by_document + claim_loss(logs.exp()) + (weights**2).sum() / 2
        total.backward()
        return total

    optimiser.step(loss)
    return weights.detach().numpy(), bias.detach().numpy()


def _claim_loss(train: Sequence[Example]):
    """AVeriTeC labels claims and not documents, so its loss is on the chance that a claim's documents add up right."""
    rows = [row for row, example in enumerate(train) if "gold_stance" not in example.document]
    golds = {train[row].case["id"]: VERDICTS.index(train[row].case["gold"]) for row in rows}
    places = {name: place for place, name in enumerate(golds)}
    owners, gold = torch.tensor([places[train[row].case["id"]] for row in rows]), torch.tensor(list(golds.values()))
    rarity = (len(gold) / 4 / gold.bincount()).sqrt()[gold]

    def all_are(chances: torch.Tensor) -> torch.Tensor:
        return torch.zeros(len(gold)).index_add(0, owners, (chances + 1e-6).log()).exp()

    def loss(chances: torch.Tensor) -> torch.Tensor:
        _, _, refutes, neutral = chances[rows].T
        silent, unopposed, unbacked = all_are(neutral), all_are(1 - refutes), all_are(refutes + neutral)
        verdicts = torch.stack([unopposed - silent, unbacked - silent, 1 - unopposed - unbacked + silent, silent])
        return -(rarity * (verdicts.clamp(min=0)[gold, range(len(gold))] + 0.02).log()).sum()

    return loss


def out_of_fold(everything: Sequence[Example], state_scale: float = STATE_SCALE) -> list[Head]:
    """For each example, a head that was not fitted on its claim."""
    folds = [datasets.group(example.case) // 10 % FOLDS for example in everything]
    heads = [fit([e for e, f in zip(everything, folds, strict=True) if f != out], state_scale) for out in range(FOLDS)]
    return [heads[fold] for fold in folds]


def save(head: Head) -> None:
    rows = np.round(head.weights.astype(float), 5).tolist()
    cues = dict(zip(Cues._fields, rows, strict=False))
    fitted = {"bias": np.round(head.bias.astype(float), 5).tolist(), "cues": cues, "state": rows[len(cues) :]}
    HEAD_FILE.write_text(json.dumps(fitted, separators=(",", ":")) + "\n", encoding="utf-8")


def _unfitted(example: Example) -> Call:
    cues = example.features.cues
    chances = {Stance.SUPPORTS: cues.entailment, Stance.REFUTES: cues.contradiction}
    chances[None] = 1 - sum(chances.values())
    return Call(max(chances, key=chances.get), 1, 1)


def main() -> None:
    with kept_outputs():
        cases = fitting_cases()
        everything = [example for name in cases for example in examples(name, cases[name])]
    save(fit(everything))

    def show(name: str, heads: Sequence[Head] | None) -> list[Call]:
        calls = [heads[row].call(e.features) if heads else _unfitted(e) for row, e in enumerate(everything)]
        print(f"{name:32}", json.dumps(validation.figures(cases, everything, calls)), flush=True)
        return calls

    show("the NLI model's best guess", None)
    show("head without the hidden state", out_of_fold(everything, state_scale=0))
    heads = out_of_fold(everything)
    with patch("claimwatch.arbiter.local.stances.overruled", lambda stance, _: stance):
        show("head without the rules", heads)
    calls = show("as shipped", heads)
    show("Climate-FEVER never seen", [fit([e for e in everything if e.dataset != "climate"])] * len(everything))
    print("TEMPERATURE, for claimwatch/core/confidence.py:", validation.temperature(cases, everything, calls))


if __name__ == "__main__":
    main()

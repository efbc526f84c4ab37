"""Quick scores of the reader's calls, for choosing between heads. Reported figures come from `claimwatch eval`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from benchmarks.accuracy.examples import Example
from claimwatch.arbiter.local.stances import CLASSES, Call
from claimwatch.core.confidence import origin_votes, pooled
from claimwatch.core.rulings import Evidence
from claimwatch.evaluation.metrics import agreement, f1

Calls = Sequence[tuple[Example, Call]]


def allowed(example: Example) -> list[bool]:
    """Which of the classes the example's label permits."""
    gold = example.document.get("gold_stance")
    loose = {"unproven": {"refutes", "neutral"}, None: {"supports", "reports", "refutes", "neutral"}}
    if example.dataset == "climate":
        loose["supports"] = {"supports", "reports"}
    return [(stance or "neutral") in loose.get(gold, {gold}) for stance in CLASSES]


def figures(cases: Mapping[str, Sequence[dict]], examples: Sequence[Example], calls: Sequence[Call]) -> dict:
    by_set = defaultdict(list)
    for example, call in zip(examples, calls, strict=True):
        by_set[example.dataset].append((example, call))
    abstracts = [(gold, said) for gold, said in _stances(by_set["scifact"]) if said in ("supports", "refutes")]
    wanted = sum(len(case["gold_evidence"]) for case in cases["scifact"])
    claims = _by_claim(by_set["averitec"])
    climate = [(gold, said.replace("reports", "supports")) for gold, said in _stances(by_set["climate"])]
    return {
        "scifact": round(f1(sum(gold == said for gold, said in abstracts), len(abstracts), wanted), 3),
        "averitec": agreement([(case["gold"], _verdict(claims[case["id"]])) for case in cases["averitec"]]).macro_f1,
        "emergent": agreement(_stances(by_set["emergent"])).macro_f1,
        "climate": agreement(climate).macro_f1,
        "everyday": round(np.mean([allowed(e)[CLASSES.index(call.stance)] for e, call in by_set["everyday"]]), 3),
        "everyday_false_support": sum(said == "supports" != gold for gold, said in _stances(by_set["everyday"])),
    }


def temperature(cases: Mapping[str, Sequence[dict]], examples: Sequence[Example], calls: Sequence[Call]) -> float:
    """The one with the least log loss on SciFact's supported and contradicted claims."""
    claims = _by_claim([(e, call) for e, call in zip(examples, calls, strict=True) if e.dataset == "scifact"])
    signs = {"supported": 1, "contradicted": -1}
    settled = [case for case in cases["scifact"] if case["gold"] in signs]
    margins = np.array([signs[case["gold"]] * pooled(origin_votes(claims[case["id"]], {})) for case in settled])
    return min((step / 20 for step in range(4, 60)), key=lambda value: np.logaddexp(0, -margins / value).sum())


def _stances(calls: Calls) -> list[tuple[str, str]]:
    return [(example.document["gold_stance"], call.stance or "neutral") for example, call in calls]


def _by_claim(calls: Calls) -> dict[str, list[Evidence]]:
    """Every document stands for an origin of its own here."""
    claims = defaultdict(list)
    for number, (example, call) in enumerate(calls):
        if call.stance:
            evidence = Evidence.model_construct(origin=str(number), channel="record", **call._asdict())
            claims[example.case["id"]].append(evidence)
    return claims


def _verdict(evidence: Sequence[Evidence]) -> str:
    stances = [item.stance for item in evidence]
    if "refutes" in stances:
        return "contradicted" if stances.count("refutes") >= 2 * stances.count("supports") else "disputed"
    return "supported" if stances else "unsupported"

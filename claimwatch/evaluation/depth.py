"""The deep check against the standard one, on the same cases."""

import time
from collections import Counter
from collections.abc import Sequence

from claimwatch.core.types import Frozen
from claimwatch.evaluation.gold import Gold
from claimwatch.evaluation.running import retrieved, scratch_run
from claimwatch.evaluation.scores import Outcome, Scores, score
from claimwatch.pipeline.checking import docket_for
from claimwatch.pipeline.desk import Desk
from claimwatch.research.orders import debate_each
from claimwatch.settings.cases import Case
from claimwatch.templating import templates


class Depth(Frozen):
    scores: Scores
    mean_rounds: float
    stopped: dict[str, int]
    """How many debates ended for each reason."""


def evaluate_deep(desk: Desk, labelled: Sequence[tuple[Case, Gold]]) -> Depth:
    """In a database of its own, so that it pays for every reading that the standard check paid for."""
    dockets, outcomes, rounds, endings = [docket_for(case) for case, _ in labelled], [], 0, Counter[str]()
    with scratch_run(desk) as run:
        started = time.perf_counter()
        for conclusion, docket, (_, gold) in zip(debate_each(run, dockets), dockets, labelled, strict=True):
            outcomes.append(Outcome(gold, conclusion.rulings["claim"], retrieved(docket)))
            rounds += conclusion.board.rounds
            endings[conclusion.ending.value] += 1
        scores = score(outcomes, time.perf_counter() - started)
    return Depth(scores=scores, mean_rounds=round(rounds / len(labelled), 2), stopped=dict(endings.most_common()))


def comparison(standard: Scores, deep: Depth) -> str:
    return templates().get_template("research/depth.txt").render(standard=standard, deep=deep).strip()

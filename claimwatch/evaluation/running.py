"""Labelled cases, sent the way that every claim goes."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import tee
from pathlib import Path

from claimwatch.core.errors import InputError
from claimwatch.core.rulings import Ruling
from claimwatch.evaluation.direct import ask_directly
from claimwatch.evaluation.gold import Gold
from claimwatch.evaluation.scores import Outcome, Scores, score, score_verdicts
from claimwatch.pipeline.checking import docket_for, today
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.judging import judge
from claimwatch.pipeline.reading import pages
from claimwatch.pipeline.run import Run, start_run
from claimwatch.settings.cases import Case
from claimwatch.store.database import Store


@contextmanager
def scratch_run(desk: Desk) -> Iterator[Run]:
    """A run in a database of its own, so that it neither reuses the desk's readings nor adds to its history."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Store.in_folder(Path(folder))) as store,
        start_run(replace(desk, store=store), "check", today(), {}) as run,
    ):
        yield run


def evaluate(
    desk: Desk, labelled: Sequence[tuple[Case, Gold]], on_ruling: Callable[[Ruling], object], *, direct: bool = False
) -> Scores:
    if not desk.sources and (bare := next((case for case, _ in labelled if case.documents is None), None)):
        raise InputError(f"the case '{bare.id}' has no documents, and the settings list no source to search")
    outcomes, asked = [], []
    with scratch_run(desk) as run:
        if direct and run.models is None:
            raise InputError("--direct needs a language model as the arbiter; the local model gives no verdicts")
        started = time.perf_counter()
        to_judge, judged = tee(docket_for(case) for case, _ in labelled)
        for ruling, docket, (_, gold) in zip(judge(run, to_judge), judged, labelled, strict=True):
            outcomes.append(Outcome(gold, ruling.replace(serial=None), retrieved(docket)))
            on_ruling(outcomes[-1].ruling)
            if direct:
                asked.append((gold, docket.claim, [page.passage for page in pages(run, docket)]))
        scores = score(outcomes, time.perf_counter() - started)
        if not (asked and run.models):
            return scores
        answers = [(gold, ask_directly(run.models, run.meter, claim, passages)) for gold, claim, passages in asked]
        return scores.replace(direct=score_verdicts(answers))


def retrieved(docket: Docket) -> frozenset[str]:
    return frozenset(document.name for document in [*docket.given, *(held.document for held in docket.held.values())])

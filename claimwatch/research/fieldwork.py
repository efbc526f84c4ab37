"""Researchers and the refuter, searching side by side."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BudgetSpent, ServiceError
from claimwatch.core.types import Channel
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.reading import undecided
from claimwatch.pipeline.run import Run, describe
from claimwatch.pipeline.scouting import Expedition, GoodQuery, Plan, Scout
from claimwatch.pipeline.tools import ClaimTools
from claimwatch.research.inquiry import Inquiry, restored
from claimwatch.research.messages import Findings, Task, Trouble
from claimwatch.research.roles import REFUTER, RESEARCHER, TOOLS
from claimwatch.store import progress, queries

_PLAN = Plan(requests=2, actions=3)
"""For each channel: one turn, and one correction."""


@dataclass
class _Errand:
    """One task. It has a docket of its own, since tools are for one thread at a time."""

    run: Run
    docket: Docket
    task: Task
    found: list[Document] = field(default_factory=list)
    good: list[GoodQuery] = field(default_factory=list)
    trouble: str | None = None
    put_off: bool = False

    def __call__(self) -> None:
        """A pause puts off this errand alone, so that the others are not paid for again."""
        try:
            self._search()
        except BudgetSpent as error:
            self.run.meter.pause(str(error))
            self.put_off = True

    def _search(self) -> None:
        task, tools = self.task, ClaimTools(self.run, self.docket)
        self.found = [hit for source in tools.sources for hit in tools.search(source, task.query, task.angle)]
        if not (self.run.models and self.run.desk.settings.arbiter.scouts) or self.run.meter.strained:
            return
        role = REFUTER if task.recipient == REFUTER.name else RESEARCHER
        question = self.docket.claim.replace(text=f"{self.docket.claim.text}\nYour question: {task.question}")
        expedition = Expedition(self.run.models, self.run.meter, question, tools, _PLAN)
        expedition.hold(self.found)
        try:
            for channel in Channel:
                if channel in tools.sources.values():
                    expedition.run(Scout(role, channel, TOOLS[role]), turns=1, requests=_PLAN.requests)
        except ServiceError as error:
            self.trouble = describe(error)
        except BudgetSpent:
            # What is left of a budget is better spent on reading than on taking this turn again.
            if not self.run.meter.ceiling_reached:
                raise
        self.found, self.good = list(expedition.hits.values()), expedition.good


def search(inquiry: Inquiry, tasks: Sequence[Task]) -> None:
    run, docket, board = inquiry.run, inquiry.docket, inquiry.board
    errands = [
        _Errand(run, replace(docket, held=dict(docket.held), searches=deepcopy(docket.searches)), task)
        for task in tasks
    ]
    _side_by_side(inquiry, errands)
    new = {document.key for document in undecided(docket)}
    for errand in (each for each in errands if each.put_off):
        board.post(errand.task)
    for errand in (each for each in errands if not each.put_off):
        sender, keys = errand.task.recipient, tuple(dict.fromkeys(hit.key for hit in errand.found))
        if errand.trouble:
            board.post(Trouble(sender=sender, recipient="desk", error=errand.trouble))
        board.post(
            Findings(
                sender=sender,
                recipient="analyst" if inquiry.is_topic else "checker",
                question=errand.task.question,
                documents=keys,
                new=len(new.intersection(keys)),
            )
        )
        for source, text, angle in errand.good if inquiry.nightly else ():
            queries.save(run.store, source, Query(text=text, angle=angle, claim=docket.claim), kept=True)
    board.revise(len(new))


def _side_by_side(inquiry: Inquiry, errands: Sequence[_Errand]) -> None:
    """Wait for every errand and keep what each found, even if one of them fails."""
    run, docket = inquiry.run, inquiry.docket
    failures = []
    for pending in [run.crew.arbitrate(f"{e.task.recipient}: {e.task.question}", e) for e in errands]:
        try:
            pending.result()
        except Exception as error:
            failures.append(error)
    for errand in errands:
        for source, attempts in errand.docket.searches.items():
            docket.searches.setdefault(source, {}).update(attempts)
    progress.note_searches(run.store, run.id, docket.claim.key, docket.searches)
    restored(run, docket)
    if failures:
        raise failures[0]

"""The planner, who sets the first tasks, and the supervisor, who sets the later ones."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from claimwatch.arbiter.llm import Data, Role
from claimwatch.core import particulars
from claimwatch.core.queries import queries_for
from claimwatch.core.text import words
from claimwatch.core.types import Angle
from claimwatch.pipeline.tools import ClaimTools
from claimwatch.report.wording import shorten, tidy
from claimwatch.research.inquiry import Inquiry
from claimwatch.research.messages import Brief, Findings, Task
from claimwatch.research.roles import PLANNER, REFUTER, RESEARCHER, SUPERVISOR

_FIRST_TASKS = 5
_LATER_TASKS = 3
_LONGEST_QUESTION = 200


class Lead(NamedTuple):
    question: str
    query: str
    angle: Angle


class _Question(BaseModel):
    question: str
    angle: Angle


class _Questions(BaseModel):
    questions: list[_Question]


def plan(inquiry: Inquiry, _: Sequence[Brief]) -> None:
    by_rule = _topic_leads(inquiry.claim.text) if inquiry.is_topic else _claim_leads(inquiry.claim.text)
    leads = _leads(inquiry.ask(PLANNER, [_subject(inquiry)], _Questions))
    if inquiry.is_topic:
        leads = [by_rule[0], *leads][:_FIRST_TASKS] if leads else []
    leads = leads[:_FIRST_TASKS] or by_rule
    # Whatever the model thinks, somebody looks for the other side.
    if all(lead.angle is not Angle.AGAINST for lead in leads):
        leads += [lead for lead in by_rule if lead.angle is Angle.AGAINST]
    _assign(inquiry, PLANNER, leads)


def send_back(inquiry: Inquiry, state: Sequence[Data], by_rule: Iterable[Lead]) -> bool:
    """Set tasks for the gaps that `state` shows, and say whether there are any. No task is set twice."""
    if inquiry.docket.sealed or not ClaimTools(inquiry.run, inquiry.docket).sources:
        return False
    asked = "\n".join(f"{found.question} ({found.new} new documents)" for found in inquiry.board.all(Findings))
    reply = inquiry.ask(SUPERVISOR, [_subject(inquiry), Data("questions asked", asked), *state], _Questions)
    return _assign(inquiry, SUPERVISOR, by_rule if reply is None else _leads(reply), _LATER_TASKS)


def follow_up(question: str, text: str, angle: Angle) -> Lead:
    return Lead(question, _terms(text), angle)


def broadly(topic: str) -> Lead:
    return Lead("What is said about the wider subject?", _subject_terms(topic), Angle.AROUND)


def _assign(inquiry: Inquiry, role: Role, leads: Iterable[Lead], most: int | None = None) -> bool:
    done = {task.query.casefold() for task in inquiry.board.all(Task)}
    fresh: dict[str, Lead] = {}
    for lead in leads:
        if lead.query.casefold() not in done:
            fresh.setdefault(lead.query.casefold(), lead)
    for lead in list(fresh.values())[:most]:
        worker = REFUTER if lead.angle is Angle.AGAINST else RESEARCHER
        inquiry.board.post(Task(sender=role.name, recipient=worker.name, **lead._asdict()))
    return bool(fresh)


def _subject(inquiry: Inquiry) -> Data:
    return Data(f"{'topic' if inquiry.is_topic else 'claim'}, as of {inquiry.claim.as_of}", inquiry.claim.text)


def _leads(reply: _Questions | None) -> list[Lead]:
    def usable(questions: Iterable[_Question]) -> Iterator[Lead]:
        for each in questions:
            if words(text := shorten(tidy(each.question), _LONGEST_QUESTION)):
                yield follow_up(text, text, each.angle)

    return list(usable(reply.questions)) if reply else []


def _topic_leads(topic: str) -> list[Lead]:
    terms = _terms(topic)
    return [
        Lead("What do the sources say?", terms, Angle.FOR),
        Lead("What do studies and reviews conclude?", f"{terms} review", Angle.FOR),
        Lead("What risks or harms are reported?", f"{terms} risk", Angle.AROUND),
        Lead("What speaks against it?", f"{terms} no evidence", Angle.AGAINST),
    ]


def _claim_leads(claim: str) -> list[Lead]:
    """The standard pass has asked the claim's own words, so these go a step beyond them."""
    terms = _terms(claim)
    opposite = f"{terms} confirmed" if particulars.negated(claim) else f"{terms} not"
    return [
        Lead("What evidence is there for it?", f"{terms} evidence", Angle.FOR),
        Lead("Does any source say the opposite?", opposite, Angle.AGAINST),
        Lead("Has anyone reviewed the subject?", f"{_subject_terms(claim)} review", Angle.AROUND),
    ]


def _terms(text: str) -> str:
    return dict(queries_for(text))[Angle.FOR]


def _subject_terms(text: str) -> str:
    return dict(queries_for(text)).get(Angle.AROUND) or _terms(text)

"""The writer, the editor and the critic. Code checks every draft before the next of them sees it."""

from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel

from claimwatch.arbiter.llm import Data, Role
from claimwatch.arbiter.llm.prompts import correction
from claimwatch.core.types import Label
from claimwatch.report.wording import shorten, tidy
from claimwatch.research.inquiry import Inquiry
from claimwatch.research.messages import Assertion, Commission, Draft, Edited, Final, Paragraph, Refusal, Relation
from claimwatch.research.prose import HEDGES, Passed, faults
from claimwatch.research.roles import CRITIC, EDITOR, WRITER

MOST_RETURNS = 2

_MOST_OBJECTIONS = 5
_LONGEST_OBJECTION = 300


class _Text(BaseModel):
    paragraphs: list[Paragraph]


class _Criticism(BaseModel):
    objections: list[str]


def passed_claims(inquiry: Inquiry) -> dict[str, Passed]:
    """Only a ruling on the present revision of the evidence lets a claim pass."""
    return passing(inquiry, {name: ruled.label for name, ruled in inquiry.board.standing.items()})


def passing(inquiry: Inquiry, labels: Mapping[str, Label | None]) -> dict[str, Passed]:
    """By name: the claims whose label rests on a verified quote, less any that repeats another."""
    repeats = {relation.other for relation in inquiry.board.all(Relation) if relation.same}
    at_odds = {name for each in inquiry.board.all(Relation) if not each.same for name in (each.one, each.other)}
    return {
        each.name: Passed(each.name, each.text, label, inquiry.claim.policy.sign_off, each.name in at_odds)
        for each in inquiry.board.all(Assertion)
        if (label := labels.get(each.name)) and label in HEDGES and each.name not in repeats
    }


def write(inquiry: Inquiry, commissions: Sequence[Commission]) -> None:
    """With no draft that passes, nothing more is said, and the report takes the template's wording."""
    board, returned = inquiry.board, commissions[-1].objections
    again = [_shown(board.all(Draft)[-1]), Data("the critic's objections", "\n".join(returned))] if returned else []
    if paragraphs := _checked_draft(inquiry, WRITER, again):
        board.post(Draft(sender=WRITER.name, recipient=EDITOR.name, paragraphs=paragraphs))


def edit(inquiry: Inquiry, drafts: Sequence[Draft]) -> None:
    paragraphs = _checked_draft(inquiry, EDITOR, [_shown(drafts[-1])]) or drafts[-1].paragraphs
    inquiry.board.post(Edited(sender=EDITOR.name, recipient=CRITIC.name, paragraphs=paragraphs))


def criticise(inquiry: Inquiry, drafts: Sequence[Edited]) -> None:
    board, draft = inquiry.board, drafts[-1]
    may_return = len(board.all(Commission)) <= MOST_RETURNS and not inquiry.run.meter.strained
    prompt = [*_briefing(inquiry, passed_claims(inquiry)), _shown(draft)]
    reply = inquiry.ask(CRITIC, prompt, _Criticism) if may_return else None
    objections = [shorten(tidy(text), _LONGEST_OBJECTION) for text in reply.objections if text.strip()] if reply else []
    if objections:
        board.post(Commission(sender=CRITIC.name, recipient=WRITER.name, objections=objections[:_MOST_OBJECTIONS]))
    else:
        board.post(Final(sender=CRITIC.name, recipient="desk", paragraphs=draft.paragraphs))


def _checked_draft(inquiry: Inquiry, role: Role, extra: Sequence[Data]) -> tuple[Paragraph, ...]:
    claims = passed_claims(inquiry)
    prompt: list[str | Data] = [*_briefing(inquiry, claims), *extra]
    for _ in ("first try", "repair"):
        if (reply := inquiry.ask(role, prompt, _Text)) is None:
            break
        if not (found := faults(reply.paragraphs, claims)):
            return tuple(paragraph for paragraph in reply.paragraphs if paragraph.sentences)
        inquiry.board.post(Refusal(sender="checker", recipient=role.name, what="draft", why=found))
        prompt += [Data("your refused draft", reply.model_dump_json()), *correction("\n".join(found))]
    return ()


def _briefing(inquiry: Inquiry, claims: Mapping[str, Passed]) -> Iterator[Data]:
    """No document and no quote: only what passed, with its label."""
    yield Data("topic", inquiry.claim.text)
    for claim in claims.values():
        opening = "state it plainly" if claim.fact else f"open with {' or '.join(f'“{h}”' for h in claim.hedges)}"
        yield Data(f"claim {claim.name}, ruled {claim.label}: {opening}", claim.text)
    if conflicts := [f"{each.one} and {each.other}" for each in inquiry.board.all(Relation) if not each.same]:
        yield Data("claims that conflict", "\n".join(conflicts))


def _shown(draft: Draft) -> Data:
    return Data("draft", draft.model_dump_json(include={"paragraphs"}))

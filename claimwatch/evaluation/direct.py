"""What a language model says when simply asked, to set beside what the gate says."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from claimwatch.arbiter.base import Passage
from claimwatch.arbiter.llm import Data, Models, Role, Tier
from claimwatch.core.claims import Claim
from claimwatch.core.errors import BudgetSpent, ServiceError
from claimwatch.evaluation.scores import Said
from claimwatch.pipeline.budget import RunMeter
from claimwatch.pipeline.run import describe

_JUDGE = Role("direct", Tier.STRONG, "direct_verdict.md", reply_tokens=100)


class DirectVerdict(BaseModel):
    verdict: Literal["supported", "contradicted", "disputed", "unsupported"]


def ask_directly(models: Models, meter: RunMeter, claim: Claim, passages: Sequence[Passage]) -> Said:
    prompt = [Data("claim", claim.text)] + [
        Data(f"document {number}", f"{passage.title or ''}\n{passage.text}".strip())
        for number, passage in enumerate(passages, 1)
    ]
    account = f"{claim.key} (direct)"
    try:
        verdict = models.ask(_JUDGE, prompt, DirectVerdict, [account]).verdict
    except (ServiceError, BudgetSpent) as error:
        return Said(claim.id, None, False, meter.usage_of(account), describe(error))
    return Said(claim.id, verdict, verdict == "supported", meter.usage_of(account))

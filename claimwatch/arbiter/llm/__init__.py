"""Language models: one way to ask any of them, and the arbiter built on it."""

from claimwatch.arbiter.llm.models import Malformed, Models
from claimwatch.arbiter.llm.prompts import Data, Prompt, Role, Tier
from claimwatch.arbiter.llm.wire import Call

__all__ = ["Call", "Data", "Malformed", "Models", "Prompt", "Role", "Tier"]

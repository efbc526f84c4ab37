"""The roles that a language model plays. The analyst is `pipeline.drawing`, and the checker the arbiter and gate."""

from collections.abc import Mapping

from pydantic import BaseModel

from claimwatch.arbiter.llm import Role, Tier
from claimwatch.pipeline.scouting import Open, Search

PLANNER = Role("planner", Tier.STRONG, "planner.md", 600)
RESEARCHER = Role("researcher", Tier.CHEAP, "researcher.md", 400)
REFUTER = Role("refuter", Tier.CHEAP, "refuter.md", 400)
REBUTTER = Role("refuter", Tier.STRONG, "rebuttals.md", 800)
"""The refuter at its desk, reading the evidence for flaws."""
RECONCILER = Role("reconciler", Tier.CHEAP, "reconciler.md", 400)
SUPERVISOR = Role("supervisor", Tier.STRONG, "supervisor.md", 500)
WRITER = Role("writer", Tier.STRONG, "writer.md", 1500)
EDITOR = Role("editor", Tier.CHEAP, "editor.md", 1500)
CRITIC = Role("critic", Tier.STRONG, "critic.md", 400)

TOOLS: Mapping[Role, Mapping[str, type[BaseModel]]] = {
    RESEARCHER: {"search": Search, "open": Open},
    REFUTER: {"search": Search},
}
"""No other role has any."""

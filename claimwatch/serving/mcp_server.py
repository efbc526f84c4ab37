"""`verify_claim` as an MCP tool."""

from importlib.metadata import version
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from claimwatch.core.errors import ClaimwatchError
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.run import describe
from claimwatch.pipeline.verification import Verification
from claimwatch.pipeline.verifying import verify
from claimwatch.serving.shapes import Texts
from claimwatch.templating import templates


def create_server(desk: Desk) -> MCPServer:
    server = MCPServer("claimwatch", version=version("claimwatch"), log_level="WARNING")

    @server.tool(
        title="Verify a claim",
        description=templates().get_template("desk/verify_claim.md").render(),
        annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True),
    )
    def verify_claim(
        claim: Annotated[str, Field(description="One factual statement that stands alone, with its names and dates.")],
        evidence: Annotated[Texts, Field(description="Passages you hold: strings, or objects with `text`.")] = None,
        tool_results: Annotated[Texts, Field(description="What your other tools returned on the subject.")] = None,
    ) -> Verification:
        try:
            return verify(desk, claim, evidence, tool_results)
        except ClaimwatchError as error:
            raise ToolError(describe(error)) from None

    return server

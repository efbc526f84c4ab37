"""`mcp`."""

import argparse
import logging

from claimwatch.cli.common import Commands

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    commands.add("mcp", mcp, "offer verify_claim to an agent, as an MCP server on standard input and output")


def mcp(arguments: argparse.Namespace) -> int:
    from claimwatch.pipeline.verifying import any_desk
    from claimwatch.serving.mcp_server import create_server

    with any_desk(arguments.config) as desk:
        if not desk.sources:
            log.warning("no sources are configured, so only supplied text will be read; name settings with --config")
        create_server(desk).run("stdio")
    return 0

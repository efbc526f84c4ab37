"""The review pages, the REST API and the MCP server. Nothing here imports Prefect."""

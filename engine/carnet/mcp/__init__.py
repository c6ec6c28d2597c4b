"""The MCP server: the tools, the notebooks that they reach, and the protocol around them."""

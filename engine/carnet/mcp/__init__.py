"""The MCP server: the tools, and the protocol around them."""

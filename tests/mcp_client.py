"""A real MCP client on a real `carnet mcp`, for tests that are not asynchronous."""

import json
from contextlib import contextmanager

import mcp_types as types
from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, StdioServerParameters, stdio_client

from commands import PROGRAM


class Client:
    def __init__(self, portal, session):
        self.portal, self.session = portal, session
        self.handshake = portal.call(session.initialize)

    def tools(self):
        return self.portal.call(self.session.list_tools).tools

    def begin(self, tool, **arguments):
        return self.portal.start_task_soon(self.session.call_tool, tool, arguments)

    def __call__(self, tool, **arguments):
        result = self.begin(tool, **arguments).result(120)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refuses(self, tool, **arguments):
        result = self.begin(tool, **arguments).result(120)
        assert result.is_error, result.content
        return result.content[0].text


@contextmanager
def connected(carnet, *arguments, name="claude-code"):
    """`carnet` is a `commands.Carnet`, which gives the folder and the environment."""
    server = StdioServerParameters(
        command=PROGRAM, args=["mcp", *map(str, arguments)], cwd=carnet.cwd, env=carnet.environment
    )
    client_info = types.Implementation(name=name, version="1")
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(stdio_client(server)) as streams,
        portal.wrap_async_context_manager(ClientSession(*streams, client_info=client_info)) as session,
    ):
        yield Client(portal, session)

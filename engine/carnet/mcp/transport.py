"""The SDK's stdio transport, wrapped so that pending tool calls are answered after the input closes."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
import mcp_types as types
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

_REPLY_TIMEOUT = 20.0
"""Seconds to wait for those answers: longer than a call waits for a stuck lock."""


@asynccontextmanager
async def stdio() -> AsyncIterator[tuple[Any, Any]]:
    to_server, reading = anyio.create_memory_object_stream[SessionMessage | Exception]()
    writing, from_server = anyio.create_memory_object_stream[SessionMessage]()
    unanswered: set[object] = set()

    async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as tasks:

        async def forward_requests() -> None:
            with to_server, suppress(anyio.BrokenResourceError):
                async for item in incoming:
                    message = item.message if isinstance(item, SessionMessage) else None
                    if isinstance(message, types.JSONRPCRequest) and message.method.startswith("tools/"):
                        unanswered.add(message.id)
                    elif isinstance(message, types.JSONRPCNotification):  # It may cancel a request.
                        unanswered.discard(str(cancelled := (message.params or {}).get("requestId")))
                        unanswered.discard(cancelled if isinstance(cancelled, int) else None)
                    await to_server.send(item)
                with anyio.move_on_after(_REPLY_TIMEOUT):
                    while unanswered:
                        await anyio.sleep(0.01)

        async def forward_replies() -> None:
            async with outgoing, from_server:
                async for item in from_server:
                    await outgoing.send(item)
                    unanswered.discard(getattr(item.message, "id", None))

        tasks.start_soon(forward_requests)
        tasks.start_soon(forward_replies)
        with writing:
            yield reading, writing

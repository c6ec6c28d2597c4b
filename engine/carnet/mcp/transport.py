"""Standard input and output for the SDK's stdio transport.

The SDK's own files hand every read, write and flush to a thread, and drop the pending tool calls when the
input closes. With these, such calls are still answered.
"""

from __future__ import annotations

import asyncio
import json
import os
import threading
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any

import anyio
from mcp.server.stdio import stdio_server

_REPLY_TIMEOUT = 20.0
"""Seconds to wait for those answers: longer than a call waits for a stuck lock."""


def stdio() -> AbstractAsyncContextManager[tuple[Any, Any]]:
    """The streams to run a server on. From now on, nothing else in the process can reach the client."""
    lines: Any = _Lines(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return stdio_server(lines, lines)


class _Lines:
    """The part of a text file that the SDK uses. It takes over the two file descriptors."""

    def __init__(self, reading: int, writing: int) -> None:
        self._input = os.fdopen(reading, encoding="utf-8", errors="replace")
        self._output = os.fdopen(writing, "wb")
        self._unanswered: set[str] = set()

    async def __aiter__(self) -> AsyncIterator[str]:
        loop, lines = asyncio.get_running_loop(), asyncio.Queue[str]()

        def read() -> None:
            """It never waits for the loop, so a client may send any number of calls before it reads."""
            with suppress(RuntimeError):  # The loop has closed.
                with suppress(OSError):
                    for line in self._input:
                        loop.call_soon_threadsafe(lines.put_nowait, line)
                loop.call_soon_threadsafe(lines.put_nowait, "")

        threading.Thread(target=read, daemon=True).start()
        while line := await lines.get():
            match _parsed(line):
                case {"method": str(method), "id": int() | str() as call} if method.startswith("tools/"):
                    self._unanswered.add(str(call))
                case {"method": "notifications/cancelled", "params": {"requestId": call}}:
                    self._unanswered.discard(str(call))
            yield line
        with anyio.move_on_after(_REPLY_TIMEOUT):
            while self._unanswered:
                await anyio.sleep(0.01)

    async def write(self, line: str) -> None:
        self._output.write(line.encode())
        self._output.flush()
        self._unanswered.discard(str(json.loads(line).get("id")))

    async def flush(self) -> None:
        """`write` has done it."""


def _parsed(line: str) -> object:
    """None for what is not JSON, which the SDK answers."""
    with suppress(ValueError, RecursionError):
        return json.loads(line)
    return None

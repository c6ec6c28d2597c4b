"""What a write costs as more agents work in the project, at 1,000 notes.

python benchmarks/many_agents.py [servers | worktrees]

Processor time is that of every process and thread. It needs Linux.
"""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from statistics import median

from bench import CARNET, book_at, fill, git, new_project, processor_time, prose, scratch
from carnet.notebook import sessions
from carnet.sync import sync
from servers import Connection, Server

NOTES = 1_000
WARM_UP = 8
WRITES, BETWEEN_WRITES = 60, 0.5
"""Writes that come closer together would share the other servers' passes."""
WITH_ROOM = NOTES - WRITES - 1
"""A notebook holds 1,000 notes at most, so one that is to get new notes starts with fewer."""
_NUMBERS = count(NOTES)


def notebook(root: Path, worktrees: int, notes: int) -> Server:
    """A home of its own, with a running session and its view in each worktree."""
    os.environ["CARNET_HOME"] = str(root / "home")
    fill(folder := new_project(root / "shop"), notes)
    others = [root / f"worktree{number}" for number in range(1, worktrees)]
    for path in others:
        git(folder, "worktree", "add", path)
    for path in (*others, folder):
        with book_at(path) as book:
            sessions.start(book, "claude")
            sync(book)
    return Server(
        [CARNET, "mcp"],
        folder,
        lambda query: ("search_memory", {"query": query}),
        lambda name, text: ("write_memory", {"name": name, "text": text}),
        {"CARNET_HOME": os.environ["CARNET_HOME"]},
    )


def new_note() -> tuple[str, str]:
    number = next(_NUMBERS)
    return f"Note {number}", prose(number, 120)


def replacement() -> tuple[str, str]:
    """Another text for a note that every notebook here has."""
    number = next(_NUMBERS)
    return f"Note {number % WITH_ROOM}", prose(number, 120)


def used_by(connections: Sequence[Connection]) -> float:
    return sum(processor_time(each.process.pid) for each in connections)


def report(title: str, seconds: Mapping[str, float]) -> None:
    print(title)
    for name, each in seconds.items():
        print(f"  {name:<32}{each * 1000:9.1f} ms {each / next(iter(seconds.values())):6.2f}x")


def mcp_writes(
    title: str, groups: Mapping[str, Sequence[Connection]], note: Callable[[], tuple[str, str]]
) -> None:
    """The last server of each group writes. All that the group uses is counted, also between the writes."""

    def write(connection: Connection) -> float:
        call, started = connection.server.write(*note()), time.perf_counter()
        connection.call(call)
        seconds = time.perf_counter() - started
        time.sleep(BETWEEN_WRITES / len(groups))
        return seconds

    for group in groups.values():
        write(group[-1])
    time.sleep(WARM_UP)
    before = {name: used_by(group) for name, group in groups.items()}
    replies = in_turn({name: lambda g=group: write(g[-1]) for name, group in groups.items()}, WRITES - 2)
    used = {name: (used_by(group) - before[name]) / WRITES for name, group in groups.items()}
    report(f"{title}, until the reply", replies)
    report(f"{title}, in processor time", used)


def many_servers(root: Path) -> None:
    with ExitStack() as stack:
        groups: dict[str, list[Connection]] = {}
        for size in (2, 16):
            server = notebook(root / f"servers{size}", 1, NOTES)
            groups[f"{size} servers"] = group = [Connection(server) for _ in range(size)]
            for each in group:
                stack.callback(each.close)
                each.call(server.search("retry queue"))
        mcp_writes("A replacement over MCP", groups, replacement)


def many_worktrees(root: Path) -> None:
    homes = {
        "1 worktree": notebook(root / "one", 1, WITH_ROOM),
        "10 worktrees": notebook(root / "ten", 10, WITH_ROOM),
    }

    def add(server: Server) -> float:
        (name, text), before = replacement(), resource.getrusage(resource.RUSAGE_CHILDREN)
        server.run(CARNET, "add", text, "--name", name, stdin=subprocess.DEVNULL)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])

    report(
        "carnet add, in processor time",
        in_turn({name: lambda s=server: add(s) for name, server in homes.items()}, 21),
    )

    with ExitStack() as stack:
        connections = {name: Connection(server) for name, server in homes.items()}
        for each in connections.values():
            stack.callback(each.close)
        groups = {name: [each] for name, each in connections.items()}
        mcp_writes("A new note over MCP", groups, new_note)
        mcp_writes("A replacement over MCP", groups, replacement)


def in_turn(rivals: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The median of what each returns, after two rounds that do not count."""
    results = [[run() for run in rivals.values()] for _ in range(rounds + 2)][2:]
    return dict(zip(rivals, map(median, zip(*results, strict=True)), strict=True))


def main() -> None:
    parts = {"servers": many_servers, "worktrees": many_worktrees}
    for name in sys.argv[1:] or parts:
        with scratch() as root:
            parts[name](root)


if __name__ == "__main__":
    main()

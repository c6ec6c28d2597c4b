"""What a hook adds to an agent's tool call.

python benchmarks/hooks.py [TIMES]

With 1,000 notes, or with so many times as many, for which the notebook's limit is lifted.
"""

from __future__ import annotations

import json
import subprocess
import sys
import time
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path

import servers
from bench import CARNET, compare, prose, scratch
from carnet.gate import limits
from peers import corpus
from servers import Connection, Server

WARM_UP = 20


def events(folder: Path, texts: list[str]) -> dict[str, cycle[dict[str, object]]]:
    """By kind, Claude Code's events. The texts are titles of bug reports, so many find a note."""
    common = {
        "session_id": "bench",
        "cwd": str(folder),
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
    }
    failed = {**common, "hook_event_name": "PostToolUseFailure", "tool_input": {"command": "mvn test"}}
    files = sorted(path for path in folder.rglob("*.py"))
    commands = ("git status", "ls src", "mvn -q clean install -DskipTests", "grep -rn retry src | head")
    return {
        "file": cycle({**common, "tool_name": "Read", "tool_input": {"file_path": str(f)}} for f in files),
        "command": cycle({**common, "tool_input": {"command": each}} for each in commands),
        "failure": cycle({**failed, "error": f"Exit code 1\n[ERROR] {each}"} for each in texts),
        "prompt": cycle({**common, "hook_event_name": "UserPromptSubmit", "prompt": each} for each in texts),
    }


def through_mcp(server: Server, queries: list[str]) -> None:
    connection, asked, number = Connection(server), cycle(queries), count()
    time.sleep(WARM_UP)

    def hook(of_kind: cycle[dict[str, object]]) -> None:
        # A new conversation now and then, or the budget would soon leave nothing to push.
        event = next(of_kind) | {"session_id": str(next(number) // 40)}
        connection.call(("hook", {"agent": "claude", "event": event}))

    rivals = {"word search": lambda: connection.call(server.search(next(asked)))}
    rivals |= {
        f"hook, {kind}": lambda e=each: hook(e) for kind, each in events(server.folder, queries).items()
    }
    compare("The MCP server as a hook", rivals, 100)
    connection.close()


def as_a_command(server: Server, in_run: Server, queries: list[str]) -> None:
    reads = events(server.folder, queries)["file"]

    def hook(where: Server) -> None:
        where.run(CARNET, "hook", "claude", input=json.dumps(next(reads)).encode())

    rivals = {
        "python -c pass": lambda: server.run(sys.executable, "-c", "pass"),
        "carnet hook, under carnet run": lambda: hook(in_run),
        "carnet hook, by itself": lambda: hook(server),
    }
    compare("The command", rivals, 20)


def main() -> None:
    with scratch() as root:
        notes, queries = corpus(root)
        copies = range(1, int(sys.argv[1]) if sys.argv[1:] else 1)
        notes += [
            (f"{name} {copy}", f"{text}\n\n{prose(copy, 20)}") for copy in copies for name, text in notes
        ]
        limits.LIVE_NOTES = max(limits.LIVE_NOTES, len(notes))
        server = servers.carnet(root / "project", notes)
        command = [CARNET, "run", "--", "sh", "-c", 'echo "$CARNET_MEMORY_INBOX"; cat']
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=server.folder, text=True, **pipes) as run:
            in_run = replace(server, variables={"CARNET_MEMORY_INBOX": run.stdout.readline().strip()})
            through_mcp(in_run, queries)
            as_a_command(server, in_run, queries)


if __name__ == "__main__":
    main()

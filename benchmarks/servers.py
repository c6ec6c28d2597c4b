"""Carnet and its peers as MCP servers: installing each, giving it the notes, and talking to it over stdio."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from bench import CARNET, book_at, new_project
from carnet.gate import drafts
from carnet.notebook import search, write

Notes = Sequence[tuple[str, str]]
Call = tuple[str, dict[str, Any]]

_FILES = 300
# Without these it turns many of the notes down at once, which would pass for a quick write.
_BETTERMEMORY_ACCEPT = {
    f"acknowledge_{doubt}": True
    for doubt in ("transient", "scope_mismatch", "ungrounded", "credential", "user_claim")
}
_BETTERMEMORY_FILL = """
import json, os, pathlib, sys
from bettermemory.store import Store
store = Store(pathlib.Path(os.environ["BETTERMEMORY_DIR"]))
for name, text in json.load(sys.stdin):
    store.write(content=f"{name}\\n\\n{text}", scopes=["project"])
"""


@dataclass(frozen=True)
class Server:
    command: Sequence[object]
    folder: Path
    search: Callable[[str], Call]
    write: Callable[[str, str], Call]
    variables: Mapping[str, str] = field(default_factory=dict)

    def run(self, *command: object, **options: Any) -> str:
        environment = {**os.environ, **self.variables}
        done = subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            env=environment,
            check=True,
            capture_output=True,
            **options,
        )
        return done.stdout.decode()


class Connection:
    """Bare JSON-RPC, so that the client adds next to nothing. It returns once the tools are listed."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.process = subprocess.Popen(
            list(map(str, server.command)),
            cwd=server.folder,
            env={**os.environ, **server.variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._asked = 0
        client = {"name": "bench", "version": "1"}
        self._ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._send({"method": "notifications/initialized"})
        self._ask("tools/list", {})

    def call(self, call: Call) -> str:
        result = self._ask("tools/call", {"name": call[0], "arguments": call[1]})
        if result.get("isError"):
            raise RuntimeError(result["content"])
        return "".join(part["text"] for part in result["content"])

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024

    def close(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def _send(self, message: dict[str, Any]) -> None:
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def _ask(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self._asked += 1
        self._send({"id": self._asked, "method": method, "params": params})
        while (reply := json.loads(self.process.stdout.readline())).get("id") != self._asked:
            pass
        return reply["result"]


def install_server_memory(folder: Path) -> None:
    """What is there already is kept, so a second run is quick."""
    if not (folder / "npm").exists():
        package = "@modelcontextprotocol/server-memory@2026.8.31"
        flags = ["--silent", "--no-audit", "--no-fund", "--no-update-notifier", "--ignore-scripts"]
        subprocess.run(["npm", "install", *flags, "--prefix", folder / "npm", package], check=True)


def install_slower_peers(folder: Path, python312: str | None) -> None:
    for name, python, package in (
        ("bm", sys.executable, "bettermemory==8.0.0"),
        ("basic", python312, "basic-memory==0.24.1"),
    ):
        if python and not (folder / name).exists():
            subprocess.run([python, "-m", "venv", folder / name], check=True)
            subprocess.run([folder / name / "bin/pip", "install", "--quiet", package], check=True)


def carnet(folder: Path, notes: Notes, *, anchors_writes: bool = False) -> Server:
    """Each note is anchored to a passage, so that every search checks freshness.

    With `anchors_writes`, so is each note that is written later.
    """
    numbers = count()

    def write_call(name: str, text: str) -> Call:
        files = {"files": [f"module{next(numbers) % _FILES}.py:1-2"]} if anchors_writes else {}
        return "write_memory", {"name": name, "text": text, **files}

    def write_code(root: Path) -> None:
        for number in range(_FILES):
            (root / f"module{number}.py").write_text(f"def limit():\n    return {number}\n")

    with book_at(new_project(folder, write_code)) as book:
        with book.writing():
            for number, (name, text) in enumerate(notes):
                files = [f"module{number % _FILES}.py:1-2"]
                write.write(book, drafts.from_text(f"{name}\n\n{text}", book.actor, name=name, files=files))
        search.prepare(book)
    return Server(
        [CARNET, "mcp"],
        folder,
        lambda query: ("search_memory", {"query": query}),
        write_call,
    )


def server_memory(peers: Path, folder: Path, notes: Notes) -> Server:
    def entity(name: str, text: str) -> dict[str, Any]:
        return {"name": name, "entityType": "note", "observations": [text]}

    folder.mkdir()
    file = folder / "memory.jsonl"
    file.write_text("\n".join(json.dumps({"type": "entity", **entity(*note)}) for note in notes))
    return Server(
        [peers / "npm/node_modules/.bin/mcp-server-memory"],
        folder,
        lambda query: ("search_nodes", {"query": query}),
        lambda name, text: ("create_entities", {"entities": [entity(name, text)]}),
        {"MEMORY_FILE_PATH": str(file)},
    )


def bettermemory(peers: Path, folder: Path, notes: Notes) -> Server:
    (folder / "config/bettermemory").mkdir(parents=True)
    (folder / "config/bettermemory/config.toml").write_text("[telemetry]\nenabled = false\n")
    server = Server(
        [peers / "bm/bin/bettermemory"],
        folder,
        lambda query: ("memory_search", {"query": query}),
        lambda name, text: (
            "memory_write",
            {"content": f"{name}\n\n{text}", "scopes": ["project"], **_BETTERMEMORY_ACCEPT},
        ),
        {"BETTERMEMORY_DIR": str(folder / "store"), "XDG_CONFIG_HOME": str(folder / "config")},
    )
    server.run(peers / "bm/bin/python", "-c", _BETTERMEMORY_FILL, input=json.dumps(notes).encode())
    return server


def basic_memory(peers: Path, folder: Path, notes: Notes) -> Server:
    (folder / "notes").mkdir(parents=True)
    for number, (name, text) in enumerate(notes):
        (folder / f"notes/{number}.md").write_text(f"---\ntitle: {json.dumps(name)}\n---\n{text}\n")
    off = ("AUTO_UPDATE", "LOGFIRE_ENABLED", "SEMANTIC_SEARCH_ENABLED")
    variables = {"HOME": str(folder / "notes"), "CONFIG_DIR": str(folder / "config"), "NO_PROMOS": "1"}
    server = Server(
        [peers / "basic/bin/basic-memory", "mcp"],
        folder,
        lambda query: ("search_notes", {"query": query}),
        lambda name, text: ("write_note", {"title": name, "content": text, "directory": "new"}),
        {f"BASIC_MEMORY_{key}": value for key, value in (variables | dict.fromkeys(off, "false")).items()}
        | {"FASTMCP_CHECK_FOR_UPDATES": "off"},
    )
    server.run(server.command[0], "reindex")
    return server

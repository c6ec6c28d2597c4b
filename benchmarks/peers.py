"""Carnet against other memory servers, on the same 1,000 notes in one run. It needs Linux and npm.

python benchmarks/peers.py [--peers FOLDER] [--python312 PROGRAM] [--model FOLDER] [--quick]
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import median

import servers
from bench import CARNET, compare, processor_time, prose, scratch
from carnet.gate.secrets.screen import Screen
from servers import Connection, Server

REPORTS = Path(__file__).resolve().parents[2] / "shared/bug-reports/hadoop.json"
NOTES, WRITES, SLOW_WRITES, DROPS = 1_000, 40, 3, 10
IDLE, AT_REST = 30, 0.5


def corpus(root: Path) -> tuple[list[tuple[str, str]], list[str]]:
    """Real bug reports if they are beside the checkout, else made-up text."""
    if not REPORTS.exists():
        print(f"{REPORTS} is absent, so the notes are made up.")
        return [(f"Note {n}", prose(n, 100)) for n in range(NOTES)], [prose(-n, 8) for n in range(60)]
    data, screen = json.loads(REPORTS.read_text()), Screen(root / "no secrets")
    notes = [
        (f"{each['title'][:150]} ({each['id']})", each["text"].strip() or each["title"])
        for each in data["notes"]
    ]
    return [note for note in notes if not screen.check("\n".join(note))], [
        each["query"] for each in data["queries"]
    ]


def in_session(server: Server) -> Server:
    """As under `carnet run`: every write also brings a view of files up to date."""
    printed = server.run(CARNET, "env", "--json")
    return replace(server, variables={**server.variables, **json.loads(printed)})


def starts(rivals: dict[str, Server]) -> None:
    opened: list[Connection] = []
    calls = {n: lambda s=s: opened.append(Connection(s)) for n, s in rivals.items() if "," not in n}
    compare("Start to tool list", calls, 7, after=lambda: opened.pop().close())


def mcp_rounds(rivals: dict[str, Server], later: list[tuple[str, str]], queries: list[str]) -> None:
    live = {name: Connection(server) for name, server in rivals.items()}
    unwritten, asked = {name: iter(later) for name in rivals}, {name: cycle(queries) for name in rivals}

    def write(name: str) -> None:
        live[name].call(rivals[name].write(*next(unwritten[name])))

    def search(name: str) -> None:
        live[name].call(rivals[name].search(next(asked[name])))

    def rounds(title: str, steps: list[Callable[[str], None]], number: int, names: list[str]) -> None:
        if len(names) == 1:
            return
        calls = {name: lambda name=name: [step(name) for step in steps] for name in names}
        # What a write leaves to the background must not fall into the next rival's turn.
        compare(title, calls, number, after=lambda: time.sleep(AT_REST if write in steps else 0))
        time.sleep(3)

    try:
        quick = [name for name in rivals if name.startswith(("Carnet", "server-memory"))]
        slow = [quick[0], *(name for name in rivals if name not in quick)]
        for name in quick * 10:  # A session that has been served notes is also told of changes to them.
            search(name)
        time.sleep(3)
        rounds("MCP write", [write], WRITES, quick)
        rounds("MCP write and then search", [write, search], WRITES, quick)
        rounds("MCP write, the slower peers", [write], SLOW_WRITES, slow)
        rounds("MCP search", [search], 200, quick)
        rounds("MCP search, the slower peers", [search], 20, slow)
        print("Server memory", *(f"\n  {name:<32}{each.megabytes():9.0f} MB" for name, each in live.items()))
        title = later[0][0]
        for name, each in live.items():
            if json.dumps(title)[1:40] not in (found := each.call(rivals[name].search(title))):
                print(f"{name} does not find the first note that it was sent: {found[:200]}")
    finally:
        for each in live.values():
            each.close()


def dropped_to_searchable(server: Server) -> None:
    connection, times = Connection(server), []
    connection.call(server.search("warm"))
    for number in range(DROPS):
        time.sleep(0.5)
        word, started = f"zebra{'abcdefghij'[number]}x", time.perf_counter()
        Path(server.variables["CARNET_MEMORY_INBOX"], "drop.md").write_text(f"# Dropped\n\n{word}")
        while word not in connection.call(server.search(word)):
            time.sleep(0.005)
        times.append(time.perf_counter() - started)
    connection.close()
    print(f"Dropped file to searchable: median {median(times):.2f} s, slowest {max(times):.2f} s")


def commands(server: Server, query: str) -> None:
    runs = {
        "import whoosh.index": [sys.executable, "-c", "import whoosh.index"],
        "carnet status --short": [CARNET, "status", "--short"],
        "carnet search": [CARNET, "search", query],
        "carnet context --hook": [CARNET, "context", "--hook"],
    }
    compare(
        "Commands",
        {name: lambda c=command: server.run(*c, input=b"{}") for name, command in runs.items()},
        20,
    )


def idle_watcher(server: Server) -> None:
    quiet = dict.fromkeys(("stdout", "stderr", "stdin"), subprocess.DEVNULL)
    with subprocess.Popen([CARNET, "watch", "--plain"], cwd=server.folder, **quiet) as watcher:
        used = []
        for seconds in (5, IDLE):
            time.sleep(seconds)
            used.append(processor_time(watcher.pid))
        watcher.terminate()
    print(f"Idle watcher: {(used[1] - used[0]) / IDLE:.2%} of a core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, help="install them here")
    parser.add_argument("--python312", help="a Python 3.12 or later, to measure basic-memory too")
    parser.add_argument(
        "--model", type=Path, help="a folder with the model, to measure search by meaning too"
    )
    parser.add_argument(
        "--quick", action="store_true", help="only the start and the MCP calls, against server-memory alone"
    )
    options = parser.parse_args()
    peers = (options.peers or Path(tempfile.mkdtemp(prefix="carnet-peers-"))).resolve()
    servers.install_server_memory(peers)
    if not options.quick:
        servers.install_slower_peers(peers, options.python312)
    with scratch() as root:
        notes, queries = corpus(root)
        held_back = 2 * (WRITES + 2) + SLOW_WRITES + 2
        first, later = notes[:-held_back], notes[-held_back:]
        rivals = {
            "server-memory": servers.server_memory(peers, root / "server-memory", first),
            "Carnet": servers.carnet(root / "plain", first),
            "Carnet, with a view": in_session(servers.carnet(root / "session", first)),
            "Carnet, with a view and anchor": in_session(
                servers.carnet(root / "anchor", first, anchors_writes=True)
            ),
        }
        if options.quick:
            starts(rivals)
            mcp_rounds(rivals, later, queries)
            return
        rivals["bettermemory"] = servers.bettermemory(peers, root / "bettermemory", first)
        if options.model:
            os.environ["CARNET_HOME"] = str(root / "another home")
            server = servers.carnet(root / "meaning", first)
            server = replace(server, variables={"CARNET_HOME": os.environ.pop("CARNET_HOME")})
            server.run(CARNET, "meaning", "on", "--model", options.model.resolve())
            rivals["Carnet, with meaning"] = server
        if options.python312:
            rivals["basic-memory"] = servers.basic_memory(peers, root / "basic-memory", first)
        starts(rivals)
        mcp_rounds(rivals, later, queries)
        if options.model:
            print("Meaning:", rivals["Carnet, with meaning"].run(CARNET, "meaning").strip())
        dropped_to_searchable(rivals["Carnet, with a view"])
        commands(rivals["Carnet, with a view"], queries[0])
        idle_watcher(rivals["Carnet, with a view"])


if __name__ == "__main__":
    main()

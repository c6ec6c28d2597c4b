"""Many writers on one notebook, under random kills and stops. It fails if a write is lost or doubled."""

import argparse
import gc
import os
import pkgutil
import re
import sys
import tempfile
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

import carnet
from carnet.gate.secrets.screen import Screen
from carnet.store import disk
from carnet.store.home import Home
from proofs.agreement import assert_agreement, opened, settle
from soak import tally
from soak.processes import fork
from soak.writers import KINDS, Writer
from support import Agent, make_repo, switched_on

_PROGRESS_SECONDS = 30


def main():
    parser = argparse.ArgumentParser(prog="soak", description=__doc__)
    parser.add_argument("--kills", type=int, default=2_000)
    parser.add_argument("--writers", type=int, default=32)
    parser.add_argument(
        "--minutes", type=float, default=float("inf"), help="End then, even with fewer kills."
    )
    parser.add_argument("--seed", type=int, default=0, help="It chooses the faults, but not their order.")
    options = parser.parse_args()

    folder = Path(tempfile.mkdtemp(prefix="carnet-soak-")).resolve()
    print(f"Working in {folder}, which is kept if anything is wrong.")
    home, log, errors = Home(folder / "state"), tally.Log(folder / "log"), folder / "errors"
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(PATH=path, HOME=str(folder), LANG="C.UTF-8", CARNET_HOME=str(home.root))
    os.chdir(repo := make_repo(folder / "shop"))
    writers = _writers(home, repo, log, options)
    _preload(home)

    began = time.monotonic()
    _run(writers, log, errors, options)
    seconds, events = time.monotonic() - began, log.read()
    _print_totals(events, seconds)
    with opened(home, repo) as book:
        settle(book)
        faults = tally.faults(book, events, errors.read_text())
        for kind, cases in faults.items():
            print(f"{kind}: {len(cases)}", *cases[:5])
        if any(faults.values()):
            return 1
        assert_agreement(book)
    print("The files, the ledger, the index and the views agree.")
    disk.remove(folder)
    return 0


def _writers(home, repo, log, options):
    writers = []
    with switched_on(home, repo) as book:
        for number in range(options.writers):
            kind = KINDS[number % len(KINDS)]
            agent = None if kind == "cli" else Agent(book, f"{kind}{number}")
            writers.append(Writer(number, kind, agent, book.layout.lock, log, options.seed))
    return writers


def _preload(home):
    """Import and compile now what each command would, so that a fork starts at once."""
    for module in pkgutil.walk_packages(carnet.__path__, "carnet."):
        if not module.name.startswith("carnet.search.meaning"):
            import_module(module.name)
    for name in ("carnet_cli.__main__", "carnet_cli.main", "watchfiles", "anyio._backends._asyncio"):
        import_module(name)
    commands = import_module("carnet_cli.main").carnet
    for name in ("add", "sync", "hook", "mcp"):
        commands.get_command(None, name)
    Screen(home.secrets).check("name: Shared 1\nLearned w1n1x")
    gc.freeze()


def _run(writers, log, errors, options):
    """Each writer has a process of its own, which ends when this one says so, or is gone."""
    finished, parent = errors.with_name("finished"), os.getpid()

    def keep_writing(writer):
        os.dup2(os.open(errors, os.O_WRONLY | os.O_APPEND), 2)
        while not finished.exists() and os.getppid() == parent:
            writer.write()

    errors.touch()
    running = {fork(lambda writer=writer: keep_writing(writer)) for writer in writers}
    began = shown = time.monotonic()
    while running:
        time.sleep(0.5)
        running = {pid for pid in running if not os.waitpid(pid, os.WNOHANG)[0]}
        kills, now = len(log.read()["killed"]), time.monotonic()
        if kills >= options.kills or now - began > 60 * options.minutes or len(running) < len(writers):
            finished.touch()
        if now - shown > _PROGRESS_SECONDS:
            print(f"{kills:,} kills after {now - began:.0f} s", flush=True)
            shown = now


def _print_totals(events, seconds):
    by_kind = ", ".join(f"{kind} {times:,}" for kind, times in Counter(events["killed"]).most_common())
    print(f"kills: {len(events['killed']):,} in {seconds:.0f} s ({by_kind})")
    print(f"kills of the lock's holder: {len(events['killed with the lock']):,}")
    print(f"stops: {len(events['stopped']):,}, the longest of {max(events['stopped'], default=0)} s")
    print(f"writes: {len(events['sent']):,} sent, {len(events['acknowledged']):,} acknowledged")
    for reason, times in Counter(
        re.sub(r"Process \d+", "A process", each) for each in events["refused"]
    ).items():
        print(f"refused over MCP, {times} times: {reason}")


if __name__ == "__main__":
    sys.exit(main())

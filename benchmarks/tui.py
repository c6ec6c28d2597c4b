"""The TUI with 1,000 notes, in a real pseudo-terminal: its first screen, and its answer to a key while busy.

python benchmarks/tui.py [ROUNDS]

Each time runs from the start of the process, or from the key, until the text that it must paint arrives.
"""

from __future__ import annotations

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

from bench import CARNET, book_at, fill, new_project, processor_time, prose, scratch
from carnet.gate import drafts, limits
from carnet.notebook import edits, search, sessions, write
from carnet.notebook.book import Book
from carnet.search.words import index

COLUMNS, LINES = 120, 32
PINNED = ("Plain one", "Plain two", "Dense one", "Dense two")
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("Ready")
Empty().run()
"""
_STYLE = re.compile(rb"\x1b\[[\d;]*m")
_BETWEEN_KEYS = 0.06
_PATIENCE = 20
_KEYS = 20


class Terminal:
    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", LINES, COLUMNS, 0, 0))
        ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        environment = {**os.environ, "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        self._since = time.perf_counter()
        self._process = subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, **ends)
        os.close(theirs)

    def wait_for(self, text: str) -> float:
        """Seconds since the start or the last key."""
        seen = b""
        while text.encode() not in _STYLE.sub(b"", seen):
            left = self._since + _PATIENCE - time.perf_counter()
            if left < 0 or not select.select([self._ours], [], [], left)[0]:
                raise TimeoutError(f"{text!r} never came, only {_STYLE.sub(b'', seen)[-500:]!r}")
            seen += os.read(self._ours, 1 << 16)
        return time.perf_counter() - self._since

    def press(self, key: str, painted: str, rest: float = _BETWEEN_KEYS) -> float:
        self.rest(rest)
        self._since = time.perf_counter()
        os.write(self._ours, key.encode())
        return self.wait_for(painted)

    def rest(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                os.read(self._ours, 1 << 16)

    def rest_until_idle(self) -> None:
        """Wait for a second in which the process uses under a tenth of a core."""
        for _ in range(3 * _PATIENCE):
            before = processor_time(self._process.pid)
            self.rest(1)
            if processor_time(self._process.pid) - before < 0.1:
                return
        raise TimeoutError("The work never ended.")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._ours)


@contextmanager
def opened(command: Sequence[str], folder: Path) -> Iterator[Terminal]:
    terminal = Terminal(command, folder)
    try:
        yield terminal
    finally:
        terminal.close()


def dense(seed: int) -> str:
    """As much markup as fits in the largest note."""
    lines = (f"- **{prose(seed + n, 1)}** `{n}` *{prose(n, 1)}* [[Note {n}]]\n" for n in range(2_000))
    return "".join(lines)[: limits.PERSON_NOTE - 100]


def stock(folder: Path) -> None:
    fill(folder, limits.LIVE_NOTES - len(PINNED))
    with book_at(folder) as book:
        for seed, name in reversed(list(enumerate(PINNED))):
            text = dense(seed) if name.startswith("Dense") else prose(seed, 120)
            edits.pin(book, write.write(book, drafts.from_text(text, book.actor, name=name)).note)
        search.prepare(book)


def first_screens(folder: Path, rounds: int) -> dict[str, list[float]]:
    rivals = {
        "An empty Textual app": ([sys.executable, "-c", EMPTY_APP], "Ready"),
        "Carnet": ([CARNET], "Note 99"),
    }
    times = defaultdict(list)
    for _ in range(rounds + 1):
        for name, (command, painted) in rivals.items():
            with opened(command, folder) as terminal:
                times[name].append(terminal.wait_for(painted))
    return {name: each[1:] for name, each in times.items()}


def bounce(terminal: Terminal, names: Sequence[str], going: Callable[[int], object]) -> list[float]:
    """Down to the second note and up again, until the pane's title shows each."""
    times: list[float] = []
    deadline = time.perf_counter() + 3 * _PATIENCE
    while going(len(times)):
        if time.perf_counter() > deadline:
            raise TimeoutError("The work never ended.")
        times += [terminal.press(key, f"─ {name} ─") for key, name in zip("jk", names[::-1], strict=True)]
    return times


def flood(book: Book, inboxes: Sequence[Path], turn: int) -> Callable[[int], bool]:
    """Fill the inboxes with new texts for old notes. The result tells whether any is still waiting."""
    files = [inbox / f"{n}.md" for inbox in inboxes for n in range(20)]
    wanted = book.ledger.notes.count_revisions() + len(files)
    for number, file in enumerate(files):
        file.write_text(f"# Note {number}\n\n{prose((turn + 1) * 10_000 + number, 120)}")
        os.utime(file, (book.clock() - 10,) * 2)  # As if finished, so that the sync does not wait for more.
    return lambda _: book.ledger.notes.count_revisions() < wanted


def key_presses(folder: Path, rounds: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {
        "idle": [],
        "first indexing": [],
        "first comparing": [],
        "sync": [],
        "search": [],
        "dense note": [],
    }
    with book_at(folder) as book:
        inboxes = [book.layout.inbox(sessions.start(book, "bench", pid=os.getpid()).id) for _ in range(5)]
        for turn in range(rounds):
            index.erase(book.layout.index)
            with opened([CARNET], folder) as terminal:
                terminal.wait_for("─ Plain one ─")
                times["first indexing"] += bounce(terminal, PINNED[:2], lambda _: not _indexed(book))
                terminal.rest(1)
                if turn == 0:  # Notes are compared for Tidy once, and the result is kept.
                    times["first comparing"] += bounce(terminal, PINNED[:2], lambda keys: keys < _KEYS)
                terminal.rest_until_idle()
                times["idle"] += bounce(terminal, PINNED[:2], lambda keys: keys < _KEYS)
                times["sync"] += bounce(terminal, PINNED[:2], flood(book, inboxes, turn))
                terminal.rest_until_idle()
                terminal.press("jj", "─ Dense one ─")
                times["dense note"] += bounce(terminal, PINNED[2:], lambda keys: keys < _KEYS)
                terminal.press("g/", "older:")
                typed = "why does the retry queue time out"
                for at, letter in enumerate(typed, 1):
                    times["search"].append(
                        terminal.press(letter, f"H{typed[:at]}  ")
                    )  # H ends a cursor move.
    return times


def _indexed(book: Book) -> bool:
    with suppress(FileNotFoundError):
        return any(path.suffix == ".seg" for path in book.layout.index.iterdir())
    return False


def report(title: str, times: dict[str, list[float]]) -> None:
    """In milliseconds, with ratios to the first line. On a busy machine, the best times vary least."""
    print(f"{title:<24}{'median':>8}{'':8}{'best':>8}{'':8}{'95%':>8}{'worst':>8}{'count':>8}")
    first = next(iter(times.values()))
    for name, each in times.items():
        typical = "".join(f"{of(each) * 1000:8.0f}{of(each) / of(first):7.2f}x" for of in (median, min))
        high = quantiles(each, n=20, method="inclusive")[-1]
        print(f"  {name:<22}{typical}{high * 1000:8.0f}{max(each) * 1000:8.0f}{len(each):8}")


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 5
    with scratch() as root:
        stock(folder := new_project(root / "shop"))
        report("First screen", first_screens(folder, 5 * rounds))
        report("A key press during", key_presses(folder, rounds))


if __name__ == "__main__":
    main()

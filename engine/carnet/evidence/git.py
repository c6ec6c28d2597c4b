"""The little that is asked of git. A missing, slow or failing git gives no answer, never an error."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from carnet.store import disk
from carnet.store.repositories import Repository

TIMEOUT = 10.0
_PACKED_LIMIT = 64 << 20
_SETTINGS = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    # A partial clone would otherwise fetch what it lacks, in the middle of a read.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}


def is_commit(text: str) -> bool:
    """Only what passes this is ever given to git as a revision."""
    return 7 <= len(text) <= 64 and not text.strip("0123456789abcdef")


def run(folder: Path, *arguments: str, feed: bytes = b"") -> bytes | None:
    import subprocess

    environ = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k == "GIT_CONFIG_NOSYSTEM"}
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=", *arguments],
            cwd=folder,
            env=environ | _SETTINGS,
            input=feed,
            capture_output=True,
            timeout=TIMEOUT,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout


def head(repository: Repository) -> str:
    """The commit that is checked out; "" before the first."""
    found = head_from_files(repository)
    if found is None:
        found = (run(repository.root, "rev-parse", "--verify", "-q", "HEAD") or b"").decode().strip()
    return found if is_commit(found) else ""


def head_from_files(repository: Repository, watch: Callable[[str], object] = str) -> str | None:
    """None where only git can tell. `watch` hears of each file that counts, before it is read."""

    def read(file: Path, limit: int = 4096) -> str:
        watch(str(file))
        try:
            return os.fsdecode(disk.read_regular(file, limit))
        except (OSError, ValueError):
            return ""

    value = read(repository.git / "HEAD").strip()
    if is_commit(value):
        return value
    ref = value.removeprefix("ref:").strip()
    if not re.fullmatch(r"refs(/[^./\0][^/\0]*)+", ref):
        return None
    if value := read(repository.common / ref).strip():
        return value if is_commit(value) else None
    packed = read(repository.common / "packed-refs", _PACKED_LIMIT)
    if (at := packed.find(f" {ref}\n")) < 0:
        return ""
    value = packed[packed.rfind("\n", 0, at) + 1 : at]
    return value if is_commit(value) else None


def last_commits(repository: Repository, start: str, count: int) -> list[str] | None:
    found = run(repository.root, "rev-list", f"--max-count={min(count, 2**31 - 1)}", start, "--")
    return None if found is None else found.decode().split()


def files(folder: Path) -> list[str]:
    """Tracked files and those that could be, from `folder`."""
    return _paths(run(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))


def added_since(folder: Path, commit: str) -> list[str]:
    options = ("-z", "--cached", "--name-only", "--relative", "--no-renames", "--diff-filter=A")
    return _paths(run(folder, "diff-index", *options, commit, "--")) if is_commit(commit) else []


def existed(folder: Path, pairs: Sequence[tuple[str, str]]) -> list[bool | None]:
    """For each commit and path, whether the one held the other; None if the commit is unknown here."""
    asked = [pair for pair in dict.fromkeys(pairs) if is_commit(pair[0]) and pair[1].isprintable()]
    feed = "".join(f"{commit}^{{commit}}\n{commit}:./{path}\n" for commit, path in asked)
    output = run(folder, "cat-file", "--batch-check=%(objectname)", feed=feed.encode()) if asked else None
    found = [b" " not in line for line in (output or b"").splitlines()]
    known = {pair: held for pair, real, held in zip(asked, found[::2], found[1::2], strict=False) if real}
    return [known.get(pair) for pair in pairs]


def file_at(folder: Path, commit: str, path: str, limit: int) -> bytes | None:
    name = f"{commit}:./{path}"
    size = run(folder, "cat-file", "-s", name) if is_commit(commit) else None
    return run(folder, "cat-file", "blob", name) if size and int(size) <= limit else None


def _paths(output: bytes | None) -> list[str]:
    return list(dict.fromkeys(filter(None, os.fsdecode(output or b"").split("\0"))))

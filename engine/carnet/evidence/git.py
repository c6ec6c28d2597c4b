"""The little that is asked of git. A missing, slow or failing git gives no answer, never an error."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from carnet.store.repositories import git_environment

TIMEOUT = 10.0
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


def run(folder: Path, *arguments: str, feed: bytes = b"", timeout: float | None = None) -> bytes | None:
    import subprocess

    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=", *arguments],
            cwd=folder,
            env=git_environment() | _SETTINGS,
            input=feed,
            capture_output=True,
            timeout=timeout or TIMEOUT,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout


def last_commits(folder: Path, start: str, count: int) -> list[tuple[str, int]]:
    """Each with the time when it was authored."""
    found = run(folder, "rev-list", f"--max-count={min(count, 2**31 - 1)}", "--format=%at", start, "--")
    words = (found or b"").decode().split()  # For each: "commit", its id and the time.
    return [(commit, int(time)) for commit, time in zip(words[1::3], words[2::3], strict=False)]


def main_line(folder: Path, head: str) -> list[tuple[str, int]]:
    """`head` and its first parents, newest first, each with the time when it was committed."""
    words = (run(folder, "rev-list", "--first-parent", "--timestamp", head, "--") or b"").decode().split()
    return [(commit, int(time)) for time, commit in zip(words[::2], words[1::2], strict=True)]


class Change(NamedTuple):
    """What one commit did to one file."""

    commit: str
    time: int
    """When the commit was authored."""
    path: str
    content: str
    """The id of the file's content afterwards."""


def changes(root: Path, path: str) -> list[Change]:
    """Every change at or under a path in the history of HEAD, with what merges resolved by hand."""
    form = ("-z", "-c", "--raw", "--root", "--no-abbrev", "--no-renames", "--format=%H %at")
    despite_settings = ("--no-show-signature", "--no-follow", "--no-color", "--encoding=UTF-8")
    output = run(root, "log", *form, *despite_settings, "HEAD", "--", path)
    fields, found, commit, time = iter(os.fsdecode(output or b"").split("\0")), [], "", ""
    for field in map(str.strip, fields):
        if field.startswith(":"):  # Modes, content ids and a status. The next field is the path.
            found.append(Change(commit, int(time or 0), next(fields, ""), field.split()[-2]))
        elif field:
            commit, _, time = field.partition(" ")
    return found


def fork_points(folder: Path, commits: Sequence[str], head: str) -> dict[str, str] | None:
    """For each commit that git has: "" if it is an ancestor of `head`, else its nearest ancestor that is."""
    feed = "".join(f"{commit}^{{commit}}\n" for commit in commits).encode()
    if (names := run(folder, "cat-file", "--batch-check=%(objectname)", feed=feed)) is None:
        return None
    full = {c: name for c, name in zip(commits, names.decode().splitlines(), strict=False) if is_commit(name)}
    feed = "".join(f"{name}\n" for name in (*full.values(), f"^{head}")).encode()
    if (apart := run(folder, "rev-list", "--parents", "--stdin", feed=feed)) is None:
        return None
    parents = {line.split()[0]: [*line.split(), "unrelated"][1] for line in apart.decode().splitlines()}
    forks = {}
    for commit, name in full.items():
        fork = parents.get(name, "")
        while fork in parents:
            fork = parents[fork]
        forks[commit] = fork
    return forks


def merge_base(folder: Path, one: str, other: str) -> str | None:
    return (run(folder, "merge-base", one, other) or b"").decode().strip() or None


def changed_between(folder: Path, one: str, other: str) -> list[str] | None:
    found = run(folder, "diff-tree", "-r", "-z", "--name-only", "--no-renames", one, other, "--")
    return None if found is None else _paths(found)


def outside_sparse_checkout(folder: Path, paths: Sequence[str]) -> dict[str, str]:
    """Those of the paths that a sparse checkout leaves out, each with the id of its content."""
    entries = (each.partition("\t") for each in _paths(run(folder, "ls-files", "-zst", "--", *paths)))
    return {path: head.split()[2] for head, _, path in entries if head.startswith("S ")}


def content(folder: Path, name: str, limit: int) -> bytes | None:
    """The bytes of a blob, unless git lacks it or it is over the limit."""
    size = run(folder, "cat-file", "-s", name)
    return run(folder, "cat-file", "blob", name) if size and int(size) <= limit else None


def files(folder: Path) -> list[str]:
    """Tracked files and those that could be, from `folder`."""
    return _paths(run(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))


def existed(folder: Path, pairs: Sequence[tuple[str, str]]) -> list[bool | None]:
    """For each commit and path, whether the one held the other; None if the commit is unknown here."""
    asked = [pair for pair in dict.fromkeys(pairs) if is_commit(pair[0]) and pair[1].isprintable()]
    feed = "".join(f"{commit}^{{commit}}\n{commit}:./{path}\n" for commit, path in asked)
    output = run(folder, "cat-file", "--batch-check=%(objectname)", feed=feed.encode()) if asked else None
    found = [b" " not in line for line in (output or b"").splitlines()]
    known = {pair: held for pair, real, held in zip(asked, found[::2], found[1::2], strict=False) if real}
    return [known.get(pair) for pair in pairs]


def file_at(folder: Path, commit: str, path: str, limit: int) -> bytes | None:
    return content(folder, f"{commit}:./{path}", limit) if is_commit(commit) else None


def _paths(output: bytes | None) -> list[str]:
    return list(dict.fromkeys(filter(None, os.fsdecode(output or b"").split("\0"))))

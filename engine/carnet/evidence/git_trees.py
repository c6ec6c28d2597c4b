"""What git is asked about the files of commits. Paths are from `folder`, and only those inside it count."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from carnet.evidence import git

_LARGEST_FILE = 1 << 20
_BATCH_BYTES = 16 << 20
_MOST_PATHS = 500
_SUBMODULE = "160000"


class NoAnswer(Exception):
    """Git failed, or took too long."""


class Change(NamedTuple):
    """One file that differs, with the ids of its content. An id is empty where there is no file."""

    path: str
    old: str
    new: str


def files_at(folder: Path, commit: str) -> dict[str, str]:
    """Each file of a commit, with the id of its content."""
    entries = (each.partition("\t") for each in _ask(folder, "ls-tree", "-rz", commit))
    return {path: head[12:] for head, _, path in entries if head[7:11] == "blob"}


def untracked(folder: Path) -> list[str]:
    """The files that are not in HEAD and not ignored, staged or not."""
    others = _ask(folder, "ls-files", "-z", "--others", "--exclude-standard")
    options = ("-z", "--cached", "--name-only", "--relative", "--no-renames", "--diff-filter=A")
    return [*_ask(folder, "diff-index", *options, "HEAD", "--"), *others]


def steps(folder: Path, commits: Sequence[str]) -> list[list[Change]]:
    """What changes from each commit to the next. They are full ids, and no two neighbours are the same."""
    feed = "".join(f"{later} {earlier}\n" for earlier, later in pairwise(commits)).encode()
    options = ("--stdin", "--always", "-r", "-z", "--raw", "--relative", "--no-renames")
    words = iter(_ask(folder, "diff-tree", *options, feed=feed))
    found: list[list[Change]] = []
    for word in words:
        if not word.startswith(":"):  # A commit's id, which starts its changes.
            found.append([])
            continue
        old_mode, new_mode, old, new, _ = word[1:].split()
        found[-1].append(Change(next(words), _content_id(old_mode, old), _content_id(new_mode, new)))
    if len(found) != len(commits) - 1:
        raise NoAnswer
    return found


def newest_first(folder: Path, commits: Collection[str]) -> list[str]:
    """Those of the commits that git has."""
    feed = "".join(f"{commit}\n" for commit in commits).encode()
    return " ".join(_ask(folder, "rev-list", "--no-walk", "--ignore-missing", "--stdin", feed=feed)).split()


def contents(folder: Path, ids: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Each content with its id. What git lacks, as in a partial clone, and large files are left out."""
    listed = git.run(folder, "cat-file", "--batch-check", feed="\n".join(ids).encode()) if ids else None
    batches: list[list[bytes]] = []
    room = 0
    for name, kind, *size in map(bytes.split, (listed or b"").splitlines()):
        if kind == b"blob" and int(size[0]) <= _LARGEST_FILE:
            if room <= 0:
                batches.append([])
                room = _BATCH_BYTES
            batches[-1].append(name)
            room -= int(size[0])
    for batch in batches:
        output, at = git.run(folder, "cat-file", "--batch", feed=b"\n".join(batch)) or b"", 0
        while at < len(output):
            start = output.index(b"\n", at) + 1
            name, _, length = output[at:start].split()
            at = start + int(length) + 1
            yield name.decode(), output[start : at - 1]


def ignored(folder: Path, paths: Collection[str]) -> set[str]:
    feed = b"".join(os.fsencode(f"./{path}\0") for path in paths)
    command = ("--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin")
    output = git.run(folder, *command, feed=feed) if paths else None  # It fails if none is ignored.
    return {path.removeprefix("./") for path in _words(output or b"")}


def was_changed_apart(folder: Path, head: str, commit: str, paths: Sequence[str], word: str = "") -> bool:
    """Whether a commit that `head` has and `commit` lacks changed the paths, or that word in them."""
    search = [f"-S{word}"] if word else []
    return bool(
        _ask(folder, "log", "-1", "--format=%H", "--no-follow", *search, head, f"^{commit}", "--", *paths)
    )


def renames(folder: Path, head: str, since: Sequence[str], paths: Sequence[str]) -> dict[str, str]:
    """The latest new name of each file that was renamed by a commit which changed one of the paths."""
    base = (git.run(folder, "merge-base", "--octopus", head, *since) or b"").decode().split()
    options = ("-z", "--format=", "--name-status", "--full-diff", "--no-follow", "-M", "--diff-filter=R")
    command = ("log", *options, "--no-show-signature", "--relative", head, *(f"^{each}" for each in base))
    words = _words(git.run(folder, *command, "--", *paths[:_MOST_PATHS]) or b"")
    return dict(reversed(list(zip(words[1::3], words[2::3], strict=False))))


def staged_renames(folder: Path) -> dict[str, str]:
    options = ("-z", "--cached", "--name-status", "--relative", "-M", "--diff-filter=R")
    words = _words(git.run(folder, "diff-index", *options, "HEAD", "--") or b"")
    return dict(zip(words[1::3], words[2::3], strict=False))


def _content_id(mode: str, name: str) -> str:
    return name if name.strip("0") and mode != _SUBMODULE else ""


def _ask(folder: Path, *arguments: str, feed: bytes = b"") -> list[str]:
    if (output := git.run(folder, *arguments, feed=feed)) is None:
        raise NoAnswer
    return _words(output)


def _words(output: bytes) -> list[str]:
    return list(filter(None, os.fsdecode(output).split("\0")))

"""Searching one repository's code for paths and identifiers, as it is now and as it was at a commit."""

from __future__ import annotations

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse
from pathlib import Path

from carnet.evidence import git, git_trees
from carnet.evidence.git_trees import Change

_SEARCH_SECONDS = 20.0
_LARGEST_READ = 16 << 20
_FEW_WORDS = 12
_MOST_RENAMES = 5
_MOST_COMPARED = 1_000
_NOT_CODE = re.compile(
    r"^(?:docs?|documentation)(?:/|$)|(?:^|/)(?:\.carnet(?:/|$)|(?:\.claude|\.serena)/[\w-]*memor[\w-]*(?:/|$))"
    r"|\.(?:md|mdx|mdc|markdown|rst|adoc)$|(?:^|/)(?:README|CHANGELOG|CHANGES|HISTORY|NEWS|NOTES)(?:\.txt)?$",
    re.IGNORECASE,
)
_WORD_BYTES = bytes(byte if bytes([byte]).isalnum() or byte == ord("_") else 32 for byte in range(256))


def words_in(data: bytes, wanted: Set[str]) -> set[str]:
    """Those of the identifiers that a file has as whole words. A binary file has none."""
    if len(wanted) <= _FEW_WORDS and not any(word.encode() in data for word in wanted):
        return set()
    if b"\0" in data[:8_000]:
        return set()
    return set(data.translate(_WORD_BYTES).decode().split()) & wanted


def with_folders(path: str) -> Iterator[str]:
    """The path, and each folder that it lies in."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def names_for(path: str) -> Iterator[str]:
    """The ways to name a file or folder: its whole path, and each shorter ending of that."""
    while path:
        yield path
        path = path.partition("/")[2]


def paths_named(files: Iterable[str], names: Set[str]) -> dict[str, list[str]]:
    """By name, those of the files and their folders that it can mean."""
    last_parts = {name.rpartition("/")[2] for name in names}
    found: dict[str, list[str]] = {}
    splits = [file.rpartition("/") for file in files]
    folders = {each for folder in {split[0] for split in splits} for each in with_folders(folder)}
    for parent, slash, last in (*splits, *(folder.rpartition("/") for folder in sorted(folders))):
        if last in last_parts:
            for name in names & set(names_for(path := parent + slash + last)):
                found.setdefault(name, []).append(path)
    return found


class CodeSearch:
    """The code in `folder` during one look. Each listing is made at most once, and only if it is needed.

    `is_memory` says whether a file is a note that was imported, or one of Carnet's own.
    """

    def __init__(self, folder: Path, head: str, is_sparse: bool, is_memory: Callable[[str], bool]) -> None:
        self.folder, self.head = folder, head
        self._is_sparse, self._is_memory = is_sparse, is_memory
        self._absent: set[str] = set()
        self._is_code: dict[str, bool] = {}

    @cached_property
    def files(self) -> dict[str, str]:
        """The files of HEAD, each with the id of its content."""
        return git_trees.files_at(self.folder, self.head)

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The files that a sparse checkout leaves out."""
        return git.outside_sparse_checkout(self.folder, []) if self._is_sparse else {}

    def is_code(self, path: str) -> bool:
        """Whether it is neither documentation nor part of a folder of notes."""
        if path not in self._is_code:
            is_doc = _NOT_CODE.search(path)
            self._is_code[path] = not is_doc and self._memory_folders.isdisjoint(with_folders(path))
        return self._is_code[path]

    def words_by_content(self, changes: Iterable[tuple[str, str]], wanted: Set[str]) -> dict[str, set[str]]:
        """For each path and id of a content: by that id, which of the identifiers it has. Docs have none."""
        ids = {name for path, name in changes if wanted and name and not _NOT_CODE.search(path)}
        return {name: words_in(data, wanted) for name, data in git_trees.contents(self.folder, ids)}

    def earlier_places(
        self, asked: Mapping[str, Set[str]], paths: Set[str], deleted: Mapping[str, str]
    ) -> dict[tuple[str, str], list[str]]:
        """By commit and name, where the name was then, among the files that have changed or gone since.

        `asked` has the names for each commit; those not in `paths` are identifiers. `deleted` has HEAD's
        files that are not on the disk. Each commit is compared with the next, so a change is read once.
        """
        words = set().union(*asked.values()) - paths
        older = asked.keys() - {self.head}
        commits = [self.head, *(git_trees.newest_first(self.folder, older) if older else ())]
        steps = [[Change(path, "", name) for path, name in deleted.items()]]
        steps += git_trees.steps(self.folder, commits) if commits[1:] else []
        held = self.words_by_content(((each.path, each.new) for step in steps for each in step), words)
        holders: dict[str, dict[str, str]] = {}  # By name and file, the file or folder that it means.
        names_of: dict[str, list[str]] = {}
        found = {}
        for commit, step in zip(commits, steps, strict=True):
            for file, _, content in step:
                for name in names_of.pop(file, ()):
                    del holders[name][file]
                if content and not _NOT_CODE.search(file):
                    meant = {n: path for path in with_folders(file) for n in names_for(path) if n in paths}
                    meant |= dict.fromkeys(held.get(content, ()), file)
                    names_of[file] = list(meant)
                    for name, path in meant.items():
                        holders.setdefault(name, {})[file] = path
            for name in asked.get(commit, ()):
                if places := sorted(filter(self.is_code, set(holders.get(name, {}).values()))):
                    found[commit, name] = places
        return found

    def absent(self, words: Set[str], likely: Collection[str]) -> set[str]:
        """Those of the identifiers that no code file has now. The `likely` files are read first.

        If the search takes too long, or a file outside a sparse checkout cannot be read, none is absent.
        """
        left, deadline = set(words - self._absent), time.monotonic() + _SEARCH_SECONDS
        for file in self._likeliest_first(likely) if left else ():
            with suppress(OSError, ValueError):
                found = words_in(self._read(file), left)
                if found and self.is_code(file) and not self._is_memory(file):
                    left -= found
            if not left or time.monotonic() > deadline:
                return self._absent & words
        if left and (ids := {name for path, name in self.left_out.items() if self.is_code(path)}):
            read = dict.fromkeys(ids, False)
            for name, data in git_trees.contents(self.folder, ids):
                left -= words_in(data, left)
                read[name] = True
            if not all(read.values()):
                left = set()
        self._absent |= left
        return self._absent & words

    def new_names(self, paths: Collection[str], since: Collection[str]) -> dict[str, str]:
        """What became of those files and folders that were renamed after the commits, perhaps many times."""
        now = {path: path for path in paths}
        moves: dict[str, str] = {}
        asked: set[str] = set()
        for _ in range(_MOST_RENAMES):
            lost = {path for path in now.values() if not self._is_there(path)}
            if new := sorted(lost - asked):
                moves = git_trees.renames(self.folder, self.head, sorted(since), new) | moves
                if not self._at_head.isdisjoint(new):
                    moves |= self._uncommitted_renames(new)
                asked.update(new)
            moved = {path: to for path in lost if (to := _renamed(path, moves))}
            now = {path: moved.get(latest, latest) for path, latest in now.items()}
        return {path: new for path, new in now.items() if new != path and self._is_there(new)}

    def _read(self, file: str) -> bytes:
        """Like `disk.read_regular`, without the objects that would take most of a search's time."""
        descriptor = os.open(f"{self.folder}/{file}", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:  # What is not a regular file has no size, or cannot be read.
            return os.read(descriptor, min(os.fstat(descriptor).st_size, _LARGEST_READ))
        finally:
            os.close(descriptor)

    def _is_there(self, path: str) -> bool:
        return os.path.lexists(self.folder / path) or path in self.left_out

    def _uncommitted_renames(self, lost: Collection[str]) -> dict[str, str]:
        """Those that git sees in its index, and new files with the content or the name of a lost one."""
        moves = git_trees.staged_renames(self.folder)
        files = [f for f in self.files if f not in moves and not set(with_folders(f)).isdisjoint(lost)]
        old = dict(git_trees.contents(self.folder, {self.files[file] for file in files[:_MOST_COMPARED]}))
        by_content = {old[self.files[file]]: file for file in files if old.get(self.files[file])}
        by_name = {file.rpartition("/")[2]: file for file in files}
        for new in self._untracked[:_MOST_COMPARED] if files else ():
            with suppress(OSError, ValueError):
                if file := by_content.get(self._read(new)):
                    moves[file] = new
                elif file := by_name.get(new.rpartition("/")[2]):
                    moves.setdefault(file, new)
        return moves

    def _likeliest_first(self, likely: Collection[str]) -> Iterator[str]:
        yield from likely
        suffixes = tuple({"." + file.rpartition(".")[2] for file in likely})
        folders = tuple({file.rpartition("/")[0] for file in likely})
        files = sorted(
            self.files, key=lambda file: (not file.endswith(suffixes), not file.startswith(folders))
        )
        yield from filterfalse(_NOT_CODE.search, files)
        yield from self._untracked

    @cached_property
    def _untracked(self) -> list[str]:
        return git_trees.untracked(self.folder)

    @cached_property
    def _at_head(self) -> set[str]:
        folders = {file.rpartition("/")[0] for file in self.files}
        return {*self.files, *(each for folder in folders for each in with_folders(folder))}

    @cached_property
    def _memory_folders(self) -> set[str]:
        """The folders in which at least half of the files are imported notes."""
        texts = (file for file in self.files if file.endswith((".md", ".markdown")))
        notes = Counter(file.rpartition("/")[0] for file in texts if self._is_memory(file))
        every = Counter(file.rpartition("/")[0] for file in self.files) if notes else notes
        return {folder for folder, count in notes.items() if folder and 2 * count >= every[folder]}


def _renamed(path: str, moves: Mapping[str, str]) -> str | None:
    """A file's new name. A folder's is the folder that most of its files moved to, keeping their names."""
    if path in moves:
        return moves[path]
    inside = ((old.removeprefix(path), new) for old, new in moves.items() if old.startswith(f"{path}/"))
    folders = Counter(new.removesuffix(rest) for rest, new in inside if new.endswith(rest))
    return folders.most_common(1)[0][0] if folders else None

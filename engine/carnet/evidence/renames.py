"""Looking for the file that a vanished one became. The search is bounded, and stays in one repository."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from carnet.evidence import git, hashes
from carnet.evidence.check_cache import signature, signature_of, status_of
from carnet.evidence.code_file import File
from carnet.evidence.tree import Tree, join
from carnet.notes.model import Anchor
from carnet.store import disk

MOST_LISTED = 20_000
MOST_READ = 1_000
MOST_BYTES = 32 << 20
MOST_TRIALS = 20_000
MOST_FOLDERS = 200
_NEWEST = 16
_HINTED_COMMITS = 8
_SLACK = 3.0
# Where there is no git to say what is ignored. These hold copies of the sources, or other people's.
_DERIVED = frozenset(("node_modules", "__pycache__", "venv", "build", "dist", "target"))


@dataclass(frozen=True)
class Lost:
    anchor: Anchor
    commit: str


@dataclass(frozen=True)
class Earlier:
    """An earlier search for the same anchors, which found nothing."""

    head: str = ""
    """The commit at which every file was looked at."""
    time: float = 0.0
    watched: Sequence[str] = ()
    """Its `watched_paths`."""
    changed: Sequence[str] = ()
    """Those of them that have changed, if that is the only reason to search again."""


class Search:
    """One listing of the repository, or plain folder, at tree path `home`."""

    def __init__(self, tree: Tree, home: str, lost: Sequence[Lost], earlier: Earlier | None = None) -> None:
        self.tree = tree
        self.home = home
        self.folder = tree.real(home)
        self.in_git = tree.repository(home) is not None
        self._gone = [PurePosixPath(each.anchor.path) for each in lost]
        self._names = {path.name for path in self._gone}
        self._stems = {path.stem for path in self._gone}
        self._suffixes = {path.suffix for path in self._gone}
        self._added: set[str] = set()
        paths = self._listed(sorted({each.commit for each in lost}), earlier or Earlier())
        if len(paths) > MOST_LISTED:
            paths = sorted(paths, key=self._likelihood, reverse=True)[:MOST_LISTED]
        statuses = ((path, _regular(f"{self.folder}/{path}")) for path in paths)
        self.files = {path: status for path, status in statuses if status}

    def _listed(self, commits: Sequence[str], earlier: Earlier) -> list[str]:
        """A file that a note's commit had is no rename, so only newer ones are listed if git can tell."""
        if not self.in_git:
            return list(_walk(self.folder))
        is_few = len(commits) <= _HINTED_COMMITS
        asked = commits[:_HINTED_COMMITS] if is_few or not earlier.head else []
        added = [_added_since(self.folder, commit) for commit in asked]
        self._added = {path for paths in added for path in paths or ()}
        is_complete = is_few and None not in added
        if not is_complete and (newer := _added_since(self.folder, earlier.head)) is not None:
            self._added.update(newer, earlier.watched)
            is_complete = True
        # A folder that git ignores has no tracked file, and has to be walked.
        if not (is_complete and git.run(self.folder, "ls-tree", "--name-only", "HEAD")):
            return git.files(self.folder) or list(_walk(self.folder))
        return sorted(self._added.union(self._untracked(earlier)))

    def _untracked(self, earlier: Earlier) -> list[str]:
        """Git walks every folder to list them all, so after a small change it is told where to look."""
        command = ("ls-files", "-z", "--others", "--exclude-standard", "--")
        if earlier.changed:
            entries = (
                join(folder, entry.name)
                for folder in earlier.changed
                for entries in _children(self.folder / folder)
                for entry in entries
                if (status := status_of(entry.path)) and status.st_ctime > earlier.time - _SLACK
            )
            files = (path for path in earlier.watched if _regular(f"{self.folder}/{path}"))
            if len(paths := [*entries, *files]) <= MOST_FOLDERS:
                return (_git_paths(self.folder, *command, *paths) or []) if paths else []
        return _git_paths(self.folder, *command) or []

    def watched_paths(self) -> dict[str, str]:
        """The signatures, by path from `home`, of the places where a file is likeliest to turn up."""
        near = {_parent(str(path)[len(self.home) :].lstrip("/")) for path in self._gone}
        folders = {"", *(above for path in (*self.files, *near) for above in _ancestors(path))}
        queue = [""]  # Git lists no empty folder, and was not asked for the old files' folders.
        for folder in queue:
            if len(queue) < MOST_FOLDERS:
                queue += sorted(join(folder, entry.name) for entry in _children(self.folder / folder)[0])
        folders.update(queue)
        chosen = [*sorted(near), *sorted(folders - near, key=_depth)][:MOST_FOLDERS]
        # The newest files may be half written, or about to have an edit undone.
        newest = sorted(self.files, key=lambda path: self.files[path].st_ctime_ns)[-_NEWEST:]
        signatures = {folder: signature_of(f"{self.folder}/{folder}") for folder in chosen}
        return signatures | {path: signature(self.files[path]) for path in newest}

    def changed_since(self, moment: float, known: Mapping[str, str]) -> set[str]:
        """Files that an earlier search did not see as they are: written, moved, or in a folder that was."""
        folders = {folder for path in self.files for folder in _ancestors(path)} - set(known)
        statuses = ((folder, status_of(f"{self.folder}/{folder}")) for folder in folders)
        moved = {folder for folder, status in statuses if status and status.st_ctime > moment - _SLACK}
        return {
            path
            for path, status in self.files.items()
            if status.st_ctime > moment - _SLACK or not moved.isdisjoint(_ancestors(path))
        }

    def candidates(self, among: set[str] | None = None) -> Iterator[File]:
        """The likeliest files first, until the budget is spent."""
        paths = list(self.files if among is None else among)
        paths.sort(
            key=lambda path: (self._likelihood(path), self.files[path].st_ctime_ns, path), reverse=True
        )
        budget = MOST_BYTES
        for path in paths[:MOST_READ]:
            size = self.files[path].st_size
            yield File(self.tree, join(self.home, path), size)
            if size <= hashes.TEXT_LIMIT and (budget := budget - size) < 0:
                return

    def find(self, lost: Sequence[Lost], among: set[str] | None = None) -> dict[Lost, str]:
        """The new tree path of each anchor that has one."""
        # Namesakes first, so that a whole folder can move, or change its suffix, within the budget.
        by_stem: dict[str, list[Lost]] = {}
        for each in lost:
            by_stem.setdefault(PurePosixPath(each.anchor.path).stem, []).append(each)
        found = self._try(
            (file, by_stem.get(PurePosixPath(file.path).stem)) for file in self.candidates(among)
        )
        rest = [each for each in lost if each not in found]
        return found | self._try((file, rest) for file in self.candidates(among)) if rest else found

    def _try(self, trials: Iterable[tuple[File, Sequence[Lost] | None]]) -> dict[Lost, str]:
        matches: list[tuple[int, Lost, str]] = []
        budget = MOST_TRIALS
        for file, wanted in trials:
            with suppress(OSError):
                for each in wanted or ():
                    budget -= 1
                    if certainty := _certainty(file, each.anchor):
                        matches.append((certainty, each, file.path))
            if budget < 0:
                break
        matches.sort(key=lambda match: -match[0])
        found: dict[Lost, str] = {}
        existed = self.existed([(each.commit, path) for _, each, path in matches])
        for (certainty, each, path), was_there in zip(matches, existed, strict=True):
            if was_there is False or (was_there is None and certainty >= _ALIKE):
                found.setdefault(each, path)
        return found

    def existed(self, pairs: Sequence[tuple[str, str]]) -> list[bool | None]:
        """Whether each tree path was already in its commit, and so is no rename; None if unknown."""
        if not self.in_git:
            return [None] * len(pairs)
        return git.existed(self.folder, [(commit, within(self.home, path)) for commit, path in pairs])

    def _likelihood(self, path: str) -> tuple[bool, ...]:
        stem, suffix = os.path.splitext(name := path.rpartition("/")[2])  # noqa: PTH122
        return name in self._names, path in self._added, stem in self._stems, suffix in self._suffixes


_IF_NEW, _ALIKE, _SAME_NAME = 1, 2, 3


def _certainty(file: File, anchor: Anchor) -> int:
    """How surely this is the anchor's file under another name; 0 if it is not."""
    if file.lines(anchor) is None:
        return 0
    alike = _SAME_NAME if PurePosixPath(file.path).name == PurePosixPath(anchor.path).name else _ALIKE
    if not anchor.start:
        return alike if hashes.whole_size(anchor.mark) else 0  # One empty file is like another.
    passage, source = hashes.Passage.read(anchor.mark), file.source
    assert passage and source
    rest = sum(map(len, source.bare)) - passage.length
    if source.resembles(passage) or (not passage.sample and rest <= passage.length):
        return alike
    return _IF_NEW if passage.length >= min(hashes.DISTINCTIVE_LENGTH, rest) else 0


def within(home: str, path: str) -> str:
    return path.removeprefix(f"{home}/") if home else path


def _added_since(folder: Path, commit: str) -> list[str] | None:
    """The files in git's index that the commit lacks, or that are in conflict. None if git cannot say."""
    options = ("-z", "--cached", "--name-only", "--relative", "--no-renames", "--diff-filter=ATU")
    return _git_paths(folder, "diff-index", *options, commit, "--") if git.is_commit(commit) else None


def _git_paths(folder: Path, *arguments: str) -> list[str] | None:
    output = git.run(folder, *arguments)
    return None if output is None else os.fsdecode(output).split("\0")[:-1]


def _regular(abs_path: str) -> os.stat_result | None:
    try:
        status = os.lstat(abs_path)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


def _depth(path: str) -> tuple[int, str]:
    return path.count("/"), path


def _ancestors(path: str) -> Iterator[str]:
    while path := _parent(path):
        yield path


def _children(folder: Path) -> tuple[list[os.DirEntry[str]], list[os.DirEntry[str]]]:
    """The subfolders worth a look, and the files."""
    try:
        entries = disk.entries(folder)
        folders = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
        files = [entry for entry in entries if entry.is_file(follow_symlinks=False)]
    except OSError:
        return [], []
    return [each for each in folders if each.name not in _DERIVED and each.name[0] != "."], files


def _walk(top: Path) -> Iterator[str]:
    queue, seen = [""], 0
    for folder in queue:
        if seen > MOST_LISTED:
            return
        if folder and os.path.lexists(top / folder / ".git"):
            continue
        folders, files = _children(top / folder)
        seen += len(folders) + len(files)
        queue += [join(folder, entry.name) for entry in folders]
        yield from (join(folder, entry.name) for entry in files)

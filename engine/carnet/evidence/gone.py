"""Deciding which of the paths and identifiers that notes name have left one repository's code.

An answer is kept until a commit or a deleted file touches its name, so a later look reads only what changed.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from carnet.evidence import git, git_trees
from carnet.evidence.code_search import CodeSearch, paths_named, with_folders
from carnet.evidence.git_trees import Change, NoAnswer

_MOST_PLACES = 8
"""A name that means more files than this is not watched for uncommitted deletions."""


@dataclass
class Known:
    """What earlier looks at one repository found. It is made of what JSON can hold."""

    head: str = ""
    places: dict[str, list[str]] = field(default_factory=dict)
    """By the name of a path, the files and folders of `head` that it can mean."""
    missing: list[str] = field(default_factory=list)
    """Those places that are not on the disk."""
    deleted: dict[str, str] = field(default_factory=dict)
    """The files in them that a sparse checkout does not account for, with the ids of their contents."""
    answers: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By name and commit: None if it is not gone, else its new path, or "" if it has none."""
    exists: dict[str, dict[str, bool]] = field(default_factory=dict)
    """By name, the paths whose presence on the disk its answers depend on."""
    elsewhere: dict[str, list[str]] = field(default_factory=dict)
    """By name, the places where only another branch has had it."""


class Look:
    """Brings `known` up to date. `watch` is told of each folder that counts, before it is looked into."""

    def __init__(self, code: CodeSearch, known: Known, watch: Callable[[str], object]) -> None:
        self._code, self._known, self._watch = code, known, watch
        self._exists = cache(self._is_on_disk)
        self._paths: Set[str] = set()
        self._words: Set[str] = set()

    def answer(self, paths: Mapping[str, Set[str]], words: Mapping[str, Set[str]]) -> None:
        """Both give, by name, the commits at which notes named it. Raises `NoAnswer` if git fails."""
        known = self._known
        # A word that is also the name of a folder, such as `node_modules`, counts as that.
        asked = {**words, **{name: commits | words.get(name, set()) for name, commits in paths.items()}}
        changed_kind = known.places.keys() ^ paths.keys()
        self._paths, self._words = paths.keys(), words.keys() - paths.keys()
        known.places = {name: places for name, places in known.places.items() if name in paths}
        # Copies, so that a look which fails changes nothing that the caller has kept.
        known.answers = {name: dict(known.answers.get(name, ())) for name in asked}
        known.elsewhere = {name: files for name, files in known.elsewhere.items() if name in asked}
        known.exists = {name: dict(seen) for name, seen in known.exists.items() if name in asked}
        self._forget(changed_kind & asked.keys())
        has_moved = known.head != self._code.head
        if has_moved:
            self._follow_head()
        if new := paths.keys() - known.places.keys():
            found = paths_named(self._code.files, new)
            known.places |= {name: sorted(found.get(name, ()), key=len)[: _MOST_PLACES + 1] for name in new}
        self._follow_disk(has_moved)
        by_commit: dict[str, set[str]] = {}
        for name, commits in asked.items():
            for commit in commits - known.answers[name].keys():
                known.answers[name][commit] = None
                if not (name in paths and self._is_still_there(name)):
                    by_commit.setdefault(commit, set()).add(name)
        if by_commit:
            self._decide(self._code.earlier_places(by_commit, self._paths, known.deleted))

    def _follow_head(self) -> None:
        known, code = self._known, self._code
        try:
            changes = git_trees.steps(code.folder, [known.head, code.head])[0] if known.head else None
        except NoAnswer:  # The earlier commit may have been pruned.
            changes = None
        if changes is None:
            known.places = {}
            self._forget(known.answers)
        else:
            for name in self._forget_touched(changes):
                known.places.pop(name, None)
            # Comparing the two commits does not show what was merged and then removed in between.
            files = sorted({file for files in known.elsewhere.values() for file in files})
            if files and git_trees.was_changed_apart(code.folder, code.head, known.head, files):
                self._forget([n for n, was in known.elsewhere.items() if self._changed(known.head, n, was)])
        known.head = code.head

    def _changed(self, commit: str, name: str, paths: Sequence[str]) -> bool:
        """Whether this history changed the name in those places, in a commit that `commit` lacks."""
        word = name if name in self._words else ""
        return git_trees.was_changed_apart(self._code.folder, self._code.head, commit, paths, word)

    def _follow_disk(self, has_moved: bool) -> None:
        known, code = self._known, self._code
        watched = {path for places in known.places.values() if len(places) <= _MOST_PLACES for path in places}
        watched.update(new for name in known.exists for new in known.answers[name].values() if new)
        watched.update(known.deleted)
        missing = {path for path in watched if not self._exists(path)}
        if missing != set(known.missing) or (has_moved and known.deleted):
            lost = (file for file in (code.files if missing else ()) if missing & set(with_folders(file)))
            deleted = {file: code.files[file] for file in lost if file not in code.left_out}
            self._forget_touched(
                [
                    Change(file, deleted.get(file, ""), known.deleted.get(file, ""))
                    for file in deleted.keys() ^ known.deleted.keys()
                ]
            )
            known.missing, known.deleted = sorted(missing), deleted
        for name, seen in list(known.exists.items()):
            if any(self._exists(path) != existed for path, existed in seen.items()):
                self._forget([name])

    def _forget_touched(self, changes: Sequence[Change]) -> Collection[str]:
        """Forget the answers that these changes may alter. Returns the names of paths among them."""
        added_or_deleted = (each.path for each in changes if not (each.old and each.new))
        paths = paths_named(added_or_deleted, self._paths).keys()
        sides = ((each.path, content) for each in changes for content in (each.old, each.new))
        held = self._code.words_by_content(sides, self._words)
        before = set().union(*(held.get(each.old, ()) for each in changes))
        after = set().union(*(held.get(each.new, ()) for each in changes))
        is_back = (word for word in after if "" in self._known.answers[word].values())
        left = [each.path for each in changes if held.get(each.old, set()) - after]
        self._forget([*paths, *is_back, *self._code.absent(before - after, left)])
        return paths

    def _forget(self, names: Collection[str]) -> None:
        for name in list(names):
            self._known.answers[name] = {}
            self._known.exists.pop(name, None)
            self._known.elsewhere.pop(name, None)

    def _decide(self, earlier: Mapping[tuple[str, str], list[str]]) -> None:
        """`earlier` has, by commit and name, the places where the name was then that have changed since."""
        known, code = self._known, self._code
        words = {(commit, name): was for (commit, name), was in earlier.items() if name in self._words}
        absent = code.absent({name for _, name in words}, {was[0] for was in words.values()})
        lost = {key: was for key, was in words.items() if key[1] in absent}
        for (commit, name), was in earlier.items():
            if name in self._paths:
                meant = [name] if name in was and "/" in name else [*was, *known.places[name]]
                known.exists.setdefault(name, {}).update({path: self._exists(path) for path in meant})
                if not any(map(self._is_present, meant)):
                    lost[commit, name] = [path for path in was if path in meant]
        lost = self._lost_here(lost)
        paths = {key: was[0] for key, was in lost.items() if key[1] in self._paths and len(was) == 1}
        new_names = code.new_names(set(paths.values()), {commit for commit, _ in paths})
        for (commit, name), was in lost.items():
            new = new_names.get(was[0], "") if (commit, name) in paths else ""
            if new:
                known.exists[name][new] = self._exists(new)
            # A bare name or a partial path still fits a file that has only moved.
            if (was == [name] and "/" in name) or not f"/{new}".endswith(f"/{name}"):
                known.answers[name][commit] = new

    def _lost_here(self, lost: Mapping[tuple[str, str], list[str]]) -> dict[tuple[str, str], list[str]]:
        """Leaves out what git now ignores, and what only another branch ever had."""
        if not lost:
            return {}
        known, code = self._known, self._code
        paths = {path for was in lost.values() for path in was}
        ignored = git_trees.ignored(code.folder, paths | {f"{path}/" for path in paths})
        forks = git.fork_points(code.folder, sorted({commit for commit, _ in lost}), code.head)
        if forks is None:
            raise NoAnswer

        here = {}
        for (commit, name), was in lost.items():
            if all(path in ignored or f"{path}/" in ignored for path in was):
                continue
            in_head = known.deleted if name in self._words else known.missing
            is_uncommitted = any(path in in_head for path in was)
            if forks.get(commit) == "" or is_uncommitted or self._changed(commit, name, was):
                here[commit, name] = was
            else:
                known.elsewhere[name] = sorted({*known.elsewhere.get(name, ()), *was})
        return here

    def _is_still_there(self, name: str) -> bool:
        """Whether HEAD and the disk settle it. A partial path may once have been a whole one, so it waits."""
        places = self._known.places[name]
        if "/" in name:
            return name in places and self._is_present(name)
        return len(places) > _MOST_PLACES or any(map(self._is_present, places))

    def _is_present(self, path: str) -> bool:
        """Whether it is on the disk, or only left out by a sparse checkout."""
        if self._exists(path):
            return True
        left_out = self._code.left_out
        return path in left_out or any(file.startswith(f"{path}/") for file in left_out)

    def _is_on_disk(self, path: str) -> bool:
        abs_path = f"{self._code.folder}/{path}"
        self._watch(abs_path.rpartition("/")[0])
        return os.path.lexists(abs_path)

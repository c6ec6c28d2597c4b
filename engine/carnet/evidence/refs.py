"""A repository's HEAD and branches, read from git's own files so that no read has to start a process."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from carnet.evidence import git
from carnet.store import disk
from carnet.store.repositories import Repository

_PACKED_LIMIT = 64 << 20
_HEADS = "refs/heads/"
_REF = re.compile(r"refs(/[^./\0][^/\0]*)+")
_REBASES = ("rebase-merge", "rebase-apply")
_OPERATIONS = {
    **dict.fromkeys(_REBASES, "rebase"),
    "MERGE_HEAD": "merge",
    "BISECT_LOG": "bisect",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Refs:
    """One reading of the references. `watch` is told of each file that counts, before it is read."""

    def __init__(self, repository: Repository, watch: Callable[[str], object] = str) -> None:
        self.repository = repository
        self._watch = watch
        self._pasts: dict[str, list[str]] = {}

    @cached_property
    def head(self) -> str:
        """The commit that is checked out; "" before the first."""
        if git.is_commit(self._head_line):
            return self._head_line
        if self._is_reftable:
            return self._ask("rev-parse", "--verify", "-q", "HEAD")
        return self._resolve(self._head_line.removeprefix("ref:").strip())

    @cached_property
    def branch(self) -> str:
        """The branch that is checked out; "" if there is none."""
        ref = self._ask("symbolic-ref", "-q", "HEAD") if self._is_reftable else self._head_line[4:].strip()
        return ref.removeprefix(_HEADS) if ref.startswith(_HEADS) else ""

    @cached_property
    def working_branch(self) -> str:
        """Like `branch`, but during a rebase it is the branch being rebased."""
        names = (self._read(self.repository.git / each / "head-name").strip() for each in _REBASES)
        return self.branch or next((n.removeprefix(_HEADS) for n in names if n.startswith(_HEADS)), "")

    @cached_property
    def trunk(self) -> str:
        """The branch that work is merged into: the remote's default, else one of the usual names."""
        remote = self._read(self.repository.common / "refs/remotes/origin/HEAD").strip()
        names = (remote.removeprefix("ref: refs/remotes/origin/"), "main", "master", "trunk")
        return next((name for name in names if name and self.tip(name)), "")

    def tip(self, branch: str) -> str:
        """The last commit of a local branch; "" if there is no such branch."""
        return self._reftable.get(branch, "") if self._is_reftable else self._resolve(_HEADS + branch)

    def past(self, branch: str) -> list[str]:
        """Each commit that a branch has been at since it was made. Empty unless git's reflog has them all."""
        if branch not in self._pasts:
            log = self._read(self.repository.common / "logs" / _HEADS / branch, _PACKED_LIMIT)
            moves = [line.split(" ", 2) for line in log.split("\n") if " " in line]
            self._pasts[branch] = [move[1] for move in moves] if moves and not moves[0][0].strip("0") else []
        return self._pasts[branch]

    def branches(self) -> dict[str, str]:
        """Every local branch with its last commit. This one asks git."""
        lines = self._ask("for-each-ref", "--format=%(objectname) %(refname)", _HEADS).splitlines()
        return {
            ref.removeprefix(_HEADS): commit for commit, _, ref in (each.partition(" ") for each in lines)
        }

    def operation(self) -> str:
        """What git is in the middle of in this working tree, such as "rebase"; "" if nothing."""
        found = (name for file, name in _OPERATIONS.items() if os.path.lexists(self.repository.git / file))
        return next(found, "")

    @cached_property
    def _head_line(self) -> str:
        return self._read(self.repository.git / "HEAD").strip()

    @cached_property
    def _is_reftable(self) -> bool:
        """Whether the references are in git's binary format, which only git can read."""
        if self._head_line != f"ref: {_HEADS}.invalid":
            return False
        for folder in (self.repository.git, self.repository.common):
            self._watch(f"{folder}/reftable/tables.list")
        return True

    @cached_property
    def _reftable(self) -> dict[str, str]:
        return self.branches()

    @cached_property
    def _packed(self) -> str:
        return self._read(self.repository.common / "packed-refs", _PACKED_LIMIT)

    def _resolve(self, ref: str) -> str:
        if not _REF.fullmatch(ref):
            return ""
        value = self._read(self.repository.common / ref).strip()
        if value.startswith("ref:"):
            value = self._ask("rev-parse", "--verify", "-q", ref)
        elif not value and (at := self._packed.find(f" {ref}\n")) >= 0:
            value = self._packed[self._packed.rfind("\n", 0, at) + 1 : at]
        return value if git.is_commit(value) else ""

    def _read(self, file: Path, limit: int = 4096) -> str:
        self._watch(str(file))
        try:
            return os.fsdecode(disk.read_regular(file, limit))
        except (OSError, ValueError):
            return ""

    def _ask(self, *arguments: str) -> str:
        return os.fsdecode(git.run(self.repository.root, *arguments) or b"").strip()

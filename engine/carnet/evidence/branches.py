"""Whether notes are aging in a checkout, and whether they come from work that is not merged into it."""

from __future__ import annotations

import math
from collections.abc import Sequence

from carnet.evidence import git
from carnet.evidence.check_cache import CheckCache, StatSet
from carnet.evidence.history import History
from carnet.evidence.tree import Tree
from carnet.notes.model import Evidence


class Branches:
    """Asks the history of each of a checkout's repositories, during one look at the code."""

    def __init__(self, tree: Tree, cache: CheckCache, stats: StatSet) -> None:
        self.tree, self.cache, self.stats = tree, cache, stats
        self._histories: dict[str, History | None] = {}

    def _history(self, scope: str) -> History | None:
        if scope not in self._histories:
            repository = self.tree.repository(scope)
            if repository is None and (abs_path := self.tree.abs_path(scope)):
                self.stats.look(f"{abs_path}/.git")
            self._histories[scope] = (
                History(repository, scope, self.cache, self.stats) if repository else None
            )
        return self._histories[scope]

    def aging(self, evidences: Sequence[Evidence], window: int) -> dict[Evidence, float]:
        """For each evidence that the checkout has moved `window` commits past: up to when its notes age.

        On the trunk the distance is all that counts. A branch may have been rebased or squashed, which makes
        old commits look new. So its notes age only once that many commits have been authored after them.
        """
        by_scope: dict[str, list[Evidence]] = {}
        for evidence in evidences:
            by_scope.setdefault(evidence.scope, []).append(evidence)
        aging: dict[Evidence, float] = {}
        for scope, found in by_scope.items():
            commits = set(filter(git.is_commit, {each.anchored_at for each in found}))
            history = self._history(scope) if commits else None
            if not (history and (behind := history.left_behind(commits, window))):
                continue
            time, trunk = history.time_before(window), history.refs.trunk
            for each in (each for each in found if each.anchored_at in behind):
                is_of_trunk = behind[each.anchored_at] and (not trunk or each.branch in ("", trunk))
                aging[each] = math.inf if is_of_trunk else time
        return aging

    def from_other_branches(self, evidences: Sequence[Evidence]) -> dict[Evidence, tuple[History, str]]:
        """The evidences from another branch that still exists, each with the history and its tip."""
        tips = {}
        for scope, branch in {(each.scope, each.branch) for each in evidences if each.branch}:
            history = self._history(scope)
            is_other = history and history.refs.head and branch != history.refs.working_branch
            if history and is_other and (tip := history.refs.tip(branch)):
                tips[scope, branch] = (history, tip)
        found = ((each, tips.get((each.scope, each.branch))) for each in evidences if tips)
        return {evidence: where for evidence, where in found if where and git.is_commit(evidence.commit)}

    def is_unmerged(self, evidence: Evidence, is_stale: bool, where: tuple[History, str]) -> bool:
        (history, tip), commit = where, evidence.commit
        if evidence.branch == history.refs.trunk:  # It is ahead of other branches, and not waiting for them.
            return is_stale and not history.has_merged(tip) and bool(history.fork_points([commit])[commit])
        if (past := history.refs.past(evidence.branch)) and commit not in past:
            return False  # It is from an earlier branch of that name.
        if history.has_merged(tip):
            return is_stale and commit == tip and self._was_uncommitted(evidence)
        if history.fork_points([commit])[commit]:
            return True
        # Its commit is here, but it may be about edits that were committed on its branch afterwards.
        if evidence.anchors:
            return is_stale and self._was_uncommitted(evidence)
        return history.is_start_of(commit, evidence.branch, tip)

    def _was_uncommitted(self, evidence: Evidence) -> bool:
        """Whether the anchored code was not yet in the note's commit."""
        from carnet.evidence.code_file import holds_at

        key = " ".join(["uncommitted", evidence.commit, *(anchor.mark for anchor in evidence.anchors)])
        if self.cache.get("answers", key) is None:
            self.cache.put("answers", key, not holds_at(self.tree, evidence, evidence.commit))
        return bool(self.cache.get("answers", key))

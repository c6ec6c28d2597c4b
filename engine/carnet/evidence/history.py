"""Questions about one repository's commits: which are recent, and which are in its history."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path

from carnet.evidence import git, merges
from carnet.evidence.check_cache import CheckCache, StatSet
from carnet.evidence.refs import Refs
from carnet.store.repositories import Repository

_SHORT = 12
_UNKNOWN = "?"


class History:
    """One repository, as one checkout has it now. Git's answers are cached by the commits they are about."""

    def __init__(self, repository: Repository, scope: str, cache: CheckCache, stats: StatSet) -> None:
        self.refs = Refs(repository, stats.look)
        self._root, self._scope, self._cache, self._stats = repository.root, scope, cache, stats

    def left_behind(self, commits: Collection[str], window: int) -> dict[str, bool]:
        """The commits that this history has moved `window` commits past, each with whether it is in it."""
        head = self.refs.head
        if not head or all(commit == head for commit in commits) or len(self._recent(window)) < window:
            return {}
        last = [commit for commit, _ in self._recent(window)[:window]]
        starts = {size: {each[:size] for each in last} for size in {len(each[:_SHORT]) for each in commits}}
        older = [each for each in commits if each[:_SHORT] not in starts[len(each[:_SHORT])]]
        return {each: not fork for each, fork in self.fork_points(older).items() if fork not in last}

    def time_before(self, window: int) -> float:
        """The latest time since which `window` commits of this history have been authored."""
        return sorted((time for _, time in self._recent(window)), reverse=True)[window - 1] + 1

    def fork_points(self, commits: Collection[str]) -> dict[str, str]:
        """For each commit, "" if it is in this history, and else the start of the commit where it left it."""
        known: dict[str, str]
        head, (known_head, known) = self.refs.head, self._cache.get("forks", self._scope) or ("", {})
        if known_head != self._state and not self._grew_from(known_head):
            known = {}
        elif known_head != self._state:
            known = {commit: fork for commit, fork in known.items() if not fork}
        if new := [commit for commit in commits if commit not in known]:
            found = git.fork_points(self._root, new, head)
            if found is None:
                self._stats.expires = 0
                return {commit: known.get(commit, _UNKNOWN) for commit in commits}
            known = known | {commit: found.get(commit, _UNKNOWN)[:_SHORT] for commit in new}
            self._cache.put("forks", self._scope, [self._state, known])
        return {commit: known[commit] for commit in commits}

    def has_merged(self, tip: str) -> bool:
        """Whether all of a branch's work is here, by a merge, a rebase or a squash."""
        return tip == self.refs.head or bool(
            self._remembered("merged", merges.has_merged, self.refs.head, tip)
        )

    def is_start_of(self, commit: str, branch: str, tip: str) -> bool:
        """Whether a branch began at this commit, and so had no commit of its own then."""
        if past := self.refs.past(branch):
            return past[0] == commit
        trunk = self.refs.tip(self.refs.trunk) or self.refs.head
        return bool(self._remembered("base", git.merge_base, trunk, tip) == commit)

    @cached_property
    def _state(self) -> str:
        """Deepening a shallow clone changes its history, though not its HEAD."""
        return f"{self.refs.head} {self._stats.look(f'{self.refs.repository.common}/shallow')}"

    def _recent(self, window: int) -> list[tuple[str, int]]:
        """The last commits with the times when they were authored, which a rebase keeps."""
        known = self._cache.get("commits", self._scope)
        if not known or known[0] != [self._state, window]:
            found = git.last_commits(self._root, self.refs.head, 2 * window)
            known = [[self._state, window], [[commit[:_SHORT], time] for commit, time in found]]
            self._cache.put("commits", self._scope, known if found else None)
        return [(commit, time) for commit, time in known[1]]

    def _grew_from(self, state: str) -> bool:
        """Whether HEAD has only moved forward since, as far as the cached commits show."""
        (listed_for, _), listed = self._cache.get("commits", self._scope) or (("", 0), [])
        return listed_for == self._state and any(state.startswith(commit) for commit, _ in listed)

    def _remembered(
        self, question: str, ask: Callable[[Path, str, str], object], one: str, other: str
    ) -> object:
        key = f"{question} {one[:_SHORT]} {other[:_SHORT]}"
        if (answer := self._cache.get("answers", key)) is None:
            self._cache.put("answers", key, answer := ask(self._root, one, other))
        return answer

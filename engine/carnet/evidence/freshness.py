"""Where staleness is decided: whether a note's evidence is fresh, aging or stale in one checkout.

A note is stale when one of its anchors no longer matches the code. This runs on every read, so files are
read again only when a stat shows that they have changed.
"""

from __future__ import annotations

import math
import stat
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from carnet.evidence import rename_cache, sparse
from carnet.evidence.branches import Branches
from carnet.evidence.check_cache import CheckCache, StatSet
from carnet.evidence.rename_cache import Missing
from carnet.evidence.tree import Tree
from carnet.notes.model import Anchor, Evidence, Freshness, not_merged

_GONE = "is gone"
_SPARE_ROOM = 5_000
_SHORT = 7
_FEW = 20


@dataclass(frozen=True)
class Verdict:
    freshness: Freshness
    reason: str | None = None
    places: tuple[str | None, ...] = ()
    """Each anchor's present spec; None where it does not hold."""
    aging_until: float = math.inf
    """If it is aging, that goes only for a note that arrived before this time."""
    is_from_other_branch: bool = False
    """Whether it was learned on a local branch that still exists, and is not the one checked out."""
    unmerged: bool = False
    """Whether that branch has work behind it that this checkout lacks."""
    is_outside_sparse_checkout: bool = False


class FreshnessChecker:
    """Gives verdicts for one checkout. `cache` is a file that keeps what was found, for later processes."""

    def __init__(self, tree: Tree, cache: Path | None) -> None:
        self.tree = tree
        self._cache = cache
        self._lock = threading.Lock()
        self._check_cache: CheckCache | None = None
        self._asked: tuple[list[Evidence], int] | None = None
        self._stats = StatSet()
        self._looked = float("-inf")
        self._verdicts: list[Verdict] = []

    def verdicts(
        self, evidences: Sequence[Evidence], window: int, since: float | None = None
    ) -> list[Verdict]:
        """One verdict each. The same question gets the same list object until a verdict changes.

        A note ages once the checkout has moved `window` commits on; 0 switches that off. A look
        at the disk that began after `since`, on the monotonic clock, is not repeated.
        """
        with self._lock:
            asked = (list(evidences), window)
            again = asked == self._asked
            holds = self._asked is not None and self._asked[1] == window and self._holds(since)
            if again and holds:
                return self._verdicts
            cache = self._check_cache or CheckCache(self._cache, f"{self.tree.checkout} {self.tree.folders}")
            verdicts = self._extended(cache, evidences, window) if holds else None
            if verdicts is None:
                began, stats = time.monotonic(), StatSet()
                verdicts = _Round(self.tree, cache, stats).verdicts(evidences, window)
                self._stats, self._looked = stats, began
            cache.save(_SPARE_ROOM + 2 * len(self._stats.statuses))
            self._check_cache, self._asked = cache, asked
            if not again or verdicts != self._verdicts:
                self._verdicts = verdicts
            return self._verdicts

    def _holds(self, since: float | None) -> bool:
        """Whether the disk is as the last round found it."""
        if since is not None and self._looked > since:
            return True
        began = time.monotonic()
        if holds := self._stats.holds():
            self._looked = began
        return holds

    def _extended(
        self, cache: CheckCache, evidences: Sequence[Evidence], window: int
    ) -> list[Verdict] | None:
        """The last round's verdicts, with those of a few new notes. None if it takes a whole round."""
        known = dict(zip(self._asked[0] if self._asked else (), self._verdicts, strict=True))
        new = [evidence for evidence in evidences if evidence not in known]
        this_round = _Round(self.tree, cache, self._stats)
        # Vanished files are searched for all together.
        if len(new) > _FEW or not this_round.finds_the_files(new):
            return None
        known.update(zip(new, this_round.verdicts(new, window), strict=True))
        return [known[evidence] for evidence in evidences]


class _Round:
    """One look at the code, for any number of notes."""

    def __init__(self, tree: Tree, cache: CheckCache, stats: StatSet) -> None:
        self.tree = tree
        self.cache = cache
        self.stats = stats
        self.faults: dict[str, str] = {}
        """By path, why a file could not be looked into."""
        self.lines: dict[str, dict[str, str | None]] = {}
        """By path and anchor, the `:10-20` of where it is; "" for a whole file, None if it does not hold."""
        self.left_out: set[str] = set()
        """The paths that a sparse checkout leaves out."""

    def verdicts(self, evidences: Sequence[Evidence], window: int) -> list[Verdict]:
        trials = [(anchor.path, anchor) for evidence in evidences for anchor in evidence.anchors]
        self._examine(trials)
        if self.faults:
            self._examine_left_out(trials)
        moved = self._moved(evidences) if self.faults else {}
        branches = Branches(self.tree, self.cache, self.stats)
        aging = branches.aging(evidences, window) if window > 0 else {}
        apart = branches.from_other_branches(evidences)
        verdicts = []
        for evidence in evidences:
            places = tuple(
                self._place(anchor.path, anchor) or moved.get((anchor, evidence.anchored_at))
                for anchor in evidence.anchors
            )
            is_other = evidence in apart
            unmerged = is_other and branches.is_unmerged(evidence, None in places, apart[evidence])
            is_left_out = bool(self.left_out) and any(each.path in self.left_out for each in evidence.anchors)
            start = evidence.anchored_at
            until = aging.get(evidence, math.inf)
            freshness: Freshness = "aging"
            reason: str | None
            if None in places:
                freshness, reason = "stale", self._why(evidence, places, unmerged)
            elif evidence.caveat:
                reason, until = evidence.caveat, math.inf
            elif evidence in aging:
                last = f"among the last {window} commits" if window > 1 else "the last commit"
                how = "imported" if evidence.aging_from else "learned"
                reason = f"{how} at {start[:_SHORT]}, which is not {last}"
            else:
                freshness, reason = "fresh", None
            verdicts.append(Verdict(freshness, reason, places, until, is_other, unmerged, is_left_out))
        return verdicts

    def finds_the_files(self, evidences: Sequence[Evidence]) -> bool:
        self._examine((anchor.path, anchor) for evidence in evidences for anchor in evidence.anchors)
        return not self.faults

    def _place(self, path: str, anchor: Anchor) -> str | None:
        lines = self.lines[path].get(_key(anchor))
        return None if lines is None else path + lines

    def _why(self, evidence: Evidence, places: Sequence[str | None], unmerged: bool) -> str:
        def cause(anchor: Anchor) -> str:
            fault = self.faults.get(anchor.path)
            if unmerged and fault in (None, _GONE):
                return f"{anchor.path} is only there" if fault else f"{anchor.spec} is different there"
            return f"{anchor.path} {fault}" if fault else f"{anchor.spec} changed"

        failed = (anchor for anchor, place in zip(evidence.anchors, places, strict=True) if place is None)
        first, *more = dict.fromkeys(map(cause, failed))
        # Reasons are printed, and a path may hold anything.
        first = "".join(character if character.isprintable() else "?" for character in first)
        first = first if len(first) <= 200 else f"…{first[-199:]}"
        said = f"{first}, and {len(more)} more" if more else first
        return f"{not_merged(evidence.branch)}: {said}" if unmerged else said

    def _examine(self, trials: Iterable[tuple[str, Anchor]]) -> None:
        by_path: dict[str, list[Anchor]] = {}
        for path, anchor in trials:
            by_path.setdefault(path, []).append(anchor)
        for path, anchors in by_path.items():
            self.lines.setdefault(path, {})
            if fault := self._examine_file(path, anchors):
                self.faults[path] = fault
                self.cache.put("files", path, None)

    def _examine_file(self, path: str, anchors: Sequence[Anchor]) -> str | None:
        if (abs_path := self.tree.abs_path(path)) is None:
            return "is outside the project"
        signature = self.stats.look(abs_path)
        status = self.stats.statuses[abs_path]
        if status is None or not stat.S_ISREG(status.st_mode):
            return _GONE
        known = self.cache.get("files", path)
        lines = self.lines[path]
        if known and known[0] == signature:
            lines.update(known[1])
        if new := [anchor for anchor in anchors if _key(anchor) not in lines]:
            from carnet.evidence.code_file import File

            file = File(self.tree, path, status.st_size)
            try:
                lines.update({_key(anchor): file.lines(anchor) for anchor in new})
            except OSError:
                self.stats.expires = 0  # The cause may pass and leave the file's signature as it is.
                return "cannot be read"
            if self.stats.is_settled(abs_path):
                self.cache.put("files", path, [signature, dict(lines)])
        return None

    def _examine_left_out(self, trials: Sequence[tuple[str, Anchor]]) -> None:
        """A file that a sparse checkout leaves out is not gone, so its anchors are checked in git's copy."""
        missing = [path for path, fault in self.faults.items() if fault == _GONE]
        blobs = sparse.left_out(self.tree, self.cache, self.stats, missing)
        for path, blob in blobs.items():
            anchors = {_key(anchor): anchor for each, anchor in trials if each == path}
            lines = self.cache.get("files", blob) or {}
            if anchors.keys() - lines.keys():
                lines = sparse.find_anchors(self.tree, path, blob, anchors)
                self.cache.put("files", blob, lines)
            self.lines[path].update(lines)
            self.left_out.add(path)
            del self.faults[path]

    def _moved(self, evidences: Sequence[Evidence]) -> dict[Missing, str | None]:
        """The present specs of anchors whose files are gone."""
        missing = dict.fromkeys(
            (anchor, evidence.anchored_at)
            for evidence in evidences
            for anchor in evidence.anchors
            if self.faults.get(anchor.path) == _GONE
        )
        recalled = {
            each: path for each in missing if (path := self.cache.get("moved", rename_cache.key_of(each)))
        }
        places = self._places(recalled)
        lost = [each for each in missing if not places.get(each)]
        return places | self._places(rename_cache.trace(self.tree, self.cache, self.stats, lost))

    def _places(self, paths: dict[Missing, str]) -> dict[Missing, str | None]:
        self._examine((path, anchor) for (anchor, _), path in paths.items())
        return {each: self._place(path, each[0]) for each, path in paths.items()}


def _key(anchor: Anchor) -> str:
    return f"{anchor.mark} {anchor.start}"

"""Deciding when to search for the new name of a missing file, and caching the result.

A search starts git, so it is not repeated on every read. One that found nothing is made again after a wait
that doubles each time, from 2 seconds to 15 minutes. Until then, only a likely folder or file that changes
is looked at.
"""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from zlib import crc32

from carnet.errors import BadAnchor
from carnet.evidence.check_cache import CheckCache, StatSet
from carnet.evidence.refs import Refs
from carnet.evidence.tree import Tree
from carnet.notes.model import Anchor

SHORTEST_WAIT = 2.0
LONGEST_WAIT = 900.0

Missing = tuple[Anchor, str]
"""An anchor whose file is gone, with its note's commit."""


def key_of(missing: Missing) -> str:
    anchor, commit = missing
    return f"{commit[:12]} {anchor.mark} {anchor.spec}"


def home_of(tree: Tree, path: str) -> str:
    """The tree path of the repository, or else the project folder, that holds a file."""
    return tree.scope_of(path) or tree.top_of(path)


def trace(tree: Tree, cache: CheckCache, stats: StatSet, missing: Sequence[Missing]) -> dict[Missing, str]:
    """The new paths of those that a search, if one is due, finds."""
    homes: dict[str, str] = {}
    groups: dict[str, list[Missing]] = {}
    for each in missing:
        folder = each[0].path.rpartition("/")[0]
        if folder not in homes:
            homes[folder] = home_of(tree, folder)
        groups.setdefault(homes[folder], []).append(each)
    found: dict[Missing, str] = {}
    for home, group in groups.items():
        try:
            found |= _trace_in(tree, cache, stats, home, group)
        except BadAnchor:
            continue
    return found


def _trace_in(
    tree: Tree, cache: CheckCache, stats: StatSet, home: str, group: Sequence[Missing]
) -> dict[Missing, str]:
    folder, now = tree.abs_path(home), time.time()
    watched_paths = cache.get("watched_paths", home) or {}
    state = _state(watched_paths)
    misses = {each: cache.get("lost", key_of(each)) for each in group}
    known = {each: miss for each, miss in misses.items() if miss and miss["state"] == state}
    changed: list[str] = []
    if len(known) == len(misses) and all(miss["last"] <= now < _due(miss) for miss in known.values()):
        changed = [path for path, seen in watched_paths.items() if stats.look(f"{folder}/{path}") != seen]
        if not changed:
            stats.expires = min(stats.expires, *map(_due, known.values()))
            return {}

    from carnet.evidence.renames import Earlier, Lost, Search

    repository = tree.repository(home)
    head = Refs(repository).head if repository else ""
    heads = {miss.get("head", "") for miss in known.values()}
    searched_at = heads.pop() if len(heads) == 1 and len(known) == len(misses) else ""
    last = min((miss["last"] for miss in known.values()), default=now)
    earlier = Earlier(searched_at, last, list(watched_paths), changed)
    search = Search(tree, home, [Lost(*each) for each in misses], earlier)
    now_watched = search.watched_paths()
    found = search.find([Lost(*each) for each in misses if each not in known])
    if known:
        found |= search.find([Lost(*each) for each in known], search.changed_since(last, watched_paths))
    moved = {(lost.anchor, lost.commit): path for lost, path in found.items()}
    for each, miss in misses.items():
        record = {
            "state": _state(now_watched),
            "first": miss["first"] if miss else now,
            "last": miss["last"] if changed else now,  # A look at a few folders puts off no whole search.
            "head": searched_at or head,
        }
        cache.put("lost", key_of(each), None if each in moved else record)
        if each in moved:
            cache.put("moved", key_of(each), moved[each])
    if len(moved) < len(misses):
        cache.put("watched_paths", home, now_watched)
        stats.expires = now  # The next round watches the new watched_paths.
    return moved


def _state(watched_paths: Mapping[str, str]) -> int:
    return crc32(ascii(sorted(watched_paths.items())).encode())


def _due(miss: Mapping[str, float]) -> float:
    return miss["last"] + min(max(miss["last"] - miss["first"], SHORTEST_WAIT), LONGEST_WAIT)

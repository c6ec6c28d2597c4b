"""Files that a sparse checkout leaves out: git has them, though they are not on the disk."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from carnet.evidence import git
from carnet.evidence.check_cache import CheckCache, StatSet
from carnet.evidence.rename_cache import home_of
from carnet.evidence.tree import Tree, join
from carnet.notes.model import Anchor


def left_out(tree: Tree, cache: CheckCache, stats: StatSet, missing: Sequence[str]) -> dict[str, str]:
    """Those of the missing files that are only left out, each with the id of its content in git."""
    homes = {folder: home_of(tree, folder) for folder in {path.rpartition("/")[0] for path in missing}}
    found: dict[str, str] = {}
    for home in set(homes.values()):
        repository, folder = tree.repository(home), tree.abs_path(home)
        if not (repository and folder and stats.look(f"{repository.git}/info/sparse-checkout")):
            continue
        inside = (path for path in missing if homes[path.rpartition("/")[0]] == home)
        paths = sorted(path.removeprefix(f"{home}/") if home else path for path in inside)
        state = [stats.look(index := f"{repository.git}/index"), paths]
        known = cache.get("sparse", home)
        if not known or known[0] != state:
            known = [state, git.outside_sparse_checkout(Path(folder), paths)]
            cache.put("sparse", home, known if stats.is_settled(index) else None)
        found |= {join(home, path): blob for path, blob in known[1].items() if path in paths}
    return found


def find_anchors(tree: Tree, path: str, blob: str, anchors: Mapping[str, Anchor]) -> dict[str, str | None]:
    """Where each anchor is in a file that is left out, as `File.lines` says it.

    A partial clone may lack the file's content. Nothing then shows a change, so the anchors count as holding.
    """
    from carnet.evidence.code_file import STORED_LIMIT, StoredFile

    data = git.content(tree.real(home_of(tree, path)), blob, STORED_LIMIT)
    if data is None:
        return {key: anchor.spec.removeprefix(anchor.path) for key, anchor in anchors.items()}
    file = StoredFile(tree, path, data)
    return {key: file.lines(anchor) for key, anchor in anchors.items()}

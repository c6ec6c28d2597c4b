"""Whether a branch's work is in another history, even though a rebase or a squash gave it new commits."""

from __future__ import annotations

from pathlib import Path

from carnet.evidence import git

_MOST_COMMITS = "--max-count=300"
_MOST_PATHS = 1_000
# Without context lines, a patch is the same wherever it was applied.
_PATCH = ("-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--full-index")
_LOG = ("log", "--no-merges", "--format=commit %H", _MOST_COMMITS, *_PATCH)


def has_merged(folder: Path, head: str, tip: str) -> bool | None:
    """None if git cannot tell. A squash in which conflicts were resolved is not recognised."""
    base = git.merge_base(folder, head, tip)
    if not base:
        return None
    if base == tip:
        return True
    changed = git.changed_between(folder, base, tip)
    if changed is None:
        return None
    if not changed:  # Only empty commits, or a branch that has taken in its own squash.
        return _has_a_merge(folder, base, tip)
    if (different := git.changed_between(folder, head, tip)) is None:
        return None
    if set(different).isdisjoint(changed):
        return True
    paths = changed if len(changed) <= _MOST_PATHS else []
    here = _patch_ids(folder, git.run(folder, *_LOG, f"{base}..{head}", "--", *paths))
    if not here:
        return False
    squashed = _patch_ids(folder, git.run(folder, "diff", *_PATCH, base, tip, "--"))
    rebased = _patch_ids(folder, git.run(folder, *_LOG, f"{base}..{tip}", "--", *paths))
    return any(each and each <= here for each in (squashed, rebased))


def _has_a_merge(folder: Path, base: str, tip: str) -> bool:
    return bool(git.run(folder, "rev-list", "--merges", "--max-count=1", f"{base}..{tip}", "--"))


def _patch_ids(folder: Path, patches: bytes | None) -> set[bytes]:
    found = git.run(folder, "patch-id", "--stable", feed=patches) if patches else None
    return {line.split()[0] for line in (found or b"").splitlines()}

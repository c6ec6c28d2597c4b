"""What `gc` and retention must spare, because the checkouts do not show all of the project's code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from carnet.evidence import merges
from carnet.evidence.refs import Refs
from carnet.notebook import alternates, checks
from carnet.notebook.book import Book
from carnet.notebook.checks import CheckedNotes
from carnet.notes.model import Note
from carnet.store.repositories import repositories_in, repository_around


def operation_under_way(book: Book, checkouts: Sequence[Path]) -> str:
    """What git is in the middle of in any checkout, such as "rebase". The files then show a passing state."""
    inside = (each for folder in book.project.folders for each in repositories_in(folder))
    repositories = (*filter(None, map(repository_around, checkouts)), *inside)
    return next(filter(None, (Refs(each).operation() for each in repositories)), "")


def protected(book: Book, views: Sequence[CheckedNotes], unfresh: Iterable[Note]) -> set[str]:
    """The ids of the notes that lie outside a sparse checkout, or that a branch may still need.

    `views` are the notes in each checkout. Those of `unfresh` that are stale are looked for on the branches.
    """
    ids, stale = set(), {note.id for note in unfresh}
    for view in views:
        for note in view.notes:
            revisions = view.revisions.get(note.id, [note])
            if any(view.verdicts[each.evidence].is_outside_sparse_checkout for each in revisions):
                ids.add(note.id)
            elif note.freshness != "stale":
                stale.discard(note.id)
                if any(each.unmerged for each in revisions):
                    ids.add(note.id)
    holds = _on_a_branch(book)
    stale -= ids
    return ids | {
        n.id for n in (*book.notes(), *alternates.of_live_notes(book)) if n.id in stale and holds(n)
    }


def needed_alternates(book: Book) -> set[tuple[str, int]]:
    """The earlier revisions, as note id and number, that hold in a checkout or on a branch."""
    if not (earlier := alternates.of_live_notes(book)):
        return set()
    views = [checks.checked_notes(book, checkout) for checkout in checks.checkouts(book)]
    given = {(note.id, note.revision) for view in views for note in view.notes if note.latest}
    holds = _on_a_branch(book)
    return given | {(each.id, each.revision) for each in earlier if holds(each)}


def _on_a_branch(book: Book) -> Callable[[Note], bool]:
    """Tells whether a note's anchors hold on the trunk, or on a local branch with unmerged work."""
    from carnet.evidence.code_file import holds_at

    tree = book.tree()

    @cache
    def tips(scope: str) -> set[str]:
        if (repository := tree.repository(scope)) is None:
            return set()
        refs = Refs(repository)
        branches = refs.branches()
        trunk = branches.get(refs.trunk) or refs.head
        found = {tip for tip in branches.values() if not merges.has_merged(repository.root, trunk, tip)}
        # Where a branch is checked out, its files speak for it, uncommitted edits included.
        open_here = (repository_around(each) for each in checks.checkouts(book))
        checked_out = {Refs(each).head for each in open_here if each and each.common == repository.common}
        return {*found, trunk} - checked_out - {""}

    def holds(note: Note) -> bool:
        evidence = note.evidence
        return bool(evidence.anchors) and any(holds_at(tree, evidence, tip) for tip in tips(evidence.scope))

    return holds

"""What `gc` and retention must spare, because the checkouts do not show all of the project's code."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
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


def protected(book: Book, views: Sequence[CheckedNotes], stale: Iterable[Note]) -> set[str]:
    """The ids of the notes that lie outside a sparse checkout, or that a branch may still need.

    `views` are the notes in each checkout. The `stale` ones are looked for on the branches. Any other note
    is needed by a branch only if it was written there.
    """
    branches, stale_ids = _Branches(book), {note.id for note in stale}
    ids = set()
    for note in (*book.notes(), *alternates.of_live_notes(book)):
        verdicts = [view.verdicts[note.evidence] for view in views if note.evidence in view.verdicts]
        holds_in_a_checkout = any(each.freshness != "stale" for each in verdicts)
        is_from_unmerged = branches.has_unmerged_work(note) or any(each.unmerged for each in verdicts)
        if (
            any(each.is_outside_sparse_checkout for each in verdicts)
            or (is_from_unmerged and holds_in_a_checkout)
            or (
                not holds_in_a_checkout
                and (is_from_unmerged or note.id in stale_ids)
                and branches.holds(note)
            )
        ):
            ids.add(note.id)
    return ids


def needed_alternates(book: Book) -> set[tuple[str, int]]:
    """The earlier revisions, as note id and number, that hold in a checkout or on a branch."""
    if not (earlier := alternates.of_live_notes(book)):
        return set()
    views = [checks.checked_notes(book, checkout) for checkout in checks.checkouts(book)]
    given = {(note.id, note.revision) for view in views for note in view.notes if note.latest}
    branches = _Branches(book)
    return given | {(each.id, each.revision) for each in earlier if branches.holds(each)}


class _Branches:
    """The trunk and the local branches with unmerged work, in each of the project's repositories."""

    def __init__(self, book: Book) -> None:
        self._book, self._tree = book, book.tree()
        self._known: dict[str, tuple[set[str], set[str]]] = {}

    def has_unmerged_work(self, note: Note) -> bool:
        """Whether the branch that the note was written on has."""
        return bool(note.evidence.branch) and note.evidence.branch in self._read(note.evidence.scope)[0]

    def holds(self, note: Note) -> bool:
        """Whether the note's anchors hold on one that is not checked out."""
        from carnet.evidence.code_file import holds_at

        tips = self._read(note.evidence.scope)[1] if note.evidence.anchors else ()
        return any(holds_at(self._tree, note.evidence, tip) for tip in tips)

    def _read(self, scope: str) -> tuple[set[str], set[str]]:
        """The names of the unmerged branches, and the last commits of those to look in."""
        if scope not in self._known and (repository := self._tree.repository(scope)):
            refs = Refs(repository)
            tips = refs.branches()
            trunk = tips.get(refs.trunk) or refs.head
            unmerged = {
                name for name, tip in tips.items() if not merges.has_merged(repository.root, trunk, tip)
            }
            # Where a branch is checked out, its files speak for it, uncommitted edits included.
            open_here = (repository_around(each) for each in checks.checkouts(self._book))
            checked_out = {
                Refs(each).branch for each in open_here if each and each.common == repository.common
            }
            wanted = {*unmerged, refs.trunk} - checked_out
            self._known[scope] = unmerged, {tip for name, tip in tips.items() if name in wanted}
        return self._known.get(scope, (set(), set()))

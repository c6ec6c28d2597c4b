"""Which folders count as this project's, when a store says where its notes were learned."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from carnet.notebook.book import Book
from carnet.sources.importers.store import KINDS, Owner
from carnet.store import projects
from carnet.store.home import Layout
from carnet.store.ledger import chat_table
from carnet.store.repositories import repositories_in


def of(book: Book) -> Owner:
    known = projects.every(book.home)

    def located_here(path: Path) -> bool:
        place = projects.locate(known, path)
        return place is not None and place.project.id == book.project.id

    found = [each for root in book.project.folders for each in repositories_in(root)]
    repositories = [each for each in found if located_here(each.root)]
    worktrees = [*book.project.worktrees, *(path for each in repositories for path in each.worktrees())]

    def owns(path: Path) -> bool:
        path = path.resolve()
        if projects.locate(known, path):
            return located_here(path)
        # A past worktree counts, unless something else has been made in its place.
        return any(path.is_relative_to(each) and not (each / ".git").exists() for each in worktrees)

    roots = dict.fromkeys([*book.project.folders, *(each.root for each in repositories)])
    others = [
        path for each in known if each.id != book.project.id for path in (*each.folders, *each.worktrees)
    ]
    folders = dict.fromkeys([*roots, *worktrees])
    return Owner(tuple(folders), owns, _own_conversations(book, known).get, tuple(roots), others)


def _own_conversations(book: Book, known: Sequence[projects.Project]) -> dict[str, bool]:
    """For each conversation that Carnet ran, whether it ran it for this project and for no other."""
    found: dict[str, bool] = {}
    for project in known:
        ledger = Layout(book.home.projects / project.id).ledger
        for conversation in chat_table.conversations_in(ledger, KINDS["claude"].author):
            found[conversation] = found.get(conversation, True) and project.id == book.project.id
    return found

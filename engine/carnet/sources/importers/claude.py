"""Which of Claude Code's stores are this project's, and what importing them would do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from carnet.notebook.book import Book, Progress
from carnet.sources.importers import claude_stores, folder
from carnet.sources.importers.claude_stores import Owner, Store
from carnet.sources.importers.folder import Candidate
from carnet.store import projects
from carnet.store.home import Layout
from carnet.store.ledger import chat_table
from carnet.store.repositories import repositories_in

AUTHOR = "claude"
_ANSWERED = "import answered"


def stores(book: Book, environ: Mapping[str, str]) -> list[Store]:
    book.require_person("import notes")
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

    folders = dict.fromkeys([*book.project.folders, *(each.root for each in repositories), *worktrees])
    return claude_stores.find_stores(
        environ, Owner(tuple(folders), owns, _own_conversations(book, known).get)
    )


def _own_conversations(book: Book, known: Sequence[projects.Project]) -> dict[str, bool]:
    """For each conversation that Carnet ran, whether it ran it for this project and for no other."""
    found: dict[str, bool] = {}
    for project in known:
        ledger = Layout(book.home.projects / project.id).ledger
        for conversation in chat_table.conversations_in(ledger, AUTHOR):
            found[conversation] = found.get(conversation, True) and project.id == book.project.id
    return found


def survey(book: Book, found: Sequence[Store], progress: Progress | None = None) -> list[Candidate]:
    importable = [store.path for store in found if store.importable]
    return [
        c for path in importable for c in folder.survey(book, path, AUTHOR, trusted=False, progress=progress)
    ]


def unanswered(book: Book, environ: Mapping[str, str]) -> tuple[list[Store], list[Candidate]] | None:
    """What to offer on opening a project, if there is anything and no person has answered yet."""
    if book.actor.is_agent or not book.project.on or book.ledger.fact(_ANSWERED):
        return None
    found = stores(book, environ)
    candidates = survey(book, found)
    return (found, candidates) if any(each.verdict != "unchanged" for each in candidates) else None


def answer(book: Book) -> None:
    """Record that a person has answered the offer to import, so it is not made again until a clear."""
    with book.writing():
        book.ledger.set_fact(_ANSWERED, "yes")

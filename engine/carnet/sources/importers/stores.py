"""Finding a project's stores of every kind, and what importing them would do."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from carnet.notebook.book import Book, Progress
from carnet.sources.importers import claude, folder
from carnet.sources.importers.folder import Candidate
from carnet.sources.importers.store import Store

_ANSWERED = "import answered"


def find(book: Book, environ: Mapping[str, str]) -> list[Store]:
    """Every store that may be this project's. Each says whether it can be imported, and why."""
    return claude.stores(book, environ)


def of_kinds(found: Sequence[Store], kinds: Collection[str] = ()) -> list[Store]:
    """The stores of these kinds. With none named they are Claude Code's project stores, as for `--all`."""
    return [store for store in found if store.kind in (kinds or ("claude",))]


def survey(book: Book, found: Sequence[Store], progress: Progress | None = None) -> list[Candidate]:
    """What importing the importable ones would do."""
    return [
        each
        for store in found
        if store.importable
        for each in folder.survey(book, store.path, store.author, trusted=False, progress=progress)
    ]


def unanswered(book: Book, environ: Mapping[str, str]) -> tuple[list[Store], list[Candidate]] | None:
    """What to offer on opening a project, if there is anything and no person has answered yet."""
    if book.actor.is_agent or not book.project.on or book.ledger.fact(_ANSWERED):
        return None
    found = find(book, environ)
    candidates = survey(book, found)
    return (found, candidates) if any(each.verdict != "unchanged" for each in candidates) else None


def answer(book: Book) -> None:
    """Record that a person has answered the offer to import, so it is not made again until a clear."""
    with book.writing():
        book.ledger.set_fact(_ANSWERED, "yes")

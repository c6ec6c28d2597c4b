"""Erasing text for good: from the ledger, and from everything that may hold a copy of it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from carnet.notebook import receipts
from carnet.notebook.book import Book
from carnet.notes.model import Actor, Note
from carnet.store import backups, disk, projects
from carnet.store.home import Layout
from carnet.store.push_log import PushLog

_TRACE = 16


@contextmanager
def with_copies(book: Book, is_doomed: Callable[[str], bool], traces: Collection[str] = ()) -> Iterator[None]:
    """Around a block that erases text from the ledger: erase the backups, indexes, caches and receipts too.

    `is_doomed` picks the receipts and logged texts that go. A damaged ledger that was kept aside goes if
    it holds any of `traces`. The copies go first, so that after a kill the text can be erased again.
    """
    with book.locked():
        backups.discard(book.layout, traces)
        receipts.erase(book, is_doomed)
        book.usage.erase_texts(is_doomed)
        _erase_derived(book)
        yield
        _erase_derived(book)  # A search may have built the index again meanwhile.
        book.outdate_backups()


def purge(
    book: Book, notes: Sequence[Note], revisions: Sequence[tuple[str, int]] = (), *, by: Actor | None = None
) -> None:
    """Erase notes with their history, and `revisions` of other notes, each given as note id and number."""
    by = by or book.actor
    by.require_person("erase a note for good")
    if elsewhere := [note for note in notes if book.owner_of(note) is not book]:
        purge(book.owner_of(elsewhere[0]), elsewhere, by=by)
    if not (notes or revisions):
        return
    table = book.ledger.notes
    with book.locked():
        texts = [each for note in notes for each in table.revisions(note.id)]
        texts += filter(None, (table.revision(*each) for each in revisions))
        bodies = [each.content.body for each in texts if len(each.content.body) >= _TRACE]
        traces = {*(note.id for note in notes), *(b[:_TRACE] for b in bodies), *(b[-_TRACE:] for b in bodies)}
        with with_copies(book, partial(receipts.is_about, notes), traces), book.writing():
            for note in notes:
                book.ledger.notes.erase(note.id)
            book.ledger.notes.erase_revisions(list(revisions))
            book.ledger.passages.erase_unused()
            PushLog(book.usage).erase_cues({*(note.id for note in notes), *(note for note, _ in revisions)})
            if notes:
                book.record("purged", by, detail=str(len(notes)))


def _erase_derived(book: Book) -> None:
    disk.remove(book.layout.checks)
    from carnet.search.words import index  # Slow to load, and most syncs erase nothing.

    # The words of a global note are in every project's index.
    for project in (book.project, *(projects.every(book.home) if book.is_global else ())):
        index.erase(Layout(book.home.projects / project.id).index)

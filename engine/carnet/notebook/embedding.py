"""Keeping an open notebook's vectors level with its notes. Nothing here takes the project's lock."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from weakref import WeakKeyDictionary, proxy

from carnet.errors import CarnetError, Invalid
from carnet.notebook.book import Book, Progress
from carnet.search import model, switch
from carnet.search.meaning import Meaning
from carnet.store.faults import explained

_POLL = 1.0
_AFTER_A_FAULT = 30.0
# A search embeds so many windows at most, for the notes that were written while no loop ran.
_WINDOWS_IN_A_SEARCH = 12
# With a larger share of notes still to embed, those that have vectors would crowd out the rest.
_MISSING = 0.1

_OPEN: WeakKeyDictionary[Book, Meaning] = WeakKeyDictionary()


def embedded(book: Book) -> tuple[int, int]:
    """How many of the notebook's own notes have their vectors, and of how many."""
    notes, fingerprint = len(book.notes()), switch.chosen(book.home)
    return max(0, notes - _meaning(book, fingerprint).missing()) if fingerprint else 0, notes


def nearness(book: Book, query: str, *, catch_up: bool) -> dict[str, float]:
    """By id, how near each embedded note is to the query. Empty whenever words must answer alone."""
    if (fingerprint := switch.chosen(book.home)) is None:
        return {}
    meanings = [_meaning(each, fingerprint) for each in _keepers(book)]
    if not (book.visible() and (loaded := model.shared(book.home.meaning, fingerprint))):
        return {}
    asked = count()
    for meaning in meanings:
        if catch_up and meaning.missing():
            with suppress(OSError):
                meaning.fill(loaded, lambda: next(asked) < _WINDOWS_IN_A_SEARCH)
    if sum(meaning.missing() for meaning in meanings) > max(1, _MISSING * len(book.visible())):
        return {}
    if not (windows := loaded.windows(query)):
        return {}
    vector, found = loaded.embed(windows[0]), {}
    for meaning in meanings:
        found.update(meaning.nearness(vector))
    return found


def embed_all(book: Book, progress: Progress | None = None) -> None:
    """Return once every note has its vectors, whether this process makes them or another does."""
    for keeper in _keepers(book):
        total = 0
        while (fingerprint := switch.chosen(book.home)) and (left := _meaning(keeper, fingerprint).missing()):
            if not (loaded := model.shared(book.home.meaning, fingerprint)):
                raise Invalid(switch.problem(book.home) or "The model cannot be loaded.")
            total = max(total, left)
            advance = partial(_advance, progress, count(total - left), total)
            advance()
            if not _meaning(keeper, fingerprint).fill(loaded, lambda: True, advance):
                time.sleep(_POLL)


def keep_up(original: Book, stop: threading.Event) -> None:
    """A thread's whole job: embed what is written until `stop` is set, which it heeds between windows."""
    with ExitStack() as opened:
        book, pause = None, _POLL
        while not stop.wait(pause):
            pause = _AFTER_A_FAULT  # The sync loop reports what is wrong with the notebook.
            with suppress(CarnetError), explained():
                if fingerprint := switch.chosen(original.home):
                    book = book or opened.enter_context(original.twin())
                    _catch_up(book, fingerprint, stop.is_set)
                pause = _POLL


def _catch_up(book: Book, fingerprint: str, stopped: Callable[[], bool]) -> None:
    def go_on() -> bool:
        # One write is often the first of several, and they get the processor until the next look.
        return not stopped() and switch.chosen(book.home) == fingerprint and book.generation() == generation

    if book.ledger.replaced():
        book.reload()
    generation = book.generation()
    for meaning in (_meaning(each, fingerprint) for each in _keepers(book)):
        # The model is loaded only by the one process that gets to use it.
        wanted = meaning.missing() and meaning.unclaimed() and go_on()
        if wanted and (loaded := model.shared(book.home.meaning, fingerprint)):
            meaning.fill(loaded, go_on)


def _advance(progress: Progress | None, done: count[int], total: int) -> None:
    if progress:
        progress(min(next(done), total), total)


def _keepers(book: Book) -> list[Book]:
    """Global notes keep their vectors in their own notebook, for all projects."""
    return [book, book.globals] if book.globals else [book]


def _meaning(book: Book, fingerprint: str) -> Meaning:
    if book not in _OPEN or _OPEN[book].fingerprint != fingerprint:
        _OPEN[book] = Meaning(proxy(book), fingerprint)
    return _OPEN[book]

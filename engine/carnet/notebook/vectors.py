"""Making and searching an open notebook's vectors. Nothing here takes the project's lock."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from pathlib import Path

from carnet.errors import CarnetError, Invalid
from carnet.notebook.book import Book, Progress
from carnet.search.meaning import model, switch
from carnet.search.meaning.embeddings import Meaning, NoteVectors
from carnet.store.faults import translated_errors

_POLL = 1.0
_AFTER_A_FAULT = 30.0
# A search embeds so many windows at most, for the notes that were written while no loop ran.
_WINDOWS_IN_A_SEARCH = 12
_NOTES_IN_A_SEARCH = _WINDOWS_IN_A_SEARCH // 2
# After so many looks at another process that finishes no note, it is taken to be suspended.
_LOOKS_AT_ANOTHER = 10
# With a larger share of notes still to embed, those that have vectors would crowd out the rest.
_MISSING = 0.1

_LOOPS: list[Path] = []
"""The notebooks that a thread of this process keeps up with."""


def embedded(book: Book) -> tuple[int, int]:
    """How many of the notebook's own notes have their vectors, and of how many."""
    notes, fingerprint = len(book.notes()), switch.chosen(book.home)
    return max(0, notes - book.cache(Meaning, fingerprint).missing()) if fingerprint else 0, notes


def is_behind(book: Book) -> bool:
    """Whether meaning is on, and a note that a search may find still waits for its vectors."""
    fingerprint = switch.chosen(book.home)
    return fingerprint is not None and any(
        each.cache(Meaning, fingerprint).missing() for each in _notebooks(book)
    )


def nearness(book: Book, query: str, *, catch_up: bool) -> dict[str, float]:
    """By id, how near each embedded note is to the query. Empty whenever words must answer alone."""
    if (fingerprint := switch.chosen(book.home)) is None:
        return {}
    meanings = [each.cache(Meaning, fingerprint) for each in _notebooks(book)]
    missing = sum(meaning.missing() for meaning in meanings)
    # A backlog that this search cannot finish is left to the loop: the caller's writes queue behind it.
    if catch_up and missing and (missing <= _NOTES_IN_A_SEARCH or book.layout.root not in _LOOPS):
        asked = count()
        for meaning in meanings:
            with suppress(OSError):
                _fill(book, meaning, lambda: next(asked) < _WINDOWS_IN_A_SEARCH)
        missing = sum(meaning.missing() for meaning in meanings)
    if not book.visible() or missing > max(1, _MISSING * len(book.visible())):
        return {}
    if not ((loaded := model.shared(book.home.meaning, fingerprint)) and (windows := loaded.windows(query))):
        return {}
    vector, found = loaded.embed(windows[0]), {}
    for meaning in meanings:
        found.update(meaning.nearness(vector, loaded.blank))
    return found


def note_vectors(book: Book) -> NoteVectors | None:
    """The stored vectors of the notebook's own notes. It embeds nothing, and loads no model."""
    if (fingerprint := switch.chosen(book.home)) is None or not model.installed():
        return None
    meaning = book.cache(Meaning, fingerprint)
    meaning.missing()
    return meaning.note_vectors()


def chosen_model(book: Book) -> model.Model | None:
    """The model, if meaning is on and it can be loaded."""
    fingerprint = switch.chosen(book.home)
    return model.shared(book.home.meaning, fingerprint) if fingerprint else None


def embed_all(book: Book, progress: Progress | None = None) -> None:
    """Return once every note has its vectors, whether this process makes them or another does."""
    for each in _notebooks(book):
        total, looks = 0, Counter[int]()
        while (fingerprint := switch.chosen(book.home)) and (
            left := each.cache(Meaning, fingerprint).missing()
        ):
            if not (loaded := model.shared(book.home.meaning, fingerprint)):
                raise Invalid(switch.problem(book.home) or "The model cannot be loaded.")
            total = max(total, left)
            advance = partial(_advance, progress, count(total - left), total)
            advance()
            insist = looks[left] >= _LOOKS_AT_ANOTHER
            if not each.cache(Meaning, fingerprint).fill(loaded, lambda: True, advance, insist=insist):
                looks[left] += 1
                time.sleep(_POLL)


def keep_up(original: Book, stop: threading.Event) -> None:
    """A thread's whole job: embed what is written until `stop` is set, which it heeds between windows."""
    with ExitStack() as opened:
        _LOOPS.append(original.layout.root)
        opened.callback(_LOOPS.remove, original.layout.root)
        book, pause = None, _POLL
        while not stop.wait(pause):
            pause = _AFTER_A_FAULT  # The sync loop reports what is wrong with the notebook.
            with suppress(CarnetError), translated_errors():
                if fingerprint := switch.chosen(original.home):
                    book = book or opened.enter_context(original.reopen())
                    _catch_up(book, fingerprint, stop.is_set)
                pause = _POLL


def _catch_up(book: Book, fingerprint: str, stopped: Callable[[], bool]) -> None:
    def go_on() -> bool:
        # One write is often the first of several, and they get the processor until the next look.
        return not stopped() and switch.chosen(book.home) == fingerprint and book.generation() == generation

    if book.ledger.replaced():
        book.reload()
    generation = book.generation()
    for meaning in (each.cache(Meaning, fingerprint) for each in _notebooks(book)):
        if meaning.missing() and go_on():
            _fill(book, meaning, go_on)


def _fill(book: Book, meaning: Meaning, go_on: Callable[[], bool]) -> None:
    # The model is loaded only by the one process that gets to use it.
    wanted = meaning.missing() and meaning.unclaimed()
    if wanted and (loaded := model.shared(book.home.meaning, meaning.fingerprint)):
        meaning.fill(loaded, go_on)


def _advance(progress: Progress | None, done: count[int], total: int) -> None:
    if progress:
        progress(min(next(done), total), total)


def _notebooks(book: Book) -> list[Book]:
    """Global notes keep their vectors in their own notebook, for all projects."""
    return [book, book.globals] if book.globals else [book]

"""The profiles of the notes that may be pushed, and tables to look them up by. Updated note by note."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Mapping, Set

from carnet.cues import profile
from carnet.cues.profile import Profile
from carnet.errors import NotFound
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notebook.mention_cache import CacheFile
from carnet.notes.model import CheckedNote, Content

Keys = Callable[[Profile], Iterable[str]]
Table = Mapping[str, Set[str]]
"""For each key, the `change_id` of the notes that have it."""

_RULES = 4
"""Raise it when a text's profile changes, so that the stored ones are worked out again."""
_WORTH_SAVING = 8
"""For fewer profiles than this, working them out again costs less than writing the whole file."""
_WORTH_SAVING_EARLY = 250


def of(book: Book) -> Index:
    """The book's index, as the notes and the code stand now."""
    index = book.cache(Index)
    index.update(book)
    return index


class Index:
    """Notes are known by their `change_id`. Stale ones are left out."""

    def __init__(self, book: Book) -> None:
        self.notes: dict[str, CheckedNote] = {}
        self.profiles: dict[str, Profile] = {}
        self.anchored: dict[str, list[str]] = {}
        """For each tree path, the notes that are anchored there."""
        self.seconds = math.inf
        """How long one update may spend on reading notes. Those that it does not reach wait for the next."""
        self.is_complete = False
        self._file = CacheFile(book, "cues", _RULES)
        self._checked: checks.CheckedNotes | None = None
        self._tables: dict[Keys, dict[str, set[str]]] = {}
        self._unsaved = 0

    def table(self, keys: Keys) -> Table:
        """The notes by what `keys` gives for their profiles. It is made when it is first asked for."""
        if keys not in self._tables:
            table = self._tables[keys] = {}
            for note, each in self.profiles.items():
                _enter(table, note, keys(each))
        return self._tables[keys]

    def highest(self, scores: Mapping[str, float], count: int) -> list[str]:
        """The notes with the highest scores. Equal ones go by name, which is the same in every notebook."""
        return sorted(scores, key=lambda note: (-scores[note], self.notes[note].name))[:count]

    def update(self, book: Book) -> None:
        if (checked := checks.checked_notes(book)) is self._checked:
            return
        wanted = {note.change_id: note for note in checked.notes if note.freshness != "stale"}
        for key in self.profiles.keys() - wanted.keys():
            self._remove(key)
        new = [key for key in wanted if key not in self.profiles]
        stored = self._file.load() if len(new) >= _WORTH_SAVING else {}
        deadline = time.monotonic() + self.seconds
        for key in new:
            if key not in stored and time.monotonic() > deadline:
                del wanted[key]
                continue
            self.profiles[key] = Profile(*stored[key]) if key in stored else self._read(book, wanted[key])
            for keys, table in self._tables.items():
                _enter(table, key, keys(self.profiles[key]))
        self.notes, self.anchored = wanted, {}
        for key, note in wanted.items():
            for path in anchored_paths(note):
                self.anchored.setdefault(path, []).append(key)
        self.is_complete = all(key in wanted for key in new)
        self._checked = checked if self.is_complete else None
        if self._unsaved >= (_WORTH_SAVING if self.is_complete else _WORTH_SAVING_EARLY):
            self._save(book)

    def _read(self, book: Book, note: CheckedNote) -> Profile:
        self._unsaved += not note.is_global
        try:
            return profile.of(book.content(note))
        except NotFound:
            return profile.of(Content("", ""))

    def _remove(self, note: str) -> None:
        gone = self.profiles.pop(note)
        for keys, table in self._tables.items():
            for key in set(keys(gone)):
                table[key].remove(note)
                if not table[key]:
                    del table[key]

    def _save(self, book: Book) -> None:
        # Global notes stay out of the file, because erasing one does not reach every project's.
        generation, live = book.generation(), {note.change_id for note in book.notes()}
        known = self._file.load() | self.profiles
        self._file.save(book, {key: known[key] for key in known if key.partition("@")[0] in live}, generation)
        self._unsaved = 0


def anchored_paths(note: CheckedNote) -> set[str]:
    """The files that its anchored code is in now."""
    paths = {anchor.path for anchor in note.evidence.anchors if not note.is_moved}
    return paths or {spec.partition(":")[0].partition("#")[0] for spec in note.files}


def _enter(table: dict[str, set[str]], note: str, keys: Iterable[str]) -> None:
    for key in keys:
        if key in table:
            table[key].add(note)
        else:
            table[key] = {note}

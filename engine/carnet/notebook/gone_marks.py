"""Which notes name something that has left a checkout's code, and when to look for that again.

`evidence/gone.py` decides. The marks are kept on the disk, where a book that may not look finds them.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from carnet.errors import BadAnchor
from carnet.evidence import git
from carnet.evidence.check_cache import StatSet, signature_of
from carnet.evidence.refs import Refs
from carnet.evidence.tree import Tree, join
from carnet.notebook import mention_cache
from carnet.notebook.book import Book
from carnet.notebook.mention_cache import CacheFile
from carnet.notes.model import Note
from carnet.store import disk

if TYPE_CHECKING:
    from carnet.evidence.gone import Known
    from carnet.notes.mentions import Mentions

Marks = dict[str, dict[str, str]]
"""By `key_of` a note: each name that is gone, with its new path, or "" if it has none."""
Names = tuple[dict[str, str], Sequence[str]]
"""What to ask about a note: by its words for a path, that path in the repository; and its identifiers."""

_RETRY_SECONDS = 60.0
_FEW_FOLDERS = 24
_REST_PER_FOLDER, _LONGEST_REST = 0.002, 1.0
"""With more than a few folders to stat, a process that has just found them unchanged waits this long."""


def key_of(note: Note) -> str:
    return f"{note.id} {note.revision} {note.evidence.commit}"


def forget_vanished(book: Book, checkouts: Sequence[Path]) -> None:
    """Remove the files of all other checkouts."""
    kept = {book.layout.check(checkout).stem for checkout in checkouts}
    for path in (Path(entry.path) for entry in disk.entries(mention_cache.folder(book))):
        if path.suffix in (".marks", ".known") and path.stem not in kept:
            path.unlink(missing_ok=True)


class GoneMarks:
    """One checkout's marks."""

    def __init__(self, book: Book, checkout: Path) -> None:
        self._tree = book.tree(checkout)
        stem, owner = book.layout.check(checkout).stem, (str(checkout), self._tree.folders)
        self._marks = CacheFile(book, f"{stem}.marks", owner)
        self._known = CacheFile(book, f"{stem}.known", owner)
        self._generation = ""
        self._notes: Sequence[Note] = ()
        self._rests_until = 0.0

    @property
    def has_uncommitted_deletions(self) -> bool:
        """Whether the last look found that a file which some note names was deleted, but is in HEAD."""
        return any(known["deleted"] for known in self._known.load().values())

    def marks(self, book: Book, notes: Sequence[Note], generation: str, since: float | None) -> Marks:
        """`notes` are all the live notes and alternates at that generation.

        A look that began after `since`, on the monotonic clock, is not repeated.
        """
        if not book.may_look_for_gone:
            return cast("Marks", self._marks.load().get("marks", {}))
        began = time.monotonic()
        if generation != self._generation or min(began, since or began) >= self._rests_until:
            is_current = _is_current(self._marks.load(), generation)
            if not (is_current or self._look_at_new_notes(book, notes, generation)):
                self._look(book, notes, generation)
            self._notes = notes
            folders = len(self._marks.data["seen"])
            rest = min(folders * _REST_PER_FOLDER, _LONGEST_REST) if folders > _FEW_FOLDERS else 0
            self._generation, self._rests_until = generation, began + (rest if is_current else 0)
        return cast("Marks", self._marks.data["marks"])

    def _look_at_new_notes(self, book: Book, notes: Sequence[Note], generation: str) -> bool:
        """Add the marks of the notes written since the last look. False if all notes must be looked at.

        That is so if the code has changed, or if one note's names could bear on another's marks.
        """
        last = self._marks.data
        if not _is_current(last, self._generation):
            return False
        earlier = {note.change_id for note in self._notes}
        stats, marks = StatSet(), dict(last["marks"])
        for scope, new, names in _by_scope(book, [note for note in notes if note.change_id not in earlier]):
            known = self._known.load().get(scope)
            if not known or known["missing"] or known["deleted"] or _changes_kind(names, known):
                return False
            found = self._look_in(book, scope, new, names, stats)
            if found is None or found.missing:
                return False
            for note in new:
                marks.pop(key_of(note), None)
            marks |= _marks(scope, new, names, found)
        seen = _seen(stats) | last["seen"]
        self._marks.save(book, last | {"generation": generation, "seen": seen, "marks": marks}, generation)
        return True

    def _look(self, book: Book, notes: Sequence[Note], generation: str) -> None:
        stats, retry = StatSet(), None
        marks: Marks = {}
        known = {}
        for scope, scoped, names in _by_scope(book, notes):
            found = self._look_in(book, scope, scoped, names, stats)
            if found is None:
                retry = time.time() + _RETRY_SECONDS
                continue
            known[scope] = vars(found)
            marks |= _marks(scope, scoped, names, found)
        if known != self._known.load():
            self._known.save(book, known, generation)
        last = {"generation": generation, "retry": retry, "seen": _seen(stats), "marks": marks}
        if last != self._marks.data:
            self._marks.save(book, last, generation)

    def _look_in(
        self, book: Book, scope: str, notes: Sequence[Note], names: Sequence[Names], stats: StatSet
    ) -> Known | None:
        """None if git gives no answer."""
        from carnet.evidence.code_search import CodeSearch
        from carnet.evidence.git_trees import NoAnswer
        from carnet.evidence.gone import Known, Look

        repository = self._tree.repository(scope)
        if repository is None or not (head := Refs(repository, stats.look).head):
            return None
        paths: dict[str, set[str]] = {}
        words: dict[str, set[str]] = {}
        for note, (its_paths, its_words) in zip(notes, names, strict=True):
            for name in its_paths.values():
                paths.setdefault(name, set()).add(note.evidence.commit)
            for name in its_words:
                words.setdefault(name, set()).add(note.evidence.commit)
        known = Known(**self._known.load().get(scope, {}))
        is_sparse = bool(stats.look(f"{repository.git}/info/sparse-checkout"))
        with suppress(NoAnswer, BadAnchor):
            code = CodeSearch(
                self._tree.real(scope),
                head,
                is_sparse,
                lambda file: _is_memory(book, self._tree, join(scope, file)),
            )
            Look(code, known, stats.look).answer(paths, words)
            return known
        return None


def _by_scope(book: Book, notes: Sequence[Note]) -> Iterator[tuple[str, list[Note], list[Names]]]:
    """Each repository whose notes name anything, with those notes and what each names."""
    by_scope: dict[str, list[Note]] = {}
    for note in notes:
        if git.is_commit(note.evidence.commit):
            by_scope.setdefault(note.evidence.scope, []).append(note)
    for scope, scoped in by_scope.items():
        names = [_names(scope, each) for each in mention_cache.mentions_of(book, scoped)]
        if any(paths or words for paths, words in names):
            yield scope, scoped, names


def _changes_kind(names: Sequence[Names], known: dict[str, Any]) -> bool:
    """Whether a name is given as a path here and as an identifier elsewhere, or the other way round."""
    places, answers = known["places"], known["answers"]
    return any(
        any(word in places for word in words) or any(p in answers and p not in places for p in paths.values())
        for paths, words in names
    )


def _seen(stats: StatSet) -> dict[str, str]:
    return {path: stats.look(path) if stats.is_settled(path) else "?" for path in stats.statuses}


def _is_current(last: dict[str, Any], generation: str) -> bool:
    if last.get("generation") != generation or time.time() >= (last["retry"] or float("inf")):
        return False
    return all(signature_of(abs_path) == seen for abs_path, seen in last["seen"].items())


def _names(scope: str, mentions: Mentions) -> Names:
    texts = (each.text for each in mentions.paths if each.text[0] not in "/~$")
    paths = {text: text.removeprefix(f"{scope}/").rstrip("/") for text in texts}
    return paths, mentions.identifiers


def _marks(scope: str, notes: Sequence[Note], names: Sequence[Names], known: Known) -> Marks:
    marks = {}
    for note, (paths, words) in zip(notes, names, strict=True):
        commit = note.evidence.commit
        answers = {
            text: known.answers[name][commit]
            for text, name in (*paths.items(), *zip(words, words, strict=True))
        }
        if gone := {text: _shown(scope, new) for text, new in answers.items() if new is not None}:
            shown, absent = _without_repeats(gone, paths).items(), note.evidence.absent.split()
            marks[key_of(note)] = {text: new for text, new in shown if text not in absent}
    return marks


def _shown(scope: str, new: str) -> str:
    """A file's name may hold anything, and this one goes into a line of text."""
    return join(scope, new) if new and new.isprintable() and "`" not in new else ""


def _without_repeats(gone: dict[str, str], paths: dict[str, str]) -> dict[str, str]:
    """A note that has `src/old_db.py` may also have `old_db.py` and `old_db`, which say no more."""
    longest = {paths[text]: text for text in gone if text in paths}
    endings = {path[at + 1 :] for path in longest for at, mark in enumerate(path) if mark == "/"}
    kept = {text for path, text in longest.items() if path not in endings}
    stems = {path.rpartition("/")[2].partition(".")[0] for path in longest}
    return {text: new for text, new in gone.items() if text in kept or not (text in paths or text in stems)}


def _is_memory(book: Book, tree: Tree, path: str) -> bool:
    """Whether a file is in Carnet's home, or a note was imported from it, here or in the main checkout."""
    import hashlib

    places = {tree.abs_path(path) or "", os.path.normpath(tree.folders[0] / path)}
    # The ledger knows an imported file only by this hash of its path.
    sources = (hashlib.sha256(os.fsencode(place)).hexdigest()[:32] for place in places)
    return any(place.startswith(f"{book.home.root}/") for place in places) or any(
        map(book.ledger.imports.get, sources)
    )

"""Following Claude Code's stores: whether they are followed, and whether their files have changed.

`importers/arrivals.py` takes the notes in. It is slow to load, so a pass that finds nothing new never does.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from carnet.errors import Busy, CarnetError, DiskError
from carnet.gate import limits
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.sources.outcome import Outcome
from carnet.store import open_files

_FACT = "followed"
_VARIABLES = ("HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_PROJECT_DIR_NAME")
_NOTE_SUFFIXES = (".md", ".markdown", ".mdc")
_WHILE_OPEN = 0.25
"""After how many seconds to look again at a file that a writer has open."""


@dataclass(frozen=True)
class Following:
    """What the ledger keeps, as JSON. A note is known by its import key, so no file's name is kept."""

    environ: Mapping[str, str]
    """Says where the person's accounts are. An agent's process may have been given other variables."""
    declined: Sequence[str] = ()
    """The notes that the person left unticked."""
    proposed: Mapping[str, str] = field(default_factory=dict)
    """The digest of each text that was put in Pending, so that one that is dropped stays dropped."""
    indexed: Sequence[str] = ()
    """The notes that Claude Code's own index gives it at its start."""
    folders: Sequence[str] = ()
    """The stores and their subfolders, and the places where a store may appear."""
    parents: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each account's `projects` folder, and how the names of this project's folders in it start."""
    seen: str = ""
    """The digest of the files when they were last taken in."""
    was_full: bool = False
    """Whether the notebook was full then, so that some may have stayed out."""


class _Files(NamedTuple):
    signatures: Mapping[str, str]
    """That of each note file by its path, and "" for anything else in the folders."""
    digest: str


def current(book: Book) -> Following | None:
    text = book.ledger.fact(_FACT)
    return book.cache(_LastSeen).following(text) if text else None


def start(book: Book, environ: Mapping[str, str], declined: Collection[str] = ()) -> None:
    """Follow from the next pass on. `declined` has the `source` of the candidates that must stay out."""
    book.require_person("follow a store")
    kept = {name: environ[name] for name in _VARIABLES if environ.get(name)}
    with book.writing():
        before = current(book)
        _save(book, Following(kept, sorted(declined), before.proposed if before else {}))


def stop(book: Book) -> bool:
    """The notes that have arrived stay. Returns whether the stores were followed."""
    book.require_person("stop following a store")
    with book.writing():
        was_followed = current(book) is not None
        book.ledger.set_fact(_FACT, "")
    return was_followed


def state(book: Book) -> str | None:
    """Changes when a followed store does. None if there is none."""
    following = current(book)
    return _files(book, following).digest if following else None


def take(book: Book, outcome: Outcome) -> None:
    if not book.project.on or not (following := current(book)):
        return
    files, digest = _files(book, following)
    seen = _seen(book, following)
    if digest == seen or _digest(files, _unfinished(files, outcome)) == seen:
        return
    try:
        book.screen.ready()
        with book.locked():
            if following := current(book):  # Another process may have stopped it, or been here first.
                _take_changes(book, following, outcome)
    except CarnetError as error:
        if isinstance(error, Busy | DiskError):
            raise
        outcome.problem(error)


def in_own_index(book: Book, notes: Sequence[CheckedNote]) -> set[str]:
    """The ids of those that Claude Code has been given by its own index, with the text that they have now."""
    following = current(book)
    imports = filter(None, map(book.ledger.imports.get, following.indexed if following else ()))
    revisions = {each.note: each.revision for each in imports}
    return {note.id for note in notes if revisions.get(note.id) == note.revision}


def _take_changes(book: Book, following: Following, outcome: Outcome) -> None:
    from carnet.sources.importers import arrivals

    with arrivals.as_importer(book):
        found = arrivals.locate(book, following.environ)
        following = replace(following, folders=found.folders, parents=found.parents)
        # Listed before any is read, so that a later change is seen as one.
        files = _files(book, following).signatures
        unfinished = _unfinished(files, outcome)
        if (seen := _digest(files, unfinished)) == _seen(book, following):
            return
        taken = arrivals.take(book, found.stores, following.declined, following.proposed, unfinished, outcome)
    following = replace(following, proposed=taken.proposed, indexed=taken.indexed, seen=seen)
    with book.writing():
        _save(book, replace(following, was_full=_is_full(book)))


def _seen(book: Book, following: Following) -> str:
    """The digest of the files that need no new look. Once a full notebook has room, they all need one."""
    return "" if following.was_full and not _is_full(book) else following.seen


def _is_full(book: Book) -> bool:
    return book.ledger.notes.count() >= limits.LIVE_NOTES


def _files(book: Book, following: Following) -> _Files:
    folders = list(following.folders)
    for parent, starts in following.parents.items():
        names = _listing(book, parent, with_signatures=False)
        folders += [f"{parent}/{name}/memory" for name in names if name.startswith(tuple(starts))]
    return book.cache(_LastSeen).files({folder: _listing(book, folder) for folder in set(folders)})


def _listing(book: Book, folder: str, *, with_signatures: bool = True) -> Mapping[str, str]:
    try:
        if with_signatures:
            return book.folders.signatures(Path(folder))
        return dict.fromkeys(book.folders.names(Path(folder)), "")
    except OSError:  # `carnet status` names a store that cannot be read.
        return {}


def _unfinished(files: Mapping[str, str], outcome: Outcome) -> set[str]:
    """The files that are still being written."""
    found = set()
    for path in filter(files.get, files):
        try:
            left = open_files.time_to_settle(Path(path))
        except OSError:
            continue
        if left != 0:
            found.add(path)
            outcome.wait(left or _WHILE_OPEN)
    return found


def _digest(files: Mapping[str, str], without: Collection[str] = ()) -> str:
    lines = sorted(f"{path} {signature}" for path, signature in files.items() if path not in without)
    return blake2b("\n".join(lines).encode(errors="replace"), digest_size=12).hexdigest()


def _save(book: Book, following: Following) -> None:
    book.ledger.set_fact(_FACT, json.dumps(vars(following)))


class _LastSeen:
    """Spares a pass the work on a record or on listings that are the same as last time."""

    def __init__(self, _: Book) -> None:
        self._text, self._following = "", Following({})
        self._listings: Mapping[str, Mapping[str, str]] = {}
        self._files = _Files({}, _digest({}))

    def following(self, text: str) -> Following:
        if text != self._text:
            self._text, self._following = text, Following(**json.loads(text))
        return self._following

    def files(self, listings: Mapping[str, Mapping[str, str]]) -> _Files:
        if listings != self._listings:
            signatures = {
                f"{folder}/{name}": signature if name.lower().endswith(_NOTE_SUFFIXES) else ""
                for folder, listing in listings.items()
                for name, signature in listing.items()
                if not open_files.looks_temporary(name)
            }
            self._listings, self._files = listings, _Files(signatures, _digest(signatures))
        return self._files

"""Which notes matter most in a checkout, as far as git, the usage log and the notes' whole texts tell."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from carnet.errors import NotFound
from carnet.evidence import git
from carnet.evidence.check_cache import status_of
from carnet.evidence.refs import Refs
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notebook.mention_cache import CacheFile, mentions_of
from carnet.notes.model import DEFAULT_TYPE, CheckedNote
from carnet.notes.note_cache import NoteCache
from carnet.store.repositories import Repository

RULE_WORD = re.compile(
    r"(?<![a-z])(?:rules?|policy|policies|conventions?|guidelines?|principles?|tenets?)(?![a-z])"
)
_FILE = "priorities"
_LATEST_SESSIONS = 20
_FEWEST_READERS = 2
_LARGEST_INDEX = 4 << 20
"""Bytes of git's index, or about 40,000 files. `git status` looks at every one."""


class Priorities(NamedTuple):
    """Notes by id, the most important first."""

    called_rules: Sequence[str] = ()
    """Their authors gave them a type such as `rule`, which is not one of Carnet's."""
    about_changes: Sequence[str] = ()
    """They are about files that differ from the trunk."""
    much_used: Sequence[str] = ()


def find(book: Book, notes: Sequence[CheckedNote], checkout: Path) -> Priorities:
    """This runs git, so it must not be called under the lock."""
    untyped = [note for note in notes if note.type == DEFAULT_TYPE]
    words = book.cache(_type_words).over(untyped)
    changed = _changed_paths(book, checkout, {"", *(note.evidence.scope for note in notes)}) if notes else ()
    return Priorities(
        [note.id for note, word in zip(untyped, words, strict=True) if RULE_WORD.search(word)],
        _about(book, notes, set(changed)) if changed else [],
        _much_used(book),
    )


def of_view(book: Book, view: Path) -> Priorities:
    """As `renew` last found them. This only reads a file, so a write can afford it."""
    return Priorities(*book.cache(CacheFile, _FILE).load().get(view.name, [0])[1:])


def renew(book: Book, checkouts: Mapping[Path, Path], since: float) -> None:
    """Find them again for each view, given with its checkout, whose sessions have changed.

    An agent reads `MEMORY.md` as it starts. Following every read and edit would keep rewriting the views.
    """
    if not (checkouts and book.may_look_for_gone):  # Nor is git run under the lock, or for a hook.
        return
    sessions: dict[Path, list[str]] = {}
    for session, checkout in book.ledger.sessions.readers(since).items():
        sessions.setdefault(checkout, []).append(session)
    keys = {book.layout.view(each).name: crc32(ascii(sorted(ids)).encode()) for each, ids in sessions.items()}
    file, generation, found = book.cache(CacheFile, _FILE), book.generation(), {}
    for view, checkout in checkouts.items():
        if view.name in keys and file.load().get(view.name, [None])[0] != keys[view.name]:
            notes = checks.checked_notes(book, checkout).notes
            found[view.name] = [keys[view.name], *find(book, notes, checkout)]
    if found:
        file.save(
            book, {name: each for name, each in file.load().items() if name in keys} | found, generation
        )


def _type_words(book: Book) -> NoteCache[CheckedNote, str]:
    def type_word(note: CheckedNote) -> str:
        try:
            return book.content(note).type_word.lower()
        except NotFound:
            return DEFAULT_TYPE

    return NoteCache(type_word)


def _much_used(book: Book) -> list[str]:
    """Only whole reads count. Being named in a briefing would keep a note there for ever."""
    last_reads = {session: last for session, (last, _) in book.usage.sessions().items() if last}
    latest = sorted(last_reads, key=last_reads.__getitem__)[-_LATEST_SESSIONS:]
    readers = Counter(each.note for session in latest for each in book.usage.served(session) if each.reads)
    return [note for note, count in readers.most_common() if count >= _FEWEST_READERS]


def _about(book: Book, notes: Sequence[CheckedNote], paths: set[str]) -> list[str]:
    """The notes anchored to any of the paths, then those that name them most prominently."""
    endings = {path.split("/", depth)[-1] for path in paths for depth in range(path.count("/") + 1)}
    ranks = {}
    for note, mentions in zip(notes, mentions_of(book, notes), strict=True):
        anchored = sum(spec.partition(":")[0] in paths for spec in note.files)
        # A bare name such as `README.md`, said once, is said in passing.
        named = [
            each
            for each in mentions.paths
            if each.text in endings and ("/" in each.text or each.is_in_heading or each.times > 1)
        ]
        if anchored or named:
            share = sum(each.times for each in named) / (1 + sum(each.times for each in mentions.paths))
            ranks[note.id] = (-anchored, not any(each.is_in_heading for each in named), -share)
    return sorted(ranks, key=ranks.__getitem__)


def _changed_paths(book: Book, checkout: Path, scopes: set[str]) -> list[str]:
    """What the checkout has changed in those repositories, committed or not, as anchors would name it."""
    tree, found = book.tree(checkout), []
    for scope in scopes:
        if repository := tree.repository(scope):
            # The project may be one folder of its repository.
            inside = os.path.relpath(os.path.realpath(tree.real(scope)), os.path.realpath(repository.root))
            prefix = "" if inside == "." else f"{inside}/"
            changed = (*book.cache(_Committed, repository).paths(), *_uncommitted(repository))
            found += [
                posixpath.join(scope, each[len(prefix) :]) for each in changed if each.startswith(prefix)
            ]
    return found


class _Committed:
    """The files that a branch's commits have changed since it left the trunk."""

    def __init__(self, _: Book, repository: Repository) -> None:
        self._repository = repository
        self._commits = ("", "")
        self._paths: list[str] = []

    def paths(self) -> list[str]:
        refs, root = Refs(self._repository), self._repository.root
        trunk, head = refs.tip(refs.trunk), refs.head
        if not (trunk and head) or trunk == head:
            return []
        if self._commits != (trunk, head):
            base = git.merge_base(root, trunk, head)
            self._commits = (trunk, head)
            self._paths = (git.changed_between(root, base, head) or []) if base else []
        return self._paths


def _uncommitted(repository: Repository) -> list[str]:
    index = status_of(str(repository.git / "index"))
    if index and index.st_size > _LARGEST_INDEX:
        return []
    form = ("--porcelain", "-z", "--no-renames", "--ignore-submodules", "--untracked-files=normal")
    lines = os.fsdecode(git.run(repository.root, "status", *form) or b"").split("\0")
    return [line[3:] for line in lines if line]

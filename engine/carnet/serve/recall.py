"""Choosing the notes that bear on a topic or on some files."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from carnet.evidence import specs
from carnet.evidence.tree import Tree
from carnet.notebook import lookup, search
from carnet.notebook.book import Book
from carnet.notebook.mention_cache import mentions_of
from carnet.notes.mentions import PathMention
from carnet.notes.model import CheckedNote
from carnet.serve import memory_md

_ON_TOPIC = 8
_MOST = 30
# How closely a note's words fit a path, best first.
_WHOLE_PATH, _PART_OF_PATH, _FILE_NAME, _IN_FOLDER = range(4)


@dataclass(frozen=True)
class Recalled:
    notes: list[CheckedNote]
    withheld: list[CheckedNote]
    """The stale notes that would have been among them."""
    weaker: list[CheckedNote]
    """The next best matches of the topic, which are only worth naming. Empty if no note matches well."""


def recall(book: Book, topic: str, files: Sequence[str]) -> Recalled:
    """The notes about the files, and the topic's strong matches. With neither: the pinned and the newest.

    Notes anchored to the files come first, and those from unmerged work last.
    """
    notes = lookup.notes(book)
    found = search.servable(book, topic, _ON_TOPIC) if topic.strip() else search.Found([], [], set())
    if topic.strip() or files:
        tree, bases = book.tree(), [book.actor.folder or book.actor.checkout, book.actor.checkout]
        paths = [path for spec in files for path in _meant(tree, specs.places(tree, spec, bases))]
        anchored = [note for note in notes if any(_is_anchored(note, path) for path in paths)]
        naming = _naming(book, notes, paths) if paths else []
        notes = [
            *_among(found.notes, anchored),
            *anchored,
            *_among(found.notes, naming),
            *(note for note in (*found.notes, *found.withheld) if note.id in found.strong),
            *naming,
        ]
    chosen = {note.id: note for note in notes}
    served, stale = memory_md.apart(sorted(chosen.values(), key=lambda note: note.unmerged))
    weaker = [] if found.weak else [note for note in found.notes if note.id not in chosen]
    return Recalled(served[:_MOST], stale[:_ON_TOPIC], weaker)


def _meant(tree: Tree, places: Sequence[str]) -> Sequence[str]:
    """The places that exist, or all of them for a file that is gone or has yet to be made."""
    return [path for path in places if _exists(tree, path)] or places


def _among(notes: Sequence[CheckedNote], others: Sequence[CheckedNote]) -> list[CheckedNote]:
    ids = {note.id for note in others}
    return [note for note in notes if note.id in ids]


def _is_anchored(note: CheckedNote, wanted: str) -> bool:
    """A file or a folder, named from any depth: the asker may be working in a subfolder."""
    return any(not wanted or f"/{wanted}/" in f"/{spec.partition(':')[0]}/" for spec in note.files)


def _naming(book: Book, notes: Sequence[CheckedNote], paths: Sequence[str]) -> list[CheckedNote]:
    """The notes that name any of the paths: first the closest fit, then the most prominent."""
    tree, ranks = book.tree(), {}
    last_parts = {path.rpartition("/")[2] for path in paths}
    for note, mentions in zip(notes, mentions_of(book, notes), strict=True):
        fits = [
            (fit, each)
            for each in _with_new_names(note, mentions.paths)
            if any(part in each.text for part in last_parts)
            for path in paths
            if (fit := _fit(tree, each.text.rstrip("/"), path)) is not None
        ]
        if fits:
            is_in_heading = any(each.is_in_heading for _, each in fits)
            times = sum(each.times for _, each in fits)
            ranks[note.id] = (min(fit for fit, _ in fits), not is_in_heading, -times, len(mentions.paths))
    return sorted((note for note in notes if note.id in ranks), key=lambda note: ranks[note.id])


def _with_new_names(note: CheckedNote, paths: Sequence[PathMention]) -> Iterator[PathMention]:
    renamed = dict(note.renamed)
    yield from paths
    yield from (each._replace(text=renamed[each.text]) for each in paths if each.text in renamed)


def _fit(tree: Tree, named: str, wanted: str) -> int | None:
    """How closely the words of a note fit a wanted file or folder. None if they mean something else."""
    if named == wanted:
        return _WHOLE_PATH
    if wanted.endswith(f"/{named}"):
        return _PART_OF_PATH if "/" in named else _FILE_NAME
    if not wanted:
        return _IN_FOLDER if "." in named or _exists(tree, named) else None
    if named.startswith(f"{wanted}/"):
        return _IN_FOLDER
    # A longer path, such as an absolute one. It fits unless the two are different files of the project.
    if f"/{wanted}/" not in f"/{named}/" or (_exists(tree, named) and _exists(tree, wanted)):
        return None
    return _PART_OF_PATH if named.endswith(f"/{wanted}") else _IN_FOLDER


def _exists(tree: Tree, path: str) -> bool:
    abs_path = tree.abs_path(path)
    return abs_path is not None and os.path.lexists(abs_path)

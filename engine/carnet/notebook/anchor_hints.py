"""Suggesting a passage to the author of a note that names a file and something that is defined there."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from carnet.errors import BadAnchor
from carnet.evidence import hashes, specs
from carnet.evidence.symbols import lookup
from carnet.evidence.symbols.languages import language_of
from carnet.notebook.book import Book
from carnet.notes.model import Actor, Note

_MOST_PATHS = 10
_MOST_BYTES = 200 << 10
_MOST_NAMES = 100
_MOST_SUGGESTED = 3
_PATH = re.compile(r"[\w@#+~./\[\]-]+")
_NAME = re.compile(r"(?<![\w$])[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*")


def remarks(book: Book, note: Note, author: Actor) -> tuple[str, ...]:
    """Nothing for a note that has a passage already, or a `files` entry that was refused."""
    anchors = note.evidence.anchors
    if book.is_global or any(anchor.start for anchor in anchors) or len(note.files) > len(anchors):
        return ()
    found = dict.fromkeys(_passages(book, note, author))
    files = ", ".join(islice(found, _MOST_SUGGESTED))
    if not files or book.screen.check(files):
        return ()
    return (f"To have it withheld exactly when that code changes, write it again with `files: [{files}]`",)


def _passages(book: Book, note: Note, author: Actor) -> Iterator[str]:
    content = book.content(note)
    text = f"{content.name}\n{content.description}\n{content.body}"
    words = (word.partition("#L")[0].rstrip(".]").lstrip("[") for word in _PATH.findall(text))
    paths = [path for path in dict.fromkeys((*note.files, *words)) if language_of(path)][:_MOST_PATHS]
    for path in sorted(paths, key=len, reverse=True):
        text = text.replace(path, " ")
    names = list(dict.fromkeys(_code_names(text)))[:_MOST_NAMES] if paths else []
    tree, budget = book.tree(author.checkout), _MOST_BYTES
    for path in paths if names else ():
        try:
            place = specs.resolve(tree, path, [author.folder or author.checkout, author.checkout])
            with place.tree.open(place.path) as file:
                data = file.read(budget + 1)
        except (BadAnchor, OSError):
            continue
        present = [name for name in names if re.split(r"\.|::", name)[-1].encode() in data]
        language = language_of(place.path)
        if not (present and language) or len(data) > budget or hashes.is_binary(data):
            continue
        budget -= len(data)
        source = hashes.Source(data)
        defined = lookup.definitions(source.text(), language) if lookup.is_searchable(source) else ()
        fitting = (lookup.matches(defined, name) for name in present)
        found = [each[0] for each in fitting if len(each) == 1 and not each[0].is_local]
        for definition in found:
            # Of a class and its method, the method is the better anchor.
            if not any(other.names[:-1] == definition.names for other in found):
                yield lookup.spec_of(place.path if place.tree is tree else path, definition, defined)


def _code_names(text: str) -> Iterator[str]:
    """Words that are written as code. A plain `close` in a sentence is not one."""
    for found in _NAME.finditer(text):
        is_marked = text.endswith(("`", "::"), 0, found.start()) or text.startswith("(", found.end())
        if is_marked or re.search(r"[a-z][A-Z]|\w_\w|\w(?:\.|::)\w", found[0]):
            yield found[0]

"""Files that hold several notes: which reader cuts each, and which part became which note last time."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from carnet.errors import Refused
from carnet.gate import drafts
from carnet.notebook.book import Book
from carnet.notes.model import Content
from carnet.notes.names import name_key
from carnet.notes.text import decode
from carnet.sources.importers import codex, gemini, memory_file, server_memory
from carnet.sources.importers.store import Owner, Part, Store, left_out

_ALIKE = 0.6
"""The share of their words that two texts must have in common to count as one section under a new heading."""


def of_file(store: Store, path: Path, owner: Callable[[], Owner]) -> list[Part] | None:
    """None for a file that is one note. Raises `Refused` and `OSError`."""

    def text() -> str:
        return decode(drafts.read(path))

    if store.kind == "codex":
        found = codex.parts(text(), owner())
    elif store.kind == "server-memory":
        found = server_memory.parts(text())
    elif store.kind == "gemini" and not store.path.is_dir():
        found = gemini.parts(text())
    elif path.name == memory_file.NAME:
        found = memory_file.parts(text(), path.parent)
    else:
        return None
    return found or [left_out("it holds no text")]


def count_notes(store: Store, owner: Owner) -> int:
    """A file that cannot be read counts as one, so that importing names it. Raises `OSError`."""
    count = 0
    for path in store.files():
        try:
            found = of_file(store, path, lambda: owner)
        except (Refused, OSError):
            found = None
        count += 1 if found is None else sum(not each.left_out for each in found)
    return count


def sources(book: Book, file_source: str, found: Sequence[Content], digests: Sequence[str]) -> list[str]:
    """The key in the ledger of each part.

    A part keeps its key wherever it moves in the file, while its heading or most of its text stays.
    """
    earlier = book.ledger.imports.starting_with(f"{file_source}#")
    starts = [f"{file_source}#{_short_hash(name_key(content.name))}#" for content in found]
    chosen: dict[int, str] = {}
    by_digest: dict[str, list[str]] = {}
    for source, imported in earlier.items():
        by_digest.setdefault(imported.digest, []).append(source)
    for at, digest in enumerate(digests):
        if by_digest.get(digest):
            chosen[at] = by_digest[digest].pop(0)

    changed = {at: _words(content.body) for at, content in enumerate(found) if at not in chosen}
    pairs = []
    for source in sorted(earlier.keys() - chosen.values()) if changed else ():
        revision = book.ledger.notes.revision(earlier[source].note, earlier[source].revision)
        before = _words(revision.content.body) if revision else set()
        name = name_key(revision.content.name) if revision else ""
        for at, words in changed.items():
            same_heading = source.startswith(starts[at]) or name == name_key(found[at].name)
            alike = len(words & before) / max(1, len(words | before))
            if same_heading or alike >= _ALIKE:
                pairs.append((alike + _ALIKE * same_heading, at, source))
    used = set(chosen.values())
    for _, at, source in sorted(pairs, key=lambda pair: -pair[0]):
        if at not in chosen and source not in used:
            chosen[at] = source
            used.add(source)

    used.update(earlier)
    for at in sorted(changed.keys() - chosen.keys()):
        chosen[at] = next(key for n in range(len(used) + 1) if (key := f"{starts[at]}{n}") not in used)
        used.add(chosen[at])
    return [chosen[at] for at in range(len(found))]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]

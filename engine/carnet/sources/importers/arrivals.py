"""Importing what is new in Claude Code's stores with no person at hand, and counting what has not come in."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from carnet.errors import Refused
from carnet.gate import drafts
from carnet.notebook import draft_evidence, trays
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent, Target
from carnet.notebook.review import PendingWrite
from carnet.notebook.written import Written
from carnet.notes.model import Actor
from carnet.notes.text import decode
from carnet.sources.importers import claude, claude_stores, folder, stores
from carnet.sources.importers.folder import Candidate
from carnet.sources.importers.store import KINDS, Store
from carnet.sources.outcome import Outcome
from carnet.store import folder_walk
from carnet.store.model import TrayItem

AUTHOR = KINDS["claude"].author
_INDEX = "MEMORY.md"
# Claude Code is given this much of its index.
_INDEX_LINES, _INDEX_CHARACTERS = 200, 25_000
_FILE_NAME = re.compile(r"\]\((?:\./)?([^)\n]{1,255})\)|(?<![\w./-])([\w./-]{1,255}\.md)\b")


@dataclass(frozen=True)
class Located:
    stores: Sequence[Store]
    folders: Sequence[str]
    """The stores and their subfolders, and the places where a store may appear."""
    parents: Mapping[str, Sequence[str]]
    """Each account's `projects` folder, and how the names of this project's folders in it start."""


@dataclass(frozen=True)
class Taken:
    proposed: Mapping[str, str]
    """By import key, the digest of each text that has been put in Pending."""
    indexed: Sequence[str]
    """The import keys of the notes that the stores' own indexes hold or name."""


@dataclass(frozen=True)
class Waiting:
    """What the stores hold that the notebook does not."""

    new: int
    """How many notes an import would add or change."""
    kept_out: Sequence[str]
    """Each file that is held back or refused, and each store that cannot be imported, with the reason."""


@contextmanager
def as_importer(book: Book) -> Iterator[None]:
    """Importing is for a person. One has asked for this already, whichever process comes to do it."""
    before, book.actor = book.actor, Actor(AUTHOR, book.actor.checkout)
    try:
        yield
    finally:
        book.actor = before


def locate(book: Book, environ: Mapping[str, str]) -> Located:
    """Whose each store is, is decided anew every time: another project's session may have used it since."""
    found = stores.of_kinds(claude.stores(book, environ))
    places = claude_stores.places(environ, [*book.project.folders, *book.project.worktrees])
    folders = {*map(str, places.named), *(str(store.path) for store in found)}
    inside = [path for path in places.of_subagents if not (path.is_symlink() or path.parent.is_symlink())]
    for top in (*inside, *(store.path for store in found if store.importable)):
        folders.add(str(top))
        below = folder_walk.top_down(top, lambda name: name[0] != "." and name != "node_modules")
        folders.update(entry.path for entry in below if entry.is_dir(follow_symlinks=False))
    return Located(found, sorted(folders), {str(path): places.starts for path in places.lists})


def take(
    book: Book,
    found: Sequence[Store],
    declined: Collection[str],
    proposed: Mapping[str, str],
    unfinished: Collection[str],
    outcome: Outcome,
) -> Taken:
    """Import the new and changed notes, or put them in Pending in review mode. Needs the lock."""
    candidates = stores.survey(book, found)
    skipped = set(map(os.path.realpath, unfinished))
    ready = [each for each in candidates if str(each.folder / each.file) not in skipped]
    pending = _pending(book)
    for each in ready:
        item, held = pending.get(each.source, (None, None))
        if item and held and each.draft and each.digest != held.digest:  # The newer text takes its place.
            trays.discard(book, item)
    proposed = {**proposed, **{source: held.digest for source, (_, held) in pending.items()}}
    due = _due(book, ready, declined, proposed)
    if _is_under_review(book):
        for each in due:
            if each.verdict == "imported":
                with suppress(Refused):  # `waiting` counts it.
                    outcome.kept.append(_hold(book, each))
                    proposed[each.source] = each.digest
        due = [each for each in due if each.verdict != "imported"]
    for each in folder.take(book, due):
        if each.verdict == "imported" and (note := book.ledger.notes.named(each.name)):
            outcome.written.append(Written(note, "replaced" if each.updates else "added"))
    still = {each.source: each.digest for each in candidates}
    return Taken({s: d for s, d in proposed.items() if still.get(s) == d}, _indexed(candidates))


def count_new(book: Book, environ: Mapping[str, str]) -> int:
    """For stores that are not followed. One that was never imported is only counted, as screening is slow.

    The others are screened, so that a file that an import has held back does not count as new for ever.
    """
    with as_importer(book):
        found = [store for store in stores.of_kinds(claude.stores(book, environ)) if store.importable]
        known = [store for store in found if folder.was_imported(book, store)]
        changed = sum(each.verdict == "imported" for each in stores.survey(book, known))
    return changed + sum(store.notes for store in found if store not in known)


def waiting(
    book: Book, environ: Mapping[str, str], declined: Collection[str], proposed: Mapping[str, str]
) -> Waiting:
    with as_importer(book):
        found = stores.of_kinds(claude.stores(book, environ))
        candidates = stores.survey(book, found)
        turned_down = [each for each in candidates if each.verdict in ("held_back", "refused")]
        results = [*turned_down, *folder.preview(book, _due(book, candidates, declined, proposed))]
    kept_out = [
        f"{each.place}: {each.reason}" for each in results if each.verdict in ("held_back", "refused")
    ]
    kept_out += [f"{store.path}: {store.reason}" for store in found if not store.importable]
    return Waiting(sum(each.verdict == "imported" for each in results), kept_out)


def _due(
    book: Book, candidates: Sequence[Candidate], declined: Collection[str], proposed: Mapping[str, str]
) -> list[Candidate]:
    """Those with a new text, about which the person has not decided or been asked."""
    unwanted = {source for source in declined if not book.ledger.imports.get(source)}
    return [
        each
        for each in candidates
        if each.draft and each.source not in unwanted and proposed.get(each.source) != each.digest
    ]


def _is_under_review(book: Book) -> bool:
    """A file does not say which session wrote it, so any session under review may have."""
    return book.project.settings.review or any(each.actor.is_reviewed for each in book.ledger.sessions.live())


def _pending(book: Book) -> dict[str, tuple[TrayItem, PendingWrite]]:
    items = ((item, PendingWrite.read(item.held)) for item in trays.kept(book) if item.held)
    return {held.source: (item, held) for item, held in items if held.source}


def _hold(book: Book, candidate: Candidate) -> TrayItem:
    draft, note = candidate.draft, candidate.updates
    assert draft
    new = draft_evidence.gather(book, draft, Intent(note or Target.NEW, replaces_latest=True), note)
    held = PendingWrite.of(new, note, None, replaces=note is not None)
    held = replace(held, source=candidate.source, digest=candidate.digest)
    return trays.hold(book, draft.content, draft.author, "waiting for review", held.text)


def _indexed(candidates: Sequence[Candidate]) -> list[str]:
    named = {path: _named_in(path / _INDEX) for path in {each.folder for each in candidates}}
    return sorted({each.source for each in candidates if each.source and each.file in named[each.folder]})


def _named_in(index: Path) -> set[str]:
    """The files named in the part of an index that Claude Code is given; if that is all, itself too."""
    try:
        text = decode(drafts.read(index)).rstrip()
    except (Refused, OSError):
        return set()
    given = "\n".join(text[:_INDEX_CHARACTERS].split("\n")[:_INDEX_LINES])
    names = {linked or bare for linked, bare in _FILE_NAME.findall(given)} - {_INDEX}
    return names | {_INDEX} if given == text else names

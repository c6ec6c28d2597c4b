"""Which notes to push on a cue. The same for every agent, and for `carnet recall`."""

from __future__ import annotations

from collections.abc import Sequence

from carnet.cues import globs
from carnet.cues.model import LONGEST_ON, LONGEST_PASSAGE, Cue, Match
from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notebook.mention_cache import mentions_of
from carnet.notes import triggers
from carnet.notes.model import CheckedNote
from carnet.notes.text import one_line


def choose(book: Book, cue: Cue) -> list[Match]:
    """Every strong match, best first and unmerged ones last. Never a stale note, and mostly none at all."""
    found = []
    for note in checks.checked_notes(book).notes:
        if note.freshness == "stale":
            continue
        for trigger in triggers.of(book.content(note)):
            if globs.matches(trigger, cue.text) if cue.kind == "file" else trigger in cue.text:
                on = "" if cue.kind == "prompt" else trigger
                found.append(_match(book, note, on, f"It has the trigger `{trigger}`."))
                break
        else:
            if cue.kind == "file" and _is_anchored(note, cue.text):
                found.append(_match(book, note, cue.text, f"It is anchored to {cue.text}."))
    return sorted(found, key=lambda match: match.note.unmerged)


def prepare(book: Book) -> None:
    """Build the caches now, so that the next choice need not."""
    checks.checked_notes(book)


def is_about(book: Book, notes: Sequence[CheckedNote], paths: Sequence[str]) -> list[Match]:
    """Those of the notes that are anchored to one of the tree paths, or name it. Never a stale note."""
    found = []
    for note, mentions in zip(notes, mentions_of(book, notes), strict=True):
        for path in paths if note.freshness != "stale" else ():
            if _is_anchored(note, path) or any(
                f"/{path}".endswith(f"/{each.text}") for each in mentions.paths
            ):
                found.append(_match(book, note, path, f"It is about {path}."))
                break
    return found


def _is_anchored(note: CheckedNote, path: str) -> bool:
    return any(spec.partition(":")[0] == path for spec in note.files)


def _match(book: Book, note: CheckedNote, on: str, why: str) -> Match:
    return Match(
        note, one_line(book.content(note).body or note.description)[:LONGEST_PASSAGE], on[:LONGEST_ON], why
    )

"""Which notes to push on a cue. The same for every agent, and for `carnet recall`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from carnet.cues import (
    by_command,
    by_failure,
    by_file,
    by_prompt,
    by_trigger,
    by_words,
    fitted,
    index,
    passage,
    profile,
    shell,
)
from carnet.cues.index import Index
from carnet.cues.model import LONGEST_ON, Candidate, Cue, Hit, Match
from carnet.errors import NotFound
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote
from carnet.notes.text import printable

_CERTAIN = 25
"""It puts a note above any strength of signs, and below an anchor or a trigger."""


def choose(book: Book, cue: Cue) -> list[Match]:
    """Every strong match, best first and unmerged ones last. Never a stale note, and mostly none at all.

    It takes no lock, embeds no note, and uses the model only if that is loaded already.
    """
    indexed = index.of(book)
    notes, best = indexed.notes, dict[str, Hit]()
    found = _hits(book, indexed, cue) if notes else ()
    for hit in sorted(
        found, key=lambda hit: (-hit.score, -notes[hit.note].updated, notes[hit.note].name, hit.on)
    ):
        best.setdefault(hit.note, hit)
    matches = _matches(book, ((notes[note], hit) for note, hit in best.items()))
    return sorted(matches, key=lambda match: match.note.unmerged)


def prepare(book: Book) -> bool:
    """Build the caches, and load the model if meaning is on. False if the time limit has left some to do."""
    indexed = index.of(book)
    if not indexed.is_complete:
        return False
    for rules in (by_trigger, by_file, by_command, by_failure, by_words):
        rules.prepare(indexed)
    by_prompt.prepare(book)
    return True


def limit_time(book: Book, seconds: float) -> None:
    """From now on, no call spends longer on notes that it has not read yet. It leaves the rest out."""
    book.cache(Index).seconds = seconds


def is_about(book: Book, notes: Sequence[CheckedNote], paths: Sequence[str]) -> list[Match]:
    """Those of the notes that are anchored to one of the tree paths, or name it. Never a stale note."""
    tree, found = book.tree(), []
    for note in notes if paths else ():
        if note.freshness == "stale":
            continue
        if path := next(filter(index.anchored_paths(note).__contains__, paths), None):
            found.append((note, by_file.anchored(note.change_id, path)))
            continue
        with suppress(NotFound):
            read = profile.of(book.content(note))
            for path in paths:
                if named := by_file.named(read, tree, path):
                    found.append((note, Hit(note.change_id, 0, path, f"It names {path}.", named[0])))
                    break
    return list(_matches(book, found))


def candidates(book: Book, indexed: Index, cue: Cue) -> Iterator[Candidate]:
    """The notes whose prose may bear on the cue, with the signs of that."""
    return (each for each in _found(book, indexed, cue) if isinstance(each, Candidate))


def _hits(book: Book, indexed: Index, cue: Cue) -> Iterator[Hit]:
    for each in _found(book, indexed, cue):
        if isinstance(each, Hit):
            yield each
        elif (strength := fitted.strength(each)) >= 0 or each.is_certain:
            yield Hit(each.note, strength + _CERTAIN * each.is_certain, each.on, each.why, each.sought)


def _found(book: Book, indexed: Index, cue: Cue) -> Iterator[Hit | Candidate]:
    """A trigger or an anchor that the cue meets gives a hit. Prose gives a candidate, yet to be weighed."""
    if cue.kind == "file":
        yield from by_trigger.for_file(indexed, cue.text)
        yield from (by_file.anchored(note, cue.text) for note in indexed.anchored.get(cue.text, ()))
        yield from by_file.candidates(indexed, book.tree(), cue.text)
    elif cue.kind == "command":
        commands = shell.commands(cue.text)
        yield from by_trigger.for_commands(indexed, commands)
        yield from by_command.candidates(indexed, commands, has_failed=cue.has_failed)
    elif cue.kind == "failure":
        output = by_failure.excerpt(cue.text)
        yield from by_trigger.for_text(indexed, output)
        if not cue.only_triggers:
            yield from by_trigger.for_commands(indexed, shell.commands(cue.command))
            yield from by_failure.candidates(indexed, output, cue.command)
    else:
        prompt = by_failure.excerpt(cue.text)
        found = by_trigger.for_text(indexed, prompt, is_prompt=True)
        yield from (hit._replace(on="", sought=hit.on) for hit in found)
        yield from by_prompt.candidates(book, indexed, prompt)


def _matches(book: Book, found: Iterable[tuple[CheckedNote, Hit]]) -> Iterator[Match]:
    for note, hit in found:
        with suppress(NotFound):  # It has just been erased.
            text = passage.around(book.content(note), hit.sought or hit.on)
            yield Match(note, text, passage.cut(printable(hit.on), LONGEST_ON), printable(hit.why))

"""Changes to notes, each with its message and its undo. All of it runs in the worker's thread."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from carnet.errors import Invalid, NameTaken, Refused
from carnet.notebook import alternates, history, locks, shown_notes, trash
from carnet.notebook.book import Book
from carnet.notebook.written import Written
from carnet.notes.model import Note
from carnet_tui.formats import count

if TYPE_CHECKING:
    from carnet_tui.merge_flow import Merged

_LEVELS = 100


@dataclass(frozen=True)
class Done:
    said: str
    notes: Sequence[Note] = ()
    """Those that it left in the notebook, as they are now."""
    undo: Change | None = None
    partly: bool = False


Change = Callable[[Book], Done]


class UndoStack:
    """The undo of each change. The worker's thread fills it, so a key typed right after a change finds it."""

    def __init__(self) -> None:
        self.steps: deque[Change] = deque(maxlen=_LEVELS)

    def record(self, done: Done) -> Done:
        if done.undo:
            self.steps.append(done.undo)
        return done

    def undo(self, book: Book) -> Done:
        """Undo the last change. It is dropped if the note has changed since, and kept after other errors."""
        if not self.steps:
            return Done("Nothing to undo.")
        try:
            done = self.steps[-1](book)
        except (Invalid, NameTaken) as error:
            done = Done(str(error), partly=True)
        self.steps.pop()
        return replace(done, undo=None)


def named(notes: Sequence[Note]) -> str:
    return f'"{notes[0].name}"' if len(notes) == 1 else count(len(notes), "note")


def remove(notes: Sequence[Note], book: Book, why: str = "") -> Done:
    return _trashed(trash.remove(book, notes, why=why))


def _trashed(notes: Sequence[Note]) -> Done:
    if not notes:
        return Done("That is no longer in the notebook.")
    return Done(f"Moved {named(notes)} to the trash.", undo=partial(restore, notes))


def restore(notes: Sequence[Note], book: Book) -> Done:
    outcomes = shown_notes.restore(book, notes)
    restored = [now for _, now in outcomes if isinstance(now, Note)]
    refused = [(note, why) for note, why in outcomes if isinstance(why, Refused)]
    remarks = [
        f'The name "{note.name}" is taken, so it is now "{now.name}".'
        for note, now in outcomes
        if isinstance(now, Note) and now.name != note.name
    ]
    if refused:
        remarks.insert(
            0, f"Left {named([note for note, _ in refused])} in the trash: {refused[0][1].reason}."
        )
    if not restored:
        return Done(" ".join(remarks) or "That is no longer in the trash.", partly=True)
    said = " ".join([f"Restored {named(restored)}.", *remarks[:2]])
    return Done(said, restored, partial(remove, restored), partly=bool(refused))


def erase(notes: Sequence[Note], book: Book) -> Done:
    return Done(f"Erased {named(shown_notes.erase_trashed(book, notes))} for good.")


def pin(notes: Sequence[Note], book: Book, pinned: bool | None = None) -> Done:
    changed, pinned = shown_notes.pin(book, notes, pinned)
    undo = partial(pin, changed, pinned=not pinned) if changed else None
    return Done(f"{'Pinned' if pinned else 'Unpinned'} {named(changed)}.", undo=undo)


def lock(notes: Sequence[Note], book: Book, locked: bool | None = None) -> Done:
    if locked is None:
        locked = not all(note.locked for note in shown_notes.read_again(book, notes))
    changed = locks.set_locked(book, notes, locked)
    undo = partial(lock, changed, locked=not locked) if changed else None
    if locked:
        return Done(f"Locked {named(changed)}. An agent's change or removal now waits in Pending.", undo=undo)
    return Done(f"Unlocked {named(changed)}.", undo=undo)


def merged(result: Merged) -> Done:
    def take_back(book: Book) -> Done:
        from carnet.tidy.undo import undo

        undo(book, result.earlier)
        notes = shown_notes.read_again(book, result.earlier.notes)
        return Done(f"The merge is undone, and the {named(notes)} are as they were.", notes)

    return Done(result.said, [result.written.note], take_back)


def retype(notes: Sequence[Note], type_word: str, book: Book) -> Done:
    changed = shown_notes.retype(book, notes, type_word)
    if not changed:
        return Done(f"Nothing changed: the type was {type_word} already.")
    now = [after for _, after in changed]
    return Done(f"Changed the type of {named(now)} to {type_word}.", now, partial(_retype_back, changed))


def _retype_back(changed: Sequence[tuple[Note, Note]], book: Book) -> Done:
    reverted, problems = shown_notes.revert(book, changed)
    said = [f"Put back the type of {named(reverted)}."] if reverted else []
    return Done(" ".join([*said, *problems[:2]]), reverted, partly=bool(problems))


def rename(note: Note, name: str, book: Book) -> Done:
    note, written = shown_notes.rename(book, note, name)
    return revised(note, written, f'"{note.name}" is now "{written.note.name}". Links to it still work.')


def roll_back(note: Note, number: int, book: Book) -> Done:
    replaced = alternates.later(book, note) or note
    written = history.rollback(book, note, number)
    return revised(replaced, written, f'"{note.name}" is back at the text of revision {number}.')


def verified(note: Note, written: Written) -> Done:
    places = ", ".join(anchor.spec for anchor in written.note.evidence.anchors) or "the present commit"
    return revised(note, written, f'Verified "{note.name}". It rests on {places}.')


def revised(before: Note | None, written: Written, said: str = "") -> Done:
    after, told = written.note, str(written)
    told = f"{told[0].upper()}{told[1:]}."
    if written.outcome == "unchanged":
        return Done(told, [after])
    undo = partial(_revert, before, after) if before else partial(remove, [after])
    return Done(said or told, [after], undo, partly=bool(written.remarks))


def _revert(before: Note, after: Note, book: Book) -> Done:
    note = history.revert(book, before, after)
    return Done(f'"{note.name}" is as it was at revision {before.revision}.', [note])

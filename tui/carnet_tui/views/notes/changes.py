"""What a person does to notes, each with the way to take it back. All of it runs in the worker's thread."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from carnet.errors import Invalid, NameTaken, Refused
from carnet.gate import drafts
from carnet.notebook import edits, history, trash, verify, write
from carnet.notebook.book import Book
from carnet.notebook.write import Written
from carnet.notes.model import Note
from carnet_tui.formats import count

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
    """It is written in the worker's thread, so that an undo typed right after a change finds that change."""

    def __init__(self) -> None:
        self.steps: deque[Change] = deque(maxlen=_LEVELS)

    def record(self, done: Done) -> Done:
        if done.undo:
            self.steps.append(done.undo)
        return done

    def undo(self, book: Book) -> Done:
        """A step that has been overtaken is dropped. After a fault that may pass, it can be tried again."""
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


def live(book: Book, notes: Sequence[Note]) -> list[Note]:
    """Those that are still in the notebook, as they are now."""
    found = (book.owner_of(note).ledger.notes.get(note.id) for note in notes)
    return [note for note in found if note and note.trashed is None]


def remove(notes: Sequence[Note], book: Book, why: str = "") -> Done:
    if not (removed := trash.remove(book, notes, why=why)):
        return Done("That is no longer in the notebook.")
    return Done(f"Moved {named(removed)} to the trash.", undo=partial(restore, removed))


def restore(notes: Sequence[Note], book: Book) -> Done:
    """One that the gate refuses stays in the trash, and holds up no other."""
    restored, remarks, refusals = [], [], []
    book.screen.ready()
    with book.writing():
        for note in _trashed(book, notes):
            try:
                restored.append(back := trash.restore(book, note))
            except Refused as refusal:
                refusals.append((note, refusal))
                continue
            if back.name != note.name:
                remarks.append(f'The name "{note.name}" is taken, so it is now "{back.name}".')
    if refusals:
        remarks.insert(
            0, f"Left {named([note for note, _ in refusals])} in the trash: {refusals[0][1].reason}."
        )
    if not restored:
        return Done(" ".join(remarks) or "That is no longer in the trash.", partly=True)
    said = " ".join([f"Restored {named(restored)}.", *remarks[:2]])
    return Done(said, restored, partial(remove, restored), partly=bool(refusals))


def erase(notes: Sequence[Note], book: Book) -> Done:
    """Not one that somebody has restored since it was listed."""
    with book.locked():
        if trashed := _trashed(book, notes):
            trash.purge(book, trashed)
    return Done(f"Erased {named(trashed)} for good.")


def pin(notes: Sequence[Note], book: Book, pinned: bool | None = None) -> Done:
    """By default it pins them, unless all are pinned already."""
    with book.writing():
        notes = live(book, notes)
        pinned = not all(note.pinned for note in notes) if pinned is None else pinned
        changed = [note for note in notes if note.pinned != pinned]
        for note in changed:
            edits.pin(book, note, pinned=pinned)
    undo = partial(pin, changed, pinned=not pinned) if changed else None
    return Done(f"{'Pinned' if pinned else 'Unpinned'} {named(changed)}.", undo=undo)


def keep(kept: Note, duplicate: Note, book: Book) -> Done:
    with book.locked():
        now = [(note.id, note.revision) for note in live(book, [kept, duplicate])]
        if now != [(kept.id, kept.revision), (duplicate.id, duplicate.revision)]:
            raise Invalid("One of the two has changed since it was shown, so both were left as they are.")
        return remove([duplicate], book, f"duplicate of {kept.name}")


def rename(note: Note, name: str, book: Book) -> Done:
    with book.locked():
        note = next(iter(live(book, [note])), note)  # A name does not depend on the text that was read.
        written = edits.rename(book, note, name)
    return revised(note, written, f'"{note.name}" is now "{written.note.name}". Links to it still work.')


def roll_back(note: Note, number: int, book: Book) -> Done:
    written = history.rollback(book, note, number)
    return revised(note, written, f'"{note.name}" is back at the text of revision {number}.')


def verify_note(note: Note, files: Sequence[str], book: Book) -> Done:
    written = verify.verify(book, note, files)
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
    """Texts are compared and not numbers, since undoing a later step has made a revision too."""
    book = book.owner_of(after)
    with book.locked():
        current = next(iter(live(book, [after])), None)
        left = book.ledger.notes.revision(after.id, after.revision)
        earlier = book.ledger.notes.revision(before.id, before.revision)
        if not (current and left and earlier):
            raise Invalid(f'Cannot undo that: "{after.name}" or its history has been removed since.')
        if (book.content(current), current.evidence) != (left.content, left.evidence):
            raise Invalid(
                f'Cannot undo that: "{current.name}" has changed since. Its history has both texts.'
            )
        draft = drafts.from_content(earlier.content, book.actor, current.id, "rollback", earlier.evidence)
        note = write.write(book, replace(draft, credit=before.author)).note
    return Done(f'"{note.name}" is as it was at revision {before.revision}.', [note])


def _trashed(book: Book, notes: Sequence[Note]) -> list[Note]:
    found = (book.owner_of(note).ledger.notes.get(note.id) for note in notes)
    return [note for note in found if note and note.trashed is not None]

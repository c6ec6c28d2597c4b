"""Reading the team folder. Its files are never changed here; one that fails is listed and left."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path

from carnet.errors import Invalid, NotebookFull, Refused, ScreenUnavailable, SecretFound
from carnet.gate import limits
from carnet.notebook.book import Book
from carnet.notes.text import one_line, printable
from carnet.sources.outcome import Outcome
from carnet.sources.team import team_folder
from carnet.sources.team.team_files import short_hash
from carnet.sources.team.team_folder import Source
from carnet.sources.team.team_git import Committers
from carnet.store import disk
from carnet.store.ledger.team_table import TeamFile
from carnet.store.model import TrayItem
from carnet.store.open_files import QUIET, looks_temporary

_MOST_FILES = 20 * limits.LIVE_NOTES


class _LastRead:
    """How the notebook, the secrets and the folder stood when there was last nothing to read."""

    def __init__(self, _: Book) -> None:
        self.state: object = None
        self.numbered = ""
        """The generation at which the notes' numbers were last looked at."""


def state(book: Book) -> str:
    """Changes when git changes the folder or the branch."""
    if (source := team_folder.source(book)) is None:
        return ""
    return " ".join(map(disk.signature_of, (source.folder, source.repository.git / "HEAD")))


def faults(book: Book) -> list[TrayItem]:
    """The files that are withheld, as tray items. They stay where they are."""
    return [
        TrayItem(
            each.key[:8], each.tray, f"in the team folder: {each.fault}", "team", "", each.time, each.file
        )
        for each in book.ledger.team.faults()
    ]


def take(book: Book, outcome: Outcome) -> None:
    source = team_folder.source(book)
    if source is None or not book.project.on or not source.is_checked_out:
        return
    try:
        source.require_no_links()
        if any(differences := _differences(book, source)):
            from carnet.notebook import known_to_git

            book.screen.ready()
            known_to_git.ask_about_files(book, differences[0])
            with book.locked():
                _take_changed(book, source, outcome)
        _renumber(book)
    except (Invalid, ScreenUnavailable) as error:
        outcome.problem(error)


def _renumber(book: Book) -> None:
    """A change made here, such as a release from Pending, can move a number as an arrival can."""
    last, generation = book.cache(_LastRead), book.ledger.generation()
    if last.numbered != generation and book.ledger.team.has_renamed():
        from carnet.sources.team import team_names

        if team_names.due(book):
            team_names.renumber(book)
    last.numbered = generation


def signature(book: Book, path: Path) -> str:
    """A file is read again when it changes, and when what the screen refuses does."""
    return f"{disk.signature_of(path)} {disk.signature_of(book.home.secrets)}"


def _differences(book: Book, source: Source) -> tuple[dict[Path, str], set[str]]:
    """The files to read with their signatures, and the keys of those that are gone."""
    present = book.folders.signatures(source.folder)
    state = (book.ledger.generation(), disk.signature_of(book.home.secrets), present)
    if book.cache(_LastRead).state == state and book.ledger.team.has_files():
        return {}, set()
    if len(present) > _MOST_FILES:
        raise Invalid(f"{source.folder} holds over {_MOST_FILES:,} files, so it is not read.")
    known, secrets = book.ledger.team.signatures(), disk.signature_of(book.home.secrets)
    has_room = book.ledger.notes.count() < limits.LIVE_NOTES
    turned_away = {
        each.key
        for each in book.ledger.team.faults()
        if has_room and each.fault.startswith(NotebookFull.REASON)
    }
    changed = {}
    for name in filter(_is_note_file, present):
        key, now = short_hash(name), f"{present[name]} {secrets}"
        if known.pop(key, None) != now or key in turned_away:
            changed[source.folder / name] = now
    if not (changed or known):
        book.cache(_LastRead).state = state
    return changed, set(known)


def _is_note_file(name: str) -> bool:
    return name.lower().endswith(".md") and name.lower() != "readme.md" and not looks_temporary(name)


def _take_changed(book: Book, source: Source, outcome: Outcome) -> None:
    changed, gone = _differences(book, source)
    # Git writes a branch's files before it says which branch it is on.
    newest = max((os.lstat(path).st_ctime for path in changed if os.path.lexists(path)), default=0)
    if 0 <= time.time() - newest < QUIET or (source.repository.git / "index.lock").exists():
        outcome.wait(QUIET)
        return
    if not source.is_checked_out:
        return
    from carnet.sources.team import team_names

    committers = Committers(source, [path.name for path in changed])
    with book.writing():
        for key in gone:
            book.ledger.team.forget_file(key)
        # Deletions are the smallest files, and make room for the rest.
        for path in sorted(
            changed, key=lambda each: (int(changed[each].partition(":")[0].strip() or 0), each)
        ):
            if signature(book, path) == changed[path]:
                with suppress(FileNotFoundError):
                    book.ledger.team.put_file(_read(book, source, path, changed[path], committers, outcome))
        team_names.renumber(book)


def _read(
    book: Book, source: Source, path: Path, seen: str, committers: Committers, outcome: Outcome
) -> TeamFile:
    from carnet.gate import admission
    from carnet.sources.team import team_merge

    key = short_hash(path.name)
    try:
        with book.writing():
            team_merge.merge(book, source, path, committers, outcome)
    except Refused as first:
        found = admission.hit_in_file(path, path.name, book.screen)
        refusal = admission.refusal(*found) if found else first
        is_secret = isinstance(refusal, SecretFound)
        name = "" if found and found[1] == "file name" else one_line(printable(path.name))
        return TeamFile(
            key, seen, name, refusal.reason, "quarantine" if is_secret else "refused", book.clock()
        )
    return TeamFile(key, seen, "", "", "refused", book.clock())

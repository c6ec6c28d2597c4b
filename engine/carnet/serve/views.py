"""The read-only folder of notes that `$CARNET_MEMORY` names: one for each checkout where agents work."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from carnet.errors import Busy, DiskError, ScreenUnavailable, WrittenToView
from carnet.notebook import checks, other_hosts, trays
from carnet.notebook.book import Book
from carnet.notebook.checks import CheckedNotes
from carnet.notes.model import Actor, CheckedNote
from carnet.serve import memory_md, priorities, view_files, view_links
from carnet.serve.view_cache import ViewCache, ViewState
from carnet.sources.outcome import Outcome
from carnet.store import backups, disk, folder_cache
from carnet.store.open_files import time_to_settle

KEPT_FOR = 7 * 86_400
"""A view outlives its last session by this long, so that the next one starts at once."""
_CLOCK_TICK = 0.02
"""A file's time can lag behind the clock by this many seconds."""


class _Files(NamedTuple):
    """What a view should hold, by file name."""

    wanted: dict[str, view_files.File]
    tags: dict[str, str]
    sealed: dict[str, bytes]
    """The bytes of those that have been written."""


_Made = list[tuple[CheckedNotes, priorities.Priorities, _Files]]
"""What one refresh has worked out so far."""


def refresh(book: Book, outcome: Outcome | None = None) -> None:
    """Bring every live view and each session's link up to date, and remove the views that nobody reads."""
    since = book.clock() - KEPT_FOR
    view_links.restore(book)
    checkouts = _live(book)
    present = {Path(entry.path).with_suffix("") for entry in disk.entries(book.layout.views)}
    present -= {book.layout.view(each) for each in other_hosts.checkouts(book)}
    _withdraw_out_of_sight(book)
    # Every checkout is looked at here, so that none has to be looked through under the lock.
    priorities.renew(book, checkouts, since)
    up_to_date = [_is_up_to_date(book, *each) for each in checkouts.items()]
    if not present - checkouts.keys() and all(up_to_date) and not view_links.outdated(book, since):
        return
    with _rebuilding(book, checkouts):
        checkouts = _live(book)
        _rebuild_outdated(book, checkouts, outcome or Outcome())
        view_links.switch(book, since)  # In between, so that a link never leads to half a view.
        for view in present - checkouts.keys():
            _rebuild(book, view, None, outcome or Outcome(), [])


def refresh_own(book: Book) -> None:
    """Bring up to date only the views that the actor may read: its checkout's, and its session's.

    If a session has moved to another checkout, it does all that `refresh` does.
    """
    view_links.restore(book)
    if view_links.outdated(book, book.clock() - KEPT_FOR):
        refresh(book)
        return
    session = book.ledger.sessions.get(book.actor.session)
    own = (book.actor.checkout, session and session.checkout)
    checkouts = {view: checkout for view, checkout in _live(book).items() if checkout in own}
    # The code is looked at here, so that it need not be under the lock.
    up_to_date = [_is_up_to_date(book, *each) for each in checkouts.items()]
    if not all(up_to_date):
        with _rebuilding(book, checkouts):
            _rebuild_outdated(book, checkouts, Outcome())


def _rebuild_outdated(book: Book, checkouts: dict[Path, Path], outcome: Outcome) -> None:
    made: _Made = []
    for view, checkout in checkouts.items():
        if not _is_up_to_date(book, view, checkout):
            _rebuild(book, view, checkout, outcome, made)


@contextmanager
def _rebuilding(book: Book, checkouts: dict[Path, Path]) -> Iterator[None]:
    """Hold the lock. If that or the block fails, still take what may no longer be served out of the views."""
    try:
        with book.locked():
            disk.make_folder(book.layout.views)
            yield
    except (Busy, DiskError):
        for view, checkout in checkouts.items():
            with suppress(OSError):
                _withdraw(book, view, checks.checked_notes(book, checkout))
        raise


def _withdraw_out_of_sight(book: Book) -> None:
    """Take removed and replaced notes out of the views of checkouts that only another host can see.

    Freshness cannot be judged from here, so nothing is added: that is left to the other host's next pass.
    """
    for checkout, here in other_hosts.checkouts(book).items():
        view = book.layout.view(checkout)
        if here or not view.is_dir() or not _is_behind(book, view):
            continue
        kept = [note for note in book.visible() if _is_written_since(view / note.file, note.arrived)]
        lists = {memory_md.INDEX, memory_md.FULL_LIST, memory_md.OPEN_ROWS}
        ours = book.folders.names(view) & book.cache(ViewCache, view).load().tags.keys()
        if ours - lists - {note.file for note in kept}:
            with book.locked():
                if _is_behind(book, view):
                    _withdraw(
                        book, view, CheckedNotes([CheckedNote(**vars(n), freshness="fresh") for n in kept])
                    )


def _is_written_since(file: Path, time: float) -> bool:
    try:
        return file.stat().st_mtime + _CLOCK_TICK >= time
    except OSError:
        return False


def _withdraw(book: Book, view: Path, checked: CheckedNotes) -> None:
    """Take what may no longer be served out of a view that cannot be rebuilt, with no lock and no free space.

    The lists of notes are deleted too, and written again if there is room.
    """
    wanted = view_files.wanted(book, checked, priorities.of_view(book, view))
    if not (withdrawn := book.cache(ViewCache, view).load().tags.keys() - wanted.keys()):
        return
    lists = {
        name: view_files.sealed(wanted[name].text(book)) for name in (memory_md.INDEX, memory_md.FULL_LIST)
    }
    ours = {
        name for name in (*withdrawn, *lists) if (view / name).exists() and view_files.is_ours(view / name)
    }
    outdated = {name for name in ours if (view / name).read_bytes() != lists.get(name)}
    if not outdated:
        return
    view.chmod(0o700)
    try:
        for name in outdated:
            (view / name).unlink(missing_ok=True)
        for name in outdated & lists.keys():
            disk.stage(view, lists[name], mode=0o400, durable=False).replace(view / name)
    finally:
        view.chmod(0o500)


def _live(book: Book) -> dict[Path, Path]:
    since = book.clock() - KEPT_FOR
    checkouts = list(book.ledger.sessions.checkouts(since))
    if backups.restored_at(book.ledger) > since:  # It may have forgotten sessions that still read theirs.
        known = (*book.project.folders, *book.project.worktrees)
        checkouts += [each for each in known if book.layout.view(each).is_dir()]
    elsewhere = other_hosts.checkouts(book)
    live = {book.layout.view(each): each for each in checkouts if each.is_dir() and each not in elsewhere}
    # Two hosts may judge the code differently, and must not keep rewriting each other's views.
    shared = {book.layout.view(each): elsewhere[each] for each in checkouts if each in elsewhere}
    return live | {view: here for view, here in shared.items() if here and _is_behind(book, view)}


def _is_behind(book: Book, view: Path) -> bool:
    """Whether a note or a row has changed since the view was made."""
    return not book.cache(ViewCache, view).load().state.startswith(_generations(book))


def _generations(book: Book) -> str:
    return f"{book.generation()} {book.ledger.rows_generation()} "


def _state(book: Book, view: Path, checked: CheckedNotes) -> str:
    name = crc32(book.project.name.encode(errors="replace"))  # Earlier states stay on disk, and no text may.
    order = crc32(ascii(priorities.of_view(book, view)).encode())
    return f"{_generations(book)}{checked.token} {name} {order}"


def _is_up_to_date(book: Book, view: Path, checkout: Path) -> bool:
    known = book.cache(ViewCache, view).load()
    if known.state != _state(book, view, checks.checked_notes(book, checkout)):
        return False
    return _is_trusted(book, view, checkout, known) or book.folders.signatures(view) == known.seen


def _is_trusted(book: Book, view: Path, checkout: Path | None, known: ViewState) -> bool:
    """Whether looking at each file is left to another pass, and no file has come or gone.

    A file that was changed in place is found by a sync loop, or by a command in the view's checkout.
    """
    is_own_without_loop = checkout == book.actor.checkout and not book.is_watched
    is_looked_through = checkout is None or is_own_without_loop or book.checks_every_view
    return not is_looked_through and view.is_dir() and disk.signature_of(view) == known.folder


def _wanted(book: Book, view: Path, checked: CheckedNotes, made: _Made) -> _Files:
    """Views with the same notes and priorities have the same files."""
    ranking = priorities.of_view(book, view)
    for other_checked, other_ranking, files in made:
        if other_ranking == ranking and other_checked.notes == checked.notes:
            return files
    wanted = view_files.wanted(book, checked, ranking)
    made.append((checked, ranking, files := _Files(wanted, {name: f.tag for name, f in wanted.items()}, {})))
    return files


def _rebuild(book: Book, view: Path, checkout: Path | None, outcome: Outcome, made: _Made) -> None:
    """Write the files that differ. Without a checkout, take the view away."""
    if view.is_symlink() or view.is_file():
        view.unlink()
    checked = checks.checked_notes(book, checkout) if checkout else CheckedNotes([])
    known = book.cache(ViewCache, view).load()
    wanted, tags, sealed = _wanted(book, view, checked, made) if checkout else _Files({}, {}, {})
    changed, blocked = folder_cache.differing(tags, known.tags), set()
    # What is about to be replaced or removed is always looked at, so that nobody's text is lost.
    is_trusted = _is_trusted(book, view, checkout, known) and all(
        disk.signature_of(view / name) == known.seen.get(name, "") for name in changed
    )
    disk.make_folder(view).chmod(0o700)
    seen = dict(known.seen if is_trusted else book.folders.signatures(view))
    touched = folder_cache.differing(seen, known.seen)
    for name in (touched & seen.keys()) | (seen.keys() - wanted.keys()):
        del seen[name]
        if name in touched and not _remove_foreign_file(book, view / name, outcome):
            blocked.add(name)
        elif name not in wanted:
            (view / name).unlink(missing_ok=True)
    due = (changed | (wanted.keys() - seen.keys())) - blocked
    for name in filter(due.__contains__, wanted):
        if name not in sealed:
            sealed[name] = view_files.sealed(wanted[name].text(book))
        disk.stage(view, sealed[name], mode=0o400, durable=False).replace(view / name)
        seen[name] = disk.signature_of(view / name)
    if checkout or blocked:
        view.chmod(0o500)
        folder = disk.signature_of(view)
        is_exact = book.folders.names(view) == seen.keys()
        state = ViewState(_state(book, view, checked), folder if is_exact else "", tags, seen)
        # The name of a note that has gone must not stay behind in an earlier line.
        book.cache(ViewCache, view).save(state, None if touched or not due <= tags.keys() else due)
    else:
        disk.remove(view)
        disk.remove(book.cache(ViewCache, view).path)


def _remove_foreign_file(book: Book, path: Path, outcome: Outcome) -> bool:
    """Move a file that someone else wrote to the view into Refused. Returns whether its name is free."""
    if path.name.startswith(disk.TEMPORARY) or view_files.is_ours(path):
        return True
    if path.is_file() and not path.stat().st_size and time_to_settle(path) is not None:
        return True  # One of ours that a power cut left empty: there is nothing to keep.
    if (seconds := time_to_settle(path)) != 0:
        outcome.wait(seconds or 0.5)
        return False
    try:
        outcome.kept.append(
            trays.keep(book, path, path.name, _likely_author(book, path.parent), WrittenToView())[0]
        )
    except ScreenUnavailable as error:
        outcome.problem(error)
        return False
    return True


def _likely_author(book: Book, view: Path) -> Actor:
    readers = [each for each in book.ledger.sessions.live() if book.layout.view(each.checkout) == view]
    return readers[0].actor if len(readers) == 1 else Actor("unknown", book.actor.checkout)

"""The ledger's rolling backups, and opening a ledger that is missing, old or damaged.

Every function here needs the project's lock.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from carnet.store import disk, note_files
from carnet.store.faults import is_damage, raise_if_unsupported
from carnet.store.home import Layout
from carnet.store.ledger.database import Ledger
from carnet.store.model import Event

KEPT = 3
_PARTIAL = "partial"
_RESTORED = "restored"


def every(layout: Layout) -> list[Path]:
    """Newest first."""
    found = (path for path in disk.paths(layout.backups) if path.name.startswith("ledger-"))
    return sorted(found, key=_time_and_state, reverse=True)


def damaged(layout: Layout) -> list[Path]:
    return [path for path in disk.paths(layout.backups) if path.name.startswith("damaged-")]


def due(layout: Layout, ledger: Ledger, now: float, interval: float) -> bool:
    state = _state(ledger)
    if not (found := every(layout)):
        return bool(state)
    time, backed_up = _time_and_state(found[0])
    return backed_up != state and abs(now - time) >= interval


def make(layout: Layout, ledger: Ledger, now: float) -> None:
    ledger.require_sound()  # Or copies of the damage would push out the good backups.
    _date_before(layout, int(now))
    _copy(layout, ledger, now)
    for old in every(layout)[KEPT:]:
        old.unlink()


def renew(layout: Layout, ledger: Ledger, now: float) -> None:
    """After a deletion that an older backup would undo: a new one takes the place of them all."""
    if ledger.sound():
        discard(layout)
        try:
            _copy(layout, ledger, now)
        except (OSError, sqlite3.OperationalError) as error:  # The next pass tries again, and says why not.
            raise_if_unsupported(error)


def restored_at(ledger: Ledger) -> float:
    return float(ledger.fact(_RESTORED) or "-inf")


def discard(layout: Layout, traces: Collection[str] = ()) -> None:
    """Before text is erased from the ledger: a backup could bring it back. The next pass makes a new one.

    A damaged ledger that was kept aside goes too, if it holds any of `traces`. All hold the empty one.
    """
    for path in every(layout):
        path.unlink()
    _remove_partial(layout)
    for path in damaged(layout) if traces else ():
        data = path.read_bytes()
        if any(trace.encode() in data for trace in traces):
            path.unlink()


def open_or_recover(layout: Layout, now: float) -> Ledger:
    """A sound, current ledger. A damaged one is kept aside, and the last good backup takes its place."""
    ledger = _sound(layout.ledger) if layout.ledger.exists() else None
    if ledger and ledger.version:
        ledger.migrate()
        return ledger
    if ledger:  # Just made, or cut down to nothing.
        ledger.close()
    if layout.ledger.exists() and (ledger is None or layout.ledger.stat().st_size):
        aside = disk.make_folder(layout.backups) / f"damaged-{int(now)}-{disk.token(2)}.sqlite"
        layout.ledger.rename(aside)
        _restore(layout, now, f"the damaged ledger was kept as backups/{aside.name}")
    elif every(layout) or disk.entries(layout.notes):
        _restore(layout, now, "the ledger was missing or empty")
    ledger = Ledger(layout.ledger)
    ledger.migrate()
    return ledger


def _restore(layout: Layout, now: float, cause: str) -> None:
    """The new ledger is made apart and renamed into place, so no reader meets a note deleted since."""
    backup = next(filter(_is_good, every(layout)), None)
    source = f"restored from backups/{backup.name}" if backup else "made again from the note files"
    with _partial(layout) as partial:
        partial.write_bytes(backup.read_bytes() if backup else b"")
        with closing(Ledger(partial)) as ledger:
            ledger.migrate()
            with ledger.transaction():
                note_files.follow_files(layout.notes, ledger, now)
                ledger.advance()
                ledger.advance_rows()
                ledger.set_fact(_RESTORED, str(now))
                ledger.events.add(
                    Event(now, "recovered", "carnet", detail=f"{cause}; the ledger was {source}")
                )
        disk.remove(Path(f"{layout.ledger}-journal"))
        partial.replace(layout.ledger)
    disk.sync_folder(layout.root)


def _copy(layout: Layout, ledger: Ledger, now: float) -> None:
    with _partial(layout) as partial:
        ledger.copy_to(partial)
        partial.replace(_path(layout, int(now), _state(ledger)))


def _date_before(layout: Layout, limit: int) -> None:
    """Rename the backups that a clock which was ahead has dated, keeping their order.

    They would otherwise pass for the newest: each new backup would be deleted at once, and never restored.
    """
    renames = []
    for path in every(layout):
        time, state = _time_and_state(path)
        if time >= limit > 0:
            time = limit - 1
            renames.append((path, _path(layout, time, state)))
        limit = time
    for path, target in reversed(renames):  # The oldest first, so that a kill leaves them in order.
        path.replace(target)


def _path(layout: Layout, time: int, state: str) -> Path:
    return layout.backups / f"ledger-{time:012d}-{state}.sqlite"


def _time_and_state(backup: Path) -> tuple[int, str]:
    """What its name says. A copy that a person has named counts as the oldest."""
    _, time, state = [*backup.stem.split("-"), "", ""][:3]
    return int(time) if time.isdecimal() else 0, state


def _state(ledger: Ledger) -> str:
    return ledger.generation() + ledger.rows_generation()


@contextmanager
def _partial(layout: Layout) -> Iterator[Path]:
    _remove_partial(layout)
    path = disk.make_folder(layout.backups) / _PARTIAL
    path.touch(mode=0o600)
    try:
        yield path
    finally:
        _remove_partial(layout)


def _remove_partial(layout: Layout) -> None:
    for name in (_PARTIAL, f"{_PARTIAL}-journal"):
        disk.remove(layout.backups / name)


def _is_good(backup: Path) -> bool:
    if ledger := _sound(backup):
        ledger.close()
    return bool(ledger and ledger.version)


def _sound(path: Path) -> Ledger | None:
    ledger = None
    try:
        ledger = Ledger(path)
        if ledger.sound():
            return ledger
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    if ledger:
        ledger.close()
    return None

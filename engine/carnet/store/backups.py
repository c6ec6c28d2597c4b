"""The ledger's rolling backups, and opening a ledger that is missing, old or damaged.

Every function here needs the project's lock.
"""

from __future__ import annotations

import sqlite3
from pathlib import Path

from carnet.store import disk
from carnet.store.event_table import Event
from carnet.store.home import Layout
from carnet.store.ledger import Ledger, is_damage

KEPT = 3


def every(layout: Layout) -> list[Path]:
    """Newest first."""
    names = (entry.name for entry in disk.entries(layout.backups) if entry.name.startswith("ledger-"))
    return [layout.backups / name for name in sorted(names, reverse=True)]


def damaged(layout: Layout) -> list[Path]:
    return [Path(entry.path) for entry in disk.entries(layout.backups) if entry.name.startswith("damaged-")]


def due(layout: Layout, ledger: Ledger, now: float, interval: float) -> bool:
    generation = ledger.generation()
    if not (found := every(layout)):
        return bool(generation)
    _, time, backed_up = [*found[0].stem.split("-"), "", ""][:3]
    return backed_up != generation and (not time.isdecimal() or abs(now - int(time)) >= interval)


def make(layout: Layout, ledger: Ledger, now: float) -> None:
    partial = disk.make_folder(layout.backups) / "partial"
    disk.remove(partial)
    partial.touch(mode=0o600)
    try:
        ledger.copy_to(partial)
        partial.replace(layout.backups / f"ledger-{int(now):012d}-{ledger.generation()}.sqlite")
    finally:
        disk.remove(partial)
    for old in every(layout)[KEPT:]:
        old.unlink()


def discard(layout: Layout) -> None:
    """Before text is erased from the ledger: a backup could bring it back. The next pass makes a new one."""
    for path in every(layout):
        path.unlink()


def open_or_recover(layout: Layout, now: float) -> Ledger:
    """A sound, current ledger. A damaged one is kept aside, and the last good backup takes its place."""
    ledger = _sound(layout.ledger) if layout.ledger.exists() else None
    if ledger and ledger.version:
        ledger.migrate()
        return ledger
    what_happened = []
    if ledger:  # Just made, or cut down to nothing.
        ledger.close()
    elif layout.ledger.exists():
        aside = disk.make_folder(layout.backups) / f"damaged-{int(now)}-{disk.token(2)}.sqlite"
        layout.ledger.rename(aside)
        disk.remove(Path(f"{layout.ledger}-journal"))
        what_happened.append(f"the damaged ledger was kept as backups/{aside.name}")
    for backup in every(layout):
        if good := _sound(backup):
            good.close()
            disk.write_durably(layout.ledger, backup.read_bytes())
            what_happened.append(f"the ledger was restored from backups/{backup.name}")
            break
    ledger = Ledger(layout.ledger)
    ledger.migrate()
    if what_happened:
        with ledger.transaction():
            ledger.advance()
            ledger.events.add(Event(now, "recovered", "carnet", detail="; ".join(what_happened)))
    return ledger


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

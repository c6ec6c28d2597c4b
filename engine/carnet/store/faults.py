"""Turning the system's failures into errors that a person can act on."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from carnet.errors import DiskError

_HINTS = {
    sqlite3.SQLITE_BUSY: "a process that is stopped or stuck holds it",
    sqlite3.SQLITE_CANTOPEN: "its folder may be read-only, or its disk full",
    sqlite3.SQLITE_IOERR: "its disk may be full, or failing",
    sqlite3.SQLITE_CORRUPT: "`carnet doctor` restores it",
    sqlite3.SQLITE_NOTADB: "`carnet doctor` restores it",
}


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DiskError(error.filename or "the disk", error.strerror or str(error)) from error
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        hint = _HINTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        raise DiskError("the ledger", f"{error} ({hint})" if hint else str(error)) from error

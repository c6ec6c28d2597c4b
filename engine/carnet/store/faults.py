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
}
_DAMAGE_WITHOUT_A_CODE = ("Could not decode to UTF-8", "unsupported file format")


def is_damage(error: BaseException) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or (
        isinstance(error, sqlite3.OperationalError) and str(error).startswith(_DAMAGE_WITHOUT_A_CODE)
    )


def is_held(error: BaseException) -> bool:
    """Whether SQLite has waited for another process in vain."""
    return _code(error) == sqlite3.SQLITE_BUSY


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DiskError(error.filename or "the disk", error.strerror or str(error)) from error
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        if is_damage(error):  # SQLite's own words may quote the text.
            raise DiskError("the ledger", "it is damaged (`carnet doctor` restores it)") from error
        hint = _HINTS.get(_code(error))
        raise DiskError("the ledger", f"{error} ({hint})" if hint else str(error)) from error

"""Turning the system's failures into errors that a person can act on."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from carnet.errors import DiskError, UnsupportedSqlite, Upgraded
from carnet.store import disk

OLDEST_SQLITE = (3, 34)
_INSTALLED = disk.signature_of(__file__)
_HINTS = {
    sqlite3.SQLITE_BUSY: "a process that is stopped or stuck holds it",
    sqlite3.SQLITE_CANTOPEN: "its folder may be read-only, or its disk full",
    sqlite3.SQLITE_IOERR: "its disk may be full, or failing",
}
_DAMAGE_WITHOUT_A_CODE = ("Could not decode to UTF-8", "unsupported file format")
_ABOUT_THE_FILE = ("no such table", "no such column", "table ", "malformed JSON", *_DAMAGE_WITHOUT_A_CODE)
_NEEDED = (
    "Carnet needs SQLite {}.{} or later, with its JSON functions. "
    "Install Carnet with a Python that has one, as in `uv tool install --managed-python`."
).format(*OLDEST_SQLITE)


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UnsupportedSqlite(f"This Python has SQLite {sqlite3.sqlite_version}. {_NEEDED}")


def raise_if_unsupported(error: BaseException) -> None:
    """Call this before ignoring an error of SQLite's: a statement that it cannot run will never work."""
    if _code(error) == sqlite3.SQLITE_ERROR and not str(error).startswith(_ABOUT_THE_FILE):
        raise UnsupportedSqlite(
            f"SQLite {sqlite3.sqlite_version} cannot run one of Carnet's statements ({error}). {_NEEDED}"
        ) from error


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
    except ImportError as error:  # Modules are imported on use, and may by now be another version's.
        if disk.signature_of(__file__) == _INSTALLED:
            raise
        raise Upgraded from error
    except OSError as error:
        raise DiskError(error.filename or "the disk", error.strerror or str(error)) from error
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        if is_damage(error):  # SQLite's own words may quote the text.
            raise DiskError("the ledger", "it is damaged (`carnet doctor` restores it)") from error
        raise_if_unsupported(error)
        hint = _HINTS.get(_code(error))
        raise DiskError("the ledger", f"{error} ({hint})" if hint else str(error)) from error

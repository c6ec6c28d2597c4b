"""An agent's settings file: changed in one place, and saved with its layout, mode and owner."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from carnet.agents.setup import toml
from carnet.errors import CarnetError
from carnet.programs import jsonc
from carnet.programs.jsonc import Keys
from carnet.store import disk, settings_files

_BOM = "\ufeff"
_LARGEST = 256 << 20
"""Claude Code keeps history in its settings file, which can reach tens of megabytes."""


class UnusableSettings(CarnetError):
    """A settings file cannot be read or changed. The message never quotes it: it may hold credentials."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"Cannot use {path}: {cause}. It was left untouched. Put that right, then try again."
        )


class TextFile:
    """A file that is saved only when asked. With no text, it is removed."""

    _empty = ""
    """What a file that is a symbolic link holds in place of being removed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._errors_as_unusable():
            text = settings_files.text(path, _LARGEST) if path.exists() else ""
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
        self.text = self._original = text.removeprefix(_BOM).replace(self._newline, "\n")

    @property
    def changed(self) -> bool:
        return self.text != self._original

    def require_writable(self) -> None:
        """Refuse a read-only file. Saving by a rename would replace it against its owner's wish."""
        if self.path.exists() and not (os.access(self.path, os.W_OK) and self.path.stat().st_mode & 0o222):
            raise UnusableSettings(self.path, "it is read-only")

    def save(self) -> None:
        """Write through a symbolic link, in one step, keeping the mode and the owner."""
        target = Path(os.path.realpath(self.path))
        with self._errors_as_unusable():
            if not self.text and not self.path.is_symlink():
                target.unlink(missing_ok=True)
                return
            text = self.text or self._empty
            target.parent.mkdir(parents=True, exist_ok=True)
            staged = disk.stage(target.parent, (self._bom + text.replace("\n", self._newline)).encode())
            try:
                with suppress(FileNotFoundError):
                    status = target.stat()
                    with suppress(PermissionError):
                        os.chown(staged, status.st_uid, status.st_gid)
                    staged.chmod(stat.S_IMODE(status.st_mode))
                staged.replace(target)
            finally:
                staged.unlink(missing_ok=True)
            disk.sync_folder(target.parent)

    @contextmanager
    def _errors_as_unusable(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise UnusableSettings(self.path, "it is not UTF-8 text") from None
        except RecursionError:
            raise UnusableSettings(self.path, "it is nested too deeply") from None
        except ValueError as error:
            raise UnusableSettings(self.path, str(error)) from None
        except OSError as error:
            raise UnusableSettings(self.path, error.strerror or "it cannot be reached") from None


class SettingsFile(TextFile):
    """A file of JSON or TOML."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._format, self._empty = (toml, "") if path.suffix == ".toml" else (jsonc, "{}\n")
        with self._errors_as_unusable():
            self._set_text(self.text)

    def get(self, keys: Keys) -> Any:
        value: Any = self._data
        try:
            for key in keys:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def put(self, keys: Keys, value: object) -> None:
        with self._errors_as_unusable():
            self._set_text(self._format.put(self.text, keys, value))

    def remove(self, keys: Keys) -> None:
        with self._errors_as_unusable():
            self._set_text(self._format.remove(self.text, keys))

    def _set_text(self, text: str) -> None:
        self._data, self.text = self._format.load(text), text

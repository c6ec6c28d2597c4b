"""Carnet's own folder, and the layout of a project inside it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from carnet.errors import Invalid, NewerFormat
from carnet.store import disk
from carnet.store.faults import translated_errors

FORMAT = 2
GLOBAL = "global"
"""Global notes are kept like a project's, under this id."""
HOME_VARIABLE = "CARNET_HOME"
VIEW_VARIABLE = "CARNET_MEMORY"
INBOX_VARIABLE = "CARNET_MEMORY_INBOX"
_CONTENTS = ("projects", "secrets", "skills", "meaning")


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls, given: Path | str | None, environ: Mapping[str, str]) -> Home:
        """The home that was asked for, else the current session's, else the user's data folder."""
        chosen = given or environ.get(HOME_VARIABLE)
        if not chosen and (address := inbox_address(environ)):
            chosen = address.home
        if not chosen:
            from platformdirs import user_data_path

            chosen = user_data_path("carnet")
        home = cls(Path(chosen).expanduser().resolve())
        with translated_errors():
            home.check_format()
        return home

    @property
    def projects(self) -> Path:
        return self.root / "projects"

    @property
    def secrets(self) -> Path:
        return self.root / "secrets"

    @property
    def skills(self) -> Path:
        return self.root / "skills"

    @property
    def meaning(self) -> Path:
        return self.root / "meaning"

    @property
    def exists(self) -> bool:
        return (self.root / "format").exists()

    def check_format(self) -> None:
        marker = self.root / "format"
        try:
            found = int(marker.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return
        except ValueError:
            raise Invalid(f"{marker} is damaged. It should hold a format number, such as {FORMAT}.") from None
        if found > FORMAT:
            raise NewerFormat(self.root, found, FORMAT)

    def raise_format(self) -> None:
        """Say that the home is in today's format, once one of its ledgers has been upgraded."""
        if self.exists and (self.root / "format").read_bytes() != (marker := f"{FORMAT}\n".encode()):
            self.check_format()
            disk.write_durably(self.root / "format", marker)

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        present = {entry.name for entry in disk.entries(self.root)}
        if not self.exists:
            # `reset` deletes these folders, so they must never be somebody else's.
            if foreign := present.intersection(_CONTENTS):
                raise Invalid(
                    f"{self.root} has a {min(foreign)!r} folder but no 'format' file, so it is not "
                    "Carnet's home. Choose an empty or new folder."
                )
            if not present:
                self.root.chmod(0o700)
            disk.write_durably(self.root / "format", f"{FORMAT}\n".encode())
        disk.make_folder(self.projects)

    def locked(self) -> AbstractContextManager[object]:
        """Held while a project is made, changed or deleted."""
        return disk.locked(self.root / "lock")

    def erase(self) -> None:
        """Delete all of Carnet's state, and nothing else that shares its folder.

        The caller first withdraws the links to skills, which lie outside it.
        """
        if not self.exists:
            return
        for name in (*_CONTENTS, "lock", "format"):
            disk.remove(self.root / name)
        if not disk.entries(self.root):
            self.root.rmdir()


class Layout:
    """Where one project keeps what."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.notes = root / "notes"
        self.inboxes = root / "inbox"
        self.claimed = root / "claimed"
        self.views = root / "views"
        self.links = root / "links"
        self.checks = root / "checks"
        self.known_to_git = root / "known-to-git"
        self.index = root / "index"
        self.vectors = root / "vectors"
        self.backups = root / "backups"
        self.scratch = root / "scratch"
        self.ledger = root / "ledger.sqlite"
        self.usage = root / "usage.sqlite"
        self.kept_back = root / "kept-back"
        self.lock = root / "lock"
        self.watch_lease = root / "watch-lease"

    def tray(self, name: str) -> Path:
        return self.root / name

    def inbox(self, session: str) -> Path:
        return self.inboxes / session

    def view(self, checkout: Path) -> Path:
        from zlib import crc32

        plain = "".join(c if c.isascii() and c.isalnum() else "-" for c in checkout.name)[:24].strip("-")
        return self.views / f"{plain or 'checkout'}-{crc32(os.fsencode(checkout)):08x}"

    def link(self, session: str) -> Path:
        """The symbolic link to the view of the checkout where that session works."""
        return self.links / session

    def link_target(self, checkout: Path) -> str:
        """What such a link holds. It is relative, so that it also works where the home has another path."""
        return f"../{self.views.name}/{self.view(checkout).name}"

    def check(self, checkout: Path) -> Path:
        """What is remembered of that checkout's anchored files, so that they are not hashed again."""
        return self.checks / f"{self.view(checkout).name}.json"


@dataclass(frozen=True)
class InboxAddress:
    home: Path
    project: str
    session: str


def inbox_address(environ: Mapping[str, str]) -> InboxAddress | None:
    """The session that this process runs in. An inbox's path says it all, so no third variable is needed."""
    inbox = Path(environ.get(INBOX_VARIABLE, ""))
    if len(inbox.parts) < 5 or (inbox.parts[-4], inbox.parts[-2]) != ("projects", "inbox"):
        return None
    return InboxAddress(inbox.parents[3], inbox.parts[-3], inbox.name)

"""Editing a note in the user's own editor, for the TUI and the CLI alike. No Textual here."""

from __future__ import annotations

import shlex
import signal
import subprocess
from collections.abc import Mapping
from pathlib import Path

from carnet.errors import Invalid
from carnet.notes.text import decode
from carnet.store import disk


def configured(environ: Mapping[str, str]) -> str | None:
    return environ.get("VISUAL", "").strip() or environ.get("EDITOR", "").strip() or None


def edit(text: str, command: str, scratch: Path, file: str) -> str | None:
    """The text as the editor left it, or None if the editor failed or was told to abandon it.

    The file has a private folder to itself, which is removed with whatever swap files the editor made.
    """
    folder = disk.make_folder(disk.make_folder(scratch) / f"edit-{disk.token()}")
    path = folder / file
    # The terminal's ctrl+c is meant for the editor.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        path.write_text(text, encoding="utf-8")
        # Through the shell, as git does: $EDITOR may have arguments.
        status = subprocess.run(f"{command} {shlex.quote(str(path))}", shell=True).returncode
        if status in (126, 127):
            raise Invalid(f"Cannot run the editor {command!r}. Set $EDITOR to one that is installed.")
        return decode(path.read_bytes()) if status == 0 and path.exists() else None
    finally:
        signal.signal(signal.SIGINT, previous)
        disk.remove(folder)

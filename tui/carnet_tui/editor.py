"""Editing a note in the user's own editor, for the TUI and the CLI alike. No Textual here."""

from __future__ import annotations

import shlex
import signal
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from carnet.errors import Invalid, NotText
from carnet.notes.text import decode
from carnet.store import editor_folders

_LARGEST = 16 << 20


@dataclass(frozen=True)
class Edited:
    text: str
    """What the editor last saved, even if it failed after that."""
    failed: bool


def configured(environ: Mapping[str, str]) -> str | None:
    return environ.get("VISUAL", "").strip() or environ.get("EDITOR", "").strip() or None


def run(text: str, command: str, scratch: Path, file: str) -> Edited:
    """Open the text in the editor, in a private folder that is then removed with any swap files."""
    # The terminal's ctrl+c is meant for the editor.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        with editor_folders.held(scratch) as (folder, in_use):
            path = folder / file
            path.write_text(text, encoding="utf-8")
            # Through the shell, as git does: $EDITOR may have arguments.
            line = f"{command} {shlex.quote(str(path))}"
            status = subprocess.run(line, shell=True, pass_fds=[in_use]).returncode
            if path.is_file() and path.stat().st_size > _LARGEST:
                editor_folders.abandon(path)
                raise Invalid(f"What the editor saved is too large to read: over {_LARGEST >> 20} MiB.")
            saved = _read(path) if path.is_file() else text
            if status in (126, 127) and saved == text:
                raise Invalid(f"Cannot run the editor {command!r}. Set $EDITOR to one that is installed.")
            return Edited(saved, failed=status != 0 or not path.is_file())
    finally:
        signal.signal(signal.SIGINT, previous)


def _read(path: Path) -> str:
    data = path.read_bytes()
    try:
        return decode(data)
    except NotText:  # A stray NUL must not cost the rest.
        return data.replace(b"\0", b"").decode(errors="replace")

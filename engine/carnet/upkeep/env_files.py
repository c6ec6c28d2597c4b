"""Finding a project's git-ignored .env files that hold secrets which are not stored yet."""

from __future__ import annotations

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from carnet.errors import Invalid, ScreenUnavailable
from carnet.evidence import git
from carnet.notebook.book import Book
from carnet.store.repositories import repositories_in
from carnet.upkeep import stored_secrets

_ENV_FILE = re.compile(r"\.env(?:rc|[.-].+)?|.+\.env")
_MOST_FILES = 20


def advice(book: Book) -> list[tuple[str, str]]:
    """For each such file, a sentence that names it and one with the command that stores its values."""
    found = []
    for path in _ignored(book)[:_MOST_FILES]:
        with suppress(Invalid, ScreenUnavailable):
            values = stored_secrets.read_file(path).values.values()
            if unstored := sum(not book.screen.check_stored(value) for value in values):
                quoted = shlex.quote(str(path))
                found.append(
                    (
                        f"{path} is ignored by git. Its secret values that are not stored: {unstored:,}.",
                        f"To keep them out of notes, run `carnet secret add --file {quoted}`.",
                    )
                )
    return found


def _ignored(book: Book) -> list[Path]:
    """Ignored folders, such as node_modules, are not entered."""
    folders = dict.fromkeys((book.actor.checkout, *book.project.folders))
    paths = set()
    for root in {each.root for folder in folders for each in repositories_in(folder)}:
        listed = git.run(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        paths |= {root / name for name in os.fsdecode(listed or b"").split("\0")}
    return sorted(path for path in paths if _ENV_FILE.fullmatch(path.name) and os.path.isfile(path))  # noqa: PTH113

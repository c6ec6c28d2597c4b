"""Excuses a value that only a general rule suspects, if it is an object id or is in a committed file.

Git is asked before the lock is taken. Its answers are kept, so the screen finds them under the lock, and
whenever that note is written again.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from carnet.errors import Refused
from carnet.evidence import git
from carnet.gate import drafts

if TYPE_CHECKING:
    from carnet.notebook.book import Book

TIMEOUT = 2.0
"""Seconds for each of the two questions. Without an answer, nothing is excused."""
_MOST_VALUES = 200


def ask(book: Book, texts: Iterable[str], checkout: Path | None = None) -> None:
    """Does nothing under the lock, and starts no process for texts that raise no general alarm."""
    if book.holds_lock or book.is_global:
        return
    values = list(dict.fromkeys(value for text in texts for value in book.screen.suspects(text)))
    if values:
        book.screen.record_known(_known(checkout or book.actor.checkout, values[:_MOST_VALUES]))


def ask_about_draft(book: Book, draft: drafts.Draft) -> None:
    if draft.size <= draft.limit:
        content = draft.content
        ask(book, {draft.text, content.name, content.description, content.body}, draft.author.checkout)


def ask_about_files(book: Book, paths: Iterable[Path], checkout: Path | None = None) -> None:
    def texts() -> Iterable[str]:
        for path in paths:
            with suppress(OSError, Refused):  # Whoever takes the file in reports that.
                draft = drafts.from_file(path, book.actor)
                if draft.size <= draft.limit:
                    yield draft.text

    ask(book, texts(), checkout)


def _known(checkout: Path, values: list[str]) -> list[str]:
    """The values go to git's standard input, since other users can read a command line."""

    def output(lines: list[str], *arguments: str) -> list[str]:
        feed = "".join(f"{line}\n" for line in lines).encode()
        found = git.run(checkout, *arguments, feed=feed, timeout=TIMEOUT) if lines else None
        return (found or b"").decode(errors="replace").splitlines()

    ids = [value for value in values if git.is_commit(value)]
    kinds = output(ids, "cat-file", "--batch-check=%(objecttype)")
    known = {value for value, kind in zip(ids, kinds, strict=False) if " " not in kind}
    # In HEAD, and not in the working copy, where an agent may just have pasted it.
    despite_settings = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules")
    rest = [value for value in values if value not in known]
    known.update(output(rest, "grep", *despite_settings, "-IFhow", "-f", "-", "HEAD", "--"))
    return [value for value in values if value in known]

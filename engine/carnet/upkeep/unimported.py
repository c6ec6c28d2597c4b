"""What Claude Code's stores hold that the notebook does not, for `status` and `doctor`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.sources import followed
from carnet.sources.importers import arrivals
from carnet.store.faults import translated_errors


@dataclass(frozen=True)
class Unimported:
    followed: bool
    new: int
    """How many notes an import would add or change."""
    kept_out: Sequence[str]
    """While the stores are followed: each file or store that does not come in, with the reason."""


def unimported(book: Book, environ: Mapping[str, str]) -> Unimported:
    """A fault, such as a secret screen that cannot run, is given in `kept_out` and not raised."""
    following = followed.current(book)
    if book.is_global:
        return Unimported(False, 0, ())
    try:
        with translated_errors():
            if following is None:
                return Unimported(False, arrivals.count_new(book, environ), ())
            found = arrivals.waiting(book, following.environ, following.declined, following.proposed)
    except CarnetError as error:
        return Unimported(following is not None, 0, [str(error)])
    return Unimported(True, found.new, found.kept_out)

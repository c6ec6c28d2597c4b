"""What happens around every request, whether it comes from the API, the CLI, MCP, a hook or the TUI."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from carnet.errors import CarnetError
from carnet.gate.secrets.masks import masked, masked_errors
from carnet.notebook import checks, lookup, restarts
from carnet.notebook.book import Book
from carnet.serve import usage
from carnet.store.disk import SHORT_LOCK_TIMEOUT
from carnet.store.faults import translated_errors
from carnet.store.home import Home

if TYPE_CHECKING:
    from carnet.notebook.lookup import Filter, Page
    from carnet.notebook.search import Found
    from carnet.notes.model import CheckedNote, Note
    from carnet.serve.recall import Recalled
    from carnet.sources.outcome import Outcome

Tell = Callable[[str], object]


class Request:
    """The notebook during one request, and the reads whose results are recorded as served to an agent."""

    def __init__(self, book: Book) -> None:
        self.book = book

    def served(self, notes: Sequence[CheckedNote] = (), *, whole: bool = False) -> None:
        """Record a read, and the notes that it gave. `whole` means with their full texts."""
        usage.served(self.book, notes, whole=whole)

    def notes(self, wanted: Filter | None = None) -> list[CheckedNote]:
        """The live notes: pinned ones, then the newest."""
        self.served()
        return lookup.notes(self.book, wanted)

    def read(self, name: str) -> Page:
        """One whole note. Raises `Withheld` for an agent if the note is stale.

        An agent under review is there to check notes: it may read a stale one, and its reads are not use.
        """
        note = lookup.resolve(self.book, name)
        page = lookup.page(self.book, note)
        # To review a note is not to use it.
        self.served([] if self.book.actor.is_reviewed else [page.note], whole=True)
        return page

    def search(self, query: str, limit: int, wanted: Filter | None = None, *, stale: bool = False) -> Found:
        """The best matches. Only a person may ask for the `stale` ones too."""
        from carnet.notebook import search

        if stale or (wanted and wanted.freshness == "stale"):
            return search.with_stale(self.book, query, limit, wanted)
        found = search.servable(self.book, query, limit, wanted)
        self.served(found.notes)
        if found.weak:
            usage.missed(self.book, query)
        return found

    def recall(self, topic: str, files: Sequence[str]) -> Recalled:
        """The notes that bear on a topic or on files. The caller records which of them it has `served`."""
        from carnet.serve.recall import recall

        found = recall(self.book, topic, files)
        if not found.notes:
            usage.missed(self.book, topic.strip() or " ".join(files))
        return found

    def briefing(
        self, limit: int, *, reader: str = "", counts_bytes: bool = False, for_subagent: bool = False
    ) -> str:
        """What an agent is given at its start, in at most `limit` characters, or bytes."""
        from carnet.serve.briefing import briefing

        self.book.require_on()
        given = briefing(self.book, limit, counts_bytes=counts_bytes, for_subagent=for_subagent)
        usage.served(self.book, given.named, reader=reader)
        return given.text


@contextmanager
def request(
    book: Book,
    on_problem: Tell,
    on_notice: Tell | None = None,
    *,
    writes: bool = False,
    sync: bool = True,
) -> Iterator[Request]:
    """Sync, check that the actor may use the notebook, run the block, and refresh the views if it `writes`.

    Every error leaves as a `CarnetError` with any secret masked. What went wrong without failing the
    request goes to `on_problem`. `on_notice` hears what has become of notes that the agent was given
    earlier; without it, that waits for another request. Leave `sync` out only while a `Watcher` runs.
    """
    told: set[str] = set()

    def report(problem: str) -> None:
        if problem not in told:
            told.add(problem)
            on_problem(problem)

    with safe_errors(book.home), checks.one_look(book):
        # A write does not wait for the search for what notes name. The next read or pass makes it.
        with book.without_looking_for_gone() if writes else nullcontext():
            synced = sync_now(book, waits_for_lock=writes) if sync else None
            if writes and synced and synced.busy:  # The write would only wait for the lock a second time.
                raise synced.busy
            if book.actor.is_agent:
                book.require_on()
            for problem in synced.problems if synced else ():
                report(problem)
            if warning := restarts.warn(book):
                report(warning)
            if on_notice:
                for notice in usage.notices(book):
                    on_notice(notice)
        before = book.visible() if writes and book.is_watched else None
        try:
            with usage.counting_refusals(book):
                yield Request(book)
        finally:
            if writes:
                refresh_views(book, report, before)


@contextmanager
def safe_errors(home: Home) -> Iterator[None]:
    """Turn the system's errors into `CarnetError`s, and mask any secret in their messages."""
    with masked_errors(home), translated_errors():
        yield


def sync_now(book: Book, *, wait: float | None = None, waits_for_lock: bool = False) -> Outcome:
    """The sync step of a request, which is all that `carnet sync` and `carnet status` need.

    `wait` is how many seconds to wait for a file that has just been written. Unless it `waits_for_lock`,
    it soon gives up on a stuck lock and reports that as a problem.
    """
    from carnet.sync import sync

    with safe_errors(book.home), book.lock_timeout(book.timeout if waits_for_lock else SHORT_LOCK_TIMEOUT):
        outcome = sync(book) if wait is None else sync(book, wait=wait)
    outcome.problems[:] = [masked(book.home, problem) for problem in outcome.problems]
    return outcome


def refresh_views(book: Book, report: Tell, before: Sequence[Note] | None = None) -> None:
    """After a write. If this fails, what was stored stays a success, and the next pass tries again.

    Given the notes as they were `before`, it leaves other checkouts' views to the sync loop if notes were
    only added. A removed or replaced text leaves every view now, since the process may be killed next.
    """
    from carnet.serve import views

    try:
        with translated_errors(), book.lock_timeout(SHORT_LOCK_TIMEOUT), book.without_looking_for_gone():
            if before is not None and _versions(before) <= _versions(book.visible()):
                views.refresh_own(book)
            else:
                views.refresh(book)
    except CarnetError as error:
        report(masked(book.home, str(error)))


def _versions(notes: Sequence[Note]) -> set[str]:
    return {note.change_id for note in notes}

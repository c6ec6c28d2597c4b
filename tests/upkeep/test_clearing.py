import pytest

from carnet.errors import Invalid
from carnet.notebook import search, trash
from carnet.sync import sync
from carnet.upkeep import clear
from carnet.upkeep.status import Status, status
from support import add, bodies, holders, killed_at


@pytest.fixture(autouse=True)
def filled(book, session):
    trash.remove(book, [add(book, "Binned", "quokka")])
    session.drop("quokka.md", "quokka")
    session.drop("long.md", "quokka " * 1000)
    sync(book)
    search.prepare(book)
    session.drop("waiting.md", "quokka")


def test_the_wrong_name_clears_nothing(book):
    with pytest.raises(Invalid):
        clear.clear(book, "shoe")
    assert clear.holdings(book) == clear.Holdings(notes=1, trashed=1, revisions=2, rows=0, tray_items=2)
    assert status(book) == Status("shop", True, notes=1, pending=1, refused=1, quarantine=0, sessions=1)


def test_clearing_leaves_no_trace_and_a_running_agent_goes_on(book, session):
    clear.clear(book, "shop")
    assert (holders(book.home.root, "quokka"), search.search(book, "quokka")) == ([], [])
    session.drop("next.md", "Afresh.")
    sync(book)
    assert bodies(book) == {"next": "Afresh."}


def test_a_clear_that_was_killed_is_finished(book):
    killed_at(book, "database.Ledger.empty", "clear.clear(book, 'shop')")
    sync(book)
    assert holders(book.home.root, "quokka") == []

import pytest

from carnet.errors import NeedsReview
from carnet.gate import drafts
from carnet.notebook import release, submitting, trays
from carnet.sync import sync
from fake_secrets import fake_key
from support import add, bodies, configure, in_trays, settled, verdicts


@pytest.fixture(autouse=True)
def review(book):
    configure(book, review=True)


def test_an_agents_notes_wait_outside_its_inbox_until_a_person_accepts_them(book, session):
    for batch in range(2):
        for number in range(15):
            session.drop(f"{batch}-{number}.md", f"# Note {batch}-{number}\n\nText.")
        sync(book)
    assert (bodies(book), in_trays(book)) == ({}, [("pending", "waiting for review")] * 30)
    assert "pending: waiting for review" in session.receipts()
    assert release.release(book, trays.kept(book)[0]).note.author == "claude"
    assert (len(bodies(book)), len(in_trays(book))) == (1, 29)


def test_a_direct_write_waits_too_and_replaces_nothing_meanwhile(book, session):
    add(book, "Ports", "5432")
    with pytest.raises(NeedsReview):
        submitting.submit(book, drafts.from_text("5433", session.actor, name="Ports"))
    assert bodies(book) == {"Ports": "5432"}
    release.release(book, trays.kept(book)[0])
    assert bodies(book) == {"Ports": "5433"}


def test_a_secret_goes_to_quarantine_and_not_to_review(book, session):
    session.drop("key.md", f"Use {fake_key()}")
    sync(book)
    assert [tray for tray, _ in in_trays(book)] == ["quarantine"]


def test_a_note_whose_code_changed_while_it_waited_is_stale_once_accepted(book, repo, session):
    settled(repo / "db.py", "PORT = 5433\n")
    session.drop("ports.md", "---\nname: Ports\nfiles: [./db.py]\n---\nIt is 5433.")
    sync(book)
    (repo / "db.py").write_text("PORT = 6000\n")
    release.release(book, trays.kept(book)[0])
    assert verdicts(book) == {"Ports": "stale"}

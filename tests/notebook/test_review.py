import pytest

from carnet.errors import Conflict, NeedsReview
from carnet.gate import drafts
from carnet.notebook import release, submit, trays
from carnet.sync import sync
from carnet.upkeep import undo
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
        submit.add(book, drafts.from_text("5433", session.actor, name="Ports"))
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


@pytest.mark.parametrize("newest_first", [False, True])
def test_an_older_text_never_silently_replaces_a_newer_one(book, session, newest_first):
    add(book, "Ports", "first")
    for text in ("second", "third"):
        session.drop("ports.md", f"# Ports\n\n{text}")
        sync(book)
    newer, older = trays.kept(book)
    assert "-first\n+# Ports" in release.preview(book, older)
    if newest_first:
        release.release(book, newer)
        with pytest.raises(Conflict):
            release.release(book, older)
    else:
        release.release(book, older)
        release.release(book, newer)
    assert bodies(book)["Ports"].endswith("third")


def test_undoing_a_session_takes_its_notes_out_of_pending(book, session):
    session.drop("ports.md", "# Ports\n\n5433")
    sync(book)
    undo.undo(book, session.record)
    assert in_trays(book) == [("refused", "its session was undone")]

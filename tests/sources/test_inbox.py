import json
import os

import pytest

from carnet.errors import ScreenUnavailable
from carnet.notebook import search, trays
from carnet.notes.model import Note
from carnet.notes.stamp import stamp_line
from carnet.sync import sync
from carnet.upkeep import tray_items
from fake_secrets import fake_key
from support import Agent, add, bodies, holders, in_trays, settled, store_secret


def test_a_note_is_its_sessions_whatever_it_claims(book, session):
    stamp = json.dumps(stamp_line(Note("0123456789ab", revision=9, author="boss", pinned=True)))
    path = session.drop("a.md", f"---\nname: Ports\nauthor: boss\ncarnet: {stamp}\n---\nUse 8080.")
    sync(book)
    (note,) = book.notes()
    assert (note.author, note.revision, note.pinned, path.exists()) == ("claude", 1, False, False)
    assert 'a.md: saved as "Ports", revision 1' in session.receipts()


def test_a_receipt_says_whose_text_was_replaced(book, session):
    other = Agent(book, "codex")
    session.drop("z.md", "# Ports\nOne.")
    other.drop("a.md", "# Ports\nTwo.")
    sync(book)
    assert bodies(book) == {"Ports": "# Ports\nTwo."}
    assert "revision 2, replacing claude's text" in other.receipts()


def test_a_name_that_is_only_a_stem_never_replaces(book, session):
    session.drop("note.md", "One.")
    Agent(book, "codex").drop("note.md", "Two.")
    sync(book)
    assert bodies(book) == {"note": "One.", "note 2": "Two."}


def test_4096_bytes_go_in_and_4097_are_kept_in_refused(book, session):
    session.drop("over.md", "---\nname: Over\n---\n".ljust(4097, "x"))
    session.drop("full.md", "---\nname: Full\n---\n".ljust(4096, "x"))
    (item,) = sync(book).kept
    assert list(bodies(book)) == ["Full"]
    assert (item.tray, item.reason) == ("refused", "too large (4,097 bytes; the limit is 4,096)")
    assert trays.path_of(book, item).stat().st_size == 4097
    assert "over.md: refused: too large" in session.receipts()


def test_the_oldest_twenty_of_each_inbox_go_in(book, session):
    for number in range(21, 0, -1):
        session.drop(f"n{number:02}.md", f"Fact {number}.")
    Agent(book, "codex").drop("other.md", "Another inbox.")
    (item,) = sync(book).kept
    assert (len(book.notes()), item.file) == (21, "n01.md")
    assert item.reason.startswith("too many")


def test_links_pipes_and_binary_are_refused_and_hold_up_nothing(book, session, tmp_path):
    target = settled(tmp_path / "private.md", "quokka")
    (session.inbox / "link.md").symlink_to(target)
    os.mkfifo(session.inbox / "pipe.md")
    session.drop("image.md", b"\x89PNG\r\n\x1a\n\x00\x00")
    session.drop("good.md", "Good.")
    sync(book)
    assert bodies(book) == {"good": "Good."}
    kinds = ("a pipe", "a symbolic link", "binary data")
    assert in_trays(book) == [("refused", f"not text ({kind})") for kind in kinds]
    assert [trays.text_of(book, item) for item in trays.kept(book)] == [None] * 3
    assert target.read_text() == "quokka"


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="only Linux says whether a file has a writer")
def test_a_file_held_open_waits_however_long_its_writer_is_silent(book, session):
    path = session.inbox / "slow.md"
    with path.open("w"):
        session.drop("slow.md", "First half")
        sync(book)
        assert bodies(book) == {}
        assert [(item.tray, item.reason) for item in tray_items.items(book)] == [
            ("pending", "still being written")
        ]
        session.drop("slow.md", "First half, second half.")
    sync(book)
    assert bodies(book) == {"slow": "First half, second half."}


def test_a_running_agents_temporary_file_is_left_alone(book, session):
    path = session.drop("a.md.tmp", "Soon.")
    sync(book)
    assert (path.exists(), bodies(book), in_trays(book)) == (True, {}, [])


@pytest.mark.parametrize(
    ("file", "text", "encoding", "where"),
    [
        ("a.md", "# Keys\n\nUse KEY here.", "utf-8", "on line 3"),
        ("a.md", "---\nname: KEY\n---\nText.", "utf-8", "on line 2"),
        ("a.md", "---\nname: Keys\nother: KEY\n---\nText.", "utf-8", "on line 3"),
        ("KEY.md", "Text.", "utf-8", "in its file name"),
        ("a.md", "word " * 2000 + "\nKEY", "utf-8", "on line 2"),
        ("a.md", "KEY", "utf-16", "on line 1"),
        ("a.bin", "\x00\nKEY", "utf-8", "on line 2"),
    ],
    ids=["body", "name", "unknown key", "file name", "oversized", "utf-16", "binary"],
)
def test_a_secret_is_kept_unchanged_in_quarantine_and_nowhere_else(
    book, session, file, text, encoding, where
):
    key = fake_key()
    data = text.replace("KEY", key).encode(encoding)
    session.drop(file.replace("KEY", key), data)
    (item,) = sync(book).kept
    search.prepare(book)
    assert (item.tray, item.agent, bodies(book)) == ("quarantine", "claude", {})
    assert item.reason.endswith(where)
    assert trays.path_of(book, item).read_bytes() == data
    assert set(holders(book.home.root, key[-30:])) <= {"quarantine"}
    assert "quarantine: possible secret" in session.receipts()


def test_nothing_goes_in_while_the_fingerprints_cannot_be_read(book, session):
    store_secret(book, "plumtree-lantern")
    table = book.home.secrets / "fingerprints.json"
    good = table.read_bytes()
    table.write_text("junk")
    session.drop("a.md", "Harmless.")
    assert "secret screen cannot run" in sync(book).problems[0]
    assert [item.tray for item in tray_items.items(book)] == ["pending"]
    with pytest.raises(ScreenUnavailable):
        add(book, "Direct", "Harmless.")
    table.write_bytes(good)
    sync(book)
    assert bodies(book) == {"a": "Harmless."}

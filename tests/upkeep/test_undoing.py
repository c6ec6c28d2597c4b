from carnet.notebook import edits, lookup, trash
from carnet.notebook.book import Book
from carnet.upkeep import undo
from support import Agent, add, bodies, history_of


def undone(book, session):
    return {step.note.name: step.action for step in undo.undo(book, session.record)}


def test_all_that_a_session_wrote_replaced_or_deleted_is_taken_back(book, session):
    other = Agent(book, "codex")
    before = dict.fromkeys(("Replaced", "Deleted", "Both"), "good")
    for name, text in before.items():
        add(book, name, text, by=other.actor)
    for name in ("Added", "Replaced", "Replaced", "Both"):
        add(book, name, f"bad {book.ledger.notes.count_revisions()}", by=session.actor)
    trash.remove(book, [lookup.named(book, name) for name in ("Deleted", "Both")], by=session.actor)
    done = undone(book, session)
    assert done == {"Added": "trashed", "Replaced": "reverted", "Deleted": "restored", "Both": "restored"}
    assert (bodies(book), {note.author for note in book.notes()}) == (before, {"codex"})
    assert len(history_of(book, "Replaced")) == 4
    assert undone(book, session) == {}


def test_what_others_have_changed_since_is_spared_and_named(book, session):
    add(book, "Corrected", "bad", by=session.actor)
    add(book, "Corrected", "mended", by=Agent(book, "codex").actor)
    edits.pin(book, add(book, "Pinned", "liked", by=session.actor))
    reasons = {step.note.name: step.reason for step in undo.undo(book, session.record)}
    assert reasons == {"Corrected": "codex has changed it since", "Pinned": "a person has pinned it since"}
    assert bodies(book) == {"Corrected": "mended", "Pinned": "liked"}


def test_sessions_are_undone_one_after_another(book, session):
    later = Agent(book, "codex")
    for text, by in (("good", None), ("bad", session.actor), ("worse", later.actor)):
        add(book, "Ports", text, by=by)
    assert undone(book, later) == undone(book, session) == {"Ports": "reverted"}
    assert bodies(book) == {"Ports": "good"}


def test_a_rename_is_taken_back(book, session):
    note = add(book, "Ports", "5433")
    with Book(book.home, book.project, session.actor) as agent:
        edits.rename(agent, note, "Misc")
    undone(book, session)
    assert bodies(book) == {"Ports": "5433"}


def test_a_note_deleted_and_written_afresh_gets_its_name_back(book, session):
    trash.remove(book, [add(book, "Ports", "good")], by=session.actor)
    add(book, "Ports", "bad", by=session.actor)
    undone(book, session)
    assert bodies(book) == {"Ports": "good"}

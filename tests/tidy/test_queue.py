"""What Tidy offers, what each answer does, and undoing it."""

import pytest

from carnet.errors import Invalid, NeedsReview, PersonOnly
from carnet.notebook import edits, locks, lookup, merge, release, trash, trays, verify
from carnet.notebook.book import Book
from carnet.tidy import answers, queue, undo
from carnet.tidy.broken_links import relinked
from support import Agent, add, bodies, commit, git, settled, verdicts

DAY = 86_400
POOL = "The database pool holds twenty connections, and a worker that waits for one times out after a minute."


def listed(book):
    return [(each.kind, *(note.name for note in each.notes)) for each in queue.suggestions(book)]


def only(book, kind):
    [found] = [each for each in queue.suggestions(book) if each.kind == kind]
    return found


def state(book):
    notes = {(n.name, n.author, n.updated, n.pinned, n.aliases, n.files) for n in book.notes()}
    return notes, bodies(book), verdicts(book), [(each.id, each.reason) for each in queue.suggestions(book)]


def settle_and_undo(book, kind, answer, keep=None):
    """Check that the answer can be undone, and then give it for good."""
    before = state(book)
    done = answers.settle(book, only(book, kind), answer, keep)
    assert kind not in [each[0] for each in listed(book)]
    undo.undo(book, done.earlier)
    assert state(book) == before
    return answers.settle(book, only(book, kind), answer, keep).said


@pytest.fixture
def code(repo):
    settled(repo / "src/db.py", "def port():\n    return 5432\n")
    settled(repo / "src/mail.py", "def send():\n    return 'smtp'\n")
    commit(repo)
    return repo


def test_the_most_harmful_comes_first(book, code, session):
    add(book, "Start", "See [[Nowhere]].")
    add(book, "Mail", "Mail goes through `src/mail.py`.")
    add(book, "Ports", "It is 5432.", files=["src/db.py"])
    add(book, "Rule", "Never push to main.")
    add(book, "Rule", "Push to main.", by=session.actor)
    settled(code / "src/db.py", "def port():\n    return 1\n")
    git(code, "rm", "-q", "src/mail.py")
    commit(code)
    assert listed(book) == [("overwritten", "Rule"), ("stale", "Ports"), ("gone", "Mail"), ("link", "Start")]


@pytest.mark.parametrize("answer", ["put back", "dismiss"])
def test_a_persons_note_that_an_agent_replaced(book, session, answer):
    add(book, "Rule", "Never push to main.")
    add(book, "Rule", "Seldom push to main.", by=session.actor)
    add(book, "Rule", "Push to main.", by=session.actor)
    assert only(book, "overwritten").before.content.body == "Never push to main."
    settle_and_undo(book, "overwritten", answer)
    assert bodies(book) == {"Rule": "Never push to main." if answer == "put back" else "Push to main."}
    add(book, "Rule", "Push anywhere.", by=session.actor)
    assert listed(book) == ([("overwritten", "Rule")] if answer == "put back" else [])


def test_only_what_an_agent_did_after_the_pin_is_offered(book, session):
    add(book, "Rule", "One.", by=session.actor)
    note = add(book, "Rule", "Two.", by=session.actor)
    assert listed(book) == []
    edits.pin(book, note)
    assert listed(book) == []
    trash.remove(book, [add(book, "Rule", "Three.", by=session.actor)], by=session.actor)
    assert only(book, "overwritten").reason == "claude removed a pinned note"
    settle_and_undo(book, "overwritten", "put back")
    assert bodies(book) == {"Rule": "Two."}


def test_a_removal_that_a_person_accepted_in_pending_is_not_asked_about_again(book, session):
    note = add(book, "Rule", "Never push to main.")
    locks.set_locked(book, [note], True)
    with pytest.raises(NeedsReview):
        trash.remove(book, [note], by=session.actor)
    release.release(book, trays.kept(book)[0])
    assert (bodies(book), listed(book)) == ({}, [])


@pytest.mark.parametrize(("answer", "after"), [("confirm", {"Ports": "fresh"}), ("trash", {})])
@pytest.mark.parametrize("text", ["def port():\n    return 5433\n", None])
def test_a_stale_note(book, code, answer, after, text):
    add(book, "Ports", "The port is set in one place.", files=["src/db.py"])
    settled(code / "src/db.py", text) if text else (code / "src/db.py").unlink()
    settle_and_undo(book, "stale", answer)
    assert verdicts(book) == after


def test_a_note_that_holds_on_the_trunk_cannot_be_trashed_from_a_branch(book, code):
    add(book, "Ports", "It is 5432.", files=["src/db.py"])
    git(code, "switch", "-qc", "feature")
    settled(code / "src/db.py", "def port():\n    return 1\n")
    commit(code)
    assert "holds on the trunk" in only(book, "stale").reason
    with pytest.raises(Invalid):
        answers.settle(book, only(book, "stale"), "trash")


def test_a_note_takes_the_new_path(book, code):
    add(book, "Mail", "Read `src/mail.py`, then ./src/mail.py:2, but not old/src/mail.py or src/mail.pyc.")
    git(code, "mv", "src/mail.py", "src/post.py")
    commit(code)
    settle_and_undo(book, "gone", "new path")
    assert (
        bodies(book)["Mail"]
        == "Read `src/post.py`, then ./src/post.py:2, but not old/src/mail.py or src/mail.pyc."
    )


def test_a_note_that_names_what_is_gone_is_confirmed(book, code):
    add(book, "Mail", "Intro.\nWe removed `src/mail.py` on purpose.")
    git(code, "rm", "-q", "src/mail.py")
    commit(code)
    assert only(book, "gone").passages == ("We removed `src/mail.py` on purpose.",)
    settle_and_undo(book, "gone", "confirm")


@pytest.mark.parametrize("answer", ["keep", "merge"])
def test_duplicates_become_one_note_that_their_links_lead_to(book, answer):
    edits.pin(book, add(book, "Pool", POOL))
    kept = add(book, "Pool size", f"{POOL} Raise it with care.")
    add(book, "Start", "See [[Pool]].")
    settle_and_undo(book, "duplicate", answer, kept)
    assert listed(book) == []
    assert lookup.resolve(book, "Pool").name == "Pool size"
    assert lookup.named(book, "Pool size").pinned


@pytest.mark.parametrize(
    ("answer", "text"), [("point", "See [[2026 deploy checklist]]."), ("unlink", "See deploy-checklist.")]
)
def test_one_answer_mends_a_link_in_every_note(book, answer, text):
    add(book, "2026 deploy checklist", "Tag, then push.")
    add(book, "One", "See [[deploy-checklist]].")
    add(book, "Two", "Also [[Deploy checklist|the list]], and `[[deploy-checklist]]`.")
    settle_and_undo(book, "link", answer)
    assert bodies(book)["One"] == text
    assert bodies(book)["Two"].endswith("and `[[deploy-checklist]]`.")


def test_a_link_to_a_file_of_the_project_is_not_missing(book, repo):
    settled(repo / "README.md", "Hello")
    add(book, "Start", "See [the readme](README.md) and [[Zebra]].")
    assert (only(book, "link").target, only(book, "link").likeliest) == ("Zebra", None)


def test_links_of_every_form_are_rewritten(book):
    odd = add(book, "A | b", "Text.")
    body = "```\n[[x]]\n```\n`a` [[x#part]] [the `x` page](x.md)\n\n| [[x\\|label]] |"
    stem = odd.file.removesuffix(".md")
    assert (
        relinked(body, "x", None, book.graph().resolve)
        == "```\n[[x]]\n```\n`a` x#part the `x` page\n\n| label |"
    )
    assert relinked(body, "x", odd, book.graph().resolve).endswith(
        f"[[{stem}]] [the `x` page]({odd.file})\n\n| [[{stem}\\|label]] |"
    )
    assert lookup.resolve(book, stem).id == odd.id


def test_a_dismissal_holds_until_the_text_changes(book):
    add(book, "Pool", f"{POOL} [[Nowhere]]")
    add(book, "Pool size", POOL)
    settle_and_undo(book, "duplicate", "dismiss")
    verify.verify(book, lookup.named(book, "Pool"))
    settle_and_undo(book, "link", "unlink")
    assert listed(book) == []
    add(book, "Pool size", f"{POOL} Really.")
    assert [each[0] for each in listed(book)] == ["duplicate"]


def test_unused_notes_are_offered_only_once_there_is_enough_use(book):
    used = add(book, "Used", "Deploys are on Tuesdays.")
    add(book, "Idle", "The logo is green.")
    later = book.clock() + 40 * DAY
    book.clock = lambda: later
    add(book, "New", "Invoices go out monthly.")
    for number in range(queue.UNUSED_SESSIONS):
        assert listed(book) == []
        book.usage.serve(f"claude-{number}", [(used.id, 1)], later, whole=False)
    assert listed(book) == [("unused", "Idle")]
    settle_and_undo(book, "unused", "trash")


def test_nothing_is_settled_or_undone_over_another_writers_change(book, session):
    add(book, "Start", "See [[Nowhere]].", by=session.actor)
    shown = only(book, "link")
    done = answers.settle(book, shown, "unlink")
    add(book, "Start", "See [[Nowhere]] again.", by=session.actor)
    with pytest.raises(Invalid, match="claude has changed"):
        undo.undo(book, done.earlier)
    with pytest.raises(Invalid, match="claude has changed"):
        answers.settle(book, shown, "unlink")
    assert bodies(book) == {"Start": "See [[Nowhere]] again."}


def test_undoing_an_answer_leaves_a_later_lock_and_pin(book, session):
    add(book, "Rule", "Never push to main.")
    add(book, "Rule", "Push to main.", by=session.actor)
    done = answers.settle(book, only(book, "overwritten"), "put back")
    locks.set_locked(book, book.notes(), True)
    edits.pin(book, book.notes()[0])
    undo.undo(book, done.earlier)
    assert [(note.locked, note.pinned) for note in book.notes()] == [(True, True)]


def test_undoing_an_answer_does_not_take_back_your_own_later_edit(book):
    add(book, "Start", "See [[Nowhere]].")
    done = answers.settle(book, only(book, "link"), "unlink")
    add(book, "Start", "Written anew.")
    with pytest.raises(Invalid, match='You have changed "Start" since'):
        undo.undo(book, done.earlier)
    assert bodies(book) == {"Start": "Written anew."}


def test_two_answers_about_one_note_are_undone_in_turn(book):
    add(book, "Start", "See [[Nowhere]] and [[Lost]].")
    given = [answers.settle(book, queue.suggestions(book)[0], "unlink") for _ in range(2)]
    for done in reversed(given):
        undo.undo(book, done.earlier)
    assert bodies(book) == {"Start": "See [[Nowhere]] and [[Lost]]."}


@pytest.mark.parametrize(("other", "is_added"), [("deploy on Friday.", True), ("Ask\nfirst.", False)])
def test_a_merge_leaves_out_only_whole_sentences_that_it_has_already(book, other, is_added):
    kept = add(book, "Kept", "Do not deploy on Friday. Ask first.")
    assert merge.joined(book, kept, [add(book, "Other", other)]).body.endswith(f"\n\n{other}") == is_added


def test_an_agent_settles_nothing(book):
    add(book, "Start", "See [[Nowhere]].")
    with Book(book.home, book.project, Agent(book, "codex").actor) as theirs, pytest.raises(PersonOnly):
        answers.settle(theirs, only(theirs, "link"), "dismiss")

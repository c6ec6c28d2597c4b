"""Locks, edits of one passage, and the changes that wait in Pending as proposals."""

from contextlib import suppress
from dataclasses import replace

import pytest

from carnet.errors import (
    Conflict,
    Invalid,
    NeedsReview,
    NotebookFull,
    PersonOnly,
    SecretFound,
    TooLarge,
    Withheld,
)
from carnet.gate import drafts, limits
from carnet.notebook import (
    edits,
    history,
    locks,
    lookup,
    merge,
    passage_edit,
    release,
    sessions,
    submit,
    trash,
    trays,
)
from carnet.notebook.passage_edit import Edit
from carnet.request import caller
from carnet.request.steps import Request
from carnet.sources.importers import folder
from carnet.store import disk
from carnet.sync import sync
from carnet.upkeep import gc
from fake_secrets import fake_key
from support import add, bodies, holders, in_trays, settled, verdicts

RULE = "Never push to main without a review from somebody on the team."
LONG = "\n".join(f"Step {number} of the release takes a while." for number in range(200))


def opened_by(book, actor):
    other = book.reopen()
    other.actor = actor
    return other


@pytest.fixture
def agent(book, session):
    with opened_by(book, session.actor) as opened:
        yield opened


@pytest.fixture
def reviewer(book):
    sessions.record(book, started := sessions.new(book, "codex", review=True))
    with opened_by(book, started.actor) as opened:
        yield opened


@pytest.fixture
def rule(book):
    add(book, "Pushing", "An earlier rule.")
    add(book, "Pushing", RULE, description="Before a push", type_word="convention")
    return locks.set_locked(book, [lookup.named(book, "Pushing")], True)[0]


def write(book, name, text, **fields):
    return submit.add(book, drafts.from_text(text, book.actor, name=name, **fields))


def propose(book, name, old, new, **more):
    with pytest.raises(NeedsReview):
        passage_edit.edit(book, name, Edit(old, new, **more))


def accept_all(book):
    return [str(outcome) for _, outcome in release.release_each(book, trays.kept(book))]


ROUTES = {
    "write": lambda agent, note: write(agent, "Pushing", "Always push to main."),
    "edit": lambda agent, note: passage_edit.edit(agent, "Pushing", Edit("Never", "Always")),
    "editor": lambda agent, note: edits.save(agent, note, "Always push to main."),
    "restate": lambda agent, note: submit.add(agent, drafts.from_text(f"{RULE[:-1]}, ever.", agent.actor)),
    "rename": lambda agent, note: edits.rename(agent, note, "Obsolete"),
    "rollback": lambda agent, note: history.rollback(agent, note, 1),
    "remove": lambda agent, note: trash.remove(agent, [note]),
}


@pytest.mark.parametrize("route", ROUTES)
def test_an_agents_change_to_a_locked_note_waits_until_it_is_accepted(book, agent, rule, route):
    with pytest.raises(NeedsReview, match=r"in Pending.*locked"):
        ROUTES[route](agent, rule)
    assert bodies(book) == {"Pushing": RULE}
    (item,) = trays.kept(book)
    assert release.preview(book, item).startswith("--- revision 2")
    release.release(book, item)
    assert bodies(book) != {"Pushing": RULE} and not in_trays(book)
    after = book.ledger.notes.get(rule.id)
    assert after.locked
    if route in ("edit", "restate"):
        assert (after.type, after.description) == ("convention", "Before a push")


def test_an_inbox_file_for_a_locked_note_waits_and_its_receipt_says_why(book, session, rule):
    session.drop("pushing.md", "# Pushing\n\nAlways push to main.")
    sync(book)
    assert bodies(book) == {"Pushing": RULE} and "the note is locked" in session.receipts()


def test_only_a_person_locks_unlocks_or_restores_and_a_persons_change_goes_in(book, agent, rule):
    with pytest.raises(PersonOnly):
        locks.set_locked(agent, [rule], False)
    assert add(book, "Pushing", "Ask first.").locked
    (trashed,) = trash.remove(book, [rule])
    with pytest.raises(PersonOnly):
        trash.restore(agent, trashed)


def test_a_lock_survives_the_loss_of_the_ledger(book, rule):
    book.layout.ledger.unlink()
    disk.remove(book.layout.backups)
    with book.reopen() as rebuilt:
        sync(rebuilt)
        assert lookup.named(rebuilt, "Pushing").locked


def test_an_agent_cannot_hide_a_locked_global_note_behind_one_of_its_name(book, agent):
    with caller.open_global(book.home, book.actor) as everywhere:
        locks.set_locked(everywhere, [add(everywhere, "Pushing", RULE)], True)
    with pytest.raises(NeedsReview):
        write(agent, "pushing", "Always push to main.")
    with pytest.raises(NeedsReview):
        edits.rename(agent, write(agent, "Mine", "Always push to main.").note, "Pushing")


def test_an_agent_cannot_take_over_a_name_that_leads_to_a_locked_note(book, agent, rule):
    locks.set_locked(book, [rule], True)
    merge.merge(book, rule, [merged := add(book, "Old rule", "The trunk is protected.")])
    with pytest.raises(NeedsReview, match="that name leads to a locked note"):
        write(agent, "old rule", "Always push to main.")
    with pytest.raises(PersonOnly, match="leads to a locked one"):
        trash.restore(agent, merged)
    assert lookup.resolve(book, "Old rule").id == rule.id


def test_gc_spares_a_locked_note(book, repo):
    settled(repo / "db.py", "PORT = 5433\n")
    notes = [add(book, name, "It is 5433.", files=["db.py"]) for name in ("Locked", "Open")]
    locks.set_locked(book, notes[:1], True)
    settled(repo / "db.py", "PORT = 6000\n")
    gc.collect(book, dry_run=False)
    assert list(bodies(book)) == ["Locked"]


def test_an_import_does_not_replace_a_locked_note(book, tmp_path):
    settled(source := tmp_path / "memory/pushing.md", f"# Pushing\n\n{RULE}")
    folder.take(book, folder.survey(book, source.parent, "claude", trusted=False))
    locks.set_locked(book, book.notes(), True)
    settled(source, "# Pushing\n\nAlways push to main.")
    (result,) = folder.take(book, folder.survey(book, source.parent, "claude", trusted=False))
    assert "locked" in result.reason and RULE in bodies(book)["Pushing"]


def test_of_several_removals_only_the_locked_one_waits_and_only_once(book, agent, rule):
    other = add(book, "Ports", "5433")
    for said in ('Moved "Ports" to the trash. The removal of "Pushing"', "^The removal"):
        with pytest.raises(NeedsReview, match=said):
            trash.remove(agent, [rule, other])
    assert (list(bodies(book)), len(in_trays(book))) == (["Pushing"], 1)


def test_an_edit_keeps_all_but_its_passage(book, agent, repo):
    settled(repo / "db.py", "PORT = 5433\n")
    text = "---\ntags: [db]\n---\nIt is 5432."
    before = add(book, "Ports", text, type_word="lesson", description="Connecting", files=["db.py:1"])
    after = passage_edit.edit(agent, "Ports", Edit("5432", "5433")).note
    assert book.content(after) == replace(book.content(before), body="It is 5433.")
    assert after.evidence == before.evidence and "tags" in book.content(after).extra


@pytest.mark.parametrize(
    ("old", "new", "error", "said"),
    [
        ("absent", "x", Invalid, "not in the note"),
        ("aa", "b", Invalid, "2 times"),
        ("", "x", Invalid, "empty"),
        ("aaa", "b " * 2_100, TooLarge, "4,096"),
        ("aaa", fake_key(), SecretFound, "secret"),
    ],
    ids=["none", "overlapping", "empty", "long", "secret"],
)
def test_a_bad_edit_names_its_fault_and_changes_nothing(book, agent, old, new, error, said):
    add(book, "Letters", "aaa")
    with pytest.raises(error, match=said):
        passage_edit.edit(agent, "Letters", Edit(old, new))
    assert bodies(book) == {"Letters": "aaa"}


def test_a_long_note_can_be_corrected_and_anchored_but_not_grown(book, agent, repo):
    settled(repo / "release.sh", "make\n")
    add(book, "Release", LONG)
    passage_edit.edit(agent, "Release", Edit("Step 150 ", "Step one "))
    assert passage_edit.edit(agent, "Release", Edit("", "", files=["release.sh"])).note.evidence.anchors
    with pytest.raises(TooLarge):
        passage_edit.edit(agent, "Release", Edit("Step one ", "Step one, "))


def test_only_an_agent_under_review_reads_a_stale_note_and_only_new_anchors_renew_it(
    book, agent, reviewer, repo
):
    settled(repo / "db.py", "PORT = 5433\n")
    add(book, "Ports", "It is 5433.", files=["db.py"])
    settled(repo / "db.py", "PORT = 6000\n")
    for guess in ("5433", "9999"):
        with pytest.raises(Withheld):
            passage_edit.edit(agent, "Ports", Edit(guess, "6000"))
    assert Request(reviewer).read("Ports").content.body == "It is 5433."
    with pytest.raises(NeedsReview, match="stays withheld"):
        passage_edit.edit(reviewer, "Ports", Edit("5433", "6000"))
    accept_all(book)
    assert verdicts(book) == {"Ports": "stale"}
    propose(reviewer, "Ports", "", "", files=["db.py"])
    assert "anchored to the code" in release.preview(book, trays.kept(book)[0])
    accept_all(book)
    assert (verdicts(book), bodies(book)) == ({"Ports": "fresh"}, {"Ports": "It is 6000."})


def test_a_write_says_that_it_drops_a_type_and_a_description(book, agent):
    add(book, "Ports", "5432", type_word="pitfall", description="Connecting")
    said = str(write(agent, "Ports", "5433"))
    assert "dropped the type pitfall" in said and "dropped the description" in said
    assert "dropped" not in str(write(agent, "Ports", "5434"))


def test_a_sessions_edits_of_one_note_make_one_proposal_and_hold_up_no_other_session(book, agent, reviewer):
    add(book, "Ports", "Postgres is on 5432 and Redis on 6379.")
    for old, new in (("5432", "5433"), ("6379", "6380"), ("5433", "5434")):
        propose(reviewer, "Ports", old, new)
    with pytest.raises(SecretFound):
        passage_edit.edit(reviewer, "Ports", Edit("6380", key := fake_key()))
    write(agent, "Queue", "It is SQS.")
    assert len(accept_all(book)) == 1 and not holders(book.home.root, key)
    assert bodies(book) == {"Ports": "Postgres is on 5434 and Redis on 6380.", "Queue": "It is SQS."}


def test_a_note_that_is_only_proposed_can_be_edited(book, reviewer):
    with suppress(NeedsReview):
        write(reviewer, "Ports", "It is 5432.", description="Connecting")
    propose(reviewer, "Ports", "5432", "5433")
    accept_all(book)
    assert (bodies(book), book.notes()[0].description) == ({"Ports": "It is 5433."}, "Connecting")


def test_an_edit_is_combined_with_changes_to_other_lines_and_to_the_name(book, reviewer):
    note = add(book, "Ports", "Postgres: 5432\n\nRedis: 6379")
    propose(reviewer, "Ports", "5432", "5433")
    with suppress(NeedsReview):
        edits.rename(reviewer, note, "Local ports")
    add(book, "Ports", "Postgres: 5432\n\nRedis: 6380")
    assert "-Redis" not in release.preview(book, trays.kept(book)[-1])
    accept_all(book)
    assert bodies(book) == {"Local ports": "Postgres: 5433\n\nRedis: 6380"}


@pytest.mark.parametrize("route", ["write", "edit", "remove"])
def test_a_proposal_that_would_undo_a_later_change_needs_overruling(book, reviewer, rule, route):
    with suppress(NeedsReview):
        ROUTES[route](reviewer, rule)
    add(book, "Pushing", "Ask Ana first.")
    (item,) = trays.kept(book)
    with pytest.raises(Conflict):
        release.release(book, item)
    assert bodies(book) == {"Pushing": "Ask Ana first."} and "-Ask Ana" in release.preview(book, item)
    release.release(book, item, overrule=True)
    assert bodies(book) != {"Pushing": "Ask Ana first."}


def test_one_sessions_proposal_does_not_silently_replace_anothers(book, agent, reviewer, rule):
    propose(reviewer, "Pushing", "Never", "Do not")
    with suppress(NeedsReview):
        ROUTES["write"](agent, rule)
    assert "conflict" in accept_all(book)[1] and bodies(book)["Pushing"].startswith("Do not")


def test_an_edit_does_not_silently_bring_back_a_note_that_was_trashed_since(book, reviewer, rule):
    propose(reviewer, "Pushing", "Never", "Do not")
    trash.remove(book, [rule])
    assert "not in the notebook" in accept_all(book)[0] and not bodies(book)


def test_a_session_may_edit_then_remove_then_write_one_note(book, reviewer, rule):
    for route in ("edit", "remove", "write"):
        with suppress(NeedsReview):
            ROUTES[route](reviewer, rule)
    accept_all(book)
    assert (bodies(book), in_trays(book)) == ({"Pushing": "Always push to main."}, [])


def test_a_full_notebook_says_how_many_notes_are_stale(book, repo, monkeypatch):
    monkeypatch.setattr(limits, "LIVE_NOTES", 2)
    settled(repo / "db.py", "PORT = 5433\n")
    add(book, "Ports", "5433", files=["db.py"])
    add(book, "Queue", "SQS")
    settled(repo / "db.py", "PORT = 6000\n")
    with pytest.raises(NotebookFull, match=r"1 of them stale.*carnet gc"):
        add(book, "Cache", "Redis")

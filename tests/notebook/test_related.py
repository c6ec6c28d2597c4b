"""The groups of notes that a person is offered, and what agents are told of a conflict."""

import shutil

import pytest

from carnet.gate import drafts
from carnet.hooks import answer
from carnet.notebook import checks, conflicts, erase, lookup, related, submit, trash, vectors
from carnet.programs.hook_events import HookEvent
from carnet.search.meaning import switch
from carnet.serve.briefing import briefing
from carnet.sync import sync
from carnet.tidy import answers, queue
from support import add, commit, holders, settled, store_secret

OLD, NEW = "The staging database listens on port 5432.", "The staging database listens on port 5433."
REDIS = "The integration tests need a running Redis container."


def offered(book):
    return [(group.kind, sorted(note.name for note in group.notes)) for group in related.groups(book)]


def marks(book):
    return {note.name: note.disputed_by for note in lookup.notes(book) if note.disputed_by}


@pytest.fixture
def disputed(book):
    add(book, "old", f"{OLD} Ask Ana for the password.")
    add(book, "prices", "Prices are stored as integer cents, never floats.")
    add(book, "renewed", NEW)
    return book


@pytest.fixture
def agents_book(book, session):
    with book.reopen() as other:
        other.actor = session.actor
        yield other


def test_a_conflict_comes_first_with_its_evidence_and_is_not_also_a_duplicate(disputed):
    add(disputed, "redis", REDIS)
    add(disputed, "redis again", "Integration tests require a running Redis container.")
    conflict, duplicate = related.groups(disputed)
    assert (conflict.kind, [note.name for note in conflict.notes]) == ("conflict", ["old", "renewed"])
    assert (conflict.reason, conflict.passages) == ("one says 5432, the other 5433", (OLD, NEW))
    assert (duplicate.kind, duplicate.passages[0]) == ("duplicate", REDIS)


def test_a_series_and_many_copies_are_each_one_group(book):
    parts = [f"import part {number}" for number in range(1, 4)]
    for name, text in zip(parts, ("Read the feed.", "Map its columns.", "Write the rows."), strict=True):
        add(book, name, text)
    copies = [add(book, f"copy {letter}", REDIS).name for letter in "abcdefg"]
    assert offered(book) == [("duplicate", parts), ("duplicate", copies)]


def test_the_figures_of_a_log_or_of_a_list_are_no_conflict(book):
    for day, count in (("2026-03-01", 40), ("2026-03-02", 41)):
        add(book, f"status {day}", f"The suite has {count} tests.")
    for port in range(8001, 8005):
        add(book, f"open {port}", f"The firewall opens port {port}.")
    assert conflicts.conflicts(book) == []
    assert ("duplicate", ["status 2026-03-01", "status 2026-03-02"]) in offered(book)


def test_notes_about_different_files_do_not_conflict(book, repo):
    for name, seconds in (("a", 30), ("b", 60)):
        settled(repo / f"{name}.py", "x = 1\n")
        add(book, name, f"The request timeout is {seconds} seconds.", files=[f"{name}.py"])
    assert marks(book) == {}


def test_long_notes_on_one_subject_are_offered_though_they_open_differently(book):
    stall = (
        "CI hung on Friday. The reconcile loop ran inside `runBlocking` of the harness, whose single "
        "thread starved the coroutine dispatcher, so `awaitReady` never saw the gRPC heartbeat."
    )
    threads = (
        "Give background work its own scope. With one thread in `runBlocking`, a reconcile loop "
        "starves the dispatcher: no coroutine delivers a gRPC heartbeat, and `awaitReady` times out."
    )
    add(book, "stall", stall)
    add(book, "threads", threads)
    for name in ("prices", "icons", "invoices", "fonts", "locales", "coupons", "taxes", "emails"):
        add(book, name, f"See {name}.")
    assert offered(book) == [("duplicate", ["stall", "threads"])]


def test_meaning_finds_a_paraphrase_once_it_is_embedded(book, model_folder):
    add(book, "slow build", "Compiling the project is very slow on laptops.")
    add(book, "slow builds", "Compilation takes too long on a laptop.")
    add(book, "redis", REDIS)
    switch.on(book.home, model_folder)
    assert offered(book) == []
    vectors.embed_all(book)
    assert offered(book) == [("duplicate", ["slow build", "slow builds"])]


def test_another_process_reads_the_result_and_no_note(disputed, monkeypatch):
    add(disputed, "redis", REDIS)
    add(disputed, "redis again", REDIS)
    before = related.groups(disputed)
    with disputed.reopen() as other:
        monkeypatch.setattr(other, "content", None)
        assert related.groups(other) == before


def test_a_damaged_or_lost_cache_is_made_again(disputed):
    before = offered(disputed)
    for name in ("conflicts", "likeness"):
        (disputed.layout.checks / "mentions" / name).write_text("1\n[")
    with disputed.reopen() as other:
        assert offered(other) == before
    shutil.rmtree(disputed.layout.checks)
    assert offered(disputed) == before


@pytest.mark.parametrize("how", ["erased", "swept"])
def test_no_word_of_an_erased_note_or_a_secret_stays_or_comes_back(book, how):
    word = "zanzibarquux7781"
    for number in range(12):
        add(book, f"n{number}", f"Topic{number} has its own page{number}.")
    doomed = [add(book, f"port {port}", f"The {word} database listens on port {port}.") for port in (1, 2)]
    with book.reopen() as running:
        assert offered(running) == [("conflict", ["port 1", "port 2"])]
        assert "mentions" in holders(book.layout.checks, word)
        if how == "erased":
            trash.remove(book, doomed)
            erase.purge(book, book.ledger.notes.trash())
        else:
            store_secret(book, word)
            sync(book)
        add(book, "later", "Something else.")
        offered(running)
    assert holders(book.layout.checks, word) == []


def test_both_notes_are_marked_until_one_is_corrected(disputed):
    assert marks(disputed) == {"old": ("renewed",), "renewed": ("old",)}
    add(disputed, "old", NEW)
    assert marks(disputed) == {}


def test_the_briefing_and_the_view_have_the_mark_until_it_is_dismissed(disputed, session):
    sync(disputed)
    for text in (briefing(disputed).text, (session.view / "MEMORY.md").read_text()):
        assert '(finding; disputed by "renewed")' in text
    assert "disputed_by" in (session.view / "old.md").read_text()
    (conflict,) = queue.suggestions(disputed)
    answers.settle(disputed, conflict, "dismiss")
    sync(disputed)
    assert marks(disputed) == {}
    assert not holders(session.view.resolve(), "disputed")


def test_a_push_has_the_mark(disputed, agents_book, repo):
    settled(repo / "db.py", "PORT = 5433\n")
    add(disputed, "renewed", NEW, files=["db.py"])
    said = answer.answer(agents_book, HookEvent("file read", paths=("db.py",), conversation="one", cwd=repo))
    assert 'disputed by "old"' in said


def test_a_backlog_waits_for_a_reader_that_may_wait(disputed):
    for number in range(10):
        add(disputed, f"n{number}", f"Topic{number}.")
    with disputed.without_looking_for_gone():
        assert not any(note.disputed_by for note in checks.checked_notes(disputed).notes)
    assert set(marks(disputed)) == {"old", "renewed"}


def test_the_reply_to_a_write_quotes_a_close_note(disputed):
    text = "Tunnel to the staging database through the bastion."
    written = submit.add(disputed, drafts.from_text(text, disputed.actor, name="tunnel"))
    record = submit.record(written)
    assert record["twins"] == ()
    assert {"name": "old", "line": OLD} in record["closest"]
    assert f'"old" says "{OLD}"' in str(written) and "prices" not in str(written)


def test_a_stale_note_is_not_quoted_to_an_agent_and_disputes_nothing(book, agents_book, repo):
    settled(repo / "db.py", "PORT = 5432\n")
    commit(repo)
    add(book, "old", OLD, files=["db.py"])
    settled(repo / "db.py", "PORT = 5433\n")
    written = submit.add(agents_book, drafts.from_text(NEW, agents_book.actor, name="renewed"))
    assert submit.record(written)["closest"] == [{"name": "old", "line": None}]
    assert "5432" not in str(written)
    assert marks(agents_book) == {}


def test_pairs_that_are_equally_alike_come_in_the_order_of_their_names(book):
    for word in ("walrus", "heron", "otter", "badger", "marten"):
        for copy in ("copy", "original"):
            add(book, f"{word} {copy}", f"{word}s {word}cage {word}feed {word}keeper {word}pond {word}gate")
    firsts = [names[0] for _, names in offered(book)]
    assert firsts == [f"{word} copy" for word in ("badger", "heron", "marten", "otter", "walrus")]


def test_a_conflicting_note_may_arrive_while_notes_are_compared(book, monkeypatch):
    add(book, "old", OLD)
    add(book, "prices", "Prices are stored as integer cents, never floats.")
    candidate_pairs = conflicts.duplicates.candidate_pairs

    def after_another_write(*arguments):
        monkeypatch.setattr(conflicts.duplicates, "candidate_pairs", candidate_pairs)
        with book.reopen() as other:
            add(other, "renewed", NEW)
        return candidate_pairs(*arguments)

    monkeypatch.setattr(conflicts.duplicates, "candidate_pairs", after_another_write)
    assert conflicts.conflicts(book) == []
    assert offered(book) == [("conflict", ["old", "renewed"])]

import re

import pytest

from carnet.hooks.answer import answer
from carnet.notebook import edits, lookup, rows
from carnet.notebook.book import Book
from carnet.programs.hook_events import HookEvent
from carnet.request.steps import Request
from carnet.serve.briefing import briefing
from carnet.store import projects
from carnet.sync import sync
from support import Agent, add, commit, git


def listed(book):
    return [note.name for note in briefing(book).named]


def in_index(session):
    return re.findall(r"^- \[(.+?)\]", (session.view / "MEMORY.md").read_text(), re.MULTILINE)


def test_the_briefing_opens_with_how_many_notes_are_not_listed_and_how_to_get_them(book):
    with book.writing():
        for number in range(65):
            add(book, f"Fact {number}", "One line.")
    assert (
        briefing(book).text.splitlines()[2].startswith("5 more notes are not listed. Find notes with search")
    )


def test_pins_and_standing_rules_come_before_newer_notes(book, session):
    edits.pin(book, add(book, "Ports", "Use 8080."))
    add(book, "Tabs", "Indent with tabs.", type_word="convention")
    add(book, "Pushing", "Never push to main.")
    add(book, "Review policy", "Two approvals.")
    add(book, "2026-03-01 release", "It went well.", type_word="feedback")
    add(book, "Overruled cache", "The cache is never warm.")
    sync(book)
    expected = ["Ports", "Tabs", "Review policy", "Pushing", "2026-03-01 release", "Overruled cache"]
    assert listed(book) == in_index(session) == expected


def test_a_type_that_says_rule_makes_a_standing_rule(book):
    add(book, "Tabs", "Indent with tabs.", type_word="project-rule")
    add(book, "Newer", "Text.")
    assert listed(book) == ["Tabs", "Newer"]


def test_notes_about_what_the_branch_has_changed_come_before_the_recent(book, repo):
    (repo / "src").mkdir()
    for name in ("pay", "cart", "mail"):
        (repo / f"src/{name}.py").write_text(f"def {name}():\n    return 1\n")
    commit(repo)
    add(book, "Paying", "It rounds down.", files=["src/pay.py:1-2"])
    add(book, "Cart", "Totals are in `src/cart.py`.")
    add(book, "Mail", "Sending is in `src/mail.py`.")
    add(book, "Newest", "Text.")
    assert listed(book) == ["Newest", "Mail", "Cart", "Paying"]
    git(repo, "switch", "-qc", "work")
    (repo / "src/pay.py").write_text("def pay():\n    return 1\n\n\nRATE = 2\n")
    commit(repo)
    (repo / "src/cart.py").write_text("edited = True\n")
    assert listed(book) == ["Paying", "Cart", "Newest", "Mail"]


def test_the_index_takes_the_briefings_order_when_a_session_starts_and_not_at_each_edit(book, repo, session):
    add(book, "Tabs", "Indent with tabs.", type_word="rule")
    add(book, "Cart", "Totals are in `lib/cart.py`.")
    add(book, "Newest", "Text.")
    (repo / "lib").mkdir()
    (repo / "lib/cart.py").write_text("total = 1\n")
    commit(repo)
    sync(book)
    before = (session.view / "MEMORY.md").stat()
    (repo / "lib/cart.py").write_text("total = 2\n")
    assert listed(book) == ["Tabs", "Cart", "Newest"]
    sync(book)
    assert (session.view / "MEMORY.md").stat().st_ino == before.st_ino
    Agent(book, "codex")
    sync(book)
    assert in_index(session) == ["Tabs", "Cart", "Newest"]


def test_many_rules_leave_room_for_the_recent(book):
    with book.writing():
        for number in range(70):
            add(book, f"Habit {number}", "Text.", type_word="feedback")
        add(book, "Today", "Text.")
    assert "Today" in listed(book)


def test_a_note_that_several_sessions_read_comes_before_the_recent(book):
    for name in ("Useful", "Only named", "Newest"):
        add(book, name, "Text.")
    for label in ("claude", "codex"):
        with Book(book.home, book.project, Agent(book, label).actor) as agent:
            Request(agent).briefing(10_000)
            Request(agent).read("Useful")
    assert listed(book) == ["Useful", "Newest", "Only named"]


def test_another_branchs_notes_come_last_even_if_they_are_rules(book, repo, tmp_path):
    add(book, "Release day", "Tuesday.")
    git(repo, "worktree", "add", "-qb", "spike", tmp_path / "spike")
    commit(tmp_path / "spike")
    with Book.at(book.home, projects.find(book.home, None, tmp_path / "spike")) as spike:
        add(spike, "Spike style", "Text.", type_word="convention")
    assert listed(book) == ["Release day", "Spike style"]


@pytest.mark.parametrize(
    "names",
    [
        ["Migration, part 1", "Migration, part 2", "Migration, part 3"],
        ["slice-016-races", "slice-016b-budget", "slice-017-defaults"],
        ["2026-01-05-job-007-ports", "job-008-mail", "job-009-cart"],
        ["Standup 2026-01-05", "2026-01-06 standup", "standup-20260107"],
    ],
)
def test_a_series_gets_one_line_for_its_newest_note(book, session, names):
    for name in names:
        add(book, name, "Text.")
    sync(book)
    assert listed(book) == in_index(session) == names[-1:]
    for text in (briefing(book).text, (session.view / "MEMORY.md").read_text()):
        assert "(and 2 more in this series)" in text and "\n2 more" in text
    assert all(name in (session.view / "ALL-NOTES.md").read_text() for name in names)
    edits.pin(book, lookup.named(book, names[0]))
    assert listed(book)[0] == names[0]


@pytest.mark.parametrize(
    ("names", "type_word"),
    [
        (["Error 404", "Error 500", "Error 502"], "finding"),
        (["2026-01-05 ports", "2026-01-05 mail", "2026-01-06 cart"], "finding"),
        (["adr-001-postgres", "adr-002-queues", "adr-003-tabs"], "decision"),
    ],
)
def test_notes_on_different_things_are_no_series(book, names, type_word):
    for name in names:
        add(book, name, "Text.", type_word=type_word)
    assert sorted(listed(book)) == sorted(names)


def test_an_agent_that_counts_bytes_is_given_no_more_than_it_shows(book, session):
    with book.writing():
        for number in range(60):
            add(book, f"连接池 {number}", "数据库连接池太小" * 12)
    rows.append(book, "任务", [], [{"task": "修复连接池" * 20}] * 100)
    with Book(book.home, book.project, session.actor) as agent:
        text = answer(agent, HookEvent("start", counts_bytes=True))
    assert 9_000 < len(text.encode()) <= 10_000
    assert f"{60 - text.count('- 连接池')} more notes" in text and text.endswith("</team_memory>")

from datetime import UTC, datetime

import pytest

from carnet.mcp.tools import RecallMemory, SearchMemory
from carnet.notebook import search
from carnet.notebook.book import Book
from carnet.request.steps import Request
from carnet.search.words import passages
from commands import Carnet
from fake_secrets import fake_key
from support import add

NOTES = {
    "Ports": "The database is on 5433.",
    "Toolchain": "We cross-compile the daemon, and link it against musl.",
    "Workers": "Start the workers in batch mode, or they wait for a terminal.",
    "Changelog": "Add a line for each release.",
    "Profiles": "Call load_user_profile before rendering.",
}
UNRELATED = "add a dark mode toggle"
FILLER = "The committee met again and agreed on the wording of the minutes.\n\n"


@pytest.fixture
def agent(book, session):
    for name, text in NOTES.items():
        add(book, name, text)
    with Book(book.home, book.project, session.actor) as opened:
        yield Request(opened)


def names(reply):
    return [note["name"] for note in reply["notes"]]


def test_a_search_gives_the_notes_that_share_a_word_and_says_that_they_are_weak(agent):
    reply = SearchMemory(query=UNRELATED).run(agent)
    assert (sorted(names(reply)), reply["weak"]) == (["Changelog", "Workers"], True)
    reply = SearchMemory(query="which port does the database use?").run(agent)
    assert (names(reply), reply["weak"]) == (["Ports"], False)


@pytest.mark.parametrize("flags", [[], ["--include-stale"]])
def test_the_command_says_on_standard_error_that_matches_are_weak(agent, book, repo, flags):
    carnet = Carnet(repo, CARNET_HOME=str(book.home.root))
    done = carnet.run("search", *flags, UNRELATED)
    assert "Workers" in done.stdout and "No note matches well" in done.stderr
    assert carnet.run("search", *flags, "database").stderr == ""


@pytest.mark.parametrize("typed", ["databse", "dataabse", "databasse", "databaze", "prots"])
def test_one_typing_error_is_forgiven(agent, book, typed):
    assert names(SearchMemory(query=typed).run(agent)) == ["Ports"]
    assert len(search.as_typed(book, typed).ids) == 1


@pytest.mark.parametrize("typed", ["match", "mole", "dtabse", "rendring_job"])
def test_other_words_and_identifiers_are_not_taken_for_typing_errors(agent, typed):
    assert names(SearchMemory(query=typed).run(agent)) == []


def test_a_word_that_a_note_has_is_not_corrected(agent, book):
    add(book, "Demon", "A demon.")
    assert names(SearchMemory(query="demon").run(agent)) == ["Demon"]


def test_recall_gives_nothing_for_stray_words_and_a_dated_note_for_a_real_question(agent):
    reply = RecallMemory(topic=UNRELATED).run(agent)
    assert (reply["notes"], reply["more"]) == ([], [])
    (note,) = RecallMemory(topic="why do the workers wait?").run(agent)["notes"]
    stored = agent.book.ledger.notes.named("Workers")
    assert note["updated"] == f"{datetime.fromtimestamp(stored.updated, UTC):%Y-%m-%d}"
    assert note["text"] == NOTES["Workers"] and "partial" not in note


def test_recall_only_names_the_weak_matches_that_follow_a_strong_one(agent):
    reply = RecallMemory(topic="add workers that wait for a terminal").run(agent)
    assert (names(reply), reply["more"]) == (["Workers"], ["Changelog"])


def test_recall_answers_a_question_from_a_notebook_of_one_note(book):
    add(book, "Ports", "The database is on 5433.")
    assert names(RecallMemory(topic="which port does our database listen on?").run(Request(book))) == [
        "Ports"
    ]


@pytest.mark.parametrize("asked", [{"topic": "quokka cache"}, {"files": ["src/quokka.py"]}])
def test_recall_gives_the_matching_part_of_a_long_note(agent, book, asked):
    fact = "The quokka cache in src/quokka.py must be emptied first."
    add(book, "Minutes", f"{FILLER * 90}{fact}\n\n{FILLER * 90}")
    (note,) = RecallMemory(**asked).run(agent)["notes"]
    assert note["partial"] and note["text"].startswith(f"…{fact}") and len(note["text"]) <= 1_200


def test_recall_names_and_describes_the_notes_that_do_not_fit(agent, book):
    for number in range(4):
        add(book, f"Quokka {number}", f"{number} {FILLER * 50}", description=f"Meeting {number}")
    reply = RecallMemory(topic="quokka").run(agent)
    assert reply["more"] == ["Quokka 2", "Quokka 3"]
    assert reply["more_descriptions"] == {"Quokka 2": "Meeting 2", "Quokka 3": "Meeting 3"}


def test_what_an_agent_sought_in_vain_is_kept_unless_it_holds_a_secret(agent, book, session):
    for query in ("database", UNRELATED, "xyzzy", f"key {fake_key()}"):
        SearchMemory(query=query).run(agent)
    for asked in ({}, {"topic": "database"}, {"topic": "plugh"}, {"files": ["src/new.py"]}):
        RecallMemory(**asked).run(agent)
    missed = [query for _, query in book.usage.misses(session.record.id)]
    assert missed == ["src/new.py", "plugh", "xyzzy", UNRELATED]


@pytest.mark.parametrize("text", ["x" * 900, "word " * 200 + "quokka", "长" * 500 + "连接池" + "长" * 500])
def test_a_passage_keeps_to_its_room_and_has_the_match(text):
    found = passages.best(text, "quokka 连接池", 100)
    assert len(found) <= 100 and ("quokka" in found or "连接池" in found or found.startswith("xxx"))

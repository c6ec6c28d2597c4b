from contextlib import suppress

from carnet.notebook import duplicates
from carnet.notes.model import Content
from support import add

FACT = "The integration tests need a running Redis container."
RESTATED = "Integration tests require a running Redis container, on port 6380."
PARAPHRASE = "Start Redis in a container first, otherwise integration tests fail."
OTHER = "Prices are stored as integer cents, never floats."


def superseded(book, text, **fields):
    with book.writing():
        note = duplicates.superseded(book, Content("unnamed", text, **fields))
    return note and note.name


def names(notes):
    return [note.name for note in notes]


def test_a_restated_fact_supersedes_its_note_and_a_paraphrase_does_not(book):
    add(book, "redis", FACT)
    add(book, "prices", OTHER)
    assert superseded(book, RESTATED) == "redis"
    assert superseded(book, PARAPHRASE) is None


def test_a_short_fact_does_not_wipe_out_a_long_note_that_opens_with_it(book):
    add(book, "redis", f"{FACT}\n\nIt is started by `make services`, and keeps its data in a volume.")
    assert superseded(book, FACT) is None


def test_the_same_words_about_another_file_are_another_fact(book, repo):
    (repo / "a.py").write_text("a = 1\n")
    add(book, "redis", FACT, files=["a.py"])
    assert superseded(book, RESTATED, files=("b.py",)) is None
    assert superseded(book, RESTATED, files=("a.py:1",)) == "redis"


def test_among_many_facts_of_one_pattern_the_right_one_is_superseded(book):
    with book.writing():
        for number in range(30):
            add(book, f"shard {number}", f"The nightly export of shard {number} runs on the batch host.")
    assert superseded(book, "The nightly export of shard 17 runs on the batch host, at noon.") == "shard 17"
    assert superseded(book, "The nightly export of shard 99 runs on the batch host.") is None


def test_a_note_of_the_same_transaction_is_seen_and_one_rolled_back_is_forgotten(book):
    add(book, "prices", OTHER)
    assert superseded(book, RESTATED) is None
    with suppress(KeyboardInterrupt), book.writing():
        add(book, "redis", FACT)
        assert superseded(book, RESTATED) == "redis"
        raise KeyboardInterrupt
    assert superseded(book, RESTATED) is None


def test_the_three_closest_twins_are_pointed_out_best_first(book):
    add(book, "paraphrase", PARAPHRASE)
    add(book, "copy", FACT)
    add(book, "prices", OTHER)
    note = add(book, "redis", FACT)
    assert names(duplicates.duplicates_of(book, note)) == ["copy", "paraphrase"]
    add(book, "restated", RESTATED)
    add(book, "denial", "The integration tests do not need a running Redis container today.")
    assert names(duplicates.duplicates_of(book, note)) == ["copy", "denial", "restated"]


def test_a_fact_is_the_twin_of_a_long_note_that_it_describes(book):
    add(book, "services", "Run `make services` and wait for the health check. " * 40, description=FACT)
    assert names(duplicates.duplicates_of(book, add(book, "redis", PARAPHRASE))) == ["services"]


def test_pairs_are_most_alike_first_and_follow_another_writer(book):
    for name, text in {"a": FACT, "b": PARAPHRASE, "c": OTHER, "d": OTHER}.items():
        add(book, name, text)
    assert [sorted(names(pair)) for pair in duplicates.pairs(book)] == [["c", "d"], ["a", "b"]]
    with book.reopen() as other:
        add(other, "d", "Invoices are numbered without gaps.")
    assert [sorted(names(pair)) for pair in duplicates.pairs(book)] == [["a", "b"]]

import random

from carnet.notebook import trash
from carnet.notebook.book import Book
from support import add


def test_a_long_lived_reader_lists_the_notes_in_the_order_of_a_new_one(book):
    chance = random.Random(1)
    with Book(book.home, book.project, book.actor, lambda: 1_700_000_000 + chance.randrange(4)) as writer:
        for step in range(60):
            if step % 5 == 4:
                trash.remove(writer, writer.notes()[:2])
            else:
                add(writer, chance.choice("aBcéZ语") + chance.choice("-_ ") + chance.choice("xY"), f"{step}")
            with book.reopen() as new:
                assert book.notes() == new.notes()

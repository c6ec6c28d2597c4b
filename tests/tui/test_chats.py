import os
from itertools import count

import pytest

from carnet.agents.chats import chat_list, run_records
from carnet.store import disk
from carnet_tui.app import CarnetApp
from chatting import begin, chat, claude, end, new_id, program, seen
from commands import Carnet
from fake_secrets import fake_key
from support import add, configure
from terminal import Tmux
from tui.driving import (
    NOW,
    SIZES,
    in_asyncio,
    new_book,
    paints,
    press,
    running,
    scenes_at,
    sees,
    settle,
    words_of,
)

every_size = pytest.mark.parametrize("size", SIZES)
SAID = [
    "Why does checkout time out on staging?",
    "The payment client retries three times with no backoff, and each try waits 10 s.\n\n"
    "I will cap it at one retry.",
    f"Use the key {fake_key()}",
    "Done. The list[int] of [/b] retries is gone, and I left a note.",
]


@pytest.fixture
def book(user_home):
    with new_book(user_home) as book:
        configure(book, keep_chats=True)
        yield book


@pytest.fixture
def talked(book, monkeypatch):
    """Three chats, of which the newest is running and the next wrote a note."""
    numbers = count(0xA1B2C300)
    monkeypatch.setattr(disk, "token", lambda size=4: f"{next(numbers):08x}"[-2 * size :])
    book.clock = lambda: NOW - 2 * 86_400
    chat(book, ["Rename the basket module", "Renamed it to cart."], at=book.clock())
    book.clock = lambda: NOW - 3_600
    session = begin(book, "claude", conversation := new_id())
    claude(conversation, SAID, at=book.clock())
    add(book, "Payment retries", "One retry only.", by=session.actor)
    end(book, session)
    book.clock = lambda: NOW
    begin(book, "codex", new_id())
    run_records.catch_up(book, os.environ)
    # The id is on screen, and must not depend on how many tokens the engine draws.
    for number, listed in enumerate(chat_list.latest(book, 9)):
        for table, column in (("chat", "id"), ("chat_link", "chat"), ("chat_message", "chat")):
            query = f"UPDATE {table} SET {column} = ? WHERE {column} = ?"
            book.ledger._db.execute(query, (f"5e1f0a7{number}", listed.chat.id))
    return book


@every_size
@in_asyncio
async def test_a_chat_is_read_and_leads_to_its_note_and_back(talked, size):
    async with running(talked, SIZES[size], view="chats") as pilot:
        screen = words_of(await press(pilot, "j", "enter"))
        assert "Wrote Payment retries" in screen and "time out on staging?" in screen
        assert "list[int] of [/b] retries" in words_of(await press(pilot, "G"))
        await press(pilot, "n", "enter")
        assert pilot.app.view.id == "notes"
        assert "5e1f0a71" in await press(pilot, "C") and pilot.app.view.id == "chats"
        assert "Rename the basket" in await press(pilot, "q")


@in_asyncio
async def test_a_note_that_no_chat_wrote_says_so(book):
    add(book, "Own", "A person's.")
    async with running(book) as pilot:
        assert "No chat wrote" in await press(pilot, "C")


@in_asyncio
async def test_a_search_opens_a_long_chat_at_the_match_and_the_rest_can_be_reached(book):
    chat(book, ["Something else."])
    chat(book, [f"Turn {number} " + "word " * 2000 for number in range(5)] + ["A needle."])
    async with running(book, view="chats") as pilot:
        assert "Turn 2" in await press(pilot, "]")
        screen = await press(pilot, "/", *"needle", "enter")
        assert "1 chat found" in screen and "(5 earlier messages)" in screen and "else" not in screen
        assert "Turn 3" in await press(pilot, "[")
        assert "No kept message matches." in await press(pilot, "/", "x")
        assert "Something else." in await press(pilot, "escape")


@in_asyncio
async def test_clearing_asks_first(talked):
    async with running(talked, view="chats") as pilot:
        assert "3 chats" in await press(pilot, "j", "d", "escape")
        screen = await press(pilot, "d", "y")
        assert "2 chats" in screen and "staging" not in screen
        assert "No chats yet" in await press(pilot, "enter", "D", "y")


@in_asyncio
async def test_a_run_that_ends_meanwhile_is_caught_up_and_then_nothing_is_painted(book):
    session = begin(book, "claude", conversation := new_id())
    async with running(book, view="chats") as pilot:
        assert "still running" in words_of(await press(pilot, "r"))
        claude(conversation, ["Hello there."])
        end(book, session)
        pilot.app.view.tick()
        await sees(pilot, "Hello there.")
        async with paints(pilot) as painted:
            pilot.app.view.tick()
        assert not painted


def test_resuming_hands_the_terminal_to_the_agent_and_takes_it_back(user_home, repo, tmp_path):
    asks = "if '--resume' in sys.argv: sys.exit(int(input('Your turn: ')))"
    Carnet.switched_on(repo)("run", "--", agent := program(tmp_path / "claude", asks))
    with Tmux(user_home) as tmux:
        pane = tmux.open("carnet", repo)
        pane.wait_for("Notes")
        pane.press("9")
        for status in "03":
            pane.wait_for("1 chat", "resume")
            pane.press("r")
            pane.wait_for("Your turn:", without=["1 chat", "Your turn: 0\n\n"])
            pane.press(status, "Enter")
        pane.wait_for("Press Enter")
        pane.press("Enter")
        pane.wait_for("3 runs", "ended with status 3")
    assert "--resume" in seen(agent)["arguments"]


KEYS = {"list": ("j",), "reading": ("j", "enter"), "search": ("/", *"retr")}


@scenes_at("wide", KEYS, narrow=["reading"])
def test_snapshot(snap_compare, talked, size, scene):
    async def play(pilot):
        await settle(pilot)
        await press(pilot, *KEYS[scene])

    assert snap_compare(CarnetApp(talked, view="chats"), terminal_size=SIZES[size], run_before=play)

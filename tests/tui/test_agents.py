import json

from carnet.notebook import lookup, rows, sessions
from carnet.notebook.book import Book
from carnet.serve import usage
from carnet.store import projects
from commands import Carnet
from support import add as write
from support import bodies, git
from tui.driving import SIZES, add, in_asyncio, press, running, screen_of, sees, words_of

CLAUDE = "claude-6ed1a4"


def line_with(screen, text):
    return " ".join(next(line for line in screen.splitlines() if text in line).split())


@in_asyncio
async def test_a_session_shows_what_it_wrote_and_what_became_of_what_it_was_served(shop):
    async with running(shop, view="agents") as pilot:
        screen = await press(pilot, "j", "j")
        assert "claude 6ed1 shop-api %1 6h 6h 4h 6 -" in line_with(screen, "● claude")
        assert "Payment retries revised 5h" in line_with(screen, "revised")
        assert "5 rows" in line_with(screen, "[=] Checkout tasks")
        assert "Carts expire in 30 min" in line_with(screen, "stale since")
        assert "src/cart.py:4-6 changed" in screen
        assert "Checkout tasks: 3 open" in await press(pilot, "enter", "j", "enter")
        await press(pilot, "4", "enter", "g", "enter")
        assert pilot.app.view.id == "notes"


@in_asyncio
async def test_the_preview_is_what_the_hook_gives_and_is_not_recorded_as_served(book):
    session = sessions.start(book, "codex")
    with book.writing():
        for number in range(70):
            add(book, f"Note {number:02}", "[b]word " * 30, age=number)
    rows.append(book, "Tasks", ["task"], [["x" * 200]] * 80)
    async with running(book, view="agents") as pilot:
        screen = await press(pilot, "b", "tab", "G")
        assert "no room" in line_with(screen, "Note 69")
        preview = pilot.app.view.briefing.content.plain
    assert (book.usage.served(session.id), book.usage.sessions()) == ([], {})
    carnet = Carnet(book.actor.checkout, CARNET_HOME=str(book.home.root))
    given = json.loads(carnet("context", "--hook", "--session", session.id))
    assert preview == given["hookSpecificOutput"]["additionalContext"]


@in_asyncio
async def test_the_preview_is_judged_in_the_checkout_of_the_session(shop, tmp_path):
    git(shop.actor.checkout, "worktree", "add", "-q", tmp_path / "older", "HEAD~")
    with Book.at(shop.home, projects.find(shop.home, None, tmp_path / "older"), shop.clock) as older:
        sessions.start(older, "gemini")
    async with running(shop, view="agents") as pilot:
        view = pilot.app.view
        assert "older" in line_with(screen_of(pilot.app), "● gemini")
        assert "Counted from the last change" in view.briefing.content.plain
        await press(pilot, "j")
        assert "Counted from the last change" not in view.briefing.content.plain
        projects.switch(shop.home, shop.project.id, on=False)
        await sees(pilot, "the project is off")


@in_asyncio
async def test_a_read_shows_on_the_next_tick(book):
    add(book, "Ports")
    async with running(book, SIZES["medium"], view="agents") as pilot:
        assert "No sessions yet" in await press(pilot, "u", "b", "tab", "enter")
        book.actor = sessions.start(book, "codex").actor
        pilot.app.view.tick()
        await sees(pilot, "has not written")
        for _ in range(2):
            usage.served(book, lookup.notes(book), whole=True)
        pilot.app.view.tick()
        assert "Ports" in line_with(await sees(pilot, "read 2×"), "read 2×")


@in_asyncio
async def test_undo_shows_its_plan_and_acts_only_on_a_yes(shop):
    actor = sessions.find(shop, CLAUDE).actor
    write(shop, "Taken over", "Claude's text.", by=actor)
    add(shop, "Taken over", "My text.")
    before = bodies(shop)
    async with running(shop, SIZES["medium"], view="agents") as pilot:
        plan = words_of(await press(pilot, "j", "j", "u"))
        for step in ("revert Payment retries", "spare Taken over", "remove 5 rows of Checkout tasks"):
            assert step in plan
        await press(pilot, "enter", "q")
        assert bodies(shop) == before
        await press(pilot, "u", "y")
        await sees(pilot, "Undid 6 changes")
        assert bodies(shop) == before | {"Payment retries": "Retry a failed charge 5 times."}
        assert "nothing to undo" in words_of(await press(pilot, "u"))


@in_asyncio
async def test_undo_refuses_what_the_session_has_waiting_for_review(shop):
    async with running(shop, view="agents") as pilot:
        assert "refuse skip-slow-tests.md" in await press(pilot, "j", "u")
        await press(pilot, "y")
        await sees(pilot, "pending 0  refused 1")

"""History, stale notes and duplicates."""

import pytest

from carnet.notebook import lookup
from tui.driving import SIZES, add, burst, in_asyncio, press, running, screen_of, sees

CODE = "def expired(cart, now):\n    idle = now - cart.touched\n    return idle > minutes(30)\n"
FACT = "The upload test fails when two workers share one temporary folder, so give each worker its own"


def note_of(book, name):
    return lookup.page(book, lookup.named(book, name))


@pytest.fixture
def stale(book):
    """The file that a note rests on, changed since."""
    path = book.actor.checkout / "cart.py"
    path.write_text(CODE)
    add(book, "Carts", "---\nfiles: [cart.py:1-3]\n---\nThey expire when idle.", by="codex")
    path.write_text("import time\n\n" + CODE.replace("30", "45"))
    return path


@in_asyncio
async def test_history_shows_each_change_and_a_rollback_can_be_undone(book):
    for text in ("One.", "Two.", "Three."):
        add(book, "Ports", text)
    async with running(book, SIZES["narrow"]) as pilot:
        screen = await press(pilot, "h")
        assert "-Two." in screen and "+Three." in screen
        screen = await press(pilot, "G", "c")
        assert "-Three." in screen and "+One." in screen
        await press(pilot, "r")
        assert note_of(book, "Ports").content.body == "One."
        await press(pilot, "u")
        assert note_of(book, "Ports").content.body == "Three."


@in_asyncio
async def test_a_stale_note_shows_its_diff_and_where_verifying_anchors_it(book, stale):
    async with running(book) as pilot:
        screen = screen_of(pilot.app)
        assert "+    return idle > minutes(45)" in screen and "○ cart.py:1-3 changed" in screen
        assert "anchors it to cart.py:3-5" in await press(pilot, "c")
        assert "● cart.py:3-5" in await press(pilot, "y")
        assert (note_of(book, "Carts").note.freshness, note_of(book, "Carts").note.author) == (
            "fresh",
            "codex",
        )
        assert "1 stale" in await press(pilot, "u")


@in_asyncio
async def test_code_that_changes_again_is_not_verified_unseen(book, stale):
    async with running(book) as pilot:
        await press(pilot, "c")
        stale.write_text(CODE.replace("30", "60"))
        assert "changed again" in await press(pilot, "y")
        assert note_of(book, "Carts").note.freshness == "stale"


@in_asyncio
async def test_verifying_asks_for_files_when_the_code_is_gone(book, stale):
    stale.unlink()
    (book.actor.checkout / "basket.py").write_text("LIFE = 45\n")
    async with running(book) as pilot:
        assert "Gone: cart.py:1-3" in await press(pilot, "c")
        await press(pilot, "y")
        assert "Cannot anchor" in await burst(pilot, *"basket.p", "enter")
        await burst(pilot, "y", "enter")
    assert note_of(book, "Carts").note.files == ("basket.py",)


@in_asyncio
async def test_a_stale_note_is_trashed_or_corrected_from_its_diff(book, stale):
    async with running(book) as pilot:
        await press(pilot, "c", "d")
        assert not book.notes()
        await press(pilot, "u")
        await press(pilot, "c", "e", "pagedown", *"45", "ctrl+s")
    assert note_of(book, "Carts").note.freshness == "fresh"


@in_asyncio
async def test_the_pane_follows_the_code(book, stale):
    async with running(book) as pilot:
        stale.write_text("\n" + CODE)
        assert "stale" not in await sees(pilot, "● cart.py:2-4")


@in_asyncio
async def test_duplicates_are_pointed_out_and_settled_in_tidy(book):
    add(book, "Other", "Postgres listens on another port.", age=900)
    add(book, "Flaky upload", f"{FACT} folder.", age=600)
    add(book, "Upload flakes", f"{FACT} directory.")
    async with running(book) as pilot:
        assert "= Flaky upload" in screen_of(pilot.app)
        await press(pilot, "w")
        assert pilot.app.view.id == "tidy"
        await sees(pilot, "Flaky upload")


@in_asyncio
async def test_a_disputed_note_is_marked_and_leads_to_its_conflict(book):
    add(book, "Debian 11 is supported", "The base image still builds on Debian 11.", age=600)
    add(book, "We dropped Debian 11", "The base image no longer builds on Debian 11.", by="codex")
    add(book, "Other", "Postgres listens on another port.", age=900)
    async with running(book) as pilot:
        await sees(pilot, "disputed")
        await press(pilot, "slash", *"is:disputed by:you", "enter")
        assert "1 of 3 notes" in await sees(pilot, 'disputed by "We dropped Debian 11"')
        await press(pilot, "w")
        await sees(pilot, "keep left")
        assert pilot.app.view.rows.current.kind == "conflict"

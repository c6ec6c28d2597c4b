from carnet.notebook import rows, trash
from carnet.store import project_setup
from support import add as add_anchored
from support import bodies, history_of, in_trays
from tui.driving import SIZES, add, in_asyncio, press, running, sees, settle, words_of
from tui.upkeep_stage import leave_litter


@in_asyncio
async def test_the_caps_follow_the_notebook_and_another_projects_bar_leads_to_it(book, tmp_path):
    (tmp_path / "website").mkdir()
    project_setup.switch_on(book.home, tmp_path / "website")
    async with running(book, view="storage") as pilot:
        add(book, "One")
        rows.append(book, "tasks", ["task"], [{"task": "a"}, {"task": "b"}])
        await sees(pilot, "2/10000")
        assert "room for 999" in await settle(pilot)
        await press(pilot, "G", "enter")
        assert pilot.app.state.project.name == "website"


@in_asyncio
async def test_emptying_the_trash_names_what_goes_and_takes_no_more(book):
    leave_litter(book)
    async with running(book, SIZES["narrow"], view="storage") as pilot:
        screen = await press(pilot, "t", "enter")
        assert "Old ports" in screen and len(book.ledger.notes.trash()) == 2
        trash.restore(book, next(note for note in book.ledger.notes.trash() if note.name == "Old hosts"))
        trash.remove(book, [add(book, "Trashed since")])
        assert "Erased 1 note." in await press(pilot, "y")
    assert [note.name for note in book.ledger.notes.trash()] == ["Trashed since"] and "Old hosts" in bodies(
        book
    )


@in_asyncio
async def test_refused_files_and_old_revisions_go_and_then_there_is_nothing_to_ask(book):
    leave_litter(book)
    async with running(book, view="storage") as pilot:
        assert "chart.md" in await press(pilot, "r")
        await press(pilot, "y")
        assert "Cache keys 2 old revisions" in words_of(await press(pilot, "h"))
        await press(pilot, "y")
        await press(pilot, "h")
        assert not pilot.app.screen_stack[1:]
        await press(pilot, "c")
        assert "Freed" in await press(pilot, "enter")
    assert in_trays(book) == [] and [text.strip() for text in history_of(book, "Cache keys")] == ["Third."]


@in_asyncio
async def test_the_stale_notes_are_counted_and_lead_to_tidy(book):
    files = [book.actor.checkout / name for name in ("a.py", "b.py")]
    for file in files:
        file.write_text("x = 1\n")
        add_anchored(book, f"About {file.name}", "Text.", files=[file.name])
        file.write_text("changed = 2\n")
    async with running(book, view="storage") as pilot:
        assert "Tidy stale notes 2 notes" in words_of(await settle(pilot))
        assert "Its code has changed" in await press(pilot, "s")
        await press(pilot, "a", "d")
    assert not bodies(book)

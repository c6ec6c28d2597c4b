"""The palette, other projects, no project, and jumps between views."""

from carnet.notebook import trash
from carnet_tui.actions import available_actions
from carnet_tui.dialogs import Viewer
from carnet_tui.views import catalogue
from tui.driving import SIZES, add, burst, drop, in_asyncio, new_book, opens, press, running, sees, settle


@in_asyncio
async def test_the_palette_lists_what_works_now_and_runs_it(shop):
    async with running(shop) as pilot:
        available = {offer.action.id for offer in available_actions(pilot.app.screen)}
        await press(pilot, "colon")
        assert len(pilot.app.screen.rows.items) == len(available - {"app.palette", "app.interrupt"})
        assert "No match" in await press(pilot, *"app.return")
        await press(pilot, "escape")
        await burst(pilot, *":last line", "enter")
        assert pilot.app.view.rows.current.name == "Small pull requests"


@in_asyncio
async def test_another_project_replaces_all_of_the_first(shop, tmp_path):
    (tmp_path / "other").mkdir()
    with new_book(tmp_path / "other") as other:
        add(other, "Elsewhere")
        async with running(shop) as pilot:
            await opens(pilot, Viewer("Left open", "Text."))
            pilot.app.open_book(other)
            screen = await sees(pilot, "Elsewhere")
            assert not any(old in screen for old in ("shop-api", "Payment retries", "Left open", "1 new"))
            drop(shop, "codex", "a.md", "# Left behind\n\nText.")
            drop(other, "codex", "b.md", "# Followed\n\nText.")
            assert "Left behind" not in await sees(pilot, "Followed")
            await press(pilot, "slash")
            assert pilot.app.view.box.has_focus


@in_asyncio
async def test_the_app_starts_with_no_project_and_takes_one_later(shop, tmp_path):
    async with running(None, home=shop.home, folder=tmp_path) as pilot:
        assert "1 Notes" not in await press(pilot, "1")
        assert "─ Help ─" in await press(pilot, "question_mark")
        pilot.app.open_book(shop)
        assert "1 Notes" in await sees(pilot, "Payment retries")
        pilot.app.open_book(None)
        assert "1 Notes" not in await settle(pilot)
        await pilot.press("q")
    assert pilot.app.return_code == 0


@in_asyncio
async def test_a_view_without_a_digit_has_no_header_and_q_leads_back_to_it(shop):
    async with running(shop, view=catalogue.WELCOME.name) as pilot:
        assert "1 Notes" not in await settle(pilot)
        assert "1 Notes" in await press(pilot, "1")
        assert "1 Notes" not in await press(pilot, "q")
        assert pilot.app.return_code is None


@in_asyncio
async def test_a_jump_opens_a_note_that_is_filtered_out_or_just_written_and_explains_a_missing_one(shop):
    async with running(shop, SIZES["narrow"], view=catalogue.WELCOME.name) as pilot:
        app, last = pilot.app, pilot.app.state.notes[-1]
        app.show_note(add(shop, "Brand new", "Hot off the press.").id)
        await sees(pilot, "Hot off the press.")
        await press(pilot, "slash", *"postg")
        app.show_note(last.id)
        await sees(pilot, "Keep a refactoring")
        trash.remove(shop, [last])
        await sees(pilot, "11/1000")
        app.show_note(last.id)
        await sees(pilot, "no longer")

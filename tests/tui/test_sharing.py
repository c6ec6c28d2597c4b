from carnet.upkeep import share
from support import holders, make_repo, switched_on
from tui.driving import add, in_asyncio, press, running, sees


@in_asyncio
async def test_only_ticked_notes_are_shared_and_an_unticked_one_stays_unticked(home, tmp_path):
    with switched_on(home, make_repo(tmp_path / "shop")) as book:
        add(book, "Scratch [b]", "Try [/x] this.")
        add(book, "Style", "Tabs.")
        async with running(book) as pilot:
            pilot.app.action_share()
            assert "Try [/x] this." in await sees(pilot, "2 of 2 ticked")
            await press(pilot, "space", "enter")
            await sees(pilot, "Wrote 1 file")
            pilot.app.action_share()
            assert "[ ] Scratch [b]" in await sees(pilot, "0 of 1 ticked")
        folder = tmp_path / "shop/.carnet"
        assert (holders(folder, "Tabs."), holders(folder, "Scratch")) == (["memory"], [])
        assert [each.name for each in share.plan(book).kept_back] == ["Scratch [b]"]

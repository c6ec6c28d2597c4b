from carnet.notebook import embedding
from carnet.search import switch
from tui.driving import add, in_asyncio, press, running, until, words_of


async def choose(pilot):
    assert pilot.app.view.rows.go_to("meaning")
    return await press(pilot, "enter")


@in_asyncio
async def test_settings_asks_before_it_downloads_the_model(book):
    async with running(book, view="settings") as pilot:
        assert "This downloads" in words_of(await choose(pilot))
        await press(pilot, "escape")
    assert not book.home.meaning.exists()


@in_asyncio
async def test_settings_switches_meaning_on_and_notes_are_embedded_unasked(book, model_folder):
    switch.on(book.home, model_folder)
    switch.off(book.home)
    add(book, "Thumbnails", "Uploaded pictures are resized by a worker.")
    async with running(book, view="settings") as pilot:
        await choose(pilot)
        await until(pilot, lambda: embedding.embedded(book) == (1, 1))
        await choose(pilot)
        assert switch.chosen(book.home) is None

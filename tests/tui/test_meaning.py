from carnet.notebook import vectors
from carnet.search.meaning import switch, vector_files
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
        await until(pilot, lambda: vectors.embedded(book) == (1, 1))
        await choose(pilot)
        assert switch.chosen(book.home) is None


@in_asyncio
async def test_an_open_search_finds_a_note_once_it_has_its_vectors(book, model_folder):
    switch.on(book.home, model_folder)
    add(book, "Thumbnails", "Uploaded pictures are resized by a worker.")
    vectors.embed_all(book)
    async with running(book) as pilot:
        listing = pilot.app.view.listing
        with vector_files.Vectors(book.layout, "").claimed() as claimed:
            assert claimed
            add(book, "Cat food", "Cats eat fish and chicken twice a day.")
            await until(pilot, lambda: len(listing.notes) == 2)
            await press(pilot, "/", *"feline diet")
            await until(pilot, lambda: not listing.searching)
            assert not listing.rows.items
        await until(pilot, lambda: [note.name for note in listing.rows.items] == ["Cat food"])

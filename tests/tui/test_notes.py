import threading

from textual import events

from carnet.notebook import trash
from fake_secrets import fake_key
from tui.driving import NOW, SIZES, add, drop, in_asyncio, press, running, screen_of, sees, settle


def current(pilot):
    return pilot.app.view.rows.current.name


def line_with(screen, text):
    return next(line for line in screen.splitlines() if text in line)


@in_asyncio
async def test_an_empty_notebook_says_how_to_start_until_a_note_arrives(book):
    async with running(book) as pilot:
        assert "carnet run -- claude" in await press(pilot, "j", "enter", "G", "tab")
        drop(book, "codex", "first.md", "# First light\n\nIt works.")
        assert "No notes yet" not in await sees(pilot, "It works.")


@in_asyncio
async def test_the_pane_shows_who_when_and_links_both_ways(book):
    add(book, "Ports", "Never in git.", age=900)
    add(book, "Compose", "See [[Deploys]].", age=600)
    add(book, "Deploys", "Mind **the** [[Ports]] and [[Nowhere]].", age=120, by="codex")
    async with running(book) as pilot:
        screen = screen_of(pilot.app)
    assert "finding · codex 2m ago" in screen
    assert "Mind the [[Ports]]" in screen
    assert "→ Ports · Nowhere (missing)" in screen
    assert "← Compose" in screen


@in_asyncio
async def test_an_arrival_is_new_until_visited_and_leaves_the_cursor_on_its_note(book):
    add(book, "Older", age=200)
    add(book, "Old", age=100)
    async with running(book) as pilot:
        await press(pilot, "j")
        drop(book, "codex", "a.md", "# Arrival\n\nHello.")
        screen = await sees(pilot, "1 new")
        assert "+ ◌ Arrival" in line_with(screen, "Arrival")
        assert current(pilot) == "Older"
        assert "+" not in await press(pilot, "g")


@in_asyncio
async def test_the_cursor_takes_the_next_note_when_its_own_is_removed(book):
    notes = [add(book, f"Note {number}", age=number) for number in range(4)]
    async with running(book) as pilot:
        await press(pilot, "j")
        trash.remove(book, notes[:2])
        await sees(pilot, "2 notes")
        assert current(pilot) == "Note 2"


@in_asyncio
async def test_a_long_list_keeps_its_cursor_in_sight_across_a_resize(book):
    with book.writing():
        for number in range(60):
            add(book, f"Note {number:02}", age=number)
    async with running(book) as pilot:
        assert "Note 00" not in await press(pilot, "G")
        await pilot.resize_terminal(*SIZES["narrow"])
        assert "Note 59" in line_with(await settle(pilot), "▌")


@in_asyncio
async def test_search_narrows_as_you_type_and_marks_the_matches(shop):
    async with running(shop) as pilot:
        assert f"1 of {len(shop.notes())} notes" in await press(pilot, "slash", *"postg")
        line = pilot.app.view.rows.render_line(0)
        assert [each.text for each in line if each.style.underline] == ["Postgres"]
        assert "No note matches postgq/?" in await press(pilot, "q", "slash", "question_mark")
        await press(pilot, "backspace", "backspace", "backspace", "enter")
        assert f"─ {len(shop.notes())} notes" in await press(pilot, "q")
        assert current(pilot) == "Postgres is on port 5433"


@in_asyncio
async def test_keys_that_come_in_one_piece_go_where_they_were_meant(shop):
    async with running(shop) as pilot:
        keys = [("slash", "/"), *zip("quex", "quex", strict=True), ("backspace", None), ("r", "r")]
        for key, character in [*keys, ("enter", None), ("j", "j")]:
            pilot.app.post_message(events.Key(key, character))
        await sees(pilot, "/ quer")
        assert pilot.app.view.box.value == "quer"


@in_asyncio
async def test_a_narrow_screen_shows_one_pane_at_a_time(shop):
    async with running(shop, SIZES["narrow"]) as pilot:
        assert "Every amount" not in screen_of(pilot.app)
        screen = await press(pilot, "enter")
        assert "Every amount" in screen
        assert "Staging dashboard" not in screen
        assert "Refunds follow" in await press(pilot, "G")
        assert "Staging dashboard" in await press(pilot, "q")


@in_asyncio
async def test_note_text_is_never_markup_or_an_escape_sequence(book):
    body = "A [/x] list[int] Vec<T> \x1b]0;title\x07 &#x202e;end\n\n<your-key>\n\n```\n\x1b[2J\n```"
    add(book, "[/x] [bold]name", body)
    async with running(book) as pilot:
        screen = screen_of(pilot.app)
        assert "No note matches [/zz]" in await press(pilot, "slash", *"[/zz]")
    assert screen.count("[/x] [bold]name") == 2
    assert "A [/x] list[int] Vec<T> ␛]0;title␇ end" in screen
    assert "<your-key>" in screen
    assert not {"\x1b", "\x07", "\u202e"} & set(screen)


@in_asyncio
async def test_files_that_do_not_get_in_raise_a_toast_and_a_count(book):
    key = fake_key()
    async with running(book) as pilot:
        drop(book, "opencode", "key.md", f"The key is {key}")
        screen = await sees(pilot, "Held back in Quarantine")
        assert "quarantine 1" in screen
        assert key[:20] not in screen
        drop(book, "codex", "log.md", "a long log\n" * 500)
        assert "refused 1" in await sees(pilot, "From codex: too large")


@in_asyncio
async def test_the_cursor_moves_while_the_engine_and_the_renderer_are_busy(shop):
    free = threading.Event()
    async with running(shop) as pilot:
        app = pilot.app
        app.worker.ask(app, lambda _: free.wait())
        app.render_queue.submit(app, free.wait, bool)
        names = [note.name for note in app.view.rows.items]
        await pilot.press(*"j" * names.index("Upload test is flaky"))
        screen = screen_of(app)
        free.set()
        assert "─ Upload test is flaky ─" in screen
        assert "test_upload_image" not in screen
        await sees(pilot, "test_upload_image")


@in_asyncio
async def test_a_long_note_can_be_read_to_its_end(book):
    add(book, "Long", "".join(f"- item `{number}`\n" for number in range(900)))
    async with running(book) as pilot:
        assert "item 899" in await press(pilot, "enter", "G")


@in_asyncio
async def test_ages_keep_up_with_the_clock(book):
    add(book, "Ports", age=120)
    time = [NOW]
    book.clock = lambda: time[0]
    async with running(book) as pilot:
        time[0] += 3_600
        pilot.app.view.tick()
        screen = await settle(pilot)
    assert " 1h " in line_with(screen, "▌")
    assert "1h ago" in screen

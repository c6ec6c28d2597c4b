"""Writing and editing, in both editors. Whatever goes wrong, the typed text is still there."""

import shutil

import pytest

from carnet.notebook import erase, lookup, sessions, trash, trays
from fake_secrets import fake_key, fill, reseed
from terminal import Tmux, needs_tmux
from tui.driving import add, burst, in_asyncio, press, running, sees, words_of


@pytest.fixture
def note(book):
    return add(book, "Ports", "Never in git.", by="codex")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes $EDITOR a shell script, in which `$1` is the file."""

    def use(script):
        (tmp_path / "editor.sh").write_text(script)
        monkeypatch.setenv("EDITOR", f"sh {tmp_path / 'editor.sh'}")

    return use


def body(book, name="Ports"):
    return book.content(lookup.named(book, name)).body


def kept(book):
    return [trays.text_of(book, item) for item in trays.kept(book)]


async def choose(pilot, label):
    menu = pilot.app.screen
    menu.rows.go_to([each.plain for each in menu._labels].index(label))
    return await press(pilot, "enter")


@in_asyncio
async def test_a_note_is_written_in_the_built_in_editor_and_shown_past_a_search(book, note):
    async with running(book) as pilot:
        await burst(pilot, *"/ports", "enter")
        screen = await burst(pilot, *"nQueues", *["down"] * 5, *"quick", "enter", *"one", "ctrl+s")
        assert body(book, "Queues") == "quick\none"
        assert pilot.app.view.rows.current.name == "Queues" and "1 new" not in screen
        await press(pilot, "u")
        assert [each.name for each in book.notes()] == ["Ports"]


@in_asyncio
async def test_edits_are_undone_in_turn_but_never_over_someone_elses(book, note):
    async with running(book) as pilot:
        for word in "AB":
            await press(pilot, "e", "pagedown", word, "ctrl+s")
        assert body(book) == "Never in git.\nA\nB"
        await press(pilot, "u", "u")
        assert (body(book), lookup.named(book, "Ports").author) == ("Never in git.", "codex")
        await press(pilot, "e", "C", "ctrl+s")
        add(book, "Ports", "Theirs.", by="claude")
        assert "has changed since" in words_of(await press(pilot, "u"))
        assert body(book) == "Theirs."


@in_asyncio
@pytest.mark.parametrize("fault", ["secret", "anchor"])
async def test_a_refusal_leaves_the_built_in_editor_open_on_the_text(book, note, fault):
    bad = f"description: {fake_key()}" if fault == "secret" else "files: [nowhere.py]"
    async with running(book) as pilot:
        await press(pilot, "e", "pagedown", *"Mine")
        area = pilot.app.screen.area
        area.insert(f"{bad}\n", (2, 0))
        screen = words_of(await press(pilot, "ctrl+s"))
        assert ("on line 3" if fault == "secret" else "Cannot anchor to 'nowhere.py'") in screen
        assert not area.read_only
        area.delete((2, 0), (3, 0))
        await press(pilot, "ctrl+s")
    assert body(book) == "Never in git.\nMine"


@in_asyncio
async def test_a_conflict_shows_their_change_and_replaces_it_only_when_told(book, note):
    async with running(book) as pilot:
        await press(pilot, "e", "pagedown", *"Mine")
        add(book, "Ports", "Theirs.", by="claude")
        assert "revision 2, by claude" in words_of(await press(pilot, "ctrl+s"))
        assert "+Theirs." in await choose(pilot, "See the difference")
        assert "Mine" in await press(pilot, "q", "q")
        await press(pilot, "!", "ctrl+s")
        add(book, "Ports", "Theirs again.", by="claude")
        assert "revision 3" in words_of(await choose(pilot, "Save mine over theirs"))
        assert body(book) == "Theirs again."
        await choose(pilot, "Save mine over theirs")
        assert len(pilot.app.screen_stack) == 1
    assert body(book) == "Never in git.\nMine!"


@in_asyncio
async def test_a_new_note_does_not_take_the_place_of_its_namesake_unasked(book, note):
    async with running(book) as pilot:
        screen = await burst(pilot, *"nports", *["down"] * 5, *"Mine", "ctrl+s")
        assert 'There is a note named "Ports" already' in screen
        assert body(book) == "Never in git."


@in_asyncio
@pytest.mark.parametrize("remove", [trash.remove, erase.purge])
async def test_a_note_that_is_deleted_meanwhile_can_still_be_saved(book, note, remove):
    async with running(book) as pilot:
        await press(pilot, "e", "pagedown", *"Mine")
        remove(book, [note])
        assert "while you were editing" in words_of(await press(pilot, "ctrl+s"))
        await press(pilot, "enter")
    assert body(book) == "Never in git.\nMine"
    assert (lookup.named(book, "Ports").id == note.id) == (remove is trash.remove)


@in_asyncio
async def test_leaving_the_editor_asks_and_quitting_keeps_the_text_in_a_tray(book, note):
    async with running(book) as pilot:
        await press(pilot, "e", "escape", "e", *"Gone", "escape")
        await choose(pilot, "Discard it")
        await press(pilot, "y", "e", "pagedown", *"Mine")
        await pilot.press("ctrl+c")
    [text] = kept(book)
    assert text.endswith("Never in git.\nMine") and body(book) == "Never in git."


@in_asyncio
async def test_the_built_in_editor_keeps_an_escape_sequence_but_never_shows_it(book):
    add(book, "Ports", "A \x1b[2J b")
    async with running(book) as pilot:
        assert "\x1b" not in await press(pilot, "e", "pagedown", "c")
        await press(pilot, "ctrl+s")
    assert body(book) == "A \x1b[2J b\nc"


@in_asyncio
async def test_the_persons_editor_opens_again_on_a_refused_text(book, note, editor):
    key = fake_key()
    editor(f'if grep -q Mine "$1"; then sed -i "/{key}/d" "$1"; else printf "Mine\\n{key}\\n" >> "$1"; fi')
    async with running(book) as pilot:
        screen = await press(pilot, "e")
        assert "possible secret" in screen and "Keep it for later" not in screen
        await choose(pilot, "Edit it again")
    assert body(book) == "Never in git.\nMine"
    assert not list(book.layout.scratch.iterdir())


@in_asyncio
async def test_what_a_failing_editor_had_saved_is_not_lost(book, note, editor):
    editor('echo Mine >> "$1"; exit 1')
    async with running(book) as pilot:
        assert "ended with an error" in await press(pilot, "e")
        await choose(pilot, "Keep it for later")
        await sees(pilot, "refused 1")
    assert "Mine" in kept(book)[0] and body(book) == "Never in git."


@in_asyncio
async def test_an_editor_that_is_not_installed_gives_way_to_the_built_in_one(book, note, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    async with running(book) as pilot:
        assert "Cannot run the editor" in await press(pilot, "e")
        await press(pilot, "pagedown", *"Mine", "ctrl+s")
    assert body(book).endswith("Mine")


@needs_tmux
def test_the_persons_editor_gets_the_real_terminal_and_gives_it_back(book, note, tmp_path, user_home):
    (tmp_path / "editor.sh").write_text('echo "Type now"; read line; echo "$line" >> "$1"')
    with Tmux(user_home, EDITOR=f"sh {tmp_path / 'editor.sh'}") as tmux:
        pane = tmux.open("carnet --home ../carnet", book.actor.checkout)
        pane.wait_for("Never in git.")
        pane.press("e")
        pane.wait_for("Type now")
        pane.type("Mine\r")
        pane.wait_for("Never in git. Mine", "revision 2")
        pane.press("u")
        pane.wait_for("revision 3", without=["Mine"])


@in_asyncio
async def test_a_change_is_a_success_with_a_warning_when_the_agents_views_cannot_be_refreshed(book, note):
    sessions.start(book, "codex")  # Views are kept only for checkouts where agents work.
    async with running(book) as pilot:
        shutil.rmtree(book.layout.views, ignore_errors=True)
        book.layout.views.write_text("")
        await press(pilot, "e", "pagedown", *"Mine", "ctrl+s")
        told = [(toast.severity, toast.message) for toast in pilot.app.toasts]
        assert any(severity == "information" and "Ports" in text for severity, text in told), told
        assert any(severity == "warning" and "views" in text for severity, text in told), told
        assert len(pilot.app.screen_stack) == 1
    assert body(book).endswith("Mine")


@in_asyncio
async def test_the_built_in_editor_opens_at_the_top_of_the_body(book):
    add(book, "Long", "\n\n".join(f"Line {at}." for at in range(80)))
    async with running(book) as pilot:
        assert "name: Long" in await press(pilot, "e")
        await press(pilot, "A", "ctrl+s")
    assert book.content(lookup.named(book, "Long")).body.startswith("ALine 0.")


@in_asyncio
async def test_one_key_allows_what_the_screen_is_unsure_of(book, note):
    reseed(1)
    typed = fill("Staging uses {a30}. Production uses {a30}. ")
    async with running(book) as pilot:
        await press(pilot, "e")
        pilot.app.screen.area.insert(typed)
        assert "unsure" in await press(pilot, "ctrl+s")
        await press(pilot, "enter")
    assert body(book) == f"{typed}Never in git."

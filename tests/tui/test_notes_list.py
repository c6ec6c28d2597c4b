"""Filters, orders, marks, the trash and undo."""

import threading
from dataclasses import replace

import pytest

from carnet.notebook import edits, lookup, trash
from carnet.notebook.book import Book
from carnet.notes import query
from carnet.notes.model import CheckedNote, Evidence
from carnet.store.projects import global_place
from carnet_tui.views.notes import matches
from tui.driving import NOW, SIZES, add, burst, drop, in_asyncio, press, running, sees, settle, words_of

DAY = 86_400
FOUR = ["Cache", "Deploy", "Auth", "Build"]
NOTES = (
    CheckedNote("a", type="pitfall", author="codex", updated=NOW - 40 * DAY, freshness="stale"),
    CheckedNote("b", type="decision", author="claude", updated=NOW - 2 * DAY, pinned=True, freshness="fresh"),
    CheckedNote(
        "c",
        type="finding",
        author="claude two",
        updated=NOW - 60,
        evidence=Evidence(scope="apps/web"),
        freshness="fresh",
    ),
)


def listed(pilot):
    return [note.name for note in pilot.app.view.rows.items]


def names(book):
    return sorted(note.name for note in book.notes())


@pytest.fixture
def four(book):
    return [add(book, name, f"About {name.lower()}s.", age=60 * at) for at, name in enumerate(FOUR)]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("type:pitfall", "a"),
        ("TYPE:Gotcha", "a"),
        ("type:pitfall,decision", "ab"),
        ("-by:cl", "a"),
        ("is:pi", "b"),
        ("by:claude", "b"),
        ("by:cl", "bc"),
        ('by:"claude two"', "c"),
        ("is:stale", "a"),
        ("is:fresh is:pinned", "b"),
        ("is:new", "c"),
        ("scope:web", "c"),
        ("scope:.", "ab"),
        ("older:30d", "a"),
        ("newer:1h", "c"),
        ("older:1 newer:2w", "b"),
        ("by:", "abc"),
    ],
)
def test_a_filter_admits_what_it_says(typed, found):
    assert "".join(matches.find(query.parse(typed), NOTES, NOW, {"c"}).ids) == found


@pytest.mark.parametrize("typed", ["name:x", "is:old", "by:nobody", "scope:api", "older:soon", "newer:-1d"])
def test_a_bad_filter_is_named_and_admits_nothing(typed):
    found = matches.find(query.parse(typed), NOTES, NOW, ())
    assert typed in found.problem and "Try" in found.problem
    assert not found.ids


@in_asyncio
async def test_words_and_filters_work_together_and_a_bad_filter_is_explained(book, four):
    add(book, "Cache keys", "---\ntype: pitfall\n---\nFold them.", by="codex")
    async with running(book) as pilot:
        assert "decision finding pitfall" in await burst(pilot, *"/cache type:")
        assert len(listed(pilot)) == 2
        assert "1 of 5 notes" in await press(pilot, "p")
        assert "type:pq is not a type. Try decision" in await press(pilot, "q")
        await press(pilot, "escape")
        await burst(pilot, *"fcodex", "enter")
        assert (pilot.app.view.box.value, listed(pilot)) == ("by:codex", ["Cache keys"])


@in_asyncio
async def test_an_unknown_filter_gets_a_hint_and_is_searched_for(book, four):
    add(book, "Ports", "It listens on localhost:8080. See Foo::bar.")
    async with running(book) as pilot:
        assert "localhost: is not a filter" in await burst(pilot, *"/localhost:8080")
        assert listed(pilot) == ["Ports"]
        assert "not a filter" not in await burst(pilot, "ctrl+u", *"Foo::bar")
        assert listed(pilot) == ["Ports"]


@in_asyncio
async def test_a_joined_word_lists_only_the_notes_that_have_it(book):
    for name in ("slice-016-a", "slice-016-b", "slice-017", "step-016"):
        add(book, name, "A log.")
    async with running(book) as pilot:
        await burst(pilot, *"/slice-016", "enter")
        await press(pilot, "ctrl+a", "d")
    assert names(book) == ["slice-017", "step-016"]


@in_asyncio
async def test_loose_matches_are_counted_and_never_trashed_unasked(book, four):
    add(book, "Both", "Deploy after the build.")
    async with running(book) as pilot:
        assert "3 of 5 notes, 2 loosely" in await burst(pilot, *"/deploy build", "enter")
        assert "2 matched loosely" in await press(pilot, "ctrl+a", "d", "enter")
        assert "3 marked" in await press(pilot, "n")
        assert len(names(book)) == 5
        await press(pilot, "d", "y")
    assert names(book) == ["Auth", "Cache"]


@in_asyncio
async def test_trashing_more_than_twenty_asks_first(book):
    for number in range(21):
        add(book, f"Log {number}", f"Step {number}.")
    async with running(book) as pilot:
        assert "Move 21 notes to the trash?" in await press(pilot, "ctrl+a", "d")
        assert "Moved 20 notes" in await press(pilot, "n", "space", "d")


@in_asyncio
async def test_undoing_a_trash_keeps_the_new_marks(book, four):
    async with running(book) as pilot:
        await press(pilot, "G")
        drop(book, "codex", "a.md", "# Arrival\n\nHello.")
        drop(book, "codex", "b.md", "# Another\n\nGood day.")
        await sees(pilot, "2 new")
        await press(pilot, "ctrl+a", "d")
        assert "2 new" in await press(pilot, "u")
        assert "2 new" in await burst(pilot, "ctrl+a", "d", "u")


@in_asyncio
async def test_marked_notes_are_retyped_locked_and_merged_and_each_is_undone(book, four):
    def states():
        return sorted((note.name, note.type, note.locked, note.author) for note in book.notes())

    before = states()
    async with running(book) as pilot:
        await press(pilot, "space", "space", "T")
        assert "Changed the type of 2 notes to pitfall" in await burst(pilot, *"pit", "enter")
        assert {note.name for note in book.notes() if note.type == "pitfall"} == {"Cache", "Deploy"}
        assert "Put back the type of 2 notes" in await press(pilot, "u")
        assert "Locked 4 notes" in await press(pilot, "ctrl+a", "L")
        assert "Unlocked" in await press(pilot, "L")
        assert sum(note.locked for note in book.notes()) == 3
        assert "Mark the notes to merge" in await press(pilot, "u", "u", "J")
        await burst(pilot, *"/name:auth,build", "enter")
        assert "About auths" in await press(pilot, "ctrl+a", "J", "enter")
        assert 'Merged 2 notes into "Build"' in await press(pilot, "ctrl+s")
        assert names(book) == ["Build", "Cache", "Deploy"]
        screen = await press(pilot, "u")
        assert "The merge is undone" in screen and not pilot.app.view.listing.unseen
    assert states() == before


@in_asyncio
async def test_the_most_used_notes_can_come_first(book, four):
    book.usage.serve("one", [(four[2].id, 1)], NOW, whole=True)
    book.usage.serve("one", [(four[3].id, 1)], NOW, whole=False)
    async with running(book) as pilot:
        assert "most used first" in await press(pilot, "o", "G", "enter")
        assert listed(pilot) == ["Auth", "Build", "Cache", "Deploy"]


@in_asyncio
async def test_rows_leave_out_what_is_the_same_on_all(book):
    name = "a-long-name-that-needs-over-forty-cells-"
    for number in range(5):
        add(book, f"{name}{number}", f"Step {number}.", by="claude", age=number)
    add(book, "Other", "Hello.", by="codex", age=600)
    async with running(book, (120, 30)) as pilot:
        rows = [line[:60] for line in (await settle(pilot)).splitlines()]
        assert not any("claude" in row or "finding" in row for row in rows)
        assert any(f"{name}4" in row for row in rows) and any("codex" in row for row in rows)


@in_asyncio
async def test_sorting_keeps_the_cursor_on_its_note(book, four):
    async with running(book) as pilot:
        assert "4 notes, by name" in await press(pilot, "o", "j", "j", "enter")
        assert listed(pilot) == sorted(FOUR)
        assert pilot.app.view.rows.current.name == "Cache"


@in_asyncio
async def test_a_range_of_marks_outlasts_an_arrival_and_is_trashed_and_brought_back(book, four):
    async with running(book) as pilot:
        assert "d trash 2" in await press(pilot, "j", "v", "j", "v")
        drop(book, "codex", "a.md", "# Arrival\n\nHello.")
        assert "2 marked" in await sees(pilot, "1 new")
        assert "Moved 2 notes to the trash" in await press(pilot, "d")
        assert names(book) == ["Arrival", "Build", "Cache"]
        screen = await press(pilot, "u")
        assert len(listed(pilot)) == 5
        assert "1 new" in screen and "marked" not in screen


@in_asyncio
async def test_keys_in_one_piece_each_hit_their_own_note_and_are_undone_in_turn(book, four):
    async with running(book) as pilot:
        await burst(pilot, *"dddu")
        assert sorted(listed(pilot)) == names(book) == ["Auth", "Build"]
        assert "Nothing to undo" in await burst(pilot, *"uuu")
        await burst(pilot, *"du")
        assert listed(pilot) == FOUR


@in_asyncio
async def test_a_key_typed_before_the_matches_are_in_hits_nothing(book, four):
    free = threading.Event()
    async with running(book) as pilot:
        pilot.app.worker.ask(pilot.app, lambda _: free.wait())
        await pilot.press(*"/auth", "enter", "d")
        free.set()
        assert "Still searching" in await settle(pilot)
        assert (listed(pilot), len(names(book))) == (["Auth"], 4)


@in_asyncio
async def test_undoing_a_bulk_pin_spares_the_note_that_was_pinned_before(book, four):
    edits.pin(book, four[2])
    async with running(book) as pilot:
        assert "Pinned 3 notes" in await press(pilot, "ctrl+a", "p")
        await press(pilot, "u")
        assert [note.name for note in book.notes() if note.pinned] == ["Auth"]


@in_asyncio
async def test_the_trash_is_searched_restored_from_and_erased_only_on_a_yes(book, four):
    trash.remove(book, four[:3], by=replace(book.actor, label="codex"))
    async with running(book) as pilot:
        screen = await press(pilot, "t")
        assert "Trash: 3 notes" in screen and "Trashed by codex" in screen and "About auths" in screen
        await burst(pilot, *"/depl", "enter")
        await press(pilot, "r", "q")
        assert names(book) == ["Build", "Deploy"]
        await press(pilot, "ctrl+a", "D", "enter")
        assert len(book.ledger.notes.trash()) == 2
        trash.restore(book, four[0])
        await press(pilot, "y")
        await sees(pilot, "The trash is empty")
        await press(pilot, "q")
        assert listed(pilot) == ["Cache", "Deploy", "Build"]


@in_asyncio
async def test_an_export_never_overwrites_unasked_and_a_bad_path_is_asked_for_again(book, four):
    folder = book.actor.checkout / "carnet-notes"
    folder.mkdir()
    (mine := folder / four[0].file).write_text("Mine.")
    async with running(book) as pilot:
        assert "overwrite 1 file" in await press(pilot, "space", "space", "x", "enter")
        await press(pilot, "enter", "n")
        assert (list(folder.iterdir()), mine.read_text()) == ([mine], "Mine.")
        assert "Exported 2 notes" in await press(pilot, "x", "enter", "y")
        assert "About caches" in mine.read_text() and len(list(folder.iterdir())) == 2
        await press(pilot, "x")
        assert "Cannot use" in await burst(pilot, *"/cache.md/in.md", "enter")
        assert pilot.app.screen.field.value == "carnet-notes/cache.md/in.md"


@in_asyncio
async def test_a_rename_to_a_taken_name_is_asked_again_and_a_rename_is_undone(book, four):
    async with running(book) as pilot:
        await press(pilot, "r", "ctrl+u")
        assert "another note is named" in await burst(pilot, *"auth", "enter")
        await burst(pilot, *" cache", "enter")
        assert "auth cache" in names(book)
        await press(pilot, "u")
        assert names(book) == sorted(FOUR)


@in_asyncio
async def test_the_text_and_the_names_are_copied(book, four):
    async with running(book) as pilot:
        await press(pilot, "y")
        assert pilot.app.clipboard == edits.text_of(book, four[0])
        await press(pilot, "space", "space", "Y")
        assert pilot.app.clipboard == "Cache\nDeploy"


@in_asyncio
async def test_links_are_followed_past_a_search_and_back_and_a_missing_one_can_be_written(book):
    add(book, "Ports", "Never in git.", age=900)
    add(book, "Compose", "See [[Deploys]].", age=600)
    add(book, "Deploys", "Mind the [[Ports]] and [[Nowhere]].", age=120)
    async with running(book, SIZES["narrow"]) as pilot:
        await burst(pilot, *"/mind", "enter")
        assert "Never in git" in await press(pilot, "l", "enter")
        await press(pilot, "enter", "enter")
        assert "See [[Deploys]]" in await press(pilot, "l", "G", "enter")
        assert "Never in git" in await press(pilot, "b", "b")
        await press(pilot, "b", "l", "j", "enter", *"Here", "ctrl+s")
        assert book.content(lookup.named(book, "Nowhere")).body == "Here"


@in_asyncio
async def test_the_pane_counts_reads_and_the_graph_opens_at_the_note(book, four):
    for session in ("one", "two"):
        book.usage.serve(session, [(four[1].id, 1)], NOW, whole=True)
    async with running(book) as pilot:
        assert "read 2 times" in words_of(await press(pilot, "j"))
        screen = await press(pilot, "m")
        assert pilot.app.view.id == "graph"
        assert "Deploy" in screen and "Build" not in screen


@in_asyncio
async def test_a_global_note_is_changed_where_it_is_kept(book):
    with Book.at(book.home, global_place(book.home)) as shared:
        add(shared, "Tone", "Be brief.")
        async with running(book) as pilot:
            assert "Tone (global)" in await press(pilot, "p", "e", "pagedown", "!", "ctrl+s")
            assert shared.notes()[0].pinned and shared.content(shared.notes()[0]).body.endswith("!")
            assert "Trash: 1 note" in await press(pilot, "d", "t")
            await press(pilot, "u", "u")
        assert shared.content(shared.notes()[0]).body == "Be brief."
    assert not book.notes()

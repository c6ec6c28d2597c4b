"""The Tidy view, by key presses."""

import threading

import pytest

from carnet.notebook import lookup, trash
from carnet.tidy import queue
from carnet_tui import suggestion_list
from carnet_tui.app import CarnetApp
from carnet_tui.views.tidy import evidence
from fake_secrets import fake_key
from support import add as add_note
from support import bodies, commit, git, make_repo, settled, switched_on, verdicts
from tui import tidy_stage
from tui.driving import (
    SIZES,
    add,
    burst,
    in_asyncio,
    prefer,
    press,
    running,
    screen_of,
    sees,
    settle,
    until,
    words_of,
)
from tui.tidy_stage import POOL

LEFT, RIGHT = "less_than_sign", "greater_than_sign"


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(suggestion_list, "_PAUSE", 0)


def waiting(book):
    return [each.notes[0].name for each in queue.suggestions(book)]


def footer(screen):
    return words_of(screen.splitlines()[-1])


@in_asyncio
async def test_the_header_counts_the_queue_while_notes_opens_first(book):
    async with running(book) as pilot:
        assert "0 Tidy 1 Notes" in words_of(screen_of(pilot.app)) and pilot.app.view.id == "notes"
        assert "Nothing to settle" in await press(pilot, "0")
        await press(pilot, "s", "d", "u", "a", "1")
        tidy_stage.broken_link(book)
        await sees(pilot, "0 Tidy(1)")


@in_asyncio
async def test_no_key_waits_for_the_suggestions(book, monkeypatch):
    tidy_stage.broken_link(book)
    may_end, suggestions = threading.Event(), queue.suggestions
    monkeypatch.setattr(queue, "suggestions", lambda book: may_end.wait(30) and suggestions(book))
    async with CarnetApp(book).run_test(size=SIZES["wide"]) as pilot:
        for key, text in (("1", "Ship on weekdays"), ("2", "Missing targets"), ("0", "Looking for what")):
            await pilot.press(key)
            await until(pilot, lambda text=text: text in screen_of(pilot.app))
        may_end.set()
        await sees(pilot, "1 to settle")


@in_asyncio
async def test_an_overwritten_note_is_shown_as_a_diff_and_put_back_or_accepted(book):
    tidy_stage.overwritten(book)
    async with running(book, view="tidy") as pilot:
        screen = screen_of(pilot.app)
        assert "-Never push to main." in screen and "+Always push to main." in screen
        assert footer(screen).startswith("b put back s accept")
        assert "Nothing to settle" in await press(pilot, "b")
        assert bodies(book) == {"Main is protected": "Never push to main."}
        assert "Undone: Put" in await press(pilot, "u")
        await press(pilot, "s")
    assert (bodies(book), waiting(book)) == ({"Main is protected": "Always push to main."}, [])


@in_asyncio
async def test_keys_typed_ahead_answer_the_items_in_turn_and_are_undone_in_turn(book):
    tidy_stage.stale(book, 4)
    async with running(book, view="tidy") as pilot:
        first, second, third, fourth = order = waiting(book)
        assert "-PORT = 500" in screen_of(pilot.app) and "+PORT = 600" in screen_of(pilot.app)
        assert "Tidy(1)" in await burst(pilot, *"dcdusuus", "j", "d")
        assert verdicts(book) == {second: "stale", third: "stale"} and waiting(book) == [third]
        assert "Tidy(4)" in await burst(pilot, *"uuuu")
        assert sorted(waiting(book)) == sorted(order) and {first, fourth} < set(bodies(book))


@in_asyncio
async def test_keys_typed_ahead_go_through_the_editor_and_on_to_the_next_item(book):
    tidy_stage.stale(book, 3)
    async with running(book, view="tidy") as pilot:
        first, second, third = waiting(book)
        await burst(pilot, "e", *"dds", "ctrl+s", "d")
        assert bodies(book)[first].startswith("ddsWord") and set(bodies(book)) == {first, third}
        await press(pilot, "u", "u")
    assert bodies(book)[first].startswith("Word") and second in bodies(book)


@in_asyncio
async def test_an_item_that_goes_under_the_cursor_takes_the_key_that_was_meant_for_it(book):
    tidy_stage.stale(book, 2)
    async with running(book, view="tidy") as pilot:
        first, second = waiting(book)
        trash.remove(book, [lookup.named(book, first)])
        await sees(pilot, "This no longer applies")
        assert first not in await press(pilot, "d")
    assert list(bodies(book)) == [second]


@in_asyncio
async def test_the_list_keeps_its_lines_while_the_person_is_typing(book, monkeypatch):
    tidy_stage.stale(book, 2)
    monkeypatch.setattr(suggestion_list, "_PAUSE", 3_600)
    async with running(book, view="tidy") as pilot:
        await press(pilot, "j")
        tidy_stage.broken_link(book)
        assert "Broken links" not in await sees(pilot, "4/1000")


@in_asyncio
async def test_a_whole_kind_is_answered_at_once_and_trashing_many_asks_first(book):
    tidy_stage.stale(book, 21)
    tidy_stage.broken_link(book)
    async with running(book, view="tidy") as pilot:
        assert "d trash (21)" in footer(await press(pilot, "a"))
        assert "Trash 21 notes?" in await press(pilot, "d")
        assert "21 marked" in await press(pilot, "n") and len(bodies(book)) == 23
        assert "1 marked" in await press(pilot, "ctrl+a", "d", "y") and len(bodies(book)) == 2
        assert "Undone: Settled 21 items." in await press(pilot, "u")
    assert len(waiting(book)) == 22


@in_asyncio
async def test_an_undo_never_overwrites_what_an_agent_wrote_since(book):
    tidy_stage.stale(book)
    async with running(book, view="tidy") as pilot:
        await press(pilot, "c")
        add_note(book, "Port 00", "Theirs.", by=tidy_stage.agent(book))
        assert "could not be undone. codex has changed" in words_of(await press(pilot, "u"))
    assert bodies(book) == {"Port 00": "Theirs."}


@pytest.mark.parametrize(("key", "kept"), [(LEFT, "Pool size"), (RIGHT, "Database pool")])
@in_asyncio
async def test_either_of_two_duplicates_is_kept(book, key, kept):
    tidy_stage.duplicates(book, "Pool size", "Database pool")
    async with running(book, SIZES["medium"], view="tidy") as pilot:
        assert footer(screen_of(pilot.app)).startswith("< keep left > keep right m merge s they differ")
        await press(pilot, key)
    assert list(bodies(book)) == [kept]


@in_asyncio
async def test_a_merge_opens_the_joined_text_and_a_refusal_keeps_it_open(book):
    tidy_stage.duplicates(book, "Pool size", "Database pool")
    before = bodies(book)
    async with running(book, view="tidy") as pilot:
        assert "Merge 2 notes into: Database pool" in await press(pilot, "l", "m")
        assert "Tidy(1)" in await press(pilot, "escape") and bodies(book) == before
        await press(pilot, "h", "m")
        pilot.app.screen.area.insert(f"{fake_key()}\n")
        assert "possible secret" in await press(pilot, "ctrl+s") and bodies(book) == before
        assert 'Merged 2 notes into "Pool size"' in await press(pilot, "ctrl+z", "ctrl+s")
        assert bodies(book) == {"Pool size": f"{POOL}\n\n## Database pool\n\n{POOL} Mind that."}
        await press(pilot, "u")
    assert bodies(book) == before


@in_asyncio
async def test_a_link_is_pointed_unlinked_or_written(book):
    tidy_stage.broken_link(book)
    async with running(book, view="tidy") as pilot:
        screen = screen_of(pilot.app)
        assert footer(screen).startswith("p point it at Release checklist w write it x unlink")
        assert screen.count("Follow all of [[Release checklst]] first.") == 2 and "**" not in screen
        await press(pilot, "p")
        assert "[[Release checklist]]" in bodies(book)["Deploying"]
        await press(pilot, "u", "x")
        assert "of Release checklst first" in bodies(book)["Deploying"]
        await press(pilot, "u", "w", *"Soon", "ctrl+s")
        assert bodies(book)["Release checklst"] == "Soon" and not waiting(book)
        assert "Tidy(1)" in await press(pilot, "u")
    assert set(bodies(book)) == {"Deploying", "Release checklist"}


@in_asyncio
async def test_a_note_takes_the_new_path_of_a_file_that_it_names(book, tmp_path):
    repo = make_repo(tmp_path / "code")
    settled(repo / "src/mail.py", "def send():\n    return 'smtp'\n")
    commit(repo)
    with switched_on(book.home, repo) as book:
        add_note(book, "Mail", "Mail goes through `src/mail.py`.")
        git(repo, "mv", "src/mail.py", "src/post.py")
        commit(repo)
        async with running(book, view="tidy") as pilot:
            screen = await sees(pilot, "Names what is gone")
            assert footer(screen).startswith("c confirm e edit n take the new path d trash")
            await press(pilot, "n")
        assert bodies(book) == {"Mail": "Mail goes through `src/post.py`."}


@in_asyncio
async def test_at_forty_columns_the_evidence_lists_the_answers_and_stays_for_the_next_item(book):
    tidy_stage.stale(book, 2)
    async with running(book, SIZES["narrow"], view="tidy") as pilot:
        assert "PORT" not in screen_of(pilot.app)
        assert "c confirm e edit d trash s dismiss" in words_of(await press(pilot, "enter"))
        assert "+PORT" in await press(pilot, "d")
        assert "Nothing to settle" in await press(pilot, "d")
        assert "2 to settle" in await press(pilot, "u", "u")


@in_asyncio
async def test_a_name_is_shown_as_text_and_the_note_opens_in_notes(book):
    add(book, "[b]old[/b] *x*", "See [[$red nowhere]]. \x1b[2J")
    async with running(book, view="tidy") as pilot:
        screen = await settle(pilot)
        assert "[b]old[/b] *x*" in screen and "\x1b" not in screen
        await press(pilot, "r")
        assert pilot.app.view.id == "notes"


@in_asyncio
async def test_a_conflict_marks_the_words_that_differ_and_takes_each_answer(book):
    tidy_stage.conflict(book)
    before = bodies(book)
    sides = evidence.read(queue.suggestions(book)[0], [0, 1], book)
    passages = [side.head[2].content for side in sides]
    marked = [[each.plain[s.start : s.end] for s in each.spans if "reverse" in s.style] for each in passages]
    assert marked == [["still"], ["no longer"]]
    async with running(book, SIZES["medium"], view="tidy") as pilot:
        screen = screen_of(pilot.app)
        assert footer(screen).startswith("< keep left > keep right m merge e edit s both are right")
        assert "you 90d ago" in screen and "codex just now" in screen and "**" not in screen
        await press(pilot, RIGHT)
        assert list(bodies(book)) == ["We dropped Debian 11"]
        assert "Edit: We dropped Debian 11" in await press(pilot, "u", "l", "e")
        await press(pilot, "escape", "s")
    assert (bodies(book), waiting(book)) == (before, [])


@in_asyncio
async def test_a_group_lists_its_members_and_any_of_them_can_be_kept(book):
    names = ("Pool size", "Database pool", "Connections", "Workers")
    tidy_stage.duplicates(book, *names)
    async with running(book, view="tidy") as pilot:
        screen = await sees(pilot, "4/4 Workers")
        assert all(f"{at}/4 {name}" in screen for at, name in enumerate(names, 1))
        assert "note 3 of 4" in await press(pilot, "l", "l")
        await press(pilot, LEFT)
        assert list(bodies(book)) == ["Connections"]
        assert "> keep newest (1)" in footer(await press(pilot, "u", "space"))
        await press(pilot, RIGHT)
    assert list(bodies(book)) == ["Workers"]


@in_asyncio
async def test_w_in_notes_lands_on_that_notes_own_item(book):
    tidy_stage.duplicates(book, "Pool size", "Database pool")
    add(book, "Setup part 1", "Install the compiler.")
    add(book, "Setup part 2", "Fetch the fixtures.")
    async with running(book) as pilot:
        for name in ("Setup part 2", "Pool size"):
            pilot.app.show_note(lookup.named(book, name).id)
            await settle(pilot)
            await press(pilot, "w")
            await sees(pilot, "they differ")
            assert name in [note.name for note in pilot.app.view.rows.current.notes]


@in_asyncio
async def test_a_key_map_for_twins_works_in_tidy(book):
    prefer('[keys]\ntwins.keep_second = "d"\n')
    tidy_stage.duplicates(book, "Pool size", "Database pool")
    async with running(book, view="tidy") as pilot:
        assert "tidy.trash is left without a key" in words_of(await sees(pilot, "they differ"))
        await press(pilot, "d")
    assert set(bodies(book)) == {"Database pool"}


@in_asyncio
async def test_a_possible_secret_is_settled_without_being_shown(book, monkeypatch):
    key = fake_key()
    with monkeypatch.context() as earlier_rules:
        earlier_rules.setattr("carnet.gate.admission.first_hit", lambda *_: None)
        add_note(book, "Deploy", f"Deploy with {key} today.")
    async with running(book, view="tidy") as pilot:
        await sees(pilot, "Deploy with [erased] today.")
        assert key[-12:] not in screen_of(pilot.app)
        assert "Cut the value out" in await press(pilot, "X")
        assert bodies(book) == {"Deploy": "Deploy with [erased] today."}
        await press(pilot, "u", "s")
    assert key in bodies(book)["Deploy"] and waiting(book) == []

import random
from dataclasses import replace
from functools import partial

import pytest

from carnet.notebook import trash
from carnet.notes.model import Anchor, CheckedNote, Evidence
from carnet_tui.views.graph.model import SIDES, Node, build_graph
from carnet_tui.views.graph.placement import Place, Spot, layout
from tui import crowds
from tui.driving import SIZES, add, burst, in_asyncio, press, running, screen_of, sees, settle

HUB = Node("note", "n0")
ROOMS = [(118, 22), (78, 14), (72, 11), (38, 11), (20, 5)]


@pytest.fixture(scope="module")
def thousand():
    return build_graph(crowds.notes(1_000), {"n0": [f"claude-{number}bbbbb" for number in range(6)]})


def drawn(graph, node, width, height, **options):
    picture = layout(graph, Place(graph.nodes[node]), width, height, **options)
    return "\n".join(line.plain.rstrip() for line in picture.lines).strip("\n")


def spots_of(picture):
    return [spot for column in picture.columns for spot in column]


fresh = partial(CheckedNote, freshness="fresh", evidence=Evidence(anchors=(Anchor("cache.py", "mark"),)))


def small_graph():
    return build_graph(
        [
            fresh("a", "cache flake", "pitfall", session="claude-6ed1aa", links=("old race", "token todo")),
            fresh("b", "schema race", "decision", aliases=("old race",), links=("schema race",)),
            fresh("c", "lock order", links=("Cache Flake", "schema race")),
        ],
        {},
    )


def test_the_diagram_has_links_in_on_the_left_links_out_on_the_right_and_writers_above():
    assert drawn(small_graph(), Node("note", "a"), 73, 11).splitlines() == [
        "                              (claude 6ed1)",
        "                                   : wrote     ╭──> schema race       +1",
        "                            ╭───────────────╮  │      decision",
        " lock order         +1 ────>│ cache flake   ├──┤",
        "   finding                  │ 2 out, 1 in   │  ╰─?> token todo   missing",
        "                            ╰───────────────╯",
    ]


def test_a_note_without_anchors_has_the_unchecked_sign():
    graph = build_graph([CheckedNote("a", "cache flake", freshness="fresh")], {})
    assert "◌ cache flake" in drawn(graph, Node("note", "a"), 34, 11)


def test_without_the_room_it_is_a_tree():
    assert drawn(small_graph(), Node("note", "a"), 34, 11).splitlines() == [
        " cache flake          2 out, 1 in",
        " ├<.. (claude 6ed1)",
        " ├──> schema race              +1",
        " ├─?> token todo          missing",
        " ╰<── lock order               +1",
    ]


def test_any_focus_fits_any_room_and_accounts_for_every_neighbour(thousand):
    chance = random.Random(1)
    nodes = [*thousand.ranked("note")[:3], *chance.sample(list(thousand.nodes), 12)]
    for node in [*nodes, *(thousand.ranked(kind)[0] for kind in ("session", "type", "missing"))]:
        for width, height in [*ROOMS, (chance.randrange(1, 200), chance.randrange(1, 60))]:
            starts = {side: chance.randrange(40) for side in SIDES}
            picture = layout(thousand, Place(node, starts=starts), width, height)
            assert {line.cell_length for line in picture.lines} == {width}
            assert len(picture.lines) <= max(height, 10)
            for side in SIDES:
                spots = [spot for spot in spots_of(picture) if spot.side == side]
                listed = [each for spot in spots for each in spot.hidden or [spot.node]]
                assert listed == list(thousand.around(node, side))


def test_wide_characters_and_long_names_leave_the_wires_straight(thousand):
    picture = layout(thousand, Place(thousand.nodes[HUB]), 118, 22)
    assert any("認証" in line.plain for line in picture.lines)
    joints = [min(at for at, char in enumerate(line.plain) if char in "╮┤┼╯") for line in picture.lines]
    assert len({line[:at].cell_length for line, at in zip(picture.lines, joints, strict=True)}) == 1


@pytest.mark.parametrize("room", ROOMS)
def test_folds_lead_through_every_neighbour_best_connected_first_and_back(thousand, room):
    def leaf(place, onward):
        seen = []
        while True:
            spots = [spot for spot in spots_of(layout(thousand, place, *room)) if spot.side == "in"]
            seen += [spot.node for spot in spots if spot.node]
            if not (folds := [spot for spot in spots if spot.hidden and spot.onward == onward]):
                return seen, place
            place = replace(place, starts={"in": folds[0].start})

    hub = thousand.ranked("note")[1]
    seen, last = leaf(Place(hub), True)
    assert len(seen) > 25
    assert seen == sorted(thousand.around(hub, "in"), key=lambda node: -thousand.degree(node))
    assert set(leaf(last, False)[0]) == set(seen)


def focus(pilot):
    return pilot.app.view.canvas.place.focus.name


@in_asyncio
async def test_a_walk_goes_from_the_overview_to_notes_and_sessions_and_back_step_by_step(shop):
    async with running(shop, view="graph") as pilot:
        screen = await press(pilot, "enter")
        assert focus(pilot) == "Payment retries"
        assert "(codex 8a07)" in screen and "(claude 6ed1)" in screen
        assert "?> Tax rounding" in await press(pilot, "l", "enter")
        assert "..> ○ Carts expire" in await press(pilot, "k", "enter")
        assert focus(pilot) == "claude 41c9"
        await press(pilot, "q", "q")
        assert (focus(pilot), pilot.app.view.current.name) == ("Payment retries", "Money is whole cents")
        assert "Most linked" in await press(pilot, "q")


@in_asyncio
async def test_a_note_is_shown_on_request_and_a_key_leads_back_to_it(shop):
    async with running(shop, SIZES["narrow"]) as pilot:
        pilot.app.show_view("graph", add(shop, "Brand new", "Hot. See [[Nowhere]].").id)
        await sees(pilot, "?> Nowhere")
        await press(pilot, "r")
        assert pilot.app.view is pilot.app.views["notes"]
        assert "Hot. See" in screen_of(pilot.app)
        pilot.app.show_view("graph", "no such id")
        await sees(pilot, "no longer")


@in_asyncio
async def test_a_session_leads_to_agents_and_a_note_is_found_by_name(shop):
    async with running(shop, view="graph") as pilot:
        await burst(pilot, "/", *"migra", "enter")
        assert focus(pilot) == "Migrations only add"
        await press(pilot, "k", "r")
        assert pilot.app.view.rows.current.session.id == "opencode-d25e60"


@in_asyncio
async def test_folds_open_in_the_overview_and_in_the_focus(book):
    crowds.crowd(book, 60)
    async with running(book, SIZES["narrow"], view="graph") as pilot:
        view = pilot.app.view
        await press(pilot, *"j" * 6, "enter")
        assert view.current == view.graph.ranked("note")[6]
        assert "before" not in await press(pilot, "g", "enter", "G")
        assert "before" in await press(pilot, "enter")
        assert "[b]x" in await press(pilot, "o")


@in_asyncio
async def test_the_cursor_stays_on_its_note_and_a_focus_that_goes_leads_back(book):
    add(book, "Hub")
    spoke = add(book, "Spoke", "See [[Hub]].")
    async with running(book, view="graph") as pilot:
        await press(pilot, "enter", "h")
        add(book, "Arrival", "See [[Hub]] and [[Spoke]] and [[More]].")
        await sees(pilot, "Arrival")
        await pilot.resize_terminal(*SIZES["narrow"])
        await settle(pilot)
        await press(pilot, "enter")
        assert focus(pilot) == "Spoke"
        trash.remove(book, [spoke])
        await sees(pilot, "0 out, 1 in")
        assert pilot.app.view.canvas.place.cursor == Spot(node=pilot.app.view.canvas.place.focus)
        assert focus(pilot) == "Hub"


@in_asyncio
async def test_an_empty_notebook_says_how_to_link_until_a_note_arrives(book):
    async with running(book, view="graph") as pilot:
        assert "[[Name]]" in await press(pilot, "j", "enter", "r", "slash", "o")
        add(book, "First")
        await sees(pilot, "Unlinked")
        assert "0 out, 0 in" in await press(pilot, "G", "enter")
        assert focus(pilot) == "First"

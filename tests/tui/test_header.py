import pytest

from carnet_tui.widgets.bars import tabs

TITLES = ("Notes", "Graph", "Trays(3)", "Agents", "Storage", "Settings", "Rows", "Skills", "Chats")
NINE = list(enumerate(TITLES, 1))
BESIDE_THE_TABS = len(" shop-api  ") + len("  874/1000  on ")


def at(columns, active):
    return " ".join(tabs(NINE, active, columns - BESIDE_THE_TABS).plain.split())


def test_nine_tabs_all_have_their_titles_at_120_columns():
    assert at(120, 1) == " ".join(f"{digit} {title}" for digit, title in NINE)


def test_at_80_columns_every_digit_stays_and_so_does_a_count():
    assert at(80, 8) == "1 Notes 2 Graph 3 Trays(3) 4 Agents 5 6 7 8 Skills 9"


def test_at_40_columns_the_nearest_digits_stay():
    assert at(40, 7) == "5 6 7 Rows 8"


@pytest.mark.parametrize("active", range(1, 10))
def test_the_active_tab_is_whole_and_the_rest_fit(active):
    for room in range(12, 110):
        line = tabs(NINE, active, room)
        assert line.cell_length <= room
        assert f" {active} {TITLES[active - 1]} " in line.plain

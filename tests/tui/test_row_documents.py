from carnet.gate import limits
from carnet.notebook import rows
from carnet.store.row_model import Document, Row
from tui.driving import NOW, SIZES, burst, in_asyncio, press, running, sees, words_of

TASKS = "Checkout tasks"


def statuses(book):
    return {row.id: row.status for row in book.ledger.rows.of(TASKS)}


@in_asyncio
async def test_a_row_is_completed_and_gets_its_status_back_when_reopened(shop):
    before = statuses(shop)
    async with running(shop, view="rows") as pilot:
        assert "behind a flag" not in await press(pilot, "c", "d")
        assert statuses(shop) == before
        assert "address form" not in await press(pilot, "enter", "c")
        assert statuses(shop) == before | {3: "complete"}
        assert "behind a flag" in await press(pilot, "a")
        assert "c reopen" in await press(pilot, "k")
        await press(pilot, "c", "g")
        await press(pilot, "c")
        assert statuses(shop) == before | {1: "open"}


@in_asyncio
async def test_marked_rows_are_removed_after_a_question_whatever_arrives_meanwhile(shop):
    async with running(shop, SIZES["medium"], view="rows") as pilot:
        assert "Remove 2 rows?" in await press(pilot, "enter", "space", "space", "d")
        rows.append(shop, TASKS, ["task"], [["Late"]])
        await press(pilot, "y")
        await sees(pilot, "Late")
        assert list(statuses(shop)) == [1, 2, 5, 8]


@in_asyncio
async def test_keys_typed_ahead_never_act_on_the_document_that_was_left(shop):
    before = statuses(shop)
    async with running(shop, view="rows") as pilot:
        await burst(pilot, "j", "enter", "c")
        assert statuses(shop) == before


@in_asyncio
async def test_a_row_is_shown_in_full_and_never_as_markup(book):
    async with running(book, SIZES["narrow"], view="rows") as pilot:
        assert "No row documents yet" in await press(pilot, "enter", "tab", "c", "d", "a", "a")
        cells = {"[b]what": "[red]long \x1b[2J" + "words " * 20 + "end", "更多": {"deep": [1, None]}}
        rows.append(book, "[i]Odd", [], [cells])
        assert "+1 column" in await sees(pilot, "[i]Odd: 1 open")
        full = words_of(await press(pilot, "enter", "enter"))
        assert "[b]what [red]long" in full and "words end" in full and '{"deep": [1, null]}' in full
        assert "\x1b" not in full
        await press(pilot, "d", "y")
        await sees(pilot, "No row documents yet")


@in_asyncio
async def test_a_full_notebook_of_rows_can_be_walked_and_changed(book):
    with book.writing():
        book.ledger.rows.put_document(Document("Big", ("task",)))
        for number in range(1, limits.ROWS + 1):
            book.ledger.rows.put(Row(0, "big", 1, "codex", "", NOW, {"task": f"task {number}"}))
    async with running(book, SIZES["medium"], view="rows") as pilot:
        assert "10,000/10,000" in await press(pilot, "enter", "G")
        screen = await press(pilot, "v", "k", "k", "c")
        assert "Big: 9,997 open" in screen and "task 9997" in screen

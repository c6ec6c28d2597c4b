"""The actions of the Notes view, and its search box."""

from __future__ import annotations

from carnet.notes import query
from carnet.notes.model import CheckedNote
from carnet_tui.actions import Action, declare
from carnet_tui.widgets.field import Field
from carnet_tui.widgets.item_list import ItemList

KEYS = [
    *declare(
        "notes",
        "Notes",
        Action("search", "slash", "Search as you type", "search", rank=20),
        Action("filter", "f", "Add a filter to the search", "filter", rank=60),
        Action("sort", "o", "Sort the list", "sort", rank=62),
        Action("new", "n", "Write a new note", "new", rank=32),
        Action("undo", "u", "Undo your last change", "undo", rank=37),
        Action("show_trash", "t", "Show or leave the trash", "trash can", rank=70),
        Action("all_duplicates", "W", "Go to the duplicates in Tidy", id="notes.all_twins"),
        Action("other_pane", "tab,shift+tab", "Switch between list and note"),
        Action("back", "q,escape", "Back, or clear the search", "back", rank=5),
    ),
    *declare(
        "notes",
        "This note",
        Action("edit", "e", "Edit it", "edit", rank=33),
        Action("rename", "r", "Rename it"),
        Action("verify", "c", "Verify it against its code", "verify", rank=15, id="notes.check"),
        Action("history", "h", "Show its history", "history", rank=45),
        Action(
            "duplicates",
            "w",
            "Settle its dispute or duplicates in Tidy",
            "duplicates",
            rank=26,
            id="notes.twins",
        ),
        Action("links", "l,enter", "Follow one of its links", "links", rank=18),
        Action("retrace", "b,backspace", "Back along the link", "previous", rank=14),
        Action("graph", "m", "Show it in the graph", "graph", rank=65),
        Action("unmute", "M", "Let it be pushed again on a muted cue", "unmute", rank=27),
        Action("chat", "C", "Show the chat that wrote it"),
    ),
    *declare(
        "notes",
        "This note, or the marked ones",
        Action("trash", "d", "Move to the trash", "trash", rank=35),
        Action("restore", "r", "Restore from the trash", "restore", rank=8),
        Action("erase", "D", "Erase for good", "erase", rank=9),
        Action("pin", "p", "Pin or unpin", "pin", rank=40),
        Action("retype", "T", "Change the type", "type", rank=48),
        Action("merge", "J", "Merge the marked notes into one", "merge", rank=36),
        Action("lock", "L", "Lock or unlock: an agent's change then waits for you", "lock", rank=49),
        Action("export", "x", "Export to a folder or a file", "export", rank=50),
        Action("copy", "y", "Copy the text"),
        Action("copy_name", "Y", "Copy the name"),
    ),
]
ON_LIVE_NOTES = {
    "edit",
    "rename",
    "verify",
    "graph",
    "chat",
    "unmute",
    "trash",
    "pin",
    "retype",
    "merge",
    "lock",
    "export",
}
IN_THE_TRASH = {"restore", "erase"}
ON_NOTES = ON_LIVE_NOTES | IN_THE_TRASH | {"history", "links", "copy", "copy_name"}


class SearchBox(Field):
    BINDINGS = declare(
        "search",
        "Search",
        Action("accept", "enter", "Go to the matches", "done", rank=10),
        Action("next", "down,ctrl+n", "Next match", call="step(1)"),
        Action("previous", "up,ctrl+p", "Previous match", call="step(-1)"),
    )

    def __init__(self, rows: ItemList[CheckedNote]) -> None:
        super().__init__(placeholder="search")
        self._rows = rows

    def on_focus(self) -> None:
        self.placeholder = f'words  "a phrase"  -not  {" ".join(f"{key}:" for key in query.KEYS)}'

    def on_blur(self) -> None:
        self.placeholder = "search"

    def action_accept(self) -> None:
        self.screen.set_focus(self._rows)

    def action_step(self, lines: int) -> None:
        self._rows.action_step(lines)

"""Choosing a skill's projects, reading one of its files, and its history."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from carnet.notebook.book import Book
from carnet.skills.changes import Projects
from carnet.skills.library import Library
from carnet.skills.store import File, Revision, Skill
from carnet_tui import diffs
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Dialog, Viewer
from carnet_tui.dialogs.history import HistoryDialog
from carnet_tui.rich_formats import paragraphs
from carnet_tui.sanitize import shown
from carnet_tui.theme import SIGNS
from carnet_tui.views.skills import lines
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label
from carnet_tui.widgets.split import excerpt

_ALL = ""


class ProjectChoice(Dialog):
    BINDINGS = declare(
        "skill_projects",
        "Projects",
        Action("tick", "space", "Tick or untick", "tick", rank=10, priority=True),
        Action("save", "enter", "Use the ticked ones", "save", rank=20, priority=True),
    )

    def __init__(self, skill: Skill, names: Mapping[str, str], then: Callable[[Projects], object]) -> None:
        super().__init__(f"Who gets {skill.name}")
        self.rows: ItemList[str] = ItemList(str, self._row)
        self._labels, self._then = {_ALL: "All projects", **names}, then
        self._ticked = {_ALL} if skill.latest.projects is None else names.keys() & skill.latest.projects
        self.rows.styles.height = len(self._labels)
        self.reserved = 4

    def parts(self) -> ComposeResult:
        caveat = "Codex, Gemini CLI and Cursor get only the skills for all projects."
        yield from (Label(shown(caveat, "$muted"), classes="lead"), self.rows)

    def on_mount(self) -> None:
        self.rows.show(list(self._labels))

    def _row(self, key: str, width: int) -> Content:
        box = f"[{SIGNS.mark if key in self._ticked else ' '}] "
        return Content.styled(box, "bold $accent") + shown(self._labels[key])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "save" or bool(self._ticked)

    def action_tick(self) -> None:
        key = self.rows.current or _ALL
        self._ticked = (self._ticked & {_ALL} if key == _ALL else self._ticked - {_ALL}) ^ {key}
        self.rows.redraw()
        self.refresh_bindings()

    def action_save(self) -> None:
        self.close()
        self._then(None if _ALL in self._ticked else tuple(sorted(self._ticked)))


class FileViewer(Viewer):
    BINDINGS = declare("skill_file", "File", Action("edit", "e", "Edit this file", "edit", rank=10))

    def __init__(self, file: File, text: str | None, edit: Callable[[], object] | None) -> None:
        body = shown("It is not text.", "italic") if text is None else excerpt(text)
        super().__init__(file.path, paragraphs(lines.file_facts(file), body))
        self._source, self._edit = file.sha256 if text is None else text, edit

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "edit" or self._edit is not None

    def action_edit(self) -> None:
        self.close()
        if self._edit:
            self._edit()


class SkillHistory(HistoryDialog[Revision]):
    BINDINGS = declare(
        "skill_history",
        "History",
        Action("roll_back", "r", "Roll back to this revision", "roll back", rank=10),
        Action("down", "space,J", "Scroll the diff down", "page", rank=30, call="page(1)"),
        Action("up", "b,K", "Scroll the diff up", call="page(-1)"),
    )

    def __init__(self, skill: Skill, names: Mapping[str, str], roll_back: Callable[[int], object]) -> None:
        super().__init__(skill.name, skill.latest.number)
        self._skill, self._names, self._roll_back = skill, names, roll_back

    def on_mount(self) -> None:
        self.rows.show(self._skill.revisions[::-1])
        self.compare()

    def compare(self) -> None:
        if revision := self.rows.current:
            self.app.worker.ask(
                self,
                partial(self._changes, revision),
                partial(self.show_diff, f"Revision {revision.number}"),
                key="diff",
            )
        self.refresh_bindings()

    def _changes(self, revision: Revision, book: Book) -> Content:
        diff = excerpt(Library.of(book).changes(self._skill, revision))
        body = diffs.coloured(diff) if diff else Content.styled(" The files are the same.", "$muted")
        return paragraphs(lines.facts(revision, self._names).pad_left(1), body)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        revision = self.rows.current
        return action != "roll_back" or bool(
            revision and revision != self._skill.latest and revision.action != "remove"
        )

    def action_roll_back(self) -> None:
        if revision := self.rows.current:
            self.close()
            self._roll_back(revision.number)

"""The skills of the whole home: their files, text and history, and a person's changes to them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from carnet.errors import CarnetError
from carnet.notebook.book import Book
from carnet.skills import changes, skill_md
from carnet.skills.changes import NeedsTrust, Projects, Saved
from carnet.skills.library import Library, audience
from carnet.skills.store import MANIFEST, File, Skill
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Choice, Confirm, Menu, Progress, Prompt
from carnet_tui.formats import count, size
from carnet_tui.rich_formats import typed_path
from carnet_tui.sanitize import shown
from carnet_tui.views.base import View
from carnet_tui.views.skills import lines
from carnet_tui.views.skills.dialogs import FileViewer, ProjectChoice, SkillHistory
from carnet_tui.widgets.document import Document
from carnet_tui.widgets.item_list import Heading, ItemList
from carnet_tui.widgets.label import Label, set_titles
from carnet_tui.widgets.split import Split, excerpt


class SkillsView(View):
    LEGEND = lines.LEGEND
    BINDINGS = declare(
        "skills",
        "Skills",
        Action("add", "n", "Add a skill from a file or a folder", "add", rank=6),
        Action("edit", "e", "Edit its SKILL.md", "edit", rank=7),
        Action("restore", "u", "Bring it back", "restore", rank=7),
        Action("files", "f", "Read or edit one of its files", "files", rank=12),
        Action("projects", "p", "Choose the projects that get it", "give to", rank=13),
        Action("history", "h", "Its history, and rolling back", "history", rank=14),
        Action("remove", "d", "Remove it, or erase a removed one", "remove", rank=15),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.rows: ItemList[Skill] = ItemList(
            lambda skill: skill.id,
            lambda skill, width: lines.row(skill, self._names, width),
            moved=self._show_current,
            opened=lambda _: self.split.turn(second=True),
            verb="read",
        )
        self.document = Document()
        self._listing = Vertical(
            self.rows, Label(lines.nothing_yet(), classes="notice"), classes="pane listing"
        )
        self._page = Vertical(self.document, classes="pane page")
        self.split = Split(self._listing, self._page)
        self._names: Mapping[str, str] = {}
        self._shown: Skill | None = None

    def compose(self) -> ComposeResult:
        yield self.split

    def enter(self) -> None:
        self.split.turn(second=False)

    def tick(self) -> None:
        """Poll for changes by other processes: skills are not in the notebook's state."""

        def read(book: Book) -> tuple[list[Skill], dict[str, str]]:
            return Library.of(book).every(), Library.of(book).project_names()

        self.worker.ask(self, read, lambda found: self._list(*found), key="skills")

    def _list(self, skills: Sequence[Skill], names: Mapping[str, str]) -> None:
        live, removed = ([each for each in skills if each.removed == gone] for gone in (False, True))
        heading = [Heading("Removed", style="bold $muted")] if removed else []
        if live and removed:
            heading.insert(0, Heading())
        items: list[Skill | Heading] = [*live, *heading, *removed]
        if (items, names) != (self.rows.items, self._names):
            self._names = names
            self.rows.show(items)
        set_titles(self._listing, Content(count(len(live), "skill") if skills else "Skills"))
        self.set_class(not skills, "-empty")
        if self.split.turned and not skills:
            self.split.turn(second=False)
        self._show_current()

    def _show_current(self) -> None:
        if skill := self.rows.current:
            set_titles(self._page, shown(skill.name))
            self.document.head(lines.heading(skill, self._names, self.worker.clock()))
            if skill != self._shown:
                self._shown = skill
                self.worker.ask(self, partial(_instructions, skill), self.document.show, key="text")
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        skill = self.rows.current
        if action in ("edit", "projects", "restore"):
            return bool(skill and skill.removed == (action == "restore"))
        return action == "add" or skill is not None

    def hint_remove(self) -> str:
        return "erase" if self.rows.current and self.rows.current.removed else "remove"

    def _saved(self, saved: Saved, said: str = "") -> None:
        latest = saved.skill.latest
        self.app.say(said or f"{saved}: trust level {latest.trust}, for {audience(latest, self._names)}.")
        self.tick()
        self.worker.ask(self, lambda _: saved.skill.id, self.rows.go_to)

    def _raising(self, error: NeedsTrust, again: Callable[[str], object]) -> None:
        body = f"Not saved: {error.reason}.\n\nRaise its trust level?"
        then = partial(again, error.level)
        self.app.open_dialog(Confirm("A higher trust level", body, then, verb="raise it", danger=True))

    def action_add(self, typed: str = "", problem: str = "") -> None:
        body = "A markdown file, or a folder with a SKILL.md. The same name replaces, as a new revision."
        self.app.open_dialog(
            Prompt(
                "Add a skill",
                body,
                self._add,
                value=typed,
                check=lambda text: None if text.strip() else "Type its path.",
                problem=problem,
                verb="add",
            )
        )

    def _add(self, typed: str, trust: str | None = None) -> None:
        def job(book: Book, _: object) -> Saved:
            return changes.add(Library.of(book), source, trust=trust)

        def failed(error: CarnetError) -> None:
            if isinstance(error, NeedsTrust):
                self._raising(error, partial(self._add, typed))
            else:
                self.action_add(typed, str(error))

        source = typed_path(typed, self.app.folder)
        self.app.open_dialog(Progress("Screening its files", job, self._saved, failed=failed))

    def action_edit(self) -> None:
        if skill := self.rows.current:
            self._edit(skill, MANIFEST)

    def _edit(self, skill: Skill, path: str) -> None:
        from carnet_tui.views.skills.edit import SkillEdit

        edit = SkillEdit(self.app, skill, path, self._saved)
        self.worker.ask(self, edit.read, lambda found: edit.start(*found), key="edit")

    def action_files(self) -> None:
        if skill := self.rows.current:
            choices = [
                Choice(
                    file,
                    file.path,
                    f"{file.sha256[:12]} {'executable' if file.executable else ''}",
                    size(file.size),
                )
                for file in skill.latest.files
            ]
            then = partial(self._read, skill)
            self.app.open_dialog(Menu(f"Files: {skill.name}", choices, then, searchable=len(choices) > 12))

    def _read(self, skill: Skill, file: File) -> None:
        def show(text: str | None) -> None:
            edit = None if text is None or skill.removed else partial(self._edit, skill, file.path)
            self.app.open_dialog(FileViewer(file, text, edit))

        self.worker.ask(
            self, lambda book: Library.of(book).text(skill, skill.latest, file.path), show, key="file"
        )

    def action_projects(self) -> None:
        if skill := self.rows.current:
            self.app.open_dialog(ProjectChoice(skill, self._names, partial(self._choose, skill)))

    def _choose(self, skill: Skill, projects: Projects) -> None:
        self.worker.ask(
            self, lambda book: changes.choose_projects(Library.of(book), skill, projects), self._saved
        )

    def action_history(self) -> None:
        if skill := self.rows.current:
            self.app.open_dialog(SkillHistory(skill, self._names, partial(self._roll_back, skill)))

    def action_restore(self) -> None:
        if skill := self.rows.current:
            self._roll_back(skill, skill.latest.number - 1)

    def _roll_back(self, skill: Skill, number: int, trust: str | None = None) -> None:
        def job(book: Book) -> Saved:
            return changes.roll_back(Library.of(book), skill, number, trust=trust)

        def failed(error: CarnetError) -> None:
            if isinstance(error, NeedsTrust):
                self._raising(error, partial(self._roll_back, skill, number))
            else:
                self.app.complain(str(error))

        self.worker.ask(self, job, self._saved, failed=failed)

    def action_remove(self) -> None:
        if not (skill := self.rows.current):
            return
        if skill.removed:
            body = f"Erases {skill.name} and its {count(len(skill.revisions), 'revision')} for good."
            self.app.open_dialog(
                Confirm("Erase", body, partial(self._erase, skill), verb="erase", danger=True)
            )
        else:
            done = partial(self._saved, said=f"Removed {skill.name}. Its history stays.")
            self.worker.ask(self, lambda book: changes.remove(Library.of(book), skill), done)

    def _erase(self, skill: Skill) -> None:
        def done(_: None) -> None:
            self.app.say(f"Erased {skill.name}.")
            self.tick()

        self.worker.ask(self, lambda book: changes.purge(Library.of(book), [skill]), done)


def _instructions(skill: Skill, book: Book) -> str:
    return excerpt(skill_md.read(Library.of(book).text(skill, skill.latest) or "").body)

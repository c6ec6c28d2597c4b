"""The Chats view: agents' conversations, their messages and notes, and resuming one."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input

from carnet.agents import resume
from carnet.agents.chats import chat_list, run_records
from carnet.agents.chats.chat_list import Listed, Page
from carnet.notebook.book import Book
from carnet.programs import command_line
from carnet.store.chat_model import Chat
from carnet_tui import formats
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Choice, Confirm, Menu
from carnet_tui.sanitize import shown
from carnet_tui.views.base import View
from carnet_tui.views.chats import lines as chat_lines
from carnet_tui.widgets.field import Field
from carnet_tui.widgets.item_list import ItemList
from carnet_tui.widgets.label import Label, set_titles
from carnet_tui.widgets.split import Detail, Split

_LISTED = 500
_EMPTY = Content.assemble(
    ("No chats yet\n\n", "bold $primary"),
    "Each run of a known agent is one, and can be resumed from here.\n",
    ("Start one with ", "$muted"),
    ("carnet run -- claude", "$accent"),
)


class _Search(Field):
    BINDINGS = declare(
        "chats", "Search", Action("accept", "enter,down", "Go to the matches", "done", rank=10)
    )

    def action_accept(self) -> None:
        self.screen.set_focus(self.query_ancestor(ChatsView).rows)


class ChatsView(View):
    LEGEND = chat_lines.LEGEND
    BINDINGS = declare(
        "chats",
        "Chats",
        Action("resume", "r", "Resume it with its agent", "resume", rank=15),
        Action("search", "slash", "Search the kept messages", "search", rank=20),
        Action("notes", "n", "Go to a note that it wrote", "notes", rank=25),
        Action("later", "right_square_bracket", "Later messages", "later", rank=16),
        Action("earlier", "left_square_bracket", "Earlier messages", "earlier", rank=17),
        Action("clear", "d", "Clear Carnet's copy of it", "clear", rank=30),
        Action("clear_all", "D", "Clear Carnet's copy of every chat"),
        Action("end_search", "q,escape", "Clear the search", "back", rank=5),
    )

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self.box = _Search(placeholder="search")
        self.rows: ItemList[Listed] = ItemList(
            lambda each: each.chat.id,
            lambda each, width: chat_lines.line(each, width, self.worker.clock(), self.box.value),
            moved=self._read,
            opened=lambda _: self._split.turn(second=True),
            empty=Content.styled("No kept message matches.", "$muted"),
            verb="read",
        )
        search = Horizontal(Label(Content("/"), id="prompt"), self.box, id="search")
        self._listing = Vertical(search, self.rows, classes="pane listing")
        self._detail = Detail()
        self._split = Split(self._listing, self._detail)
        self._page: Page | None = None
        self._start = self._end = 0
        self._placed_for = ("", "")
        self._drawn: tuple[Page, int, str] | None = None
        self._told: list[str] = []
        self._revealed = ""
        """A chat that a note led to, which is listed however old it is."""

    def compose(self) -> ComposeResult:
        yield self._split
        yield Label(_EMPTY, classes="notice")

    def enter(self) -> None:
        self._to_the_list()

    def reveal(self, target: str) -> None:
        self._revealed = self.wanted = target
        self.box.value = ""

    def tick(self) -> None:
        self.worker.ask(self, lambda book: run_records.catch_up(book, os.environ), self._warn)
        self._find()

    def on_input_changed(self, _: Input.Changed) -> None:
        self._find()

    def on_descendant_focus(self) -> None:
        self.refresh_bindings()

    def _to_the_list(self) -> None:
        self._split.turn(second=False)
        self.screen.set_focus(self.rows)

    def _warn(self, warnings: Sequence[str]) -> None:
        for warning in warnings:
            if warning not in self._told:
                self.app.say(warning, severity="warning")
        self._told = list(warnings)

    def _find(self) -> None:
        query = self.box.value.strip()
        job = partial(_chats, query=query, also=self._revealed)
        self.worker.ask(self, job, partial(self._list, query), key="list")

    def _list(self, query: str, found: list[Listed]) -> None:
        if found != list(self.rows.items):
            self.rows.show(found, from_top=query != self._placed_for[1])
        self.rows.redraw()
        self.set_class(not found and not query, "-bare")
        title = formats.count(len(found), "chat") + (" found" if query else "")
        set_titles(self._listing, Content(f"The latest {title}" if len(found) >= _LISTED else title))
        wanted, self.wanted = self.wanted, None
        if wanted and self.rows.go_to(wanted):
            self._split.turn(second=True)
        elif not found and self._split.turned:
            self._to_the_list()
        self._read()

    def _read(self) -> None:
        if listed := self.rows.current:
            self.worker.ask(self, partial(chat_list.page, chat=listed.chat), self._take, key="page")
        else:
            self._take(None)

    def _take(self, page: Page | None) -> None:
        """Show a chat's messages. During a search, start at the first one that matches."""
        self._page, query = page, self.box.value.strip()
        messages = page.messages if page else []
        placed = (page.listed.chat.id if page else "", query)
        if placed != self._placed_for or self._start >= len(messages):
            self._placed_for = placed
            self._start = next((at for at, each in enumerate(messages) if chat_list.matches(each, query)), 0)
        self._draw()

    def _draw(self) -> None:
        if page := self._page:
            self._end = self._start + chat_lines.fitting(page.messages[self._start :])
            if (drawn := (page, self._start, self.box.value)) == self._drawn:
                return  # Ages are left as they are: a new text would lose the reader's place.
            self._drawn = drawn
            text = chat_lines.part(page, self._start, self._end, self.worker.clock(), self.box.value)
            self._detail.show(f"{page.listed.chat.agent} {page.listed.chat.id}", text)
        elif self._drawn:
            self._drawn = None
            self._detail.show("", Content())
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        page = self._page
        match action:
            case "end_search":
                return bool(self.box.value) or self.screen.focused is self.box
            case "search":
                return bool(self.rows.items or self.box.value)
            case "notes":
                return bool(page and page.notes)
            case "earlier":
                return bool(page and self._start)
            case "later":
                return bool(page and self._end < len(page.messages))
        return self.rows.current is not None

    def action_search(self) -> None:
        self._to_the_list()
        self.screen.set_focus(self.box)

    def action_end_search(self) -> None:
        self.box.value = ""
        self._to_the_list()

    def action_later(self) -> None:
        self._start = self._end
        self._draw()

    def action_earlier(self) -> None:
        if self._page:
            self._start -= chat_lines.fitting(reversed(self._page.messages[: self._start]))
            self._draw()

    def action_notes(self) -> None:
        def offer(page: Page) -> None:
            if choices := [Choice(note.id, note.name, note.summary) for note in page.notes]:
                self.app.open_dialog(Menu("Notes that it wrote", choices, self.app.show_note))

        if listed := self.rows.current:
            self.worker.ask(self, partial(chat_list.page, chat=listed.chat), offer)

    def action_clear(self) -> None:
        if listed := self.rows.current:
            self._confirm_clearing(listed.chat, f"Clear chat {listed.chat.id}?")

    def action_clear_all(self) -> None:
        self._confirm_clearing(None, "Clear every chat?")

    def _confirm_clearing(self, chat: Chat | None, title: str) -> None:
        def cleared(number: int) -> None:
            self.app.say(f"Cleared {formats.count(number, 'chat')}.")
            self._find()

        body = Content("Carnet's copy is erased. The agent's own transcript stays, and so do the notes.")
        if chat and chat.title:
            body = shown(chat.title, "bold") + "\n\n" + body
        clear = partial(self.worker.change, self, partial(chat_list.clear, chat=chat), cleared)
        self.app.open_dialog(Confirm(title, body, clear, verb="clear", danger=True))

    def action_resume(self) -> None:
        if listed := self.rows.current:
            self.worker.ask(self, partial(_resume_command, chat=listed.chat), self._run_agent, key="resume")

    def _run_agent(self, command: Sequence[str]) -> None:
        if problem := self.app.run_in_terminal(partial(_run, command, wait=not self.app.is_headless)):
            self.app.complain(str(problem))
        self.worker.refresh()
        self.tick()


def _chats(book: Book, query: str, also: str) -> list[Listed]:
    if query:
        return chat_list.search(book, query, _LISTED)
    return chat_list.latest(book, _LISTED, also=also)


def _resume_command(book: Book, chat: Chat) -> Sequence[str]:
    """The command that resumes the chat, in a process of its own. Raises if it cannot be resumed."""
    resume.plan(book, chat, os.environ)
    return command_line.carnet(
        "--home", str(book.home.root), "--project", book.project.id, "chat", "resume", chat.id
    )


def _run(command: Sequence[str], *, wait: bool) -> str:
    """Run the agent, and return what went wrong, if anything. Raising would leave the screen blank."""
    previous = signal.signal(signal.SIGINT, lambda *_: None)  # The terminal's ctrl+c is meant for the agent.
    try:
        if not (status := subprocess.run(command).returncode):
            return ""
        if wait:  # The screen is about to cover the agent's last words.
            with suppress(OSError):
                os.write(2, b"\nPress Enter to go back to Carnet. ")
                os.read(0, 1024)
        return f"The agent ended with status {status}."
    except OSError as error:
        return f"Cannot run {sys.executable}: {error.strerror}."
    finally:
        signal.signal(signal.SIGINT, previous)

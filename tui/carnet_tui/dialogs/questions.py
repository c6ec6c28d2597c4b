"""Asking for a yes, for a line of text, and for a name typed out."""

from __future__ import annotations

from collections.abc import Callable

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input

from carnet_tui.actions import Action, declare
from carnet_tui.dialogs.base import Dialog
from carnet_tui.sanitize import as_content, shown
from carnet_tui.widgets.field import Field
from carnet_tui.widgets.label import Label
from carnet_tui.widgets.text_pane import TextPane


class Confirm(Dialog):
    """`then` runs on `y`, and on enter too unless there is `danger`."""

    BINDINGS = declare(
        "confirm",
        "Question",
        Action("yes", "y", "Go ahead", "yes", rank=10),
        Action("accept", "enter", "Go ahead, where that can be undone"),
        Action("no", "n", "Leave it", call="cancel"),
    )

    def __init__(
        self,
        title: str,
        body: str | Content,
        then: Callable[[], object],
        *,
        verb: str = "yes",
        danger: bool = False,
    ) -> None:
        super().__init__(title, danger=danger)
        self._body, self._then, self._verb, self._danger = as_content(body, lines=True), then, verb, danger

    def parts(self) -> ComposeResult:
        yield TextPane(self._body)

    def hint_yes(self) -> str:
        return self._verb

    def action_accept(self) -> None:
        if not self._danger:
            self.action_yes()

    def action_yes(self) -> None:
        self.close()
        self._then()


class Prompt(Dialog):
    """`check` says what is wrong with an answer, if anything; the dialog then stays, with the typed text.

    After a refusal by the engine, open it again with that `value` and the `problem`.
    """

    BINDINGS = declare(
        "prompt",
        "Question",
        Action("accept", "enter", "Use this answer", "done", rank=10, priority=True),
        Action("down", "down,pagedown", "Scroll the question down", call="page(1)"),
        Action("up", "up,pageup", "Scroll the question up", call="page(-1)"),
    )

    def __init__(
        self,
        title: str,
        body: str | Content,
        then: Callable[[str], object],
        *,
        value: str = "",
        masked: bool = False,
        check: Callable[[str], str | None] = lambda _: None,
        problem: str = "",
        verb: str = "done",
        danger: bool = False,
    ) -> None:
        super().__init__(title, danger=danger)
        self.reserved = 6
        self.field = Field(value, masked=masked)
        self._body = TextPane(as_content(body, lines=True))
        self._body.can_focus = False
        self._body.display = bool(body)
        self._then, self._check, self._verb = then, check, verb
        self._problem = Label(classes="problem")
        self._complain(problem, value)

    def parts(self) -> ComposeResult:
        yield from (self._body, self.field, self._problem)

    def hint_accept(self) -> str:
        return self._verb

    def action_page(self, pages: int) -> None:
        self._body.scroll_pages(pages)

    def action_accept(self) -> None:
        answer = self.field.value
        if problem := self._check(answer):
            self._complain(problem, answer)
        else:
            self.close()
            self._then(answer)

    def _complain(self, problem: str, answer: str) -> None:
        self._rejected_answer = answer
        self._problem.show(shown(problem, "$error"))
        self._problem.display = bool(problem)

    @on(Input.Changed)
    def _hide_problem(self) -> None:
        if self.field.value != self._rejected_answer:
            self._problem.display = False


class TypeName(Prompt):
    """For what cannot be undone: `then` runs only once `name` has been typed out."""

    def __init__(
        self, title: str, body: str | Content, name: str, then: Callable[[], object], *, verb: str = "delete"
    ) -> None:
        wanted = shown(name, "bold $accent")
        super().__init__(
            title,
            as_content(body, lines=True),
            lambda _: then(),
            check=lambda typed: None if shown(typed).plain == wanted.plain else "That is not the name.",
            verb=verb,
            danger=True,
        )
        self.reserved += 3
        self._request = Label(Content.assemble("Type ", wanted, " to go on."), classes="request")

    def parts(self) -> ComposeResult:
        yield from (self._body, self._request, self.field, self._problem)

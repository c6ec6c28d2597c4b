"""What the Settings view is made of, and the lines that come from the engine's table of settings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.content import Content

from carnet.errors import Invalid
from carnet.notebook.book import Book
from carnet.store import settings
from carnet.upkeep import configure
from carnet.upkeep.retention import Plan
from carnet_tui.dialogs import Confirm, Prompt
from carnet_tui.formats import count, moments, setting
from carnet_tui.rich_formats import listed, paragraphs, planned
from carnet_tui.sanitize import shown
from carnet_tui.views.settings.moments import MEANINGS, MomentsDialog

if TYPE_CHECKING:
    from carnet_tui.views.settings.view import SettingsView

_LABELS = {
    "review": "Review mode",
    "push": "Push notes to agents",
    "aging_commits": "Aging after (commits)",
    "expire_days": "Trash after (days)",
    "expire_stale": "Trash the stale",
    "expire_aging": "Trash the aging",
    "history_days": "Erase history after (days)",
}
"""Any other setting is labelled by its key."""
_RETENTION = (
    "You see what the rule would take before it is saved. It runs then, and each time that Carnet starts "
    "syncing. Pinned notes are never trashed."
)


@dataclass(frozen=True)
class Line:
    id: str
    label: str
    value: bool | str
    about: str | Content
    act: Callable[[SettingsView], object] = field(compare=False)
    """Called on the UI thread."""
    verb: str = "change"
    danger: bool = False


def general(book: Book) -> list[Line]:
    return [_line(book, key) for key in settings.MEANINGS if key not in settings.RETENTION]


def retention(book: Book) -> list[Line]:
    return [_line(book, key) for key in settings.RETENTION]


def _label(key: str) -> str:
    return _LABELS.get(key, key.replace("_", " ").capitalize())


def _line(book: Book, key: str) -> Line:
    value, default = getattr(book.project.settings, key), getattr(settings.Settings(), key)
    if key == "push":
        return _push_line(value, default)
    about = paragraphs(
        settings.MEANINGS[key],
        _RETENTION if key in settings.RETENTION else "",
        shown(f"Default: {setting(default)}\nFrom a shell: carnet config {key}", "$muted", lines=True),
    )
    if isinstance(value, bool):
        act = partial(_propose, key, not value)
        return Line(key, _label(key), value, about, act, f"switch {setting(not value)}")
    return Line(key, _label(key), str(value) if value else False, about, partial(_ask, key, value))


def _push_line(chosen: str, default: str) -> Line:
    def ask(view: SettingsView) -> None:
        view.app.open_dialog(MomentsDialog("Push notes when", chosen, partial(_propose, "push", view=view)))

    about = paragraphs(
        "When an agent is given a note that it did not ask for. Its briefing is given in any case.",
        listed("Now:", ((MEANINGS[each], each) for each in chosen.split(",") if each)),
        shown(
            f"Default: {moments(default)}\nFrom a shell: carnet config push file,failure",
            "$muted",
            lines=True,
        ),
    )
    return Line("push", _label("push"), moments(chosen) if chosen else False, about, ask)


def _ask(key: str, value: object, view: SettingsView) -> None:
    def check(typed: str) -> str | None:
        try:
            settings.parse(key, typed or "off")
        except Invalid as error:
            return str(error)
        return None

    def then(typed: str) -> None:
        _propose(key, settings.parse(key, typed or "off"), view)

    body = f"{settings.MEANINGS[key]} Empty is off."
    view.app.open_dialog(Prompt(_label(key), body, then, value=str(value or ""), check=check))


def _propose(key: str, value: Any, view: SettingsView) -> None:
    def save(plan: Plan) -> None:
        view.worker.change(view, lambda book: configure.save(book, key, value, plan), report)
        view.tick()

    def report(taken: Plan) -> None:
        if said := _taken(taken):
            view.app.say(said)

    def ask(plan: Plan) -> None:
        body = paragraphs(settings.MEANINGS[key], planned(plan) or shown("It takes nothing now.", "bold"))
        title, danger = f"{_label(key)}: {setting(value)}", bool(plan.to_erase or plan.revisions)
        verb = "save and run" if plan else "save"
        view.app.open_dialog(Confirm(title, body, partial(save, plan), verb=verb, danger=danger))

    if key in settings.RETENTION and value:
        view.worker.ask(view, partial(configure.preview, key=key, value=value), ask, key="preview")
    else:
        save(Plan())


def _taken(plan: Plan) -> str:
    parts = (
        (plan.to_trash, "Moved {} to the trash.", "note"),
        (plan.to_erase, "Erased {}.", "note"),
        (plan.revisions, "Erased {}.", "old revision"),
    )
    return " ".join(said.format(count(len(taken), noun)) for taken, said, noun in parts if taken)

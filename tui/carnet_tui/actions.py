"""The registry of named actions. Bindings, the footer, help and the palette all come from it.

A widget declares its own, as `BINDINGS = declare("notes", "Notes", Action("search", ...))`. That action has
the id `notes.search`, which `App.set_keymap` remaps, and it runs the widget's `action_search`. To withdraw
an action for a while, return False from the widget's `check_action` and call `refresh_bindings`. A
method such as `hint_search` words the footer's hint for the moment, as `hint_for(action)` does for all.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.keys import format_key
from textual.screen import Screen

_KEY_NAMES = {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn", "shift+tab": "S-tab"}
_NO_KEY = "none:"
"""Textual has no binding without a key, so such an action gets one that no keyboard sends."""


@dataclass(frozen=True)
class Action:
    name: str
    keys: str
    """Textual's key names, with commas between them. The footer shows the first that works.

    An action without any is run from the palette.
    """
    help: str
    hint: str = ""
    """Its label in the footer. Without one, it is listed only in help and the palette."""
    rank: int = 50
    """Its place in the footer. The highest is the first to go when room is short."""
    call: str = ""
    """What Textual runs, where that is not the name."""
    priority: bool = False
    id: str = ""
    """What `tui.toml` calls it, which never changes. By default it is the scope and the name."""
    group: str = ""
    scope: str = ""


REGISTRY: dict[str, Action] = {}
PALETTE = Action("palette", "colon,f2", "Find an action by its name", "actions", rank=90)
HELP = Action("help", "question_mark,f1", "Show the keys", "help")
"""These two are declared by the app and again by dialogs, which hide the app's keys."""


def declare(scope: str, group: str, *actions: Action) -> list[BindingType]:
    """Register actions under `scope`, to be listed in help as `group`, and return their bindings."""
    bindings: list[BindingType] = []
    for each in actions:
        action = replace(
            each, id=each.id or f"{scope}.{each.name}", call=each.call or each.name, group=group, scope=scope
        )
        if REGISTRY.setdefault(action.id, action) != action:
            raise ValueError(f"Two actions have the id {action.id}.")
        keys = action.keys or _NO_KEY + action.id
        bindings.append(Binding(keys, action.call, action.help, id=action.id, priority=action.priority))
    return bindings


@dataclass
class AvailableAction:
    """An action that can be run at this moment. `app.run_action(it.action.call, it.node)` runs it."""

    action: Action
    node: DOMNode
    keys: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return " ".join(map(key_label, self.keys[:2]))

    @property
    def is_common(self) -> bool:
        """Whether it is one of the actions that all lists, texts, panes or dialogs have."""
        return self.action.id.startswith(("list.", "text.", "panes.", "dialog."))

    @property
    def hint(self) -> str:
        if for_any := getattr(self.node, "hint_for", None):
            return str(for_any(self.action))
        worded = getattr(self.node, f"hint_{self.action.name}", None)
        return str(worded()) if worded else self.action.hint


def available_actions(screen: Screen[Any]) -> list[AvailableAction]:
    """What can be done from the focused widget, nearest first, with the keys as they are mapped now."""
    found: dict[str, AvailableAction] = {}
    for key, active in screen.active_bindings.items():
        typed = (
            screen.focused
            and len(label := key_label(key)) == 1
            and screen.focused.check_consume_key(key, label)
        )
        if active.enabled and not typed and (action := REGISTRY.get(active.binding.id or "")):
            offer = found.setdefault(action.id, AvailableAction(action, active.node))
            offer.keys += [] if key.startswith(_NO_KEY) else [key]
    for offer in found.values():
        declared = offer.action.keys.split(",")
        offer.keys.sort(key=[*declared, *offer.keys].index)
    nodes, ids = [offer.node for offer in found.values()], list(REGISTRY)
    return sorted(found.values(), key=lambda offer: (nodes.index(offer.node), ids.index(offer.action.id)))


def keymap_problems(keymap: Mapping[str, str]) -> list[str]:
    """Problems in the person's key settings: unknown ids, and actions whose keys are all taken by others."""
    if not keymap:
        return []
    package = import_module(__name__.partition(".")[0])
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)  # A view declares its actions only when it is imported.
    problems = [f"keys.{id} is not an action. The palette shows ids." for id in keymap if id not in REGISTRY]
    for action in list(REGISTRY.values()):
        beside = {id for id, other in REGISTRY.items() if other.scope == action.scope and id != action.id}
        rivals = (keys for id, keys in keymap.items() if id in beside)
        taken = {key_label(key) for keys in rivals for key in keys.split(",")}
        if action.id not in keymap and taken.issuperset(map(key_label, action.keys.split(","))):
            problems.append(f"{action.id} is left without a key.")
    return problems


def key_label(key: str) -> str:
    sign = format_key(key)
    if len(sign) == 1 and sign.isascii() and sign != " ":
        return sign
    return _KEY_NAMES.get(key, key.replace("ctrl+", "^"))

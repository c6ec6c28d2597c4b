"""The small menus and questions of the Notes view."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from textual.content import Content

from carnet.notebook.filters import Selector, needs_book
from carnet.notebook.lookup import Page
from carnet.notes.graph import Link
from carnet.notes.model import TYPES, CheckedNote
from carnet.notes.query import Term
from carnet_tui.dialogs import Choice, Confirm, Menu
from carnet_tui.formats import count
from carnet_tui.rich_formats import listed, paragraphs
from carnet_tui.sanitize import shown
from carnet_tui.theme import SIGNS
from carnet_tui.views.notes.note_list import ORDERS

_AGES = (("newer", "1h"), ("newer", "1d"), ("newer", "7d"), ("older", "30d"), ("older", "90d"))
TO_FINISH = ("name:", "file:", "tag:")
"""The filters that the menu leaves to the person to give a value."""
_MANY_LINKS = 8


def filters(
    notes: Sequence[CheckedNote], now: float, new: Collection[str], then: Callable[[str], object]
) -> Menu[str]:
    """A menu of the filters that match any note, each with its count."""
    selector = Selector(notes, now, new=new)
    offered = [
        (key, value)
        for key in ("is", "type", "by", "branch", "scope")
        if len(values := selector.values(key)) > 1
        for value in values
    ]
    choices = []
    for key, value in (*offered, *_AGES):
        term, typed = Term(key, (value,)), f'{key}:"{value}"' if {" ", ","} & {*value} else f"{key}:{value}"
        if needs_book(term):
            choices.append(Choice(typed, typed))
        elif number := len(selector.select([term])):
            choices.append(Choice(typed, typed, aside=f"{number:,}"))
    return Menu("Filter", [*choices, *(Choice(each, each) for each in TO_FINISH)], then, searchable=True)


def orders(current: str | None, then: Callable[[str | None], object]) -> Menu[str]:
    choices = [
        Choice(order or "", label.capitalize(), "" if order else "or the best match first")
        for order, label in ORDERS.items()
    ]
    return Menu("Sort", choices, lambda order: then(order or None), current=current or "")


def types(title: str, current: str, then: Callable[[str], object]) -> Menu[str]:
    choices = [Choice(each, Content.styled(each, f"$type-{each}")) for each in TYPES]
    return Menu(title, choices, then, current=current, searchable=True)


def trash_question(
    notes: Sequence[CheckedNote], loose: Collection[str], then: Callable[[], object]
) -> Confirm:
    """Names the notes, and first those that lack a word of the search."""
    lacking = [(note.name, "") for note in notes if note.id in loose]
    others = [(note.name, "pinned" if note.pinned else "") for note in notes if note.id not in loose]
    body = paragraphs(
        listed(f"{len(lacking):,} matched loosely, and without every word of your search:", lacking),
        listed("The others:" if lacking else "You can undo it.", others),
    )
    return Confirm(f"Move {count(len(notes), 'note')} to the trash?", body, then, verb="trash", danger=True)


def links(page: Page, notes: Sequence[CheckedNote], then: Callable[[Link], object]) -> Menu[Link]:
    summaries = {note.name: note.summary for note in notes}

    def choice(sign: str, link: Link) -> Choice[Link]:
        name = shown(link.name) if link.name else shown(link.target, "$warning")
        label = Content.styled(f"{sign} ", "$muted") + name
        if link.name is None:
            return Choice(link, label, "write it now", "missing")
        return Choice(link, label, summaries.get(link.name, ""))

    choices = [choice(SIGNS.link_out, link) for link in page.links_out]
    choices += [choice(SIGNS.link_in, Link(name, name)) for name in page.links_in]
    return Menu("Links", choices, then, searchable=len(choices) > _MANY_LINKS)

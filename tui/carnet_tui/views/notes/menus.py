"""The small menus of the Notes view: filters, orders and links."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from textual.content import Content

from carnet.notebook.lookup import Page
from carnet.notes.graph import Link
from carnet.notes.model import CheckedNote
from carnet_tui.dialogs import Choice, Menu
from carnet_tui.sanitize import shown
from carnet_tui.theme import SIGNS
from carnet_tui.views.notes import query
from carnet_tui.views.notes.query import ORDERS, Order

_AGES = ("newer:1h", "newer:1d", "newer:7d", "older:30d", "older:90d")
_MANY_LINKS = 8


def filters(
    notes: Sequence[CheckedNote], now: float, new: Collection[str], then: Callable[[str], object]
) -> Menu[str]:
    """A menu of the filters that match any note, each with its count."""
    terms = [
        f'{key}:"{value}"' if " " in value else f"{key}:{value}"
        for key in ("is", "type", "by", "scope")
        if len(values := query.values(key, notes)) > 1
        for value in values
    ]
    counts = {each: sum(map(query.parse(each, notes, now, new).admits, notes)) for each in (*terms, *_AGES)}
    choices = [Choice(term, term, aside=f"{number:,}") for term, number in counts.items() if number]
    return Menu("Filter", choices, then, searchable=True)


def orders(current: Order, then: Callable[[Order], object]) -> Menu[Order]:
    choices = [
        Choice(order, order.label.capitalize(), "" if order.key else "or the best match first")
        for order in ORDERS
    ]
    return Menu("Sort", choices, then, current=current)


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

"""How a chat is drawn: its line in the list, and a part of its messages."""

from __future__ import annotations

from collections.abc import Iterable

from textual.content import Content

from carnet.agents.chats.chat_list import Listed, Page
from carnet.store.chat_model import PERSON, Message
from carnet_tui import formats
from carnet_tui.rich_formats import short_path
from carnet_tui.sanitize import fitted, shown, spread
from carnet_tui.theme import SIGNS

LEGEND = ((Content.styled(SIGNS.fresh, "$success"), "running now"),)
_PART = 24_000
"""Characters laid out at once. A whole chat would keep the cursor waiting."""


def line(listed: Listed, width: int, now: float, query: str) -> Content:
    chat = listed.chat
    said = listed.excerpt or chat.title
    title = shown(said, query=query) if said else shown(short_path(listed.folder), "$muted")
    age = (
        (f"{SIGNS.fresh:>4} ", "$success")
        if listed.running
        else (f"{formats.age(now - chat.updated):>4} ", "$muted")
    )
    return spread(fitted(shown(chat.agent, "$secondary"), 8) + " " + title, Content.styled(*age), width)


def fitting(messages: Iterable[Message]) -> int:
    """How many of the messages are shown at once, counted from the first."""
    size = number = 0
    for message in messages:
        if (size := size + len(message.text) + 40) > _PART and number:
            break
        number += 1
    return number


def part(page: Page, start: int, end: int, now: float, query: str) -> Content:
    chat = page.listed.chat
    facts = (short_path(page.listed.folder), formats.count(len(page.sessions), "run"))
    lines = [shown(f" {SIGNS.dot} ".join(facts), "$muted")]
    lines += [Content.styled("Wrote ", "$muted") + shown(note.name, "$accent") for note in page.notes]
    if start:
        lines += _remark(formats.count(start, "earlier message"))
    for place, message in enumerate(page.messages[start:end], start):
        who = (
            shown("you", "bold $primary") if message.role == PERSON else shown(chat.agent, "bold $secondary")
        )
        when = f"  {formats.ago(now - message.time)}" if message.time else ""
        withheld = shown(f"(withheld: {message.withheld})", "$warning")
        text = withheld if message.withheld else shown(message.text, query=query, lines=True)
        lines += [Content(), who + Content.styled(when, "$muted"), text]
        if place == 0 and chat.dropped:
            lines += _remark(f"{formats.count(chat.dropped, 'message')} left out here")
    if later := len(page.messages) - end:
        lines += _remark(formats.count(later, "later message"))
    if page.absence:
        lines += [Content(), shown(page.absence, "$warning" if chat.problem else "$muted")]
    return Content("\n").join(lines)


def _remark(text: str) -> list[Content]:
    return [Content(), Content.styled(f"({text})", "$muted")]

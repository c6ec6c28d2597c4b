"""What the pane reads of a note, and the evidence, cues and links that it shows under the text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from textual.content import Content

from carnet.notebook import activity, alternates, edits, lookup, pushes, verify
from carnet.notebook.book import Book
from carnet.notebook.lookup import Page
from carnet.notebook.pushes import Mute
from carnet.notebook.verify import AnchorState
from carnet.notes import properties, triggers
from carnet.notes.model import CheckedNote, Note
from carnet.notes.names import name_key
from carnet_tui import diffs, formats
from carnet_tui.sanitize import DOT, shown
from carnet_tui.theme import FRESHNESS, SIGNS
from carnet_tui.widgets.document import Block

_LABEL = 11
_MOST_LINKS = 8


@dataclass(frozen=True)
class NoteDetails:
    page: Page
    text: str
    """What an editor opens."""
    reads: int
    anchor_states: Sequence[AnchorState]
    later: Note | None
    """The note at its latest revision, if this checkout is given an earlier one."""
    mutes: Sequence[Mute]
    duplicates: Sequence[Note] = ()

    @property
    def body(self) -> str:
        return body_of(self.page)

    @cached_property
    def properties(self) -> list[str]:
        return properties.lines(self.page.content)

    def ending(self) -> list[Block]:
        page = self.page
        out = [
            shown(link.name, "$primary") if link.name else shown(f"{link.target} (missing)", "$warning")
            for link in page.links_out
        ]
        links = ((SIGNS.link_out, out), (SIGNS.link_in, [shown(name, "$primary") for name in page.links_in]))
        groups = {
            "Evidence": [_anchor_line(each, page.note) for each in self.anchor_states],
            "Triggers": [Content.styled("> ", "$accent") + shown(each) for each in triggers.of(page.content)],
            "Muted": [Content.styled("x ", "$warning") + shown(formats.cue(each)) for each in self.mutes],
            "Links": [Content.styled(f"{sign} ", "$muted") + _some(names) for sign, names in links if names],
            "Duplicates": [
                Content.styled("= ", "$muted") + shown(duplicate.name, "$warning")
                for duplicate in self.duplicates
            ],
        }
        lines = [
            Block(Content.styled(("" if at else label).ljust(_LABEL), "$muted") + line, _LABEL + 2)
            for label, group in groups.items()
            for at, line in enumerate(group)
        ]
        changes = [Block(diffs.coloured(each.diff), 1) for each in self.anchor_states if each.diff]
        title = "How its branch differs" if page.note.unmerged else "What changed in the code"
        parts = [_section(title, changes), _section("", lines)]
        return [block for part in parts for block in part]

    def link_counts(self) -> Content:
        counts = ((SIGNS.link_out, len(self.page.links_out)), (SIGNS.link_in, len(self.page.links_in)))
        return Content("  ".join(f"{sign} {number}" for sign, number in counts if number))


def read(note: CheckedNote, book: Book) -> NoteDetails:
    page = lookup.page(book, note)
    if page.note.freshness == "stale":
        anchor_states = verify.anchor_states(book, note)
    else:  # All its anchors hold, so there is nothing to compare.
        anchored = {anchor.spec for anchor in note.evidence.anchors}
        places = zip(book.content(note).files, page.note.files, strict=False)
        anchor_states = [AnchorState(now, then in anchored or None) for then, now in places]
    text, reads = edits.text_of(book, note), activity.times_read(book, note)
    return NoteDetails(
        page, text, reads, anchor_states, alternates.later(book, note), pushes.mutes_of(book, note.id)
    )


def body_of(page: Page) -> str:
    """The note's body, without a first heading that only repeats its name."""
    first, _, rest = page.content.body.partition("\n")
    repeats = first.startswith("#") and name_key(first.strip("# ")) == name_key(page.note.name)
    return rest if repeats else page.content.body


def _section(title: str, blocks: list[Block]) -> list[Block]:
    rule = Block(Content.styled(title, "bold $error"), rule=True)
    return [Block(Content()), rule, *blocks] if blocks else []


def _anchor_line(anchor: AnchorState, note: CheckedNote) -> Content:
    if anchor.holds is None:
        return Content.assemble(("? ", "$muted"), shown(anchor.spec), (" not anchored", "$muted"))
    if not anchor.holds:
        why = " not merged here" if note.unmerged else " changed"
        return Content.assemble((f"{SIGNS.stale} ", "$error"), shown(anchor.spec), (why, "$error"))
    sign, colour = FRESHNESS["aging" if note.freshness == "aging" else "fresh"]
    return Content.styled(f"{sign} ", colour) + shown(anchor.spec)


def _some(names: Sequence[Content]) -> Content:
    more = len(names) - _MOST_LINKS
    rest = [Content.styled(f"+{more} more", "$muted")] if more > 0 else []
    return DOT.join([*names[:_MOST_LINKS], *rest])

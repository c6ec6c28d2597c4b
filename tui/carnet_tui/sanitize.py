"""Making text safe to show (notes, names, labels, error messages), and fitting it to a width."""

from __future__ import annotations

from textual.content import Content, Span

from carnet.notes.text import one_line, printable
from carnet_tui.theme import SIGNS

MATCH = "bold $match underline"
DOT = Content.styled(f" {SIGNS.dot} ", "$muted")


def shown(text: str, style: str = "", *, query: str = "", lines: bool = False) -> Content:
    """Text that is never read as markup and cannot steer the terminal, with the matches of `query` marked.

    It is folded into one line unless `lines` is set.
    """
    plain = printable(text).expandtabs(4) if lines else one_line(printable(text))
    spans = [Span(0, len(plain), style)] if style and plain else []
    return Content(plain, spans + [Span(start, end, MATCH) for start, end in matches(plain, query)])


def matches(plain: str, query: str) -> list[tuple[int, int]]:
    if not query.strip():
        return []
    from carnet.search.words.tokens import highlights

    return highlights(plain, query, prefix=True)


def fitted(content: Content, width: int) -> Content:
    """Exactly `width` cells, padded or cut with an ellipsis."""
    return content.truncate(width, ellipsis=True, pad=True) if width > 0 else Content()


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with a part at each end. The left one gives way."""
    return fitted(left, width - right.cell_length) + right


def wrapped(content: Content, width: int, gutter: int = 0) -> list[Content]:
    """A line that is too long goes on after `gutter` cells."""
    lines = []
    for line in content.split("\n", allow_blank=True):
        if line.cell_length <= width:
            lines.append(line)
        else:
            first, *rest = line[gutter:].wrap(max(2, width - gutter))
            lines += [line[:gutter] + first, *(each.pad_left(gutter) for each in rest)]
    return lines


def as_content(text: str | Content, *, lines: bool = False) -> Content:
    return shown(text, lines=lines) if isinstance(text, str) else text


def bar(part: float, whole: float, width: int, style: str = "$primary") -> Content:
    """A bar for `part` of `whole`. Any part fills at least one cell, and only the whole fills all."""
    cells = width if part >= whole else min(width - 1, max(1, round(width * part / whole)))
    cells = cells if part > 0 else 0
    return Content.assemble((SIGNS.filled * cells, style), (SIGNS.unfilled * (width - cells), "$frame"))

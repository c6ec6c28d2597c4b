"""A note's markdown as lines for the screen. It is slow on a dense note, so it runs off the UI thread."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from io import StringIO
from itertools import takewhile
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement, Paragraph, TableElement
from rich.padding import Padding
from rich.segment import Segment
from rich.style import Style
from rich.syntax import ANSISyntaxTheme, Syntax
from rich.table import Table
from rich.text import Text
from rich.theme import Theme
from textual.content import Content
from textual.strip import Strip

from carnet_tui.sanitize import matches, shown

_WIKI_LINK = re.compile(r"\[\[[^\[\]\n]+\]\]")
_ROLES = {
    "heading": ("h1", "h2", "h3", "h4", "h5", "h6", "table.header"),
    "code": ("code",),
    "block": ("code_block",),
    "link": ("link",),
    "quiet": ("link_url", "block_quote", "hr", "item.bullet", "item.number", "list", "table.border"),
}
_TOKENS: dict[tuple[str, ...], str] = {
    ("Keyword",): "code",
    ("Operator", "Word"): "code",
    ("Comment",): "quiet",
    ("Literal", "String"): "string",
    ("Literal", "Number"): "number",
    ("Generic", "Inserted"): "string",
    ("Generic", "Deleted"): "removed",
    **{("Name", kind): "link" for kind in ("Function", "Class", "Builtin", "Decorator", "Tag")},
}
"""The role whose colour each of Pygments' token types gets."""
_LONGEST_CODE, _LONGEST_LINE = 8_000, 400
"""Beyond these many characters a block stays plain, since some lexers take quadratic time."""


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _Paragraph(Paragraph):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.highlight_regex(_WIKI_LINK, "markdown.link")
        yield self.text


class _Code(CodeBlock):
    """Highlighted in the theme's colours, if the block names its language."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = self.text.plain.rstrip()
        text = Text(code)
        is_short = len(code) <= _LONGEST_CODE and max(map(len, code.split("\n"))) <= _LONGEST_LINE
        if is_short and self.lexer_name != "text":
            styles = {token: console.get_style(f"syntax.{role}") for token, role in _TOKENS.items()}
            syntax = Syntax(code, self.lexer_name, theme=ANSISyntaxTheme(styles))
            text = Text().append_text(syntax.highlight(code))
            text.rstrip()  # A lexer adds a line end, which may have a colour of its own.
        yield Padding(text, (0, 1), style="markdown.code_block")


class _Table(TableElement):
    """A narrow column folds its text, where Rich would cut it."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.box, table.show_edge = box.SIMPLE_HEAD, False
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class _Markdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "heading_open": _Heading,
        "paragraph_open": _Paragraph,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
    }

    def __init__(self, source: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _parse(source)


def _parse(source: str) -> list[Token]:
    # Rich drops whatever parses as HTML, and with it `Vec<T>` and `<your-key>`.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
    return parser.disable(["image", "reference"]).parse(source)


def inline(source: str) -> Content:
    """A short passage without its markup, with a line for each block and its code in colour."""
    lines = []
    for block in _parse(source.strip()):
        if block.children:
            lines.append(Content("").join(map(_inline_part, block.children)))
        elif block.content:
            lines.append(shown(block.content.rstrip(), "$secondary", lines=True))
    return Content("\n").join(lines)


def _inline_part(token: Token) -> Content:
    text = " " if token.type.endswith("break") else token.content
    return shown(text, "$secondary" if token.type == "code_inline" else "", lines=True)


def draw(
    source: str, width: int, styles: Mapping[str, Style], query: str, wanted: Callable[[], bool]
) -> list[Strip]:
    """`styles` has the roles of a `Document`. The work stops early once it is no longer `wanted`."""
    named = {f"markdown.{name}": styles[role] for role, names in _ROLES.items() for name in names}
    theme = Theme(named | {f"syntax.{role}": Style(color=styles[role].color) for role in _TOKENS.values()})
    console = Console(width=max(width, 8), height=25, theme=theme, file=StringIO(), legacy_windows=False)
    segments = takewhile(lambda _: wanted(), console.render(_Markdown(shown(source, lines=True).plain)))
    # Once more, because a character reference can spell what the first time removed.
    safe = (Segment(shown(each.text, lines=True).plain, each.style) for each in segments)
    lines = [Strip(_marked(line, query, styles["match"])) for line in Segment.split_lines(safe)]
    return lines[1:] if lines and not lines[0].text.strip() else lines


def _marked(line: list[Segment], query: str, match: Style) -> list[Segment]:
    marked = []
    for text, style, _ in line:
        at = 0
        for start, end in matches(text, query):
            marked += [Segment(text[at:start], style), Segment(text[start:end], (style or Style()) + match)]
            at = end
        marked.append(Segment(text[at:], style))
    return marked

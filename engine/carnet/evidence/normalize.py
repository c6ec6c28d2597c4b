"""Normalises a passage of code, so that reformatting it does not change its hash.

Marks are hashes of this form and are stored for ever, so the output of a style must never change: add a
style instead. A passage is read from its own first line, so that a half-typed edit above cannot alter it.

| Style | For             | Space around punctuation | Line breaks      | Indentation |
|-------|-----------------|--------------------------|------------------|-------------|
| `c`   | most code       | ignored                  | ignored          | ignored     |
| `p`   | Python          | ignored                  | outside brackets | its shape   |
| `y`   | YAML, Makefiles | counts                   | count            | its shape   |
| `s`   | shell, settings | counts                   | count            | ignored     |
| `t`   | prose, CSS      | counts                   | ignored          | ignored     |

In every style, spaces between quotes count, and so does the gap between two words.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

_SUFFIXES = {
    "p": "py pyi pyw pyx pxd bzl star gd mojo",
    "y": "yaml yml mk makefile gnumakefile justfile sass styl pug haml slim coffee nim hs elm fs",
    "s": "sh bash zsh fish ps1 bat env ini cfg conf properties csv tsv dockerfile gitignore",
    "t": "md mdx markdown rst txt adoc tex css scss less",
}
_STYLES = {suffix: style for style, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

_WORD = rb"[\w$\x80-\xff]"
# An apostrophe in the middle of a word opens nothing.
_QUOTED = rb"""(?<!\\)"(?:\\.|[^"\\])*"|(?<![\w\\])[bfrtuBFRTU]{0,2}'(?:\\.|[^'\\])*'"""
_CODE = _QUOTED + rb"|" + _WORD + rb"+|\+\+|--|&&|\|\||\*\*|//|==|\S"
_WORDS = rb"(?:" + _QUOTED + rb"|\S)+"
# The commonest tokens of `_CODE`, tried first for speed alone.
_COMMON = rb"[(){}\[\],;.:]|" + _WORD + rb"""++(?!["'])|"""
_TOKENS = {
    "c": _COMMON + rb"(?P<comment>//+|#+(?!\S))|(?P<opener>/\*|`|\"\"\")|" + _CODE,
    "p": _COMMON + rb"(?P<comment>#+)|(?P<opener>(?:(?<!\w)[bfrtuBFRTU]{1,2})?(?:\"\"\"|'''))|" + _CODE,
    "y": rb"(?P<comment>#+(?!\S))|" + _WORDS,
    "s": rb"(?P<comment>#+(?!\S))|" + _WORDS,
    "t": _WORDS,
}
_KEYWORDS = frozenset((b"and", b"else", b"for", b"if", b"in", b"is", b"not", b"or", b"return", b"yield"))
_COMMENT_END = b"\n#"
_BACKSLASH = frozenset((b"\\",))
_OPENING = frozenset((b"(", b"[", b"{"))
_PUNCTUATION = _BACKSLASH | _OPENING | {b")", b"]", b"}", b","}
_ENDS_OF_VALUES = frozenset(re.findall(_WORD + rb"|[)\]]", bytes(range(256))))


def style_of(path: str) -> str:
    name = path.rpartition("/")[2].lower()
    return _STYLES.get(name.rpartition(".")[2], "c" if "." in name[1:] else "s")


def indent(line: bytes) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(8))


def is_comment(line: bytes) -> bool:
    return line.lstrip().startswith(b"#")


def normal_form(lines: Sequence[bytes], first: int, stop: int, style: str) -> bytes:
    """The normal form of `lines[first:stop]`, which holds no blank line."""
    levels = _enclosing(lines, first, stop) if style in "py" else []
    return _normal_form(tuple(lines[first:stop]), tuple(levels), style)


@lru_cache(maxsize=1)  # A write hashes its passage, looks for copies of it, and then checks the note.
def _normal_form(lines: tuple[bytes, ...], levels: tuple[int, ...], style: str) -> bytes:
    tokenizer = _Tokenizer(style, list(levels))
    for line in lines:
        tokenizer.read(line)
    return b" ".join(tokenizer.tokens)


def _enclosing(lines: Sequence[bytes], first: int, stop: int) -> list[int]:
    """The indents of the blocks that the passage starts in and then leaves, outermost first."""
    indents = [indent(line) for line in lines[first:stop] if not is_comment(line)]
    levels, least = indents[:1], min(indents, default=0)
    for number in range(first - 1, -1, -1):
        if not levels or levels[0] <= least:
            break
        if not is_comment(lines[number]) and indent(lines[number]) < levels[0]:
            levels.insert(0, indent(lines[number]))
    return levels


def _step(levels: list[int], column: int) -> bytes:
    """Move to a line's indent, and say how many blocks that closes and whether it opens one."""
    if not levels:
        levels.append(column)
    steps = b""
    while levels and levels[-1] > column:
        levels.pop()
        steps += b"<"
    if not levels or levels[-1] < column:
        levels.append(column)
        steps += b">"
    return steps


@cache
def _pattern(source: bytes) -> re.Pattern[bytes]:
    return re.compile(source)


@dataclass(slots=True)
class _Bracket:
    may_be_tuple: bool
    commas: int = 0


class _Tokenizer:
    def __init__(self, style: str, levels: list[int]) -> None:
        self.style = style
        self.levels = levels
        self.tokens: list[bytes] = []
        self.brackets: list[_Bracket] = []
        self.continued = False
        self.leader = b""
        """What began the last comment."""
        self.closer = b""
        """What will end the string or comment that runs over several lines."""
        self.inner_levels: list[int] = []

    def read(self, line: bytes) -> None:
        text, at = line.strip(), 0
        if self.closer:
            text = self._resume(line, text)
        elif self.style in "pys" and not (self.brackets or self.continued or is_comment(text)):
            self._begin(line, text)
        self.continued = False
        while at < len(text):
            at = self._literal(text, at) if self.closer else self._code(text, at)

    def _begin(self, line: bytes, text: bytes) -> None:
        self.tokens.append(b"\n" + (_step(self.levels, indent(line)) if self.style != "s" else b""))
        if self.style == "y" and text.startswith(b"- ") and text.endswith(b":"):
            # Under `- key:`, a line indented like the key is its sibling, and a deeper one its value.
            self.levels.append(indent(line) + len(text) - len(text[1:].lstrip()))

    def _resume(self, line: bytes, text: bytes) -> bytes:
        if text.startswith(self.closer):
            return text
        if self.closer == b"*/":
            return text.removeprefix(b"*")
        # This may be code after all, in a passage that began inside a docstring.
        if self.style == "p" and (steps := _step(self.inner_levels, indent(line))):
            self.tokens.append(b"\n" + steps)
        return text

    def _literal(self, text: bytes, at: int) -> int:
        escape = b"" if self.closer == b"*/" else rb"\\.|"
        ends = _pattern(escape + re.escape(self.closer)).finditer(text, at)
        end = next((found for found in ends if found[0] == self.closer), None)
        inside = text[at : end.start() if end else None]
        # Spaces at the ends count in a string of one line. A longer one has line breaks there to move.
        if inside := inside if at and end and self.closer != b"*/" else inside.strip():
            self.tokens.append(inside)
        if not end:
            return len(text)
        self.tokens.append(self.closer)
        self.closer = b""
        return end.end()

    def _code(self, text: bytes, at: int) -> int:
        """Read up to the end of the line, or into a long string or comment. Returns where it stopped."""
        # A minified line has millions of tokens, so a plain one must cost as little as it can.
        append = self.tokens.append
        special = _PUNCTUATION if self.style in "cp" else _BACKSLASH
        for found in _pattern(_TOKENS[self.style]).finditer(text, at):
            token, kind = found[0], found.lastgroup
            if kind == "comment":
                self._comment(token, text[found.end() :], starts_line=not found.start())
                break
            if kind == "opener":
                self.closer, self.inner_levels = b"*/" if token == b"/*" else token[-3:], []
                append(token)
                return found.end()
            if token in special:
                if token != b"\\":
                    self._punctuate(token)
                elif found.end() == len(text) and self.style != "t":
                    self.continued = True
                    break
            append(token)
        return len(text)

    def _comment(self, leader: bytes, rest: bytes, *, starts_line: bool) -> None:
        if starts_line and self.tokens[-1:] == [_COMMENT_END] and leader == self.leader:
            self.tokens.pop()
        else:
            self.tokens.append(leader)
        self.tokens += [*rest.split(), _COMMENT_END]
        self.leader = leader

    def _punctuate(self, token: bytes) -> None:
        """Drop the last comma in brackets, which formatters add as they wrap, unless it makes a tuple."""
        last = self.tokens[-1] if self.tokens else b""
        if token == b",":
            if self.brackets:
                self.brackets[-1].commas += 1
        elif token in _OPENING:
            applied = last[-1:] in _ENDS_OF_VALUES and last not in _KEYWORDS
            self.brackets.append(_Bracket(token == (b"[" if applied else b"(")))
        else:
            bracket = self.brackets.pop() if self.brackets else _Bracket(False)
            if last == b"," and not (bracket.may_be_tuple and bracket.commas == 1):
                self.tokens.pop()

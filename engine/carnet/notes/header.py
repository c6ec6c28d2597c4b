"""Finding a note's frontmatter, and cutting it into entries.

The header is never loaded as one YAML document: many real ones are not valid, and a loader would
cut values at " #", expand aliases and forget comments and repeated keys.
"""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass

METADATA_KEY = re.compile(r"""(["']?)metadata\1[ \t]*:""", re.IGNORECASE)
_KNOWN = re.compile(r"""(["']?)(name|description|type|files|carnet)\1[ \t]*:""", re.IGNORECASE | re.ASCII)
_ANY_KEY = re.compile(r"""(?:[\w.$@/-]++|"[^"]*+"|'[^']*+')[ \t]*+:(?:[ \t]|$)""")
_CONTINUES = re.compile(r"[ \t\]}]|-(?:[ \t]|$)")
_RULE = re.compile(r"-{3,}\s*")


@dataclass(frozen=True)
class Entry:
    """An unindented line of frontmatter, with the indented lines and list items below it."""

    lines: tuple[str, ...]

    @property
    def key(self) -> str:
        """The key in lower case if it is one of Carnet's, else ""."""
        known = _KNOWN.match(self.lines[0])
        return known[2].lower() if known else ""

    @property
    def value(self) -> list[str]:
        """What follows the key, line by line, without the lines that are `comments`."""
        below = [line for line in self.lines[1:] if not line.startswith("#")]
        return [self.lines[0].partition(":")[2], *below]

    @property
    def comments(self) -> list[str]:
        return [line for line in self.lines[1:] if line.startswith("#")]

    def kept(self) -> list[str]:
        """The lines for `Content.extra`.

        They stay word for word, unless they would repeat one of Carnet's keys or run on from the
        line above when the note is written again. Those become comments.
        """
        if self.key or _CONTINUES.match(self.lines[0]):
            return [as_comment(line) for line in self.lines if line.strip()]
        return list(self.lines)


def as_comment(line: str) -> str:
    return line.lstrip() if line.lstrip().startswith("#") else f"# {line}"


def split(text: str) -> tuple[str, str]:
    """The frontmatter, without its `---` lines, and the body."""
    first, _, rest = text.lstrip().partition("\n")
    if not _RULE.fullmatch(first):
        return "", text

    from frontmatter.default_handlers import YAMLHandler

    try:
        header, body = YAMLHandler().split(text.lstrip())
    except ValueError:
        pass
    else:
        if _is_header(_lines(header)):
            return header, body
    lines = rest.split("\n")
    end = next((n for n, line in enumerate(lines) if not line.strip() or _is_prose(line)), len(lines))
    if any(_KNOWN.match(line) for line in lines[:end]):
        return "\n".join(lines[:end]), "\n".join(lines[end:])
    return "", text


def entries(header: str) -> list[Entry]:
    groups: list[list[str]] = []
    between: list[str] = []
    for line in _lines(header):
        if line.startswith(("---", "...")):
            line = as_comment(line)
        if not line.strip() or line.startswith("#"):
            between.append(line)
            continue
        if groups and _CONTINUES.match(line):
            groups[-1] += [*between, line]
        else:
            groups += [[comment] for comment in between if comment.strip()]
            groups.append([line])
        between = []
    groups += [[comment] for comment in between if comment.strip()]
    return [Entry(tuple(group)) for group in groups]


def _lines(header: str) -> list[str]:
    header = header.strip("\n")
    return (textwrap.dedent(header) if header.startswith((" ", "\t")) else header).split("\n")


def _is_prose(line: str) -> bool:
    return not (line.startswith("#") or _CONTINUES.match(line) or _ANY_KEY.match(line) or _KNOWN.match(line))


def _is_header(lines: list[str]) -> bool:
    """Whether the lines between two `---` lines are keys, rather than part of the body."""
    known = [n for n, line in enumerate(lines) if _KNOWN.match(line)]
    if not known:
        first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
        if not _ANY_KEY.match(first):
            return not "".join(lines).strip()
    # A new paragraph means that the header was never closed, and the second rule is the body's.
    return not any(
        lines[n].strip() and not lines[n - 1].strip() and _is_prose(lines[n]) and ": " not in lines[n]
        for n in range(known[-1] + 1 if known else 1, len(lines))
    )

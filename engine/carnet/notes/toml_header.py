"""Frontmatter in TOML, between `+++` lines. It is turned into the YAML lines that a stored note has."""

from __future__ import annotations

import re

from carnet.notes.render import one_line_yaml

_BLOCK = re.compile(r"\s*+\+\+\+[ \t]*+\n(.*?)^\+\+\+[ \t]*+$", re.DOTALL | re.MULTILINE)
_STRING_OR_COMMENT = re.compile(
    r"""
      "{3} (?: [^\\] | \\. )*? "{3,5} | '{3} .*? '{3,5}
    | " (?: [^"\\] | \\. )*+ " | ' [^']*+ '
    | ( \# [^\n]*+ )
    """,
    re.VERBOSE | re.DOTALL,
)
# tomllib takes quadratic time and memory for a key of very many parts.
_DEEP_KEY = re.compile(
    r"""(?: \. [ \t]*+ (?: [\w-]++ | "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+' ) [ \t]*+ ){50}""", re.VERBOSE
)
_LONGEST = 32_000


def split(text: str) -> tuple[str, str] | None:
    """The frontmatter as YAML, with its comments, and the body. None unless valid TOML opens the text."""
    block = _BLOCK.match(text)
    if not block or len(block[1]) > _LONGEST or _DEEP_KEY.search(block[1]):
        return None

    import tomllib

    try:
        keys = tomllib.loads(block[1])
        lines = [f"{one_line_yaml(key)}: {one_line_yaml(value)}" for key, value in keys.items()]
    except (ValueError, RecursionError):
        return None
    comments = filter(None, _STRING_OR_COMMENT.findall(block[1]))
    return "\n".join([*comments, *lines]), text[block.end() :]


def skipped(text: str) -> str:
    """The text after an opening `+++` block, whether or not that is valid."""
    block = _BLOCK.match(text)
    return text[block.end() :] if block else text

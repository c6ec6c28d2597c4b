"""Reading the value of one frontmatter key, as its author meant it.

Each reader takes the lines after the key, and gives the value with the comments that it passed over.
"""

from __future__ import annotations

import re

_QUOTED = r""" "(?:[^"\\]|\\.)*+" | '(?:[^']|'')*+' """
_WHOLLY_QUOTED = re.compile(rf"({_QUOTED}) (?: \s++ (\#.*) )?", re.VERBOSE | re.DOTALL)
_BLOCK_MARK = re.compile(r"[|>][-+1-9]{0,2}(?:\s++(#.*))?")
_COMMENT = re.compile(rf"(?<![^\s,\[]) (?:{_QUOTED}) | (?<!\S) (\#.*)", re.VERBOSE)
_ITEM = re.compile(rf"\s*+ ( (?:{_QUOTED}) (?= \s*+ (?:,|$) ) | [^,\n]++ )", re.VERBOSE | re.MULTILINE)
_BULLET = re.compile(r"-(?:\s++|$)")
_NESTED = re.compile(r"\{.*:|\[.*\]$|-\s|\w++:(?:\s|$)")
_RANGE = re.compile(r"\d+(?:-\d+)?")
_TYPE_KEY = re.compile(r"""\s*+(["']?)type\1[ \t]*:(.*)""", re.IGNORECASE)
# Bounds what repeating a path for each of its ranges can grow to.
_LONGEST_PATH = 255


def read_text(lines: list[str]) -> tuple[str, list[str]]:
    """Read a name or a description. Unless the whole of it is quoted, every character is text."""
    if mark := _BLOCK_MARK.fullmatch(lines[0].strip()):
        return " ".join(lines[1:]), [mark[1]] if mark[1] else []
    text = "\n".join(lines).strip()
    if quoted := _WHOLLY_QUOTED.fullmatch(text):
        return _unquote(quoted[1]), quoted[2].split("\n") if quoted[2] else []
    return text, []


def read_word(lines: list[str]) -> tuple[str, list[str]]:
    """Read a type. Here " #" does start a comment."""
    if _WHOLLY_QUOTED.fullmatch("\n".join(lines).strip()):
        return read_text(lines)
    lines, comments = _without_comments(lines)
    return read_text(lines)[0], comments


def read_list(lines: list[str]) -> tuple[list[str], list[str]] | None:
    """A list of paths in any of its spellings, or None for something else, such as a mapping."""
    lines, comments = _without_comments(lines)
    if _BLOCK_MARK.fullmatch(lines[0]):
        lines = lines[1:]
    lines = [line for line in lines if line]
    if all(_BULLET.match(line) for line in lines):
        items = [line[1:].strip() for line in lines]
    else:
        text = "\n".join(lines)
        if text.startswith("[") and text.endswith("]"):
            text = text[1:-1]
        elif text in ("~", "null"):
            text = ""
        else:
            text = _unquote(text)
        items = _with_paths([item.strip() for item in _ITEM.findall(text.rstrip())])
    if any(_NESTED.match(item) for item in items):
        return None
    return [_unquote(item) for item in items], comments


def nested_type(lines: list[str]) -> str:
    """The `type` directly under a key such as `metadata`."""
    lines = [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
    if not lines:
        return ""
    if lines[0].lstrip().startswith("{"):
        children = flow_children(" ".join(lines).strip())
    else:
        # An anchor or a tag may stand beside the key, above the first child.
        lines = [line for line in lines if not line.lstrip().startswith(("&", "!"))]
        children = [line for line in lines if _indent(line) == _indent(lines[0])]
    return next((read_word([key[2]])[0] for key in map(_TYPE_KEY.match, children) if key), "")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def flow_children(text: str) -> list[str]:
    """The entries of a mapping in braces."""
    children, depth, start = [], 0, 1
    for mark in re.finditer(r""""[^"]*+"|[\[\]{},]""", text):
        if depth == 1 and mark[0] in (",", "}"):
            children.append(text[start : mark.start()])
            start = mark.end()
        depth += (mark[0] in ("[", "{")) - (mark[0] in ("]", "}"))
    return children


def _without_comments(lines: list[str]) -> tuple[list[str], list[str]]:
    kept, comments = [], []
    for line in lines:
        comment = next((found for found in _COMMENT.finditer(line) if found[1]), None)
        kept.append((line[: comment.start()] if comment else line).strip())
        if comment:
            comments.append(comment[1])
    return kept, comments


def _with_paths(items: list[str]) -> list[str]:
    """Read `a.py:1-5, 9-12` as two passages of one file."""
    path = ""
    for n, item in enumerate(items):
        if path and _RANGE.fullmatch(item):
            items[n] = f"{path}:{item}"
        else:
            before, _, after = item.rpartition(":")
            path = before if _RANGE.fullmatch(after) and len(before) <= _LONGEST_PATH else ""
    return items


def _unquote(text: str) -> str:
    quoted = _WHOLLY_QUOTED.fullmatch(text)
    if not quoted or quoted[2]:
        return text
    if text[0] == "'":
        return text[1:-1].replace("''", "'")
    if "\\" not in text:
        return text[1:-1]

    import yaml

    try:
        return str(yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except (yaml.YAMLError, ValueError):
        # Not every backslash is an escape: "C:\Users".
        return text[1:-1].replace('\\"', '"')

"""A skill's SKILL.md: read leniently, and kept in a form that every agent's YAML parser takes."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from carnet.errors import Refused
from carnet.notes import header, values
from carnet.notes.text import one_line, printable

if TYPE_CHECKING:
    from yaml import Node

DESCRIPTION = 1_024
"""The longest description, in characters."""
_HEADER = 16 * 1024
_KEYS = ("name", "description")


@dataclass(frozen=True)
class Manifest:
    name: str
    description: str
    body: str


def read(text: str) -> Manifest:
    head, body = header.split(text)
    found = {entry.key: entry for entry in reversed(header.entries(head))}
    name = values.read_word(found["name"].value)[0] if "name" in found else ""
    description = values.read_text(found["description"].value)[0] if "description" in found else ""
    return Manifest(name.strip(), one_line(printable(description)), body)


def stating(text: str, name: str, description: str) -> str:
    """The text, with a frontmatter that has that name and description. Unchanged if it has them already."""
    head, body = header.split(text)
    closed = text.startswith(f"---{head}---\n")
    if closed and _strings(head).items() >= {("name", name), ("description", description)}:
        return text
    plain = _strings(f"name: {name}").get("name") == name and not name[0].isdigit()
    lines = [
        f"name: {name if plain else json.dumps(name)}",
        f"description: {json.dumps(description, ensure_ascii=False)}",
        *(line for entry in header.entries(head) if entry.key not in _KEYS for line in entry.lines),
    ]
    return "\n".join(["---", *lines, "---", "", body.lstrip("\n")])


def keys(text: str) -> dict[str, str]:
    """Each key of the frontmatter, with its value if that is a string. Refuses what agents would skip."""
    if not (found := _strings(header.split(text)[0])):
        advice = "Quote each value that has a colon, and give each key once."
        raise Refused(f"the frontmatter of SKILL.md is not valid YAML of up to {_HEADER // 1024} KiB", advice)
    return found


def slug(words: str) -> str:
    import unicodedata

    bare = "".join(c for c in unicodedata.normalize("NFKD", words) if not unicodedata.combining(c))
    return "-".join(re.findall("[a-z0-9]+", bare.lower()))[:64].strip("-")


def _strings(head: str) -> dict[str, str]:
    """The frontmatter's keys and string values; empty if it is no valid mapping. No alias is expanded."""
    import yaml

    try:
        node = yaml.compose(head, yaml.SafeLoader) if len(head) <= _HEADER else None
    except (yaml.YAMLError, RecursionError, ValueError):
        return {}
    if not isinstance(node, yaml.MappingNode):
        return {}
    found = {
        key.value: one_line(value.value) if _is_string(value) else ""
        for key, value in node.value
        if isinstance(key, yaml.ScalarNode)
    }
    return found if len(found) == len(node.value) else {}


def _is_string(node: Node) -> bool:
    return bool(node.tag == "tag:yaml.org,2002:str") and isinstance(node.value, str)

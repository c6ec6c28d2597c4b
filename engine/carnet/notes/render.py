"""Writing a note as a markdown file."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from datetime import date, time
from typing import Any

from carnet.notes.model import Content

# JSON leaves these as they are, but YAML forbids them or takes them for line ends.
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_NOT_PLAIN = re.compile(r"""^[\s,\[\]{}#&*!|>'"%@`]|^[-?:](?: |$)|: | #|[\s:]$|[\x00-\x1f]|[^\S ]""")
_NOT_A_STRING = re.compile(
    r"""
      | ~ | null | true | false | yes | no | on | off | = | << | [-+]? \. (?: inf | nan )
      | [-+]? (?: 0[xob] [0-9a-f_]+ | [0-9.] [0-9_.:]* (?: e [-+]? [0-9]+ )? )
      | [0-9]{4} - [0-9]{1,2} - [0-9]{1,2} (?: (?: t | [ ]+ ) [0-9]{1,2} : [-+0-9:.z ]+ )?
    """,
    re.VERBOSE | re.IGNORECASE,
)


def render(content: Content, stamp: Mapping[str, Any] | None = None) -> str:
    """The file for a note. `content` comes from `parse` or `tidy`, which keep `extra` harmless."""
    lines = ["---", f"name: {_scalar(content.name)}"]
    if content.description:
        lines.append(f"description: {_scalar(content.description)}")
    lines.append(f"type: {_scalar(content.type_word)}")
    if content.files:
        lines += ["files:", *(f"  - {_scalar(spec)}" for spec in content.files)]
    if content.extra:
        lines.append(content.extra)
    if stamp:
        lines.append(f"carnet: {_json(dict(stamp))}")
    lines.append("---")
    if content.body:
        lines += ["", content.body]
    return "\n".join(lines) + "\n"


def one_line_yaml(value: object) -> str:
    """A text, number, date, list or mapping, as it can stand after a key."""
    if isinstance(value, date | time):
        return value.isoformat()
    return _scalar(value) if isinstance(value, str) else _json(value)


def _scalar(text: str) -> str:
    if _NOT_PLAIN.search(text) or _NOT_YAML.search(text) or _NOT_A_STRING.fullmatch(text):
        return _json(text)
    return text


def _json(value: object) -> str:
    """One line that JSON and YAML both read."""
    line = json.dumps(value, ensure_ascii=False, default=str)
    return _NOT_YAML.sub(lambda char: f"\\u{ord(char[0]):04x}", line)

"""The graph of the MCP server `server-memory`: a note for each entity, with its relations as links."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any

from carnet.notes.model import Content
from carnet.notes.names import clean_name
from carnet.notes.text import json_object
from carnet.sources.importers.store import Part, left_out, some_lines

SUFFIXES = (".jsonl", ".json")
"""Its earlier versions wrote the same lines to `memory.json`."""
_KEYS = {"type", "name", "entityType", "observations", "from", "to", "relationType"}


def parts(text: str) -> list[Part]:
    lines: dict[str, int] = {}
    types: dict[str, str] = {}
    facts: dict[str, list[str]] = defaultdict(list)
    relations: dict[str, list[str]] = defaultdict(list)
    strange, with_more = [], []
    for at, line in enumerate(text.split("\n")):
        record = json_object(line) or {}
        name, source, target = (_name(record.get(key)) for key in ("name", "from", "to"))
        observations = record.get("observations", [])
        if record.get("type") == "entity" and name and isinstance(observations, list):
            lines.setdefault(name, at)
            types.setdefault(name, _name(record.get("entityType")))
            facts[name] += [_item(each) for each in observations]
        elif record.get("type") == "relation" and source and target:
            relations[source].append(f"- {_name(record.get('relationType')) or 'relates to'} [[{target}]]")
            lines.setdefault(source, at)
        elif line.strip():
            strange.append(at + 1)
            continue
        if record.keys() - _KEYS:
            with_more.append(at + 1)
    found = []
    for name, at in lines.items():
        body = "\n\n".join("\n".join(dict.fromkeys(each)) for each in (facts[name], relations[name]) if each)
        extra = f"entityType: {json.dumps(types[name], ensure_ascii=False)}" if types.get(name) else ""
        found.append(Part(Content(name, body, extra=extra), at))
    if strange:
        found.append(left_out(f"neither an entity nor a relation of server-memory: {some_lines(strange)}"))
    if with_more:
        found.append(left_out(f"keys that server-memory does not write: {some_lines(with_more)}"))
    return found


def _name(value: object) -> str:
    return clean_name(value) if isinstance(value, str) else ""


def _item(observation: Any) -> str:
    text = observation if isinstance(observation, str) else json.dumps(observation, ensure_ascii=False)
    return "- " + text.strip().replace("\n", "\n  ")

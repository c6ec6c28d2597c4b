"""The fields with which a skill gives an agent permissions, so that it acts without asking."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from carnet.notes import header
from carnet.notes.text import text_in
from carnet.skills.store import MANIFEST, Revision, Skill, SkillStore

_CODEX_METADATA = "openai.yaml"
_FIELDS = ("allowedtools", "permission", "permissions", "permissionmode", "mcpservers")
"""In lower case, without `-` and `_`."""
_LONGEST = 64 * 1024


def first(paths: Iterable[str], read: Callable[[str], bytes]) -> str:
    """Such as "`allowed-tools` in SKILL.md", or "" if the files have no such field.

    Some agents also load a SKILL.md from a folder inside the skill, so those count.
    """
    for path in paths:
        name = PurePosixPath(path).name.lower()
        if name in (MANIFEST.lower(), _CODEX_METADATA):
            text = text_in(read(path)) or ""
            for key in _keys(text if name == _CODEX_METADATA else header.split(text)[0]):
                if re.sub("[-_]", "", key.lower()) in _FIELDS:
                    return f"`{key}` in {path}"
    return ""


def in_revision(store: SkillStore, skill: Skill, revision: Revision) -> str:
    """Like `first`. The files are read, because a level that an earlier version recorded can be too low."""
    files = {file.path: file for file in revision.files}
    return first(files, lambda path: store.read(skill, files[path]))


def _keys(text: str) -> list[str]:
    """The top-level keys, with those merged in by `<<`. If it is not YAML, every word before a colon."""
    import yaml

    try:
        node = yaml.compose(text, yaml.SafeLoader) if len(text) <= _LONGEST else None
    except (yaml.YAMLError, RecursionError, ValueError):
        node = None
    if not isinstance(node, yaml.MappingNode):
        return re.findall(r"""(?<![\w-])([\w-]++)["']?[ \t]*+:""", text)
    keys, waiting, seen = [], list[yaml.Node]([node]), set()
    while waiting:
        if (each := waiting.pop()) in seen:
            continue
        seen.add(each)
        if isinstance(each, yaml.SequenceNode):
            waiting += each.value
        elif isinstance(each, yaml.MappingNode):
            keys += [key.value for key, _ in each.value if isinstance(key, yaml.ScalarNode)]
            waiting += [value for key, value in each.value if key.value == "<<"]
    return keys

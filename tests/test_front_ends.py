"""Front ends read no ledger and hold no rule. An import contract cannot see attributes, so this does."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent
FRONT_ENDS = ("tui/carnet_cli", "tui/carnet_tui", "engine/carnet/api.py", "engine/carnet/mcp")
ENGINE_ONLY = {"ledger", "usage", "locked", "writing", "require_person", "require_on", "require_writer"}


def engine_only_uses(source):
    nodes = list(ast.walk(ast.parse(source)))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    # `book.locked()` takes the project's lock, and `note.locked` is only a field.
    attributes = (n for n in nodes if isinstance(n, ast.Attribute) and (n.attr != "locked" or n in called))
    return sorted((node.lineno, node.attr) for node in attributes if node.attr in ENGINE_ONLY)


def test_no_front_end_touches_the_ledger_the_lock_or_a_permission():
    found = []
    for place in (ROOT / name for name in FRONT_ENDS):
        files = sorted(place.rglob("*.py")) if place.is_dir() else [place]
        assert files
        for file in files:
            uses = engine_only_uses(file.read_text(encoding="utf-8"))
            found += [f"{file.relative_to(ROOT)}:{line} uses .{name}" for line, name in uses]
    assert found == []


def test_a_use_is_seen_whatever_the_notebook_is_called():
    source = "def job(r):\n    with r.book.writing():\n        return lambda b: b.ledger.notes\n"
    assert engine_only_uses(source) == [(2, "writing"), (3, "ledger")]
    assert engine_only_uses("note.locked\nbook.locked()") == [(2, "locked")]

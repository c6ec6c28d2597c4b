"""How often `path::name` finds exactly the lines that a real parser gives a definition.

python benchmarks/symbols.py [--show] FOLDER...

Python is judged by `ast`. The other languages need `pip install tree-sitter` and each one's grammar, such as
`tree-sitter-go`. Every function, method and type outside a function is asked for, as `Type.method`.
"""

from __future__ import annotations

import argparse
import ast
import importlib
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from carnet.evidence.hashes import Source
from carnet.evidence.symbols import lookup
from carnet.evidence.symbols.languages import language_of

GRAMMARS = {
    "js": "javascript", "mjs": "javascript", "jsx": "javascript", "ts": "typescript:_typescript",
    "tsx": "typescript:_tsx", "java": "java", "cs": "c_sharp", "cc": "cpp", "cpp": "cpp", "c": "c",
    "go": "go", "rs": "rust", "php": "php:_php", "rb": "ruby", "kt": "kotlin", "swift": "swift", "sh": "bash",
}  # fmt: skip
TYPES = re.compile(
    r"((abstract_)?class|interface|enum|record|struct|trait|object|protocol|type_alias)_declaration"
    r"|(struct|enum|trait|impl)_item|(class|struct)_specifier|type_spec|class|module"
)
FUNCTIONS = re.compile(
    r"(function|method)_(definition|declaration)|constructor_declaration|function_item|(singleton_)?method"
)
ANONYMOUS = re.compile(
    r".*(lambda|arrow_function|function_expression|func_literal|creation|closure|do_block).*"
)

Truth = tuple[str, int, int]


def by_ast(node: ast.AST, prefix: str = "") -> Iterator[Truth]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            first = min(each.lineno for each in (child, *child.decorator_list))
            yield prefix + child.name, first, child.end_lineno
            if isinstance(child, ast.ClassDef):
                yield from by_ast(child, f"{prefix}{child.name}.")
        else:
            yield from by_ast(child, prefix)


@cache
def parser(suffix: str):
    import tree_sitter

    name, _, variant = GRAMMARS[suffix].partition(":")
    grammar = getattr(importlib.import_module(f"tree_sitter_{name}"), f"language{variant}")
    return tree_sitter.Parser(tree_sitter.Language(grammar()))


def name_of(node) -> str:
    name = node.child_by_field_name("type" if node.type == "impl_item" else "name")
    while declarator := node.child_by_field_name("declarator"):
        name = node = declarator
    if name and name.type == "reference_declarator":
        return name_of(name.named_children[-1])
    text = re.sub(r"<.*>|&(?:'\w+ )?(?:mut )?", "", name.text.decode()) if name else ""
    if receiver := node.child_by_field_name("receiver"):
        owner = re.findall(r"\w+", receiver.text.decode().partition("[")[0])[-1]
        return f"{owner}.{text}"
    return text.rpartition("::")[2] if node.type == "impl_item" else text


def lines_of(node) -> tuple[int, int]:
    while node.parent.type in ("export_statement", "template_declaration", "lexical_declaration"):
        node = node.parent
    first, before = node.start_point[0], node.prev_named_sibling
    while before and (before.type in ("attribute_item", "decorator") or "comment" in before.type):
        first = first if "comment" in before.type else before.start_point[0]
        before = before.prev_named_sibling
    return first + 1, node.start_point[0] + 1 + node.text.rstrip().count(b"\n")


def by_tree_sitter(node, prefix: str = "") -> Iterator[Truth]:
    for child in node.named_children:
        is_constant = child.type == "variable_declarator" and node.type == "lexical_declaration"
        is_type = TYPES.fullmatch(child.type) and ("specifier" not in child.type or b"{" in child.text)
        if is_type or is_constant or FUNCTIONS.fullmatch(child.type):
            name = name_of(child)
            kind = child.child_by_field_name("declaration_kind")
            is_extension = child.type == "impl_item" or (kind and kind.type == "extension")
            if not is_extension and re.fullmatch(r"[\w$.:~#?!=-]+", name):
                yield prefix + name, *lines_of(child)
            if is_type:
                yield from by_tree_sitter(child, f"{prefix}{name}.")
        elif not ANONYMOUS.fullmatch(child.type) and child.type not in ("enum_constant", "object_literal"):
            yield from by_tree_sitter(child, prefix)


def truths(path: Path, text: str) -> list[Truth]:
    """None from a file that the parser cannot read."""
    if path.suffix == ".py":
        try:
            return list(by_ast(ast.parse(text)))
        except (SyntaxError, ValueError):
            return []
    root = parser(path.suffix[1:]).parse(text.encode()).root_node
    return [] if root.has_error else list(by_tree_sitter(root))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", nargs="+", type=Path)
    options.add_argument("--show", action="store_true", help="List every failure.")
    given = options.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted(path for folder in given.folders for path in folder.rglob("*") if path.is_file()):
        if path.suffix[1:] not in (*GRAMMARS, "py"):
            continue
        source, count = Source(path.read_bytes()), counts[path.suffix]
        if not lookup.is_searchable(source) or not (wanted := truths(path, source.text())):
            continue
        started = time.process_time()
        defined = lookup.definitions(source.text(), language_of(path.name))
        count.update(files=1, seconds=time.process_time() - started, names=len(wanted))
        for name, *lines in wanted:
            found = [[each.first, each.last] for each in lookup.matches(defined, name)]
            if lines in found:
                count["exact" if len(found) == 1 else "offered"] += 1
                continue
            count["wrong" if len(found) == 1 else "missed"] += 1
            if given.show:
                print(f"{path}::{name} is at {lines}, not {found}")
    for suffix, count in sorted(counts.items()):
        if count["names"]:
            kinds = ("exact", "offered", "missed", "wrong")
            shares = "  ".join(f"{kind} {count[kind] / count['names']:6.1%}" for kind in kinds)
            each = 1000 * count["seconds"] / count["files"]
            print(f"{suffix:<7}{count['files']:5} files {count['names']:6} names  {shares}  {each:.0f} ms")


if __name__ == "__main__":
    main()

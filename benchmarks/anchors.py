"""How often anchors withhold code that has not changed, and how often they miss code that has.

Usage: python benchmarks/anchors.py REPOSITORY [--commits 50] [--skip 0] [--list]

In a scratch clone, every Python function is anchored both ways at an old commit and judged at a later one.
A function is unchanged if its file, or the one that git says it was renamed to, still has a function of
the same qualified name with the same syntax tree. Docstrings count but for their layout; comments do not.
It is relocated if that name is gone and the same tree has a new one, in that file (its class was renamed)
or in a new file (its own was split). Figures are given with the relocated as unchanged, then as changed.
"""

import argparse
import ast
import subprocess
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from carnet.errors import BadAnchor
from carnet.evidence.anchors import anchor, evidence_for
from carnet.evidence.freshness import FreshnessChecker
from carnet.evidence.tree import Tree
from carnet.notes.model import Evidence

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def git(folder, *arguments):
    return subprocess.run(
        ["git", "-C", folder, *arguments], check=True, capture_output=True, text=True
    ).stdout


def functions(file):
    """The qualified name, first line, last line and syntax of each function in a file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return []
    for node in ast.walk(module):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and (text := ast.get_docstring(node)):
            node.body[0].value.value = " ".join(text.split())
    return list(functions_under(module, ""))


def functions_under(parent, prefix):
    for node in ast.iter_child_nodes(parent):
        named = isinstance(node, (*FUNCTIONS, ast.ClassDef))
        if isinstance(node, FUNCTIONS):
            first = min(each.lineno for each in (node, *node.decorator_list))
            yield prefix + node.name, first, node.end_lineno, ast.dump(node)
        yield from functions_under(node, f"{prefix}{node.name}." if named else prefix)


def renames(clone, old, new):
    fields = git(clone, "diff", "-z", "--name-status", "-M", "--diff-filter=R", old, new).split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def fates_of(cases, clone, old, new):
    moved = renames(clone, old, new)
    added = git(clone, "diff", "-z", "--name-only", "--no-renames", "--diff-filter=A", old, new, "--", "*.py")
    in_new_files = {each[3] for path in added.split("\0")[:-1] for each in functions(clone / path)}
    then, now = defaultdict(set), {}
    for path, name, _, _ in cases:
        then[path].add(name)
    for path in then:
        now[path] = {(name, syntax) for name, _, _, syntax in functions(clone / moved.get(path, path))}

    def fate(path, name, syntax):
        if (name, syntax) in now[path]:
            return "unchanged"
        if any(name == other for other, _ in now[path]):
            return "changed"
        renamed = any(syntax == same and other not in then[path] for other, same in now[path])
        return (
            "relocated" if renamed or (syntax in in_new_files and not (clone / path).exists()) else "changed"
        )

    return [fate(*case[:3]) for case in cases]


def replay(clone, old, new):
    """For each function: its spec, its fate, and by kind of anchor whether it was withheld."""
    git(clone, "checkout", "-q", old)
    tree = Tree([clone], clone)
    commit = evidence_for(tree, [], clone).commit
    cases, evidences = [], {"whole file": [], "passage": []}
    for path in git(clone, "ls-files", "-z", "*.py").split("\0")[:-1]:
        try:
            whole = anchor(tree, path, []).anchor
        except BadAnchor:
            continue
        for name, first, last, syntax in functions(clone / path):
            passage = anchor(tree, f"{path}:{first}-{last}", []).anchor
            cases.append((path, name, syntax, passage.spec))
            evidences["whole file"].append(Evidence(commit, anchors=(whole,)))
            evidences["passage"].append(Evidence(commit, anchors=(passage,)))
    git(clone, "checkout", "-q", new)
    fates = fates_of(cases, clone, old, new)
    withheld = {
        kind: [verdict.freshness == "stale" for verdict in FreshnessChecker(tree, None).verdicts(some, 0)]
        for kind, some in evidences.items()
    }
    return [f"{spec} {name}" for _, name, _, spec in cases], fates, withheld


def share(part, whole):
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "0/0"


def report(changed, withheld):
    counts = Counter(zip(changed, withheld, strict=True))
    needless, missed = counts[False, True], counts[True, False]
    print(f"  needless {share(needless, changed.count(False))} of the unchanged,", end=" ")
    print(f"{share(needless, sum(withheld))} of the withheld")
    print(f"  missed   {share(missed, sum(changed))} of the changed")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=50, help="first-parent commits to replay")
    parser.add_argument("--skip", type=int, default=0, help="end this many commits before HEAD")
    parser.add_argument("--list", action="store_true", help="name each function that a passage got wrong")
    options = parser.parse_args()
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch).resolve() / "clone"
        try:
            git(scratch, "clone", "-q", "--no-checkout", "--", options.repository.resolve(), clone)
            history = git(clone, "rev-list", "--first-parent", "HEAD").split()[options.skip :]
        except subprocess.CalledProcessError as error:
            parser.error(error.stderr.strip())
        if not 0 < options.commits < len(history):
            parser.error(f"--commits must be from 1 to {len(history) - 1} for this repository")
        old, new = history[options.commits], history[0]
        names, fates, withheld = replay(clone, old, new)
    print(f"{old[:7]}..{new[:7]}: {len(names)} functions;", dict(Counter(fates)))
    for kind, verdicts in withheld.items():
        print(f"{kind}: withheld {share(sum(verdicts), len(names))} of all functions")
        report([fate == "changed" for fate in fates], verdicts)
        if "relocated" in fates:
            print("  with the relocated as changed:")
            report([fate != "unchanged" for fate in fates], verdicts)
    if options.list:
        for name, fate, verdict in zip(names, fates, withheld["passage"], strict=True):
            if (fate == "changed") != verdict:
                print("needless" if verdict else "missed", name, f"({fate})")
    print(f"{time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()

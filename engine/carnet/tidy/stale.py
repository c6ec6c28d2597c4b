"""Suggestions about notes whose anchored code has changed, or that name what has been removed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from carnet.notebook import checks
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote, Content
from carnet.tidy import protection
from carnet.tidy.model import Answer, Suggestion, suggest


def stale(book: Book, notes: Sequence[CheckedNote]) -> Iterator[Suggestion]:
    """A note from unmerged work is left to its branch. One that is needed elsewhere cannot be trashed."""
    found = [note for note in notes if note.freshness == "stale" and not note.unmerged]
    needed = needed_elsewhere(book, found) if found else {}
    for note in sorted(found, key=lambda each: each.id in needed):
        marks = " ".join(anchor.mark for anchor in note.evidence.anchors)
        if note.id in needed:
            yield suggest(
                "stale",
                [note],
                f"{note.reason}, but {needed[note.id]}",
                "confirm",
                "edit",
                "dismiss",
                detail=marks,
            )
        else:
            yield suggest(
                "stale", [note], note.reason or "", "confirm", "edit", "trash", "dismiss", detail=marks
            )


def gone(book: Book, notes: Sequence[CheckedNote]) -> Iterator[Suggestion]:
    found = [note for note in notes if note.gone and note.freshness != "stale" and not note.unmerged]
    for note in sorted(found, key=lambda each: (not each.pinned, -len(each.gone))):
        content = book.content(note)
        new_path: list[Answer] = ["new path"] if with_new_paths(content, note) != content else []
        answers: list[Answer] = ["confirm", "edit", *new_path, "trash", "dismiss"]
        lines = (line for line in content.body.split("\n") if any(name in line for name in note.gone))
        suggestion = suggest("gone", [note], note.gone_mark, *answers, detail=" ".join(sorted(note.gone)))
        yield replace(suggestion, passages=(next(lines, content.description).strip(),))


def with_new_paths(content: Content, note: CheckedNote) -> Content:
    """The text with each renamed path that it names replaced by the new one."""
    if not (new := dict(note.renamed)):
        return content
    either = "|".join(map(re.escape, sorted(new, key=len, reverse=True)))
    old = re.compile(rf"(?<![\w./-])((?:\.\.?/)*)({either})(?![\w/-]|\.\w)")

    def renamed(text: str) -> str:
        return old.sub(lambda found: found[1] + new[found[2]], text)

    return replace(content, body=renamed(content.body), description=renamed(content.description))


def needed_elsewhere(book: Book, notes: Sequence[CheckedNote]) -> dict[str, str]:
    """By id, why some of these notes, which are stale here, may still be right somewhere else."""
    views = {checkout: checks.checked_notes(book, checkout) for checkout in checks.checkouts(book)}
    protected = protection.protected(book, list(views.values()), notes)
    missing, tree = [folder for folder in book.project.folders if not folder.is_dir()], book.tree()

    def reason(note: CheckedNote) -> str:
        for checkout, view in views.items():
            if there := view.by_id.get(note.id):
                revisions = view.revisions.get(note.id, [there])
                if any(view.verdicts[each.evidence].is_outside_sparse_checkout for each in revisions):
                    return f"its code is outside the sparse checkout {checkout}"
                if there.freshness != "stale":
                    return f"it holds in {checkout}"
        if missing:
            return f"the folder {missing[0]} is missing"
        if not all(tree.abs_path(anchor.path) for anchor in note.evidence.anchors):
            return "its repository is not cloned here"
        return "it holds on the trunk, or on a branch with unmerged work" if note.id in protected else ""

    return {note.id: why for note in notes if (why := reason(note))}

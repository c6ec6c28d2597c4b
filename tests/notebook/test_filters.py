"""The filter language, as `--where` reads it."""

import pytest

from carnet.errors import Invalid
from carnet.gate import drafts
from carnet.notebook import edits, locks, lookup, submit
from carnet.notes import query, tags
from carnet.notes.parse import parse

NOTES = {
    "slice-016-a": "---\ntype: lesson\ntags: [CI, slow]\n---\nThe build\nfails twice. See `src/db/pool.py`.",
    "slice-016-b": "---\ntype: pitfall\nfiles: [app/[id]/page.tsx:1]\n---\nTwice the build fails.",
    "slice-017": "---\ndescription: At http://x.test\n---\nCall Foo::bar with --force, unlike slice-016.",
    "Ports, old": "---\nmetadata:\n  type: user\n  tags: ci\n---\nSTRASSE 016 slice.",
}
A, B, C, D = NOTES


@pytest.fixture
def notes(book):
    page = book.actor.checkout / "app/[id]/page.tsx"
    page.parent.mkdir(parents=True)
    page.write_text("export const answer = compute(42);\n")
    written = {
        name: submit.add(book, drafts.from_text(text, book.actor, name=name)).note
        for name, text in NOTES.items()
    }
    edits.pin(book, written[C])
    locks.set_locked(book, [written[D]], True)
    book.usage.serve("one", [(written[A].id, 1)], 0, whole=False)
    return written


def selected(book, where):
    return {note.name for note in lookup.notes(book, lookup.Filter(where=where))}


def test_each_filter_selects_exactly_what_it_says(book, notes):
    expected = {
        "name:*slice-016*": {A, B},
        "name:slice-016": set(),
        "NAME:Slice-017": {C},
        "name:slice-01?": {C},
        'name:"ports, old",slice-017': {C, D},
        "-name:slice*": {D},
        "slice-016": {A, B, C},
        "slice-016 -unlike": {A, B},
        "twice build": {A, B},
        '"the build fails twice"': {A},
        'build -"fails twice"': {B},
        "straße": {D},
        "biuld": set(),
        "http://x.test Foo::bar --force": {C},
        "type:lesson": {A},
        "type:finding": {A, C},
        "type:finding -type:lesson": {C},
        "type:gotcha,user": {B, D},
        "type:pit": set(),
        "tag:ci": {A, D},
        "tag:* -tag:slow": {D},
        "file:src/db/pool.py": {A},
        "file:src/": {A},
        "file:pool.py": {A},
        "file:src/*.py": set(),
        "file:src/**/*.py": {A},
        "file:app/[id]/page.tsx": {B},
        "is:unchecked": {A, C, D},
        "is:unused": {B, C, D},
        "is:pinned,locked": {C, D},
        "older:1d": set(),
    }
    assert {where: selected(book, where) for where in expected} == expected


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("", "empty"),
        (' "" ', "empty"),
        ("nmae:x", "nmae: is not a filter"),
        ("-nmae:x", "nmae: is not a filter"),
        ("name: x", "needs a value"),
        ('"open', "not closed"),
        ("- x", "right after it"),
        ("is:sta", "not a state"),
        ("is:new", "for the TUI"),
        ("older:soon", "not an age"),
        ("-type:pitfal", "not a type"),
    ],
)
def test_a_doubtful_filter_is_an_error_even_with_no_notes(book, where, said):
    with pytest.raises(Invalid, match=said):
        selected(book, where)


def test_a_colon_that_is_no_filter_stays_a_word():
    words = ("src/a.ts:40", "http://x", "Foo::bar", "file:///tmp/a", "C:\\Users", "type::of")
    assert query.parse(" ".join(words)) == query.Query(words=words)


@pytest.mark.parametrize(
    "lines",
    [
        "tags: a, b c",
        'Tags: [a, "b c"]',
        "tags:\n- a\n- 'b c'  # why",
        "metadata:\n  type: user\n  tags:\n    - a\n    - b c\n  other: x",
        "metadata:\n  tags: [a, b c]\n  deeper:\n    tags: [no]",
        "metadata: {type: user, tags: [a, b c]}",
    ],
)
def test_tags_are_read_in_each_spelling(lines):
    assert tags.of(parse(f"---\nname: n\n{lines}\n---\nText.", "n").content) == ("a", "b c")

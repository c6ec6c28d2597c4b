import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.evidence import hashes
from carnet.evidence.hashes import Passage, Source
from carnet.notes.model import Anchor, Evidence

PYTHON = '''\
def total(items, tax):
    """Add up
    the prices."""
    if tax:
        items = taxed(items, "a  b")
    return sum(items)
'''


def holds(project, name, before, after, lines=None):
    project.write(name, before)
    evidence = project.learn(f"{name}:{lines or f'1-{len(before.splitlines())}'}")
    project.write(name, after)
    return project.verdict(evidence).freshness == "fresh"


@pytest.mark.parametrize(
    "after",
    [
        "import os\n\n" + PYTHON + "\n# More\ndef other():\n    pass\n",
        "broken = ('''\n" + PYTHON,
        "class Cart:\n" + "".join(f"    {line}\n" for line in PYTHON.splitlines()),
        PYTHON.replace("    ", "  "),
        PYTHON.replace("    ", "\t"),
        "\ufeff" + PYTHON.replace("\n", "  \r\n\r\n"),
        PYTHON.replace("(items, tax)", "(\n    items,\n    tax,\n)"),
        PYTHON.replace("items = taxed", "items=\\\n  taxed"),
        PYTHON.replace("up\n    the", "up the"),
        PYTHON.rstrip(),
    ],
)
def test_a_passage_holds_through_changes_of_layout(plain, after):
    assert holds(plain, "cart.py", PYTHON, after)


@pytest.mark.parametrize(
    "after",
    [
        PYTHON.replace("sum", "max"),
        PYTHON.replace("a  b", "a b"),
        PYTHON.replace("return sum", "returnsum"),
        PYTHON.replace("    return", "        return"),
        PYTHON.replace("    return", "    # return"),
        PYTHON.replace("sum(items)", "sum(items) + 1"),
        PYTHON.replace("sum(items)", "sum(items),"),
        PYTHON.replace("sum(items)", "sum(*items)"),
        PYTHON + "    # And\n    log(items)\n",
    ],
)
def test_a_passage_does_not_hold_through_a_change_of_meaning(plain, after):
    assert not holds(plain, "cart.py", PYTHON, after)


@pytest.mark.parametrize(
    ("name", "before", "after", "same"),
    [
        ("a.ts", "if (a) { go(x, [1, 2]) }", "if(a){\n go(\n x,\n [1,2,],\n )\n}", True),
        ("a.ts", "// it isn't so and\n// won't be\ngo()", "// it isn't so and won't\n// be\ngo()", True),
        ("a.ts", "/** One two\n * three */\ngo()", "/**\n * One\n * two three\n */\ngo()", True),
        ("a.ts", "/* One two\n * three */\ngo()", "/* One\n * two three */\ngo()", True),
        ("a.ts", "// check\ngo()", "// check\n// go()", False),
        ("a.ts", "// check\ngo()", "// check go()", False),
        ("a.ts", "x = `a  b`", "x = `a b`", False),
        ("a.ts", "x = ` a`", "x = `a`", False),
        ("a.ts", "x = ', '", "x = ','", False),
        ("a.c", "x = a + +b;", "x = a++b;", False),
        ("a.py", "x = (a,)", "x = (a)", False),
        ("a.py", "x = f(a)", "x = f(\n  a,\n)", True),
        ("a.py", "x = 1\n-y", "x = 1 -y", False),
        ("a.sh", "rm -r /tmp/x", "rm -r / tmp/x", False),
        ("a.sh", "make a b", "make a \\\n  b", True),
        ("a.sh", "make a b", "make a\nb", False),
        ("a.yml", "a:\n    b: 1\n    c: 2", "a:\n  b: 1\n  c: 2", True),
        ("a.yml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2", False),
        ("a.yml", "- a:\n    b: 1", "- a:\n  b: 1", False),
        ("a.md", "one two\nthree", "one\ntwo three", True),
    ],
)
def test_each_kind_of_file_has_its_own_idea_of_layout(plain, name, before, after, same):
    assert holds(plain, name, before, after) == same


def test_a_last_line_that_leaves_one_more_block_is_a_change(plain):
    before = "if a:\n    if b:\n        one()\n    two()\n"
    assert not holds(plain, "a.py", before, before.replace("    two", "two"), "3-4")


def test_blocks_count_in_a_passage_that_begins_inside_a_docstring(plain):
    assert not holds(plain, "a.py", PYTHON, PYTHON.replace("    return", "        return"), "3-6")


TWICE = "def a():\n    check()\n    return None\n\ndef b():\n    other()\n    return None\n"


def test_a_copy_elsewhere_does_not_hide_an_edit(plain):
    assert not holds(plain, "a.py", TWICE, TWICE.replace("None", "1", 1), "3")
    assert not holds(plain, "a.py", TWICE, TWICE.replace("None", "1", 1) + "def c():\n    return None\n", "3")


def test_an_edit_to_the_copy_leaves_the_passage_alone(plain):
    assert holds(plain, "a.py", TWICE, TWICE.replace("None", "1", 1), "7")


def test_of_two_copies_the_right_one_is_followed(plain):
    plain.write("a.py", TWICE)
    evidence = plain.learn("a.py:3")
    plain.write("a.py", "\n\n".join(reversed(TWICE.split("\n\n"))))
    assert plain.place(evidence) == "a.py:8"


def test_a_whole_file_ignores_only_line_ends(plain):
    plain.write("a.py", PYTHON)
    evidence = plain.learn("a.py")
    plain.write("a.py", "\ufeff" + PYTHON.replace("\n", "\r\n"))
    assert plain.place(evidence) == "a.py"
    plain.write("a.py", PYTHON + "\n")
    assert plain.verdict(evidence).reason == "a.py changed"


def test_line_ends_are_ignored_across_the_pieces_of_a_large_file_but_not_in_a_binary_one():
    def mark(data):
        return hashes.whole_mark(io.BytesIO(data))

    start = b"x" * (2**20 - 1)
    assert mark(start + b"\r\ny") == mark(start + b"\ny")
    assert mark(b"\0\r\n") != mark(b"\0\n")


def test_stored_marks_keep_their_meaning(plain):
    plain.write("a.py", "import decimal as dec\n" + PYTHON)
    assert [anchor.mark for anchor in plain.learn("a.py", "a.py:2-7").anchors] == [
        "f.4l.p0gm01oes1l8jb0394o9deqjan",
        "pb.2k.tvfd.i8ju4i16bnv85o.1.1ukp.1000.ukp",
    ]


PIECES = st.sampled_from([*"ab ,#*/\\()[]'\"`:-\t\n\n\n", '"""', "/*", "*/", "//", "\r\n", "é", "    "])


@given(st.lists(PIECES, max_size=60).map("".join), st.sampled_from("cpyst"), st.data())
def test_any_passage_is_found_where_it_is_and_after_a_change_of_line_ends(text, style, data):
    source = Source(f"{text}x".encode())
    first = data.draw(st.integers(0, len(source.rows) - 1))
    span = range(first, data.draw(st.integers(first + 1, len(source.rows))))
    mark = source.mark(span, style)
    assert re.fullmatch(r"[0-9a-z.]{1,64}", mark)
    for now in (source, Source(b" \r\n".join(source.lines))):
        assert now.find(Passage.read(mark), source.numbers[first]) == span


@pytest.mark.parametrize("mark", ["", "f", "f.zz.0", "é", "p.0.0000.00000000000000.1...", "q.1." * 40])
def test_a_malformed_mark_does_not_hold(plain, mark):
    plain.write("a.py", PYTHON)
    anchors = (Anchor("a.py", mark), Anchor("a.py", mark, 1, 2), Anchor("gone.py", mark, -4, 0))
    assert plain.verdict(Evidence(anchors=anchors)).places == (None, None, None)

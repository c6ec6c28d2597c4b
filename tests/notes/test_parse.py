import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.notes.links import link_targets
from carnet.notes.model import Content
from carnet.notes.parse import first_heading, parse, tidy
from carnet.notes.text import decode

# The right readings are model-labelled.
CASES = json.loads(Path(__file__).with_name("note-cases.json").read_text(encoding="utf-8"))


def read(header):
    return parse(f"---\n{header}\n---\n\nBody.\n", "stem").content


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_notes_are_read_as_their_authors_meant(case):
    data = case["text"].encode(case.get("encoding", "utf-8"))
    content = parse(decode(data), Path(case["file"]).stem).content
    for key, expected in case["expect"].items():
        if key == "body_has":
            assert expected in content.body
        elif key == "links":
            assert list(link_targets(content.body)) == expected
        else:
            assert getattr(content, key) == expected


@pytest.mark.parametrize(
    ("text", "name", "named_by"),
    [("---\nname: A\n---\n# B", "A", "key"), ("# B", "B", "heading"), ("text", "stem", "stem")],
)
def test_a_reading_says_where_the_name_came_from(text, name, named_by):
    parsed = parse(text, "stem")
    assert (parsed.content.name, parsed.named_by) == (name, named_by)


@pytest.mark.parametrize(
    "value",
    [
        " [a.py:1-5, app/[id]/b.tsx]",
        " [\"a.py:1-5\", 'app/[id]/b.tsx']  # both",
        " [\n  a.py:1-5,\n  app/[id]/b.tsx,\n]",
        "\n  - a.py:1-5  # first\n# then\n  - 'app/[id]/b.tsx'",
        "\n- a.py:1-5\n- app/[id]/b.tsx\n- a.py:1-5",
        " a.py:1-5, app/[id]/b.tsx",
        ' "a.py:1-5, app/[id]/b.tsx"',
        " |\n  a.py:1-5\n  app/[id]/b.tsx",
    ],
)
def test_files_may_be_spelled_in_many_ways(value):
    assert read(f"files:{value}").files == ("a.py:1-5", "app/[id]/b.tsx")


def test_a_bare_range_is_another_passage_of_the_same_file():
    assert read("files: a.py:1-5,9-12").files == ("a.py:1-5", "a.py:9-12")


def test_unknown_keys_and_comments_stay_word_for_word():
    extra = "# why\ntags: [a,   b]\nmetadata:\n  type: user\n\n  modified: 2024-01-01"
    content = read(f"name: N\n{extra}\ntype: Gotcha")
    assert (content.extra, content.type_word, content.type) == (extra, "Gotcha", "pitfall")


def test_repeated_keys_and_odd_values_are_kept_as_comments():
    content = read("name: One\nname: Two\ntype: user # mine\nfiles:\n  - path: a.py\ncarnet: [1]")
    assert (content.name, content.type, content.files) == ("One", "user", ())
    assert content.extra == "# name: Two\n# mine\n# files:\n#   - path: a.py\n# carnet: [1]"


@pytest.mark.parametrize(
    "metadata", ["{a: {type: project}, type: user}", "\n  a:\n    type: project\n  type: 'user' # why"]
)
def test_only_a_type_directly_under_metadata_counts(metadata):
    assert read(f"metadata: {metadata}").type == "user"


def test_escapes_are_read_and_other_backslashes_kept():
    content = read('name: "caf\\u00e9 \\"x\\""\ndescription: "in C:\\Users"')
    assert (content.name, content.description) == ('café "x"', "in C:\\Users")


def test_the_last_stamp_counts_and_is_not_content():
    parsed = parse('---\ncarnet: {"n": 1}\nname: N\ncarnet: {"n": 2}\n---\n', "stem")
    assert (parsed.stamp, parsed.content.extra) == ({"n": 2}, '# carnet: {"n": 1}')


def test_a_rule_in_the_body_does_not_close_an_open_header():
    content = parse("---\nname: N\n\nFirst part.\n\n---\n\nSecond part.", "stem").content
    assert (content.name, content.body) == ("N", "First part.\n\n---\n\nSecond part.")


def test_long_names_are_cut_but_survive_and_stay_apart():
    first, second = (read(f"name: {'word ' * 60}{end}") for end in ("one", "two"))
    assert len(first.name) <= 200
    assert first.name != second.name
    assert "word " * 60 + "one" in first.extra


def test_aliases_are_never_expanded():
    bomb = "a0: &a0 [x, x]\n" + "\n".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 60))
    content = read(f"{bomb}\ndescription: *a59")
    assert (content.extra, content.description) == (bomb, "*a59")


@pytest.mark.parametrize("key", ["description", "type", "files", "metadata", "carnet", "other"])
@pytest.mark.parametrize("opener", ["[", '{"a":'])
def test_deep_nesting_is_only_text(key, opener):
    content = read(f"name: N\n{key}: {opener * 20_000}")
    assert opener * 20_000 in repr(content)
    assert content.body == "Body."


@pytest.mark.parametrize(
    ("body", "heading"),
    [("## Use C#", "Use C#"), ("# A ##", "A"), ("Title\n=====", "Title"), ("#tag\n~~~\n# no\n~~~", None)],
)
def test_the_first_heading_is_found_outside_code(body, heading):
    assert first_heading(body) == heading


def test_tidy_gives_what_a_program_built_the_form_of_a_parsed_note():
    built = Content(" A\nb\x1b ", "\r\n\n  code\r\n\n", "x\n y", " ", (" a  b.py ", ""), "---\ntype: user")
    assert tidy(built) == Content("A b␛", "  code", "x y", "finding", ("a  b.py",), "# ---\n# type: user")


OPENINGS = ["", "---", "name: ", "description: ", "type: ", "files: ", "carnet: ", "k: ", "  ", "- ", "# "]


@given(
    st.lists(st.tuples(st.sampled_from(OPENINGS), st.sampled_from(["", "W", '"W" # W', "[W, W]", "> # W"])))
)
def test_no_word_is_dropped(lines):
    pieces = "\n".join(["---", *map("".join, lines)]).split("W")
    text = "".join(f"{piece}w{n}w" for n, piece in enumerate(pieces))
    kept = repr(parse(text, "stem").content)
    assert [n for n in range(len(pieces)) if f"w{n}w" not in kept] == []

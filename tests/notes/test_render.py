import subprocess
import sys

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from carnet.notes.model import Content
from carnet.notes.parse import parse, tidy
from carnet.notes.render import render
from carnet.notes.text import decode

PIECES = [
    *"\n\n\n\r\t  \"'\\#:-,[]{}|>*&!?%@`=~.\x00\x1b\x85\xa0\u2028\u202e\u200b\ufeff\uffff\ud800é😀a1",
    *("---", "\n---\n", "...", "name: ", "\ndescription: ", "\ntype: ", "\nfiles: ", "\nmetadata:\n  type: "),
    *('\ncarnet: {"by": "x"}\n', "\nkey: ", "\n  - ", ": ", " #", "no", "1.10", "2024-01-01", "long " * 45),
]
texts = st.one_of(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.text(max_size=20))
stamps = st.dictionaries(st.text(max_size=5), st.one_of(st.integers(), texts, st.lists(texts)), max_size=2)
files = st.lists(texts, max_size=3).map(tuple)
built = st.builds(Content, texts, texts, texts, texts, files, texts).map(tidy)
parsed = st.builds(lambda head, body, stem: parse(f"---\n{head}\n---\n{body}", stem).content, *[texts] * 3)


def read_back(content, stamp):
    again = parse(decode(render(content, stamp).encode()), "other")
    return again.content, again.stamp


def test_a_file_reads_like_one_written_by_hand():
    content = Content("C# tips", "Body.", "rule: be brief", "gotcha", ("a.cs:1-5",), "tags: [x]")
    assert render(content, {"by": "é"}) == (
        '---\nname: C# tips\ndescription: "rule: be brief"\ntype: gotcha\nfiles:\n  - a.cs:1-5\n'
        'tags: [x]\ncarnet: {"by": "é"}\n---\n\nBody.\n'
    )


@settings(max_examples=300)
@given(st.one_of(built, parsed), stamps)
def test_every_note_comes_back_the_same(content, stamp):
    assert read_back(content, stamp) == (content, stamp)
    assert tidy(content) == content
    assert 0 < len(content.name) <= 200


@settings(max_examples=200)
@given(st.builds(Content, texts, texts, texts, texts, files).map(tidy), stamps)
def test_a_yaml_reader_sees_the_same_values_and_no_other_key(content, stamp):
    header = yaml.safe_load(render(content, stamp).split("\n---\n")[0])
    expected = {
        "name": content.name,
        "description": content.description,
        "type": content.type_word,
        "files": list(content.files),
        "carnet": stamp,
    }
    assert header == {key: value for key, value in expected.items() if value}


def test_every_real_note_comes_back_the_same(shared):
    paths = sorted((shared / "real-notes/stores").rglob("*.md"))
    assert len(paths) > 500
    for path in paths:
        content = parse(decode(path.read_bytes()), path.stem).content
        assert read_back(content, {"revision": 1}) == (content, {"revision": 1}), path.name


def test_writing_names_and_links_load_no_yaml():
    code = (
        "import sys, carnet.notes.render, carnet.notes.names, carnet.notes.links, carnet.notes.text;"
        "print(sorted({'yaml', 'frontmatter'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_path_with_an_unusual_space_comes_back_whole():
    content = tidy(Content("N", "Body.", files=("a\xa0#1.md", "-\xa0b.md")))
    assert read_back(content, None) == (content, {})

"""The ways people save a note or a settings file: the clean file's result, or a message with the cause."""

import json
import os
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carnet.agents.setup import register
from carnet.agents.setup.config_file import UnusableSettings
from carnet.errors import Invalid, Refused
from carnet.gate import admission, drafts
from carnet.gate.secrets.dotenv import secret_values
from carnet.notes.parse import parse
from carnet.notes.render import render
from carnet.notes.text import decode
from carnet.programs import PROGRAMS
from carnet.sources.importers import folder
from carnet.store import projects
from carnet.sync import sync
from carnet_tui import preferences
from support import in_trays, settled

IN_UTF8 = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
}
NOT_IN_UTF8 = {
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
}
NOTE = """---
name: Café retries
description: When “it” times out
type: pitfall
files: [a.py]
---

Wait 5 €.
"""
NOTE_WAYS = {
    **IN_UTF8,
    **NOT_IN_UTF8,
    "old mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "keys in capitals": lambda text: re.sub(r"(?m)^\w+:", lambda key: key[0].upper(), text).encode(),
    "type in capitals": lambda text: text.replace("pitfall", "Pitfall").encode(),
    "spaces around colons": lambda text: text.replace(": ", " :   ").encode(),
    "no space after colons": lambda text: text.replace(": ", ":").encode(),
    "tabs after colons": lambda text: text.replace(": ", ":\t").encode(),
    "no-break spaces": lambda text: text.replace(": ", ":\xa0").encode(),
    "quoted values": lambda text: re.sub(r"(?m): ([^[\n]+)$", r': "\1"', text).encode(),
    "indented keys": lambda text: re.sub(r"(?m)^(\w+:)", r"  \1", text).encode(),
    "longer rules": lambda text: text.replace("---", "-----").encode(),
    "header never closed": lambda text: text.replace("]\n---", "]").encode(),
}


def each_of(ways):
    return pytest.mark.parametrize("save", ways.values(), ids=ways)


@each_of(NOTE_WAYS)
def test_a_note_reads_the_same_from_an_inbox_an_import_and_by_hand(book, session, repo, tmp_path, save):
    def read():
        return [(n.name, n.description, n.type, n.files, book.content(n).body) for n in book.notes()]

    settled(repo / "a.py", "pass\n")
    expected = [("Café retries", "When “it” times out", "pitfall", ("a.py",), "Wait 5 €.")]
    session.drop("My Note.MD", save(NOTE))
    sync(book)
    assert read() == expected
    settled(book.path(book.notes()[0]), save(NOTE))
    sync(book)
    assert (read(), in_trays(book)) == (expected, [])
    settled(tmp_path / "notes/My Note.Markdown", save(NOTE.replace("retries", "delays")))
    folder.take(book, folder.survey(book, tmp_path / "notes", "import", trusted=False))
    assert sorted(read()) == [("Café delays", *expected[0][1:]), *expected]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_a_note_in_a_wide_encoding_that_cannot_be_told_says_to_save_it_as_utf8(book, session, encoding):
    session.drop("note.md", NOTE.encode(encoding))
    sync(book)
    assert [tray for tray, _ in in_trays(book)] == ["refused"] and "UTF-8" in session.receipts()


@each_of(IN_UTF8 | NOT_IN_UTF8)
def test_a_dotenv_file_gives_the_same_secrets(save):
    text = "# Café\nDB_PASSWORD=walrus-lantern\nexport API_TOKEN='plum-tree-é'\n"
    assert secret_values(decode(save(text))) == {"DB_PASSWORD": "walrus-lantern", "API_TOKEN": "plum-tree-é"}


@each_of(IN_UTF8 | NOT_IN_UTF8)
def test_a_theme_and_keys_apply_or_each_file_says_that_it_is_not_utf8(tmp_path, save):
    settled(tmp_path / "tui.toml", save('# Café\ntheme = "mine"\n[keys]\nnotes.search = "ctrl+f"\n'))
    settled(tmp_path / "themes/mine.toml", save('description = "Café"\n[colours]\nerror = "#ff0000"\n'))
    read = preferences.read(tmp_path)
    if save in NOT_IN_UTF8.values():
        assert ["not UTF-8" in each for each in read.problems] == [True, True]
    else:
        assert (read.problems, read.keys) == ((), {"notes.search": "ctrl+f"})
        assert read.themes[read.theme].colours["error"] == "#ff0000"


@each_of(IN_UTF8 | NOT_IN_UTF8)
@pytest.mark.parametrize(
    ("label", "file", "text"),
    [
        ("gemini", ".gemini/settings.json", '{\n  "theme": "café"\n}\n'),
        ("codex", ".codex/config.toml", '# Café\nmodel = "x"\n\n[tools]\nweb = true\n'),
    ],
    ids=["json", "toml"],
)
def test_an_agents_settings_come_back_byte_for_byte(home, user_home, label, file, text, save):
    path = settled(user_home / file, save(text))
    if save in NOT_IN_UTF8.values():
        with pytest.raises(UnusableSettings, match="not UTF-8"):
            register.apply(PROGRAMS[label], home, os.environ)
    else:
        register.apply(PROGRAMS[label], home, os.environ)
        assert register.Registration(PROGRAMS[label], home, os.environ).serves(register.SERVER)
        register.apply(PROGRAMS[label], home, os.environ, undo=True)
    assert path.read_bytes() == save(text)


@each_of(IN_UTF8 | {"utf-16": NOT_IN_UTF8["utf-16"]})
def test_a_projects_record_reads_the_same(book, save):
    path = book.layout.root / projects.RECORD
    path.write_bytes(save(path.read_text().replace('"review": false', '"review": " Off"')))
    assert projects.load(book.home, book.project.id) == book.project


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"on": "true"}, '"on" must be true or false'),
        ({"name": None}, '"name" must be a string'),
        ({"folders": "/srv/shop"}, '"folders" must be a list'),
        ({"folders": ["~/shop"]}, "whole path"),
        ({"settings": {"review": "maybe"}}, "review is on or off"),
    ],
)
def test_a_slip_in_a_projects_record_is_named_and_never_guessed_at(book, change, cause):
    path = book.layout.root / projects.RECORD
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(Invalid, match=cause):
        projects.load(book.home, book.project.id)


PIECES = st.sampled_from(
    [
        *("---\n", "\n", "\r", "\n  ", "\n- ", "\t", " ", ": ", "# ", "===\n", "```\n", "...\n", "\\u", "\\"),
        *("name: ", "description: ", "type: ", "files: ", "metadata:\n  type: ", "carnet: ", "a.py:1-2"),
        *("&a ", "*a", "!!python/object ", "|", ">-", "[[", "]]", *"[]{},\"'", "\ufeff", "\x85", "\u2028"),
    ]
)
JSON = st.recursive(st.none() | st.integers() | st.floats() | st.text(max_size=4), st.lists, max_leaves=6)
STAMP = {"id": "0123456789ab", "revision": 1, "author": "ann", "created": 1.0, "updated": 1.0}
STAMP_KEYS = st.sampled_from([*STAMP, "pinned", "stem", "aliases", "commit", "scope", "anchors", "caveat"])
STAMPS = st.dictionaries(STAMP_KEYS, JSON, max_size=2).map(
    lambda odd: f"\ncarnet: {json.dumps(STAMP | odd)}\n"
)
TEXTS = st.lists(PIECES | st.text(max_size=5) | STAMPS, max_size=25).map("".join)
FILES = st.builds(
    lambda start, text, encoding, junk: (start + text).encode(encoding, "replace") + junk,
    st.sampled_from(["---\n", "---\n", ""]),
    TEXTS,
    st.sampled_from(["utf-8", "utf-8", "utf-16", "cp1252"]),
    st.just(b"") | st.binary(max_size=6),
)


def test_any_bytes_are_refused_or_make_a_note_that_reads_back_the_same(book, tmp_path):
    admitted = []

    @settings(max_examples=300)
    @given(FILES)
    def check(data):
        with suppress(Refused):
            draft = drafts.from_file(settled(tmp_path / "note.md", data), book.actor)
            admission.admit(draft, book.screen)
            admitted.append(draft.content)
            assert draft.content.name.splitlines() == [draft.content.name]
            assert parse(decode(render(draft.content).encode()), "other").content == draft.content

    check()
    assert len(admitted) > 60

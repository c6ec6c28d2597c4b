import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.notes.names import file_name, free_name, name_from, name_key


def test_case_form_and_separators_do_not_make_a_new_name():
    names = ["Café rules", "cafe\u0301_RULES", " café - rules"]
    assert {name_key(name) for name in names} == {"café-rules"}
    assert len({file_name(name) for name in names}) == 1


def test_different_names_get_different_files():
    names = ["C++ tips", "C# tips", "C tips", "a/b", "a b", "ab", "?", "!", "-", "x" * 150, "x" * 151]
    names.append(file_name("C++ tips").removesuffix(".md"))
    assert len({file_name(name) for name in names}) == len(names)


def test_a_plain_name_is_its_own_file_name():
    assert file_name("Scopes are ids") == "scopes-are-ids.md"


@pytest.mark.parametrize("name", ["MEMORY", "all notes", "CLAUDE", "nul"])
def test_reserved_file_names_are_avoided(name):
    assert file_name(name).startswith(f"{name_key(name)}--")


@given(st.text(max_size=200))
def test_any_name_is_safe_on_disk(name):
    assert re.fullmatch(r"(?!-)([a-z0-9-]|[^\x00-\xa0\s])+\.md", file_name(name))
    assert len(file_name(name).encode()) <= 100
    assert file_name(name_key(name)) == file_name(name)


def test_a_free_name_counts_up_within_the_limit():
    assert free_name("a", {"b"}.__contains__) == "a"
    assert free_name("a", {"a", "a 2"}.__contains__) == "a 3"
    assert free_name("x" * 200, {"x" * 200}.__contains__) == "x" * 198 + " 2"


@pytest.mark.parametrize(
    ("fact", "name"),
    [
        ("Run `make` first. Otherwise it hangs.", "Run make first"),
        ("\n- a b c d e f g h i j", "a b c d e f g h"),
        ("部" * 100, "部" * 60),
        (" \n...", "note"),
    ],
)
def test_a_fact_is_named_by_its_opening_words(fact, name):
    assert name_from(fact) == name

"""One value goes into a settings file and comes out again, and no other byte moves."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.agents.setup import toml
from carnet.programs import jsonc

SERVER = {"command": "python", "args": ["-m", 'a "b" // c']}

_gaps = st.sampled_from(["", " ", "\n  ", "\n\t", ' // a, "b" }\n', " /* ] , */ "])
_leaves = st.one_of(st.integers(), st.none(), st.text('ab/*,"\\}] é', max_size=5)).map(json.dumps)


@st.composite
def _written(draw, values, brackets):
    """An object or a list, laid out anyhow."""
    items = draw(st.lists(values, min_size=1, max_size=3))
    if brackets == "{}":
        items = [f'"k{place}"{draw(_gaps)}:{draw(_gaps)}{item}' for place, item in enumerate(items)]
    body = ",".join(draw(_gaps) + item + draw(_gaps) for item in items)
    return brackets[0] + body + draw(st.sampled_from(["", ",", ", // end\n"])) + brackets[1]


_values = st.recursive(_leaves, lambda inner: _written(inner, "{}") | _written(inner, "[]"), max_leaves=4)


@given(_written(_values, "{}"))
def test_a_value_put_in_any_json_comes_out_leaving_the_same_text(text):
    added = jsonc.put(text, ("servers", "carnet"), SERVER)
    assert jsonc.load(added) == {**jsonc.load(text), "servers": {"carnet": SERVER}}
    assert jsonc.remove(added, ("servers", "carnet")) == text


@given(_written(_values, "{}"), st.data())
def test_removing_any_member_leaves_the_others(text, data):
    others = jsonc.load(text)
    del others[key := data.draw(st.sampled_from(sorted(others)))]
    assert jsonc.load(jsonc.remove(text, (key,))) == others


@pytest.mark.parametrize("text", ["", "{}", "{}\n", '{"servers": {}}', '{\n\t"servers": {}\n}\n'])
def test_an_empty_table_of_the_users_stays_and_one_made_for_the_value_goes(text):
    added = jsonc.put(text, ("servers", "carnet"), SERVER)
    assert json.loads(added) == {"servers": {"carnet": SERVER}}
    assert jsonc.remove(added, ("servers", "carnet")) == text


def test_what_is_added_is_indented_like_the_rest():
    added = jsonc.put('{\n\t"a": 1 // one\n}\n', ("b", 0), True)
    assert added == '{\n\t"a": 1, // one\n\t"b": [\n\t\ttrue\n\t]\n}\n'


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Only a comment",
        'model = "x"  # mine\n',
        '[servers.other]\ncommand = "o"\n\n# About nothing.\n\n',
        '[servers.other]\ncommand = "o"\n\n[tui]\ntheme = "dark"',
        "[servers]\n",
        'servers.other.command = "o"\n',
    ],
)
def test_a_table_put_in_toml_comes_out_leaving_the_same_text(text):
    added = toml.put(text, ("servers", "carnet"), SERVER)
    assert added.startswith(text) and toml.load(added)["servers"]["carnet"] == SERVER
    assert toml.remove(added, ("servers", "carnet")) == text


def test_an_inline_toml_table_is_added_to():
    text = 'servers = { other = { command = "o" } }  # mine\n'
    added = toml.put(text, ("servers", "carnet"), SERVER)
    assert toml.load(added) == {"servers": {"other": {"command": "o"}, "carnet": SERVER}}
    removed = toml.remove(added, ("servers", "carnet"))
    assert toml.load(removed) == toml.load(text) and "# mine" in removed


def test_comments_after_a_removed_toml_table_stay():
    added = toml.put("a = 1\n", ("servers", "carnet"), SERVER)
    later = "\n# My theme.\n[tui]\ntheme = 1\n"
    grown = f'{added}\n[servers.carnet.env]\nA = "b"\n{later}'
    assert toml.remove(grown, ("servers", "carnet")) == f"a = 1\n{later}"


def test_text_that_only_looks_like_the_table_is_kept():
    text = 'prompt = """\n[servers.carnet]\ncommand = 1\n"""\n'
    removed = toml.remove(toml.put(text, ("servers", "carnet"), SERVER), ("servers", "carnet"))
    assert toml.load(removed) == toml.load(text)

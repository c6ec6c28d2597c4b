"""Syntax colours in a note's code blocks."""

import pytest
from rich.style import Style

from carnet_tui.markdown import draw

ROLES = ("heading", "code", "block", "link", "quiet", "match", "string", "number", "removed")
STYLES = {role: Style(color=f"color({at})") for at, role in enumerate(ROLES)}
CODE = 'if port == 80:  # plain\n    say("[b]hi")'


def roles(language, code=CODE):
    lines = draw(f"```{language}\n{code}\n```", 60, STYLES, "", lambda: True)
    assert [line.text[1:].rstrip() for line in lines[:2]] == CODE.split("\n")
    return {
        part.text.strip(): ROLES[part.style.color.number] for line in lines for part in line if part.style
    }


def test_a_block_that_names_its_language_gets_the_themes_colours():
    found = roles("python")
    assert [found[each] for each in ("if", "80", "# plain", "[b]hi")] == ["code", "number", "quiet", "string"]


@pytest.mark.parametrize(
    ("language", "code"), [("", CODE), ("no-such", CODE), ("python", CODE + "\nx = 1" * 2_000)], ids=range(3)
)
def test_an_unknown_language_or_a_very_long_block_stays_plain(language, code):
    assert set(roles(language, code).values()) == {"block"}


def test_a_block_may_end_in_a_comment():
    lines = draw("```sh\nmake\n# and wait\n```", 60, STYLES, "", lambda: True)
    assert [line.text.strip() for line in lines] == ["make", "# and wait"]

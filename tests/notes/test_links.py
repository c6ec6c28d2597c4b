import pytest

from carnet.notes.links import link_targets


@pytest.mark.parametrize(
    ("body", "targets"),
    [
        ("[[b]] [x](a.md) [[b|label]] [[c#part]] [[d\\|label]]", ("b", "a", "c", "d")),
        ("[[C# tips]] [[PR #412]] [[F#]] [[#part]]", ("C# tips", "PR #412", "F#")),
        ('[`x`](./my%20note.md#top) [y [z]](<b c.MD> "title")', ("my note", "b c")),
        ("[a](https://example.org/a.md) ![b](b.md) [c](/c.md) [f](f.txt)", ()),
        ("[c](../c.md#top) [d](d%2Fe.MD) [[d/e|label]]", ("../c.md", "./d/e.md", "d/e")),
        ("`[[a]]` `` ` [[b]] `` [[c]]", ("c",)),
        ("[[a#b|`c`]] [[d#`e`]] [[`f`]] [g](`h`.md)", ("a", "d")),
        ("a stray `\n\n[[a]] and `code`", ("a",)),
        ("````\n```\n[[a]]\n```\n````\n[[b]]\n- ~~~\n  [[c]]", ("b",)),
        ("```one line``` [[a]]", ("a",)),
    ],
)
def test_links_are_found_outside_code(body, targets):
    assert link_targets(body) == targets

import pytest

from carnet.notes.mentions import PathMention, find
from carnet.notes.model import Content


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("See src/auth.ts.", ["src/auth.ts"]),
        ("In `./src/db.py:10-20` and (auth.ts), e.g. at 1.2.3", ["src/db.py", "auth.ts"]),
        ("[the page](../docs/a.md#top) and https://example.com/src/x.py", ["docs/a.md"]),
        ("`app/(shop)/[id]/page.tsx` or `C#/Program.cs`", ["app/(shop)/[id]/page.tsx", "C#/Program.cs"]),
        ("Run `python scripts/seed.py --all` with @src/db.py", ["scripts/seed.py", "src/db.py"]),
        ("設定はsrc/config.tsを参照", ["src/config.ts"]),
        ("The Makefile, .env and tests/unit/", ["Makefile", ".env", "tests/unit/"]),
    ],
)
def test_paths_are_found_however_they_are_written(text, paths):
    assert [each.text for each in find(Content("Note", text)).paths] == paths


def test_a_path_knows_how_often_it_occurs_and_whether_it_is_in_the_heading():
    content = Content("Pool", "src/db.py opens it, src/db.py closes it; see a.py", "About src/db.py")
    assert find(content).paths == (PathMention("src/db.py", 3, True), PathMention("a.py", 1, False))


def test_only_words_in_backticks_that_are_shaped_like_code_are_identifiers():
    text = "plainWord `pool.closeAll()` `MAX_SIZE=3` `drain()` `simple` `src/old_db.py::open_db` `--dry_run`"
    assert find(Content("Note", text)).identifiers == ("closeAll", "MAX_SIZE", "drain", "open_db")

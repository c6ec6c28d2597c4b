import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.search.words import tokens

TRICKY = st.text(st.sampled_from("aAsyY1_-.+#'/ \né\u0301ßİﬁ½猫はｶﾞ한\u1161ि\u200b\ud800\0🙂")) | st.text()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("getUserName", {"getusername", "get", "user", "name"}),
        ("get_user_name", {"getusername", "get", "user", "name"}),
        ("S3AFileSystem", {"s3afilesystem", "s3a", "file", "system"}),
        ("parseURLs", {"parseurls", "parse", "urls"}),
        ("JDK11", {"jdk11", "jdk", "11"}),
        ("3.11", {"3.11", "3", "11"}),
        ("5afa9c3", {"5afa9c3"}),
        ("C++ C# c", {"c++", "c#", "c"}),
        ("Café Straße Łódź ＡＢ", {"cafe", "strasse", "lodz", "ab"}),
        ("用Redis缓存", {"用", "redis", "缓", "存", "缓存"}),
        ("हिन्दी", {"हिन्दी"}),
    ],
)
def test_a_text_is_cut_into_whole_words_and_their_parts(text, expected):
    assert set(tokens.words(text)) == expected


def test_a_word_between_underscores_counts_once():
    assert tokens.words("__init__") == ["init"]


@pytest.mark.parametrize(
    ("text", "query", "prefix", "expected"),
    [
        ("The tests are running", "how do the tests run?", False, ["tests", "running"]),
        ("call getUserName()", "user", False, ["User"]),
        ("call getUserName()", "get_user_name", False, ["getUserName"]),
        ("see src/auth.ts", "auth", False, ["auth"]),
        ("ﬁne cafe\u0301 Straße", "café strasse", False, ["cafe\u0301", "Straße"]),
        ("C, C# and C++", "c++", False, ["C++"]),
        ("数据库连接池", "数据库", False, ["数据库"]),
        ("ﾃﾞｰﾀ を", "データ", False, ["ﾃﾞｰﾀ"]),
        ("keep running", "runni", True, ["running"]),
        ("keep running", "runni", False, []),
        ("a theme", "the", True, ["theme"]),
        ("a ?? b", "??", False, ["??"]),
        ("anything", "", True, []),
    ],
)
def test_highlights_cover_the_matching_words_of_the_original(text, query, prefix, expected):
    assert [text[start:end] for start, end in tokens.highlights(text, query, prefix)] == expected


@given(TRICKY, TRICKY, st.booleans())
def test_highlights_are_ordered_apart_and_inside_the_text(text, query, prefix):
    edges = [edge for span in tokens.highlights(text + query, query, prefix) for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text + query) for edge in edges)


@pytest.mark.parametrize("unit", ["w{} ", "aB{}_", "猫{}", "\ufdfa{}"])
def test_a_huge_query_is_cut(unit):
    query = tokens.parse("".join(unit.format(n) for n in range(200_000)), prefix=True)
    assert len(query.terms) == tokens.MAX_QUERY_TERMS
    assert len(query.prefixes) <= 5

"""The languages in which definitions can be found, and what marks a definition in each."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    lexer: str
    """Pygments' name for it."""
    suffixes: str
    types: str = ""
    """The keywords that define something with members, as a regular expression."""
    others: str = ""
    """The keywords that define a function, constant or alias."""
    is_indented: bool = False
    """Whether a block is found by its indentation, and not by its braces."""
    ends_at_line_break: bool = False
    """Whether a statement needs no semicolon."""
    has_type_first: bool = False
    """Whether functions and fields have no keyword, as in `int size()`."""


LANGUAGES = (
    Language("python", "py pyi pyw", is_indented=True),
    Language("ruby", "rb rake", is_indented=True),
    Language("bash", "sh bash zsh", is_indented=True),
    Language(
        "javascript",
        "js jsx mjs cjs ts tsx mts cts",
        "class|interface|enum|namespace|module|type",
        r"function(?: \*)?|const|let|var",
        ends_at_line_break=True,
    ),
    Language("java", "java", "class|interface|enum|record", has_type_first=True),
    Language("csharp", "cs", "class|interface|enum|record|struct|namespace", has_type_first=True),
    Language("cpp", "c h cc cpp cxx hh hpp hxx", "class|struct|union|enum|namespace", has_type_first=True),
    Language("go", "go", "type", "func|const|var", ends_at_line_break=True),
    Language("rust", "rs", "struct|enum|union|trait|mod", "fn|const|static(?: mut)?|type|macro_rules !"),
    Language("php", "php", "class|interface|trait|enum|namespace", "function(?: &)?|const|case"),
    Language("kotlin", "kt kts", "class|interface|object", "fun|val|var|typealias", ends_at_line_break=True),
    Language(
        "swift",
        "swift",
        "class|struct|enum|protocol|actor|extension",
        "func|let|var|typealias|case",
        ends_at_line_break=True,
    ),
)


def language_of(path: str) -> Language | None:
    _, dot, suffix = path.lower().rpartition(".")
    return next((each for each in LANGUAGES if dot and suffix in each.suffixes.split()), None)

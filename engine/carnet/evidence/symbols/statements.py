"""Splitting the inside of a pair of braces into statements, and writing each as one line to match."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from carnet.evidence.symbols.languages import Language
from carnet.evidence.symbols.tokens import Token

# A line that ends with the first kind, or is followed by one that starts with the second, is unfinished.
_OPEN_ENDS = frozenset(
    "= => -> , . : | & + - * / ( < == != === !== extends implements new".split()  # noqa: SIM905
)
_CONTINUATIONS = frozenset(
    "= => -> , . ? : | & + / > == != === !== {} extends implements where else catch finally by".split()  # noqa: SIM905
)
_LABELS = frozenset(("public", "private", "protected", "signals", "slots"))
_LONGEST_HEADING = 200

Statement = list[Token]


def split(tokens: Sequence[Token], language: Language, *, at_commas: bool) -> Iterator[Statement]:
    """`at_commas` is for the members of an enum, of an object, or of a Rust struct."""
    statement: Statement = []
    has_value = False
    angles = 0
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        before = statement[-1].text if statement else ""
        statement.append(token)
        if token.text in ("<", ">") and before != "operator":
            angles = max(0, angles + (1 if token.text == "<" else -1))
        has_value = has_value or (
            token.text in ("=", "=>", "typedef") and before != "operator" and not angles
        )
        if token.text == ":" and before in _LABELS and language.lexer == "cpp":
            statement.clear()
        elif (
            after is None
            or token.text == ";"
            or (token.text == "," and at_commas and not angles)
            or _ends(statement, after, language, has_value)
        ):
            yield statement
            statement, has_value, angles = [], False, 0
            at_commas = at_commas and token.text != ";"


def _ends(statement: Statement, after: Token, language: Language, has_value: bool) -> bool:
    last = statement[-1]
    if after.text in (";", ","):
        return False
    if not language.ends_at_line_break:
        return last.text == "{}" and not has_value and after.text not in ("=", "{}", ">")
    if after.first == last.last or last.text in _OPEN_ENDS or after.text in _CONTINUATIONS:
        return False
    if language.lexer == "kotlin" and after.text in ("get", "set", "constructor") and last.text != "{}":
        return False
    return _after_decorators(statement) < len(statement)


def heading(statement: Statement) -> str:
    """Its first tokens, each followed by a space, without decorators and type parameters."""
    words: list[str] = []
    opened: list[int] = []
    start = _after_decorators(statement)
    tokens = statement[start : start + _LONGEST_HEADING]
    number = 0
    while number < len(tokens):
        if (skip := _after_decorators(tokens, number)) > number and tokens[number].text == "@":
            number = skip
            continue
        word = tokens[number].text
        number += 1
        if word == ">" and opened:
            del words[opened.pop() :]
            continue
        if word == "<" and "operator" not in words[-2:]:
            opened.append(len(words))
        words.append(word)
    return "".join(f"{word} " for word in words)


def _after_decorators(tokens: Sequence[Token], at: int = 0) -> int:
    """Skips `@a.b(c)`, `#[a]` and `[a]`."""

    def text(number: int) -> str:
        return tokens[number].text if number < len(tokens) else ""

    while True:
        if text(at) in ("@", "#") and text(at + 1) == "[]":
            at += 2
        elif text(at) == "[]" and text(at + 1)[:1].isalpha():
            at += 1
        elif text(at) == "@" and text(at + 1) not in ("interface", ""):
            at += 2
            while text(at) in (".", ":"):
                at += 2
            if text(at) == "()":
                at += 1
        else:
            return at

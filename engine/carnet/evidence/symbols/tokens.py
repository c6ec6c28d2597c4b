"""Source code as a tree of words and brackets. Pygments says what is a comment or a string."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pygments.lexer import Lexer, bygroups, include, inherit
from pygments.lexers import find_lexer_class_by_name
from pygments.token import Comment, Name, Other, Punctuation, String, Text

from carnet.evidence.symbols.languages import Language

STRING = '"'
_STRING_BREAK = "\0"
_TOKEN = re.compile(r'["\0]+|[\w$]+|::|=>|->|[=!]=+|\S|\n')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 100
_ELSE_BRANCH = re.compile(r"^[ \t]*#[ \t]*el(?:se|if)\b.*\n((?:(?![ \t]*#[ \t]*(?:if|el|endif)).*\n)*)", re.M)

# Rules that are tried before Pygments' own. Skipping plain words spares it a slow search for functions.
_PLAIN_WORDS = {"root": [(r"""[A-Za-z_]\w*+(?!["'])""", Name), inherit]}
_EXTRA_RULES: dict[str, dict[str, list[Any]]] = {
    "java": _PLAIN_WORDS,
    "cpp": _PLAIN_WORDS,
    # Pygments misreads an escaped quote in a long raw string, `<<< EOT`, and the line after a Swift `#if`.
    "python": {
        "root": [
            (r"""(?s)([ \t]*+)([rbRB]{0,2}("{3}|'{3})(?:\\.|[^\\])*?\3)""", bygroups(Text, String)),
            inherit,
        ]
    },
    "php": {"php": [(r"""<<<[ \t]*(["']?)(\w+)\1\n(?s:.*?)^[ \t]*\2\b""", String), inherit]},
    "swift": {"root": [(r"#(?:if|elseif|else|endif)\b[^\n]*", Comment), inherit]},
    "javascript": {
        # In JSX, a slash may close a tag, and a quote or a URL may be plain text.
        "root": [
            (r"</[\w.:-]*>|/>|(?<=\w)(?:'(?=\w)|://)", Text),
            (r"""'(?!(?:\\.|[^'\\\n])*+')|"(?!(?:\\.|[^"\\\n])*+")(?<!=")(?<=\w")""", Text),
            inherit,
        ],
        # Braces nest inside the `${}` of a template.
        "interp": [(r"\$\{", Punctuation, "interp-inside"), inherit],
        "interp-inside": [(r"\{", Punctuation, "#push"), (r"\}", Punctuation, "#pop"), include("root")],
    },
}


@dataclass
class Token:
    """A word, a sign, a string (`"`), or a pair of brackets (`()`) with all that is between them."""

    text: str
    first: int
    last: int
    column: int
    inner: list[Token] = field(default_factory=list)


def read(text: str, language: Language) -> list[Token]:
    """The outermost tokens. A bracket that closes nothing is left out."""
    code = _code_only(text, language)
    # The blocks of Ruby and shell are found by lines alone, and a shell's `case` leaves brackets unpaired.
    pairs = {} if language.lexer in ("ruby", "bash") else _CLOSERS
    stack = [Token("", 1, 1, 0)]
    line, line_start = 1, 0
    for found in _TOKEN.finditer(code):
        word = found[0]
        if word == "\n":
            line, line_start = line + 1, found.end()
        elif pairs and word in ")]}":
            depths = (depth for depth in range(len(stack) - 1, 0, -1) if stack[depth].text[1] == word)
            # Only a brace may close brackets that were left open.
            if (depth := next(depths, 0)) and (word == "}" or depth == len(stack) - 1):
                for token in stack[depth:]:
                    token.last = line
                del stack[depth:]
        else:
            token = Token(word, line, line, found.start() - line_start)
            stack[-1].inner.append(token)
            if word[0] in (STRING, _STRING_BREAK):
                line += word.count(_STRING_BREAK)
                token.text, token.last = STRING, line
            elif word in pairs and len(stack) < _DEEPEST:
                token.text += pairs[word]
                stack.append(token)
    for token in stack:
        token.last = text.rstrip().count("\n") + 1
    return stack[0].inner


def _code_only(text: str, language: Language) -> str:
    """The text with spaces in place of comments, and `"` in place of each character of a string."""
    if language.lexer == "cpp":
        text = _ELSE_BRANCH.sub(_blank_if_unpaired, text)
    if language.lexer == "csharp":  # Pygments would take an attribute and its strings for one word.
        text = re.sub(r"(?m)^([ \t]*)\[", r"\1@[", text)
    parts = []
    for _, kind, value in _lexer(language.lexer).get_tokens_unprocessed(text):
        is_attribute = language.lexer == "rust" and kind is Comment.Preproc
        is_documentation = kind is String.Doc and language.lexer != "python"
        if is_documentation or kind is Other or (kind in Comment and not is_attribute):
            parts.append(re.sub(r"[^\n]", " ", value))
        elif kind in String:
            parts.append(re.sub(r"[^\n]", STRING, value).replace("\n", _STRING_BREAK))
        else:
            parts.append(value)
    return re.sub(r'\0(?!["\0])', "\n", "".join(parts))


def _blank_if_unpaired(branch: re.Match[str]) -> str:
    """Drop an `#else` that opens the same brace as its `#if` did."""
    return branch[0] if branch[1].count("{") == branch[1].count("}") else "\n" * branch[0].count("\n")


@cache
def _lexer(name: str) -> Lexer:
    kind = find_lexer_class_by_name(name)
    if name in _EXTRA_RULES:
        rules = {state: list(each) for state, each in _EXTRA_RULES[name].items()}  # Pygments alters them.
        kind = type(kind)(kind.__name__, (kind,), {"tokens": rules})
    lexer: Lexer = kind()
    return lexer

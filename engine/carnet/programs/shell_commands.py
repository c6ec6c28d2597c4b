"""What can be told from an agent's shell command and its output: the files it read, and whether it failed.

This needs exact paths, so it unquotes words as the shell does and keeps `< FILE`. `cues.shell` instead reads
commands loosely, because it also reads those that notes quote.
"""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

_LONGEST = 4_000
"""How much of a command, and of each end of its output, is looked at."""
_SHELLS = {"bash", "sh", "zsh"}
_READERS = {"bat", "cat", "head", "less", "more", "nl", "sed", "tail"}
_PRINTERS = _READERS | {"awk", "cd", "cut", "diff", "echo", "find", "grep", "jq", "ls", "printf", "pwd"}
_PRINTERS |= {"rg", "sort", "true", "uniq", "wc"}
_GIT_PRINTERS = {"blame", "diff", "grep", "log", "show", "status"}
_SEPARATORS = ";&|()\n"
_COMMENT_OR_WORD = re.compile(r"""#[^\n]*|((?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^ \t\n;&|()])+)""", re.DOTALL)
_NOT_A_FILE = re.compile(r"-.*|\+?\d+[a-zA-Z]?|.*[*?$`].*", re.DOTALL)
_FAILURE = re.compile(
    r"""
    ^Traceback\ \(most\ recent
    | ^(?:\S{1,200}[ ]){0,2}(?i:error|fatal|panic)(?:\[\w+\]|[ ][A-Z]+\d+)?:[ ]
    | ^[\w.]{0,100}(?:Error|Exception)(?:[ ]\[\w+\])?:[ ]
    | ^(?:FAIL|FAILED|ERROR|npm[ ]ERR!|npm[ ]error)\s
    | ^make(?:\[\d+\])?:[ ]\*\*\*
    | :[ ](?:(?:command[ ])?not[ ]found|No[ ]such[ ]file[ ]or[ ]directory|Permission[ ]denied)\b
    | \b[1-9]\d{0,5}[ ](?:failed|failing|errors?)\b
    | \b(?i:exit(?:ed[ ]with)?[ ](?:code|status):?[ ])[1-9]
    | \b(?:Segmentation[ ]fault|Connection[ ]refused|panicked[ ]at|BUILD[ ]FAIL(?:ED|URE))\b
    """,
    re.MULTILINE | re.VERBOSE,
)


def files_read(line: str) -> tuple[str, ...]:
    """The files that `cat`, `sed -n`, `head` and the like print, from the folder where the line starts."""
    folder, found = "", []
    for program, *arguments in _commands(line):
        if program == "cd" and arguments:
            folder = posixpath.join(folder, arguments[-1])
        elif program == "sed":
            scripts = [after for word, after in pairwise(arguments) if word in ("-e", "-f")]
            words = [word for word in arguments if not word.startswith("-") and word not in scripts]
            found += [(folder, word) for word in (words if scripts else words[1:])]
        elif program in _READERS:
            found += [(folder, word) for word in arguments]
    paths = (posixpath.join(at, word) for at, word in found if word and not _NOT_A_FILE.fullmatch(word))
    return tuple(dict.fromkeys(paths))


def looks_like_failure(output: str) -> bool:
    return bool(_FAILURE.search(output[:_LONGEST]) or _FAILURE.search(output[-_LONGEST:]))


def only_prints(line: str) -> bool:
    """Whether it only prints files and the like, so that an error in its output is no failure of its own."""
    return all(map(_only_prints, _commands(line)))


def _only_prints(command: list[str]) -> bool:
    program, *arguments = command
    return program in _PRINTERS or (program == "git" and not _GIT_PRINTERS.isdisjoint(arguments[:3]))


def _commands(line: str) -> Iterator[list[str]]:
    """The words of each simple command, without redirections. It stops at a here-document."""
    command: list[str] = []
    for before, word in pairwise(["", *_words(line), ";"]):
        if word and not word.strip(_SEPARATORS):
            if command[:1] and command[0] in _SHELLS and len(command) == 3 and command[1] in ("-c", "-lc"):
                yield from _commands(command[2])
            elif command:
                yield command
            command = []
        elif not (_is_redirection(word) or (_is_redirection(before) and before != "<")):
            command.append(word if command else posixpath.basename(word))


def _is_redirection(word: str) -> bool:
    return bool(word.strip("&")) and not word.strip("<>&")


def _words(line: str) -> Iterator[str]:
    # Left to shlex, a comment could start inside a word, and would take the end of its line with it.
    start = _COMMENT_OR_WORD.sub(r"\1", line[:_LONGEST]).replace("\\\n", " ").partition("<<")[0]
    lexer = shlex.shlex(start, posix=True, punctuation_chars=f"{_SEPARATORS}<>")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    with suppress(ValueError):  # A quote that is not closed.
        yield from lexer

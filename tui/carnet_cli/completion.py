"""`carnet completion`, and what the shells run on Tab.

Click finds the candidates. Its script for bash inserts them unquoted, so that a note named `$(…)` would be
run, and its script for fish cuts them at a comma. Those two scripts are replaced here.
"""

from __future__ import annotations

import os
import re

import click
from click import shell_completion
from click.shell_completion import CompletionItem, split_arg_string

from carnet_cli.invocation import Invocation, command

VARIABLE = "_CARNET_COMPLETE"

# `$2` is the end of the line that bash will replace: it starts after a space, a quote, `:` or `=`.
_BASH = """\
%(complete_func)s() {
    local line
    COMPREPLY=()
    while IFS= read -r line; do
        case $line in
            plain,*) COMPREPLY+=("${line#plain,}") ;;
            dir,*) compopt -o dirnames 2>/dev/null ;;
            file,*) compopt -o default 2>/dev/null ;;
        esac
    done < <(env COMP_WORDS="${COMP_LINE:0:COMP_POINT}" COMP_REPLACED="$2" \\
        %(complete_var)s=bash_complete %(prog_name)s 2>/dev/null)
}
complete -F %(complete_func)s %(prog_name)s
"""
_FISH = """\
function %(complete_func)s
    set -l line (commandline -cp | string collect)
    set -l word (commandline -ct | string collect)
    for each in (env %(complete_var)s=fish_complete COMP_WORDS="$line" COMP_CWORD="$word" %(prog_name)s)
        set -l parts (string split --max 1 , -- $each)
        switch "$parts[1]"
            case plain
                printf '%%s\\n' $parts[2]
            case dir
                __fish_complete_directories $parts[2]
            case file
                __fish_complete_path $parts[2]
        end
    end
end
complete --no-files --command %(prog_name)s --arguments '(%(complete_func)s)'
"""
_CLOSED_QUOTES_AND_ESCAPES = re.compile(r"""(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^'"])*""", re.DOTALL)


class _Bash(shell_completion.ShellComplete):
    name = "bash"
    source_template = _BASH

    def get_completion_args(self) -> tuple[list[str], str]:
        *words, typed = _words(os.environ["COMP_WORDS"])
        return words[1:], typed

    def format_completion(self, item: CompletionItem) -> str:
        before = os.environ["COMP_WORDS"].removesuffix(os.environ["COMP_REPLACED"])
        kept = _words(before)[-1]
        if kept.startswith("-"):  # Click's value for `--project=sh` leaves out the option.
            kept = kept.partition("=")[2]
        return f"{item.type},{_quoted(str(item.value)[len(kept) :], _open_quote(before))}"


class _ReplacesWholeWord(shell_completion.ShellComplete):
    """Puts back the option of `--project=sh`, which click leaves out of the candidates."""

    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        option = re.match(r"--[\w-]+=", incomplete)
        items = super().get_completions(args, incomplete)
        for item in items:
            if option and item.type == "plain":
                item.value = f"{option[0]}{item.value}"
        return items


class _Zsh(_ReplacesWholeWord, shell_completion.ZshComplete):
    pass


class _Fish(_ReplacesWholeWord, shell_completion.FishComplete):
    source_template = _FISH

    def get_completion_args(self) -> tuple[list[str], str]:
        before = os.environ["COMP_WORDS"].removesuffix(os.environ["COMP_CWORD"])
        return split_arg_string(before)[1:], _words(os.environ["COMP_CWORD"])[-1]


def _words(line: str) -> list[str]:
    """The words without their quoting. The last is the one being typed, which may be empty."""
    # A letter makes the last word count even when it is empty, and completes a backslash at the end.
    *words, last = split_arg_string(f"{line}x")
    return [*words, re.sub(r"\\([$`])", r"\1", last[:-1]) if _open_quote(line) == '"' else last[:-1]]


def _open_quote(line: str) -> str:
    """The quotation mark that the line opens and does not close, or ""."""
    return _CLOSED_QUOTES_AND_ESCAPES.sub("", line, count=1)[:1]


def _quoted(text: str, quote: str) -> str:
    """Text as bash must be given it after that open quotation mark."""
    if not quote:
        return re.sub(r"[^\w./,+%\x80-\U0010ffff-]", r"\\\g<0>", text)
    if quote == "'":
        text = text.replace("'", r"'\''")
    else:
        text = re.sub(r'["$`\\]', r"\\\g<0>", text).replace("!", r'"\!"')
    # Bash closes the quotation itself, unless the text ends with the mark.
    return text + quote if text.endswith(quote) else text


_SHELLS = {"bash": _Bash, "zsh": _Zsh, "fish": _Fish}


def register() -> None:
    for shell in _SHELLS.values():
        shell_completion.add_completion_class(shell)


@command("completion", json=False)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
def completion_command(_: Invocation, shell: str) -> None:
    """Print the script that makes Tab complete commands and names.

    For bash, add `eval "$(carnet completion bash)"` to ~/.bashrc.
    """
    root = click.get_current_context().find_root().command
    click.echo(_SHELLS[shell](root, {}, "carnet", VARIABLE).source())

"""Copying inside tmux, which by default drops the escape sequence that other terminals copy by."""

from __future__ import annotations

import subprocess

_TIMEOUT = 5


def through_tmux(text: str) -> bool:
    """Fill tmux's paste buffer and, from tmux 3.2, the clipboard of the terminal around it."""
    for options in (["-w"], []):
        try:
            command = ["tmux", "load-buffer", *options, "-"]
            done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_TIMEOUT)
        except (OSError, subprocess.TimeoutExpired):
            return False
        if done.returncode == 0:
            return True
    return False

"""`carnet hook` under `carnet run`: hand the event to the running process, and print its answer.

This runs on every tool call of an agent, so it imports nothing that Python has not loaded already.
`carnet/hooks/listener.py` is the other end.
"""

import _socket
import os

_TIMEOUT = 10.0
_CHUNK = 1 << 20


def forward(arguments: list[str]) -> bool:
    """Returns False, with the input unread, unless this is a hook of a run that is listening."""
    rest, _, session = os.environ.get("CARNET_MEMORY_INBOX", "").rpartition("/inbox/")
    home, _, project = rest.rpartition("/projects/")
    words = list(arguments)
    for option, own in (("--home", home), ("--project", project), ("--session", session)):
        if option in words[:-1] and words[words.index(option) + 1] == own:
            del words[words.index(option) : words.index(option) + 2]
    is_hook = len(words) == 2 and words[0] == "hook" and not words[1].startswith("-")
    if not (is_hook and home) or os.isatty(0):
        return False
    if "--home" not in arguments and os.environ.get("CARNET_HOME", home) != home:
        return False
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        if not _connect(connection, f"{rest}/scratch/{session}"):
            return False
        connection.sendall(os.fsencode(words[1]) + b"\n")
        while data := os.read(0, _CHUNK):
            connection.sendall(data)
        connection.shutdown(_socket.SHUT_WR)
        if answer := b"".join(iter(lambda: connection.recv(_CHUNK), b"")):
            os.write(1, answer + b"\n")
    except OSError:
        pass  # A hook is silent on any fault.
    finally:
        connection.close()
    return True


def _connect(connection: _socket.socket, folder: str) -> bool:
    """From inside the folder, because a socket's whole path could be too long for it."""
    before = os.open(".", os.O_RDONLY)
    try:
        os.chdir(folder)
        connection.settimeout(_TIMEOUT)
        connection.connect("hook.sock")
    except OSError:
        return False
    finally:
        os.fchdir(before)
        os.close(before)
    return True

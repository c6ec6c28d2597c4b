"""Runs `carnet` in forks of one process that keeps it imported, because imports are most of a command's time.

Each command still has a process of its own, with its own folder, environment, streams and exit status.
The manual's examples, the tests in tmux and `Carnet.start` start the installed program, as users do.
"""

import atexit
import gc
import json
import os
import pickle
import re
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

TIME_LIMIT = 120
_STREAMS = ("stdin", "stdout", "stderr")
# Few commands need these, and they would make every fork slower.
_NOT_PRELOADED = {
    "huggingface_hub",
    "mcp",
    "mcp_types",
    "numpy",
    "onnxruntime",
    "pydantic",
    "rich",
    "textual",
}


class ForkServers:
    """The tests' side. A server starts when a command finds none idle, and ends with the tests."""

    def __init__(self):
        self._owner, self._idle = os.getpid(), []

    def run(self, command, cwd, environment, stdin, limits=()):
        """Like `subprocess.run`, or None if this command needs an interpreter of its own."""
        # A fork of the tests may have mounts that a server does not see.
        if os.getpid() != self._owner or _changes_start_up(environment):
            return None
        with tempfile.TemporaryDirectory(prefix="streams-") as folder:
            streams = [Path(folder, name) for name in _STREAMS]
            streams[0].write_text(stdin, encoding="utf-8")
            status = self._ask([command, str(Path(cwd).absolute()), environment, limits, folder])
            output = [each.read_text(encoding="utf-8") for each in streams[1:]]
        return subprocess.CompletedProcess(command, status, *output)

    def _ask(self, request):
        try:
            server = self._idle.pop()
        except IndexError:
            server = subprocess.Popen(
                [sys.executable, "-P", __file__],
                cwd="/",
                env={"HOME": os.environ["HOME"], "LANG": "C.UTF-8"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        print(json.dumps(request), file=server.stdin, flush=True)
        status = int(server.stdout.readline())
        self._idle.append(server)
        return status

    def close(self):
        while self._idle:
            self._idle.pop().communicate()


def set_limits(limits):
    for kind, most in limits:
        resource.setrlimit(kind, (most, most))


def _changes_start_up(environment):
    return environment.get("LANG") != "C.UTF-8" or any(
        name.startswith(("PYTHON", "LC_", "LD_")) for name in environment
    )


class _LeftOutError(Exception):
    """Not an `ImportError`, which a module might take to mean that a library is not installed."""


class _Refuser:
    def find_spec(self, name, *_):
        if name in _NOT_PRELOADED:
            raise _LeftOutError


def _preload(modules, patterns):
    sys.meta_path.insert(0, _Refuser())
    for name in modules:
        with suppress(_LeftOutError, ImportError):
            import_module(name)
    del sys.meta_path[0]
    for pattern, flags in patterns:
        re.compile(pattern, flags)
    gc.freeze()


def _loaded():
    """The modules that this process has imported, and the regular expressions that it has compiled."""
    return list(sys.modules), {key[1:] for key in re._cache}


def _serve():
    """After each command, load what it had to load, so that the next need not."""
    known_modules, known_patterns = set(), set()
    for line in sys.stdin:
        *request, folder = json.loads(line)
        report = Path(folder, "loaded")
        if not (child := os.fork()):
            try:
                _enter(*request, folder)
                status = _run_main()
                report.write_bytes(pickle.dumps(_loaded()))
            except BaseException:
                sys.excepthook(*sys.exc_info())
                status = 1
            os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        modules, patterns = pickle.loads(report.read_bytes()) if report.exists() else ([], set())
        print(status, flush=True)
        _preload([name for name in modules if name not in known_modules], patterns - known_patterns)
        known_modules.update(modules)
        known_patterns.update(patterns)


def _enter(command, cwd, environment, limits, folder):
    """Make this fork what a newly started program would be."""
    for number, name in enumerate(_STREAMS):
        descriptor = os.open(
            Path(folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND if number else os.O_RDONLY
        )
        os.dup2(descriptor, number)
        os.close(descriptor)
        old = getattr(sys, name)
        new = open(number, old.mode, encoding=old.encoding, errors=old.errors, newline="\n", closefd=False)  # noqa: SIM115
        new.reconfigure(line_buffering=name == "stderr")
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)
    os.chdir(cwd)
    set_limits(limits)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    sys.argv, sys.orig_argv = command, [sys.executable, *command]
    signal.alarm(TIME_LIMIT)


def _run_main():
    """The exit status, after all that the interpreter does at its end but freeing its modules."""
    from carnet_cli.__main__ import main

    status = 0
    try:
        main()
    except SystemExit as end:
        status = end.code or 0
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return status


if __name__ == "__main__":
    _serve()

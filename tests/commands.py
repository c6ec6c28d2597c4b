"""Running the real `carnet` program, as a person or as an agent in a session."""

import json
import os
import subprocess
import sys
from pathlib import Path

from fork_server import TIME_LIMIT, ForkServers
from support import settled

PROGRAM = str(Path(sys.executable).with_name("carnet"))
FORKS = ForkServers()


class Carnet:
    def __init__(self, cwd, **variables):
        self.cwd = cwd
        self.variables = variables

    @classmethod
    def switched_on(cls, cwd):
        carnet = cls(cwd)
        carnet("on")
        return carnet

    @property
    def environment(self):
        return {
            **os.environ,
            "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}",
            **self.variables,
        }

    def attempt(self, *arguments, stdin=""):
        """The finished process, however it ended."""
        command = [PROGRAM, *map(str, arguments)]
        return FORKS.run(command, self.cwd, self.environment, stdin) or subprocess.run(
            command,
            cwd=self.cwd,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=TIME_LIMIT,
        )

    def run(self, *arguments, stdin="", status=0):
        done = self.attempt(*arguments, stdin=stdin)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr and "Warning" not in done.stderr
        return done

    def __call__(self, *arguments, stdin=""):
        return self.run(*arguments, stdin=stdin).stdout

    def json(self, *arguments, stdin=""):
        return json.loads(self(*arguments, "--json", stdin=stdin))

    def refuses(self, *arguments, stdin="", status=1):
        """What it says on standard error."""
        return self.run(*arguments, stdin=stdin, status=status).stderr

    def start(self, *arguments, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen(
            [PROGRAM, *map(str, arguments)], cwd=self.cwd, env=self.environment, **options
        )

    def names(self, *arguments):
        return [note["name"] for note in self.json(*arguments or ["list"])]

    def having(self, **variables):
        return Carnet(self.cwd, **self.variables | variables)

    def session(self, label):
        """The same program, as the agent of a new session runs it."""
        return self.having(**self.json("env", "--agent", label))

    @property
    def view(self):
        return Path(self.variables["CARNET_MEMORY"])

    @property
    def inbox(self):
        return Path(self.variables["CARNET_MEMORY_INBOX"])

    def drop(self, file, data):
        return settled(self.inbox / file, data)

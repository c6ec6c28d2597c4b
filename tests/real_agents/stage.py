"""A project with Carnet on, the agents pointed at a stand-in model, and a way to run one of them."""

import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from commands import PROGRAM, Carnet
from real_agents.drivers import EVERY_DRIVER
from real_agents.stand_in import text_of

# Each of these characters means something to a shell, a settings file or a permission rule.
# Gemini's file tools refuse any path with a double quote.
AWKWARD = "it's $HOME ${HOME} {env:HOME} (é) [1]"


@dataclass
class Run:
    stdout: str
    stderr: str
    requests: list

    @property
    def system(self):
        return "\n".join(request.system for request in self.requests)

    @property
    def opening(self):
        """The conversation as the model first saw it."""
        return text_of(self.requests[0].messages)


class Stage:
    def __init__(self, home, repo, model):
        self.home, self.repo, self.model = home, repo, model
        self.state = home / AWKWARD
        variables = {"CARNET_HOME": str(self.state), "PWD": str(repo), "TMPDIR": str(home / "tmp")}
        (home / "tmp").mkdir()
        for driver in EVERY_DRIVER.values():
            variables |= driver.configure(home, repo, model.url)
        self.variables = variables
        self.carnet = Carnet(repo, **variables)
        self.carnet("on")

    def run(self, command, script=(), **variables):
        """`carnet run -- command`, with the model playing the script."""
        return self.directly([PROGRAM, "run", "--", *command], script, **variables)

    def directly(self, command, script=(), **variables):
        self.model.play(script)
        done = subprocess.run(
            command,
            cwd=self.repo,
            env={**os.environ, **self.variables, **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        # Shown when a test fails.
        print(done.stdout, done.stderr, *self.model.calls, sep="\n")
        assert done.returncode == 0
        return Run(done.stdout, done.stderr, self.model.requests)

    @property
    def view(self):
        """What `$CARNET_MEMORY` names in the session that is running."""
        return self.inbox.parents[1] / "links" / self.inbox.name

    @property
    def inbox(self):
        """Of the session that is running: read it in a step of the script."""
        [inbox] = self.state.glob("projects/*/inbox/*")
        return inbox

    def servers(self):
        """How many MCP servers of this home are running."""
        found = 0
        for file in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                found += {b"carnet_cli", b"mcp", os.fsencode(self.state)} <= set(
                    file.read_bytes().split(b"\0")
                )
        return found

    def authors(self):
        return {note["name"]: note["author"] for note in self.carnet.json("list")}

    def sessions(self):
        return [session["agent"] for session in self.carnet.json("session", "list")]

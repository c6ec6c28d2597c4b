"""Real terminals for tests: a tmux server on a socket of its own, with a scratch HOME."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

TIMEOUT = 60
needs_tmux = pytest.mark.skipif(shutil.which("tmux") is None, reason="tmux is not installed")


def pause_after(waited):
    """Looking costs processor time, so look less often the longer the wait has been."""
    return min(0.02 + waited / 4, 0.25)


def wait_until(condition, describe=lambda: ""):
    """The first true value of `condition`. The limit only ends a test that has failed."""
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        assert waited < TIMEOUT, f"Waited in vain. {describe()}"
        time.sleep(pause_after(waited))
    return value


class Tmux:
    """`with Tmux(home) as tmux: tmux.open("carnet", cwd).wait_for("1 Notes")`"""

    def __init__(self, home, **variables):
        # A socket's path is limited to about 100 bytes, which pytest's folders can exceed.
        self._folder = Path(tempfile.mkdtemp(prefix="tmux-"))
        self.environment = {
            "HOME": str(home),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/sh",
            "GIT_CONFIG_NOSYSTEM": "1",
            **variables,
        }
        settings = ("status off", "remain-on-exit on", "escape-time 0", "default-terminal screen-256color")
        (self._folder / "conf").write_text("".join(f"set -g {each}\n" for each in settings))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("kill-server", check=False)
        shutil.rmtree(self._folder)

    def run(self, *arguments, check=True):
        command = ["tmux", "-u", "-S", self._folder / "socket", "-f", self._folder / "conf", *arguments]
        done = subprocess.run(
            list(map(str, command)), env=self.environment, capture_output=True, encoding="utf-8", timeout=30
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout

    def open(self, command, cwd, size=(120, 32)):
        """Run a shell command in a new pane, which stays readable after the command ends."""
        place = ("-c", cwd, "-x", size[0], "-y", size[1])
        return Pane(self, self.run("new-session", "-d", "-P", "-F", "#{pane_id}", *place, command).strip())


@dataclass(frozen=True)
class Pane:
    tmux: Tmux
    id: str

    def text(self, *, colours=False):
        return self.tmux.run("capture-pane", "-p", *(["-e", "-N"] if colours else []), "-t", self.id)

    def press(self, *keys):
        """Keys by tmux's names, such as `Enter` and `C-c`."""
        self.tmux.run("send-keys", "-t", self.id, *keys)

    def type(self, text):
        self.tmux.run("send-keys", "-t", self.id, "-l", "--", text)

    def resize(self, columns, rows):
        self.tmux.run("resize-window", "-t", self.id, "-x", columns, "-y", rows)

    def close(self):
        """Take the terminal away, as a dropped connection does."""
        self.tmux.run("kill-pane", "-t", self.id)

    def wait_for(self, *texts, without=()):
        """The screen, once it shows all of `texts` and none of `without`."""

        def showing():
            screen = self.text()
            right = all(each in screen for each in texts) and not any(each in screen for each in without)
            return screen if right else None

        return wait_until(showing, lambda: f"Wanted {texts} without {without} in:\n{self.text()}")

    def wait_for_exit(self):
        """The command's exit status."""

        def status():
            if self._fact("pane_dead") == "1" and not self._fact("pane_dead_status"):
                # tmux can miss the end of a child. The end of another makes it collect them all.
                self.tmux.run("run-shell", "-b", "true")
            return self._fact("pane_dead_status")

        return int(wait_until(status, self.text))

    @property
    def pid(self):
        return int(self._fact("pane_pid"))

    def _fact(self, name):
        return self.tmux.run("display-message", "-p", "-t", self.id, f"#{{{name}}}").strip()

import os
import re
import shlex
import signal
import subprocess
import sys
import termios
from dataclasses import astuple

import pytest

from carnet_tui.ascii_filter import to_ascii
from carnet_tui.theme import SIGNS
from commands import PROGRAM
from terminal import Tmux, needs_tmux, wait_until
from tui.driving import prefer

pytestmark = needs_tmux


@pytest.fixture
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture
def tmux(user_home, scratch):
    with Tmux(user_home, TMPDIR=str(scratch)) as tmux:
        yield tmux


@pytest.mark.parametrize("ending", ["terminated", "hung up"])
def test_the_demo_clears_up_however_it_ends(tmux, tmp_path, scratch, ending):
    demo = tmux.open("exec carnet demo", tmp_path)
    demo.wait_for("Money is whole cents")
    assert any(scratch.iterdir())
    if ending == "terminated":
        os.kill(demo.pid, signal.SIGTERM)
    else:
        demo.close()
    wait_until(lambda: not any(scratch.iterdir()))


def test_it_still_ends_after_being_continued_as_a_lost_terminal_does(tmux, shop):
    pane = tmux.open("exec carnet --home ../carnet", shop.actor.checkout)
    pane.wait_for("Money is whole cents")
    for letter in "/abcdef":
        os.kill(pane.pid, signal.SIGCONT)
        pane.type(letter)
    pane.wait_for("/ abcdef")
    os.kill(pane.pid, signal.SIGHUP)
    assert pane.wait_for_exit() == 128 + signal.SIGHUP


def test_it_ends_when_its_terminal_goes_without_a_hang_up_signal(shop):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [PROGRAM, "--home", shop.home.root]
    with subprocess.Popen(command, cwd=shop.actor.checkout, start_new_session=True, **streams) as app:
        try:
            os.close(theirs)
            shown = b""
            while b"Money is whole cents" not in shown:
                shown += os.read(ours, 65_536)
            os.close(ours)
            wait_until(lambda: app.poll() is not None)
        finally:
            app.kill()
    assert app.returncode == 128 + signal.SIGHUP


def recorded(tmux, command, folder):
    """A pane, and the file that gets every byte which the command sends to it."""
    log = folder / "bytes"
    pane = tmux.open(f"read go; {command}; echo ended", folder, size=(80, 24))
    tmux.run("pipe-pane", "-t", pane.id, f"cat > {shlex.quote(str(log))}")
    pane.press("Enter")
    return pane, log


def tour(pane, log):
    """Past borders, signs, a table, a scrollbar, a dialog and a toast. Gives all that was sent."""
    pane.wait_for("Money is whole cents")
    pane.type("/retries\r\r")
    pane.wait_for("What to do", "In your config folder")
    pane.resize(40, 20)
    pane.type("?")
    pane.wait_for("Sort the list")
    pane.press("C-c")
    wait_until(lambda: b"ended" in log.read_bytes())
    return log.read_bytes()


@pytest.mark.parametrize("start", ["carnet --ascii", "LC_ALL=C carnet", "LANG=C carnet"])
def test_nothing_but_ascii_reaches_a_terminal_that_asks_for_it(tmux, shop, start):
    prefer("théme = 1")
    sent = tour(*recorded(tmux, f"{start} --home ../carnet", shop.actor.checkout))
    assert sent.isascii()


def test_no_colour_is_sent_under_no_color(tmux, shop):
    prefer('theme = "light"\nnonsense = 1')
    sent = tour(*recorded(tmux, "NO_COLOR=1 carnet --home ../carnet", shop.actor.checkout))
    codes = {int(code) for run in re.findall(rb"\x1b\[([\d;]+)m", sent) for code in run.split(b";")}
    assert codes <= {*range(10), 39, 49}
    assert re.search(rb"\x1b\[(\d+;)*7(;\d+)*m[^\x1b]*Money is whole", sent)  # The cursor still shows.
    assert "╭".encode() in sent


def test_a_latin_1_byte_is_typed_like_any_other(tmux, shop):
    pane = tmux.open("carnet --home ../carnet", shop.actor.checkout)
    pane.wait_for("Money is whole cents")
    pane.type("/caf")
    pane.press("-H", "e9")
    pane.wait_for("/ café")
    pane.press("-H", "ff", "c3", "a8")
    pane.wait_for("/ caféÿè")


def test_a_copy_inside_tmux_reaches_its_buffer(tmux, tmp_path):
    (tmp_path / "copying.py").write_text(
        "from carnet_tui.base_app import BaseApp\n"
        "class Copying(BaseApp):\n"
        "    def on_mount(self): self.copy('crème\\nbrûlée')\n"
        "Copying().run()"
    )
    tmux.open(f"{shlex.quote(sys.executable)} copying.py", tmp_path).wait_for("Copied")
    assert tmux.run("show-buffer") == "crème\nbrûlée"


def test_ascii_keeps_each_line_as_wide_as_it_was_and_has_a_sign_for_each_of_ours():
    assert to_ascii("╭─ café 日本 e\u0301… ─╮") == "+- cafe ???? e~ -+"
    assert "?" not in to_ascii("".join(astuple(SIGNS)))

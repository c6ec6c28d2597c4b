import os
import signal

import pytest

from terminal import Tmux, needs_tmux, wait_until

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

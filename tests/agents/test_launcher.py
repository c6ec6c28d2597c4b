"""Waiting for the command of a run."""

import os
import signal
import sys
import threading
import time

import pytest

from carnet.agents import launcher


@pytest.mark.skipif(sys.platform != "linux", reason="It needs waitid.")
def test_a_run_ends_though_an_earlier_thread_takes_the_signal_of_the_commands_end(tmp_path, monkeypatch):
    go, main, was_stuck = tmp_path / "go", threading.get_ident(), threading.Event()
    pids, spawn, next_signal = [], launcher._spawn, launcher._next_signal

    def after_the_command_has_ended():
        go.touch()
        os.waitid(os.P_PID, pids[0], os.WEXITED | os.WNOWAIT)
        time.sleep(0.1)  # The other thread takes the signal meanwhile.
        return next_signal()

    def end_the_wait():
        was_stuck.set()
        signal.pthread_kill(main, signal.SIGCHLD)

    monkeypatch.setattr(launcher, "_spawn", lambda *given: pids.append(spawn(*given)) or pids[0])
    monkeypatch.setattr(launcher, "_next_signal", after_the_command_has_ended)
    earlier_thread = threading.Timer(20, end_the_wait)
    earlier_thread.start()
    script = 'until [ -e "$0" ]; do sleep 0.01; done; exit 7'
    status = launcher.run_without_memory(["sh", "-c", script, str(go)], os.environ)
    earlier_thread.cancel()
    assert (status, was_stuck.is_set()) == (7, False)

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from commands import Carnet
from terminal import Tmux, needs_tmux


def test_a_note_written_at_the_last_moment_is_taken_in_and_the_inbox_goes(carnet):
    script = 'echo "$CARNET_MEMORY_INBOX"; printf "# Last\\n\\nText." > "$CARNET_MEMORY_INBOX/n.md"; exit 7'
    done = carnet.run("run", "--agent", "codex", "--", "sh", "-c", script, status=7)
    assert not Path(done.stdout.strip()).exists()
    assert [(note["name"], note["author"]) for note in carnet.json("list")] == [("Last", "codex")]


def test_it_syncs_while_the_command_lives(carnet):
    script = """
        printf '# Live\\n\\nText.' > "$CARNET_MEMORY_INBOX/n.md"
        until grep -q Live "$CARNET_MEMORY/MEMORY.md"; do sleep 0.05; done
        cat "$CARNET_MEMORY_INBOX/receipts.log"
    """
    assert 'n.md: saved as "Live", revision 1' in carnet("run", "--", "sh", "-c", script)


def test_what_did_not_get_in_is_named_at_the_end(carnet):
    done = carnet.run("run", "--", "sh", "-c", 'yes word | head -c 5000 > "$CARNET_MEMORY_INBOX/big.md"')
    assert "big.md: too large" in done.stderr


def test_input_and_arguments_reach_the_command_untouched(carnet):
    assert (
        carnet("run", "sh", "-c", 'cat; echo "$@"', "-", "--json", "--home", stdin="in ")
        == "in --json --home\n"
    )


def test_a_command_that_cannot_start_gives_the_shells_status(carnet, repo):
    assert "command not found" in carnet.refuses("run", "--", "no-such-program", status=127)
    (repo / "plain").touch()
    assert "Permission denied" in carnet.refuses("run", "--", "./plain", status=126)


def test_outside_a_project_the_command_still_runs(repo):
    done = Carnet(repo).run("run", "--", "sh", "-c", 'echo "[$CARNET_MEMORY]"')
    assert done.stdout == "[]\n" and "carnet on" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_is_passed_on_and_the_last_words_are_kept(carnet, number):
    farewell = f'echo Bye > "$CARNET_MEMORY_INBOX/bye.md"; trap - {number}; kill -{number} $$'
    script = f"trap '{farewell}' {number}; echo ready; while :; do sleep 0.05; done"
    with carnet.start("run", "--", "sh", "-c", script) as run:
        assert run.stdout.readline() == "ready\n"
        run.send_signal(number)
    assert (run.returncode, carnet.names()) == (128 + number, ["bye"])


@needs_tmux
def test_the_command_has_the_terminal_with_its_interrupt_and_job_control(carnet, repo, user_home):
    (repo / "agent.py").write_text(
        "import signal\n"
        "seen = []\n"
        "signal.signal(signal.SIGINT, lambda *_: (seen.append(1), print('interrupted')))\n"
        "while word := input('ask> '): print(word.upper(), len(seen))\n"
    )
    with Tmux(user_home) as tmux:
        pane = tmux.open("bash --norc", repo)
        pane.type("carnet run -- python agent.py\n")
        pane.wait_for("ask>")
        pane.press("C-c")
        pane.wait_for("interrupted")
        pane.press("C-z")
        pane.wait_for("Stopped")
        pane.type("fg\nawake\n")
        pane.wait_for("AWAKE 1")


def test_a_lock_leaves_no_thread_that_takes_a_signal_held_for_the_command(tmp_path):
    script = (
        "import os, pathlib, signal, time; from carnet.store import disk\n"
        "with disk.locked(pathlib.Path('lock')):\n"
        "    assert signal.SIGTERM not in signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])\n"
        "    os.kill(os.getpid(), signal.SIGTERM)\n"
        "    time.sleep(0.2)\n"
        "    signal.sigwait([signal.SIGTERM])\n"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0

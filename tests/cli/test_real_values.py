"""The user's own secrets: in the environment of a session, and in .env files."""

import os
import signal
import subprocess

import pytest

from carnet.store import disk
from commands import PROGRAM
from fake_secrets import fill
from mcp_client import connected
from support import holders, settled
from terminal import Tmux


@pytest.fixture
def value():
    """No rule would take it for a secret in a sentence."""
    return "plum-orchard-" + fill("{h4}")


def test_a_run_refuses_its_own_values_and_keeps_no_trace(carnet, user_home, value):
    script = """
        carnet add "The door opens to $DOOR_PASSWORD." 2>&1
        carnet add "We use $APP_SECRET mode, in $PWD." --name Mode
    """
    said = carnet.having(DOOR_PASSWORD=value, APP_SECRET="development")("run", "--", "sh", "-c", script)
    assert "value of $DOOR_PASSWORD" in said and value not in said
    assert carnet.names() == ["Mode"] and holders(user_home, value) == []
    assert not list(user_home.rglob("fingerprints.json"))
    carnet("add", f"The door opens to {value}.")


def test_no_other_process_takes_in_the_files_of_a_run_that_knows_secrets(carnet, value):
    script = 'echo "$CARNET_MEMORY_INBOX"; read go'
    with carnet.having(DOOR_PASSWORD=value).start(
        "run", "--", "sh", "-c", script, stdin=subprocess.PIPE
    ) as run:
        inbox = carnet.cwd / run.stdout.readline().strip()
        with disk.locked(inbox.parents[1] / "lock"):  # So that it is not stopped in the middle of a write.
            run.send_signal(signal.SIGSTOP)
            os.waitpid(run.pid, os.WUNTRACED)
        try:
            settled(inbox / "door.md", f"The door opens to {value}.")
            settled(inbox / "port.md", "The database is on 5433.")
            seen_meanwhile = carnet.names()
        finally:
            run.send_signal(signal.SIGCONT)
        run.communicate("\n")
    assert (seen_meanwhile, carnet.names()) == ([], ["port"])
    assert "value of $DOOR_PASSWORD" in carnet("trays")


def test_the_mcp_server_refuses_its_own_values_and_erases_nothing(carnet, value):
    carnet("add", f"It was {value} last year.", "--name", "Earlier")
    with connected(carnet.having(DOOR_PASSWORD=value)) as client:
        said = client.refuses("write_memory", name="Door", text=f"The door opens to {value}.")
    assert "value of $DOOR_PASSWORD" in said and value not in said
    assert carnet.names() == ["Earlier"]


def test_on_and_doctor_point_out_ignored_env_files_until_they_are_stored(carnet, value):
    settled(carnet.cwd / ".gitignore", ".env*\nnode_modules\n")
    for name in ("my api/.env.local", "node_modules/lib/.env", "tracked.env"):
        settled(carnet.cwd / name, f"DB_PASSWORD={value}\nAPP_SECRET=development\n")
    settled(carnet.cwd / ".env", "PORT=3000\n")
    file = carnet.cwd / "my api/.env.local"
    for said in (carnet("on"), carnet.attempt("doctor").stdout):
        assert " ".join(said.split()).count("secret add --file") == 1 and value not in said
    assert f"carnet secret add --file '{file}'" in carnet("on")
    carnet("add", "We run in development mode.", "--name", "Mode")
    carnet("add", f"The door opens to {value}.", "--name", "Door")
    stored = carnet.json("secret", "add", "--file", file)
    assert stored == {"stored": ["DB_PASSWORD"], "quarantined": 1, "left_out": ["APP_SECRET"]}
    assert carnet.names() == ["Mode"] and "secret add" not in carnet("on")


def test_a_person_is_asked_before_notes_go_to_quarantine(carnet, user_home, value):
    settled(carnet.cwd / ".env", f"DB_PASSWORD={value}\nNODE_ENV=development\n")
    carnet("add", f"The door opens to {value}.", "--name", "Door")
    with Tmux(user_home) as tmux:
        for answer, status, names in (("n", 1, ["Door"]), ("y", 0, [])):
            assert carnet.json("secret", "list") == []
            pane = tmux.open(f"{PROGRAM} secret add --file .env", carnet.cwd)
            assert value not in pane.wait_for("NODE_ENV", '"Door" in shop holds DB_PASSWORD', "Move 1 note")
            pane.press(answer, "Enter")
            assert (int(pane.wait_for_exit()), carnet.names()) == (status, names)

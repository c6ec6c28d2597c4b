"""A real agent checks notes under `carnet run --review`, and a person accepts what it proposes."""

import pytest

from commands import PROGRAM
from real_agents.drivers import DRIVERS, PROMPT
from support import settled

LONG = "\n".join(f"Step {number} of the release takes a while." for number in range(200))


@pytest.mark.parametrize("agent", DRIVERS.values(), ids=list(DRIVERS))
def test_an_agents_corrections_wait_as_proposals_and_are_accepted_together(stage, agent):
    carnet = stage.carnet
    if agent.name == "gemini":
        carnet("setup", "gemini", "--yes")
    settled(stage.repo / "db.py", "PORT = 5433\n")
    carnet("add", "The database is on 5433.", "--name", "Ports", "--files", "db.py")
    carnet("add", LONG, "--name", "Release", "--type", "convention")
    carnet("add", "The login page crashes.", "--name", "Login bug")
    settled(stage.repo / "db.py", "PORT = 6000\n")
    task = carnet("tidy", "--prompt")
    script = [
        read := agent.tool("read_memory", name="Ports"),
        agent.tool("edit_memory", name="Ports", old="5433", new="6000", files=["db.py"]),
        agent.tool("edit_memory", name="Release", old="Step 100 ", new="Step one "),
        agent.tool("edit_memory", name="Release", old="Step 101 ", new="Step two "),
        agent.tool("edit_memory", name="Release", old="", new="", files=["db.py"]),
        agent.tool("forget_memory", name="Login bug"),
    ]
    command = [task if each == PROMPT else each for each in agent.command()]
    run = stage.directly([PROGRAM, "run", "--review", "--", *command], script)
    assert "Login bug" in run.opening and "is on 5433" in read.result
    assert all("pending" in call.result for call in script[1:])
    assert "3 proposals in Pending" in run.stderr and "5433" in carnet("show", "Ports")

    (session,) = carnet.json("session", "list")
    carnet("trays", "release", "--session", session["id"])
    notes = {note["name"]: (note["freshness"], note["type"], note["files"]) for note in carnet.json("list")}
    assert notes == {"Ports": ("fresh", "finding", ["db.py"]), "Release": ("fresh", "convention", ["db.py"])}
    assert "Step one " in (text := carnet("show", "Release")) and "Step two " in text

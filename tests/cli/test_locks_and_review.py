"""`carnet lock` and `carnet run --review`, through the commands and a real MCP client."""

import shlex

import pytest

from commands import PROGRAM, Carnet
from mcp_client import connected
from support import git, make_repo


@pytest.fixture
def reviewed(carnet):
    """The commands of a review session, which has ended."""
    inbox = carnet("run", "--review", "--", "sh", "-c", 'echo "$CARNET_MEMORY_INBOX"').strip()
    return carnet.having(CARNET_MEMORY_INBOX=inbox)


def test_an_agent_is_told_that_its_change_to_a_locked_note_waits(carnet):
    carnet("add", "Never push to main.", "--name", "Pushing")
    assert carnet.json("lock", "--where", "name:push*") == [{"name": "Pushing", "locked": True}]
    agent = carnet.session("codex")
    assert "Only a person" in agent.refuses("lock", "--off", "Pushing")
    assert agent.json("rm", "Pushing") == [{"name": "Pushing", "outcome": "pending"}]
    assert "the note is locked" in agent("rename", "Pushing", "Obsolete")
    with connected(carnet) as client:
        edited = client("edit_memory", name="Pushing", old="Never", new="Always")
        assert edited["outcome"] == "pending" and "locked" in edited["message"]
        read = client("read_memory", name="Pushing")
        assert (read["text"], read["proposed_text"]) == ("Never push to main.", "Always push to main.")
        assert client("forget_memory", name="Pushing")["outcome"] == "pending"
        carnet("lock", "--off", "Pushing")
        assert client("edit_memory", name="Pushing", old=" to main", new="")["revision"] == 2


def test_a_review_runs_changes_are_shown_and_accepted_together(carnet):
    carnet("add", "It is 5432.", "--name", "Ports")
    carnet("add", "It is Redis.", "--name", "Queue")
    program = shlex.quote(str(PROGRAM))
    script = (
        f"{program} add 'It is 5433.' --name Ports && {program} rm Queue && "
        f"{program} run -- {program} add 'From a session inside it.' --name Nested && "
        'echo "# Cache" > "$CARNET_MEMORY_INBOX/cache.md"'
    )
    done = carnet.run("run", "--review", "--", "sh", "-c", script)
    assert "3 proposals in Pending" in done.stderr and sorted(carnet.names()) == ["Ports", "Queue"]
    session = done.stderr.split()[-1]
    shown = carnet("trays", "show", "--session", session)
    assert "-It is 5432.\n+It is 5433." in shown and "-It is Redis." in shown
    released = carnet.json("trays", "release", "--session", session)
    assert [each["outcome"] for each in released] == ["replaced", "trashed", "added"]
    assert [item["file"] for item in carnet.json("trays")] == ["nested.md"]
    carnet("session", "undo", session, "--yes")
    assert sorted(carnet.names()) == ["Ports", "Queue"]


def test_of_several_releases_one_that_would_undo_a_change_stays(carnet, reviewed):
    for name in ("Ports", "Queue"):
        reviewed("add", "The agent's.", "--name", name)
    carnet("add", "Mine.", "--name", "Ports")
    ids = [item["id"] for item in carnet.json("trays")]
    assert "stays: conflict" in carnet.run("trays", "release", *ids, "--yes", status=1).stderr
    assert "Mine." in carnet("show", "Ports") and "Queue" in carnet.names()


def test_review_holds_in_a_worktree_in_another_project_and_after_the_end(carnet, reviewed, tmp_path):
    git(carnet.cwd, "worktree", "add", "-q", worktree := tmp_path / "feature")
    other = Carnet.switched_on(make_repo(tmp_path / "other"))
    with connected(Carnet(worktree, **reviewed.variables)) as client:
        for project in ("", "other"):
            assert client("write_memory", name="Tool", text="Text.", project=project)["outcome"] == "pending"
    reviewed("add", "Text.", "--name", "Command", "--project", "other")
    reviewed.drop("late.md", "# Late")
    assert (carnet.names(), other.names()) == ([], [])
    assert [len(each.json("trays")) for each in (carnet, other)] == [2, 2]


def test_review_does_not_start_the_command_without_a_notebook(tmp_path):
    Carnet(tmp_path).refuses("run", "--review", "--", "touch", "started")
    assert not (tmp_path / "started").exists()

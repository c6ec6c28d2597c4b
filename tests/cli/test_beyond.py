"""Sharing, global notes, SQL and doctor, through the real program."""

import sqlite3
from contextlib import closing

from commands import Carnet
from support import commit, git, make_repo


def test_share_shows_first_and_a_clone_takes_the_notes_in_when_switched_on(carnet, repo, tmp_path):
    carnet("add", "The database is on 5433.", "--name", "Ports")
    assert "5433" in carnet.refuses("share", stdin="n\n") and git(repo, "status", "--porcelain") == ""
    carnet("share", "--yes")
    commit(repo)
    git(repo, "clone", "-q", repo, tmp_path / "clone")
    teammate = Carnet(tmp_path / "clone", CARNET_HOME=str(tmp_path / "their home"))
    assert "1 note" in teammate("on")
    teammate("add", "Redis.", "--name", "Queue")
    assert (teammate.json("status")["unshared"], git(teammate.cwd, "status", "--porcelain")) == (1, "")


def test_a_global_note_is_served_marked_everywhere_and_only_a_person_writes_it(carnet, tmp_path):
    Carnet(tmp_path)("add", "--global", "Write commit subjects in the imperative.", "--name", "Commits")
    agent = Carnet.switched_on(make_repo(tmp_path / "other")).session("codex")
    assert [(note["name"], note["is_global"]) for note in agent.json("search", "imperative")] == [
        ("Commits", True)
    ]
    assert "(finding, global)" in (agent.view / "MEMORY.md").read_text()
    assert "Only a person" in agent.refuses("add", "--global", "No.", "--name", "Commits")
    assert "--global" in agent.refuses("rm", "Commits")
    carnet("add", "Here, past tense.", "--name", "commits")
    assert [(note["name"], note["is_global"]) for note in carnet.json("list")] == [("commits", False)]
    assert [project["name"] for project in carnet.json("project", "list")] == ["other", "shop"]
    carnet("rm", "--global", "Commits")
    assert agent.names() == [] and not (agent.view / "commits.md").exists()


def test_sql_reads_the_stable_views_and_changes_nothing(carnet):
    for text in ("5432", "5433"):
        carnet("add", text, "--name", "Ports")
    assert carnet.json("sql", "SELECT name, body, revision FROM notes") == [
        {"name": "Ports", "body": "5433", "revision": 2}
    ]
    assert carnet.json("sql", "SELECT value FROM json_each('[1]')") == [{"value": 1}]
    for query in (
        "DELETE FROM note",
        "ATTACH 'x.db' AS x",
        "VACUUM INTO 'x.db'",
        "UPDATE notes SET body = ''",
    ):
        assert "only read" in carnet.refuses("sql", query)
    assert "no such table" in carnet.refuses("sql", "SELECT * FROM nothing_here")
    assert "Only a person" in carnet.session("codex").refuses("sql", "SELECT body FROM notes")
    with closing(sqlite3.connect(carnet("sql").strip())) as other_client:
        counts = [
            other_client.execute(f"SELECT count(*) FROM {view}").fetchone()[0]
            for view in ("revisions", "rows", "sessions")
        ]
    assert counts == [2, 0, 1]


def test_doctor_says_what_is_there_and_gives_each_fault_its_mend(carnet, repo):
    carnet.session("codex")("add", "It is 5433.", "--name", "Ports", "--type", "pitfall")
    (repo / "CLAUDE.md").write_text("Be brief.")
    (repo / "AGENTS.md").write_text(carnet("instructions"))
    said = carnet("doctor")
    for words in (
        "1 pitfall",
        "1 writing",
        "CLAUDE.md does not mention",
        "AGENTS.md mentions",
        "document_write",
    ):
        assert words in said
    carnet("off")
    assert (
        "FAULT Carnet is off here, so agents get nothing.\n        Run `carnet on`."
        in carnet.run("doctor", status=1).stdout
    )

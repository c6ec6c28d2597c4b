import pytest

from support import settled


@pytest.fixture
def stale(carnet, repo):
    settled(repo / "src/db.py", "HOST = 'db'\nPORT = 5433\nPOOL = 10\n")
    carnet.cwd = repo / "src"
    carnet("add", "The database is on 5433.", "--name", "Ports", "--files", "db.py:2")
    (repo / "src/db.py").write_text("HOST = 'db'\nPORT = 6000\nPOOL = 10\n")


def test_a_person_sees_a_stale_note_with_its_diff_and_verifies_it(carnet, stale):
    searched = carnet.run("search", "database", "--json")
    assert (searched.stdout, searched.stderr) == (
        "[]\n",
        'Withheld as stale: "Ports" (src/db.py:2 changed)\n',
    )
    assert carnet.names("search", "database", "--include-stale") == ["Ports"]
    assert carnet.names("list", "--freshness", "stale") == ["Ports"]
    assert "-PORT = 5433\n+PORT = 6000" in carnet("show", "Ports")
    carnet("verify", "Ports")
    assert carnet.names("search", "database") == ["Ports"]


def test_an_agent_gets_only_the_name_and_the_reason(carnet, stale, tmp_path):
    agent = carnet.session("codex")
    assert "src/db.py:2 changed" in agent.refuses("show", "Ports")
    assert "Only a person" in agent.refuses("verify", "Ports") and agent.refuses("gc")
    assert "Only a person" in agent.refuses("search", "database", "--include-stale")
    agent("export", tmp_path / "all.md")
    assert (
        "5433" not in agent("list") + agent("history", "Ports", "--json") + (tmp_path / "all.md").read_text()
    )


def test_gc_trashes_the_stale_after_a_dry_run(carnet, stale):
    expected = [{"name": "Ports", "reason": "stale: src/db.py:2 changed"}]
    assert (carnet.json("gc", "--dry-run"), carnet.names()) == (expected, ["Ports"])
    assert (carnet.json("gc"), carnet.names("list", "--trash")) == (expected, ["Ports"])


def test_a_retention_rule_is_previewed_before_it_is_saved_and_run(carnet, stale):
    assert "src/db.py:2 changed" in carnet.refuses("config", "expire_stale", "on", stdin="n\n")
    assert (carnet("config", "expire_stale"), carnet.names()) == ("off\n", ["Ports"])
    carnet("config", "expire_stale", "on", "--yes")
    assert carnet.names() == []


def test_a_restated_fact_supersedes_and_its_negation_is_pointed_out(carnet):
    fact = "The upload test needs the fake S3 server running on port 9000"
    first = carnet.json("add", f"{fact}.")
    assert carnet.json("add", f"{fact}, because it mocks nothing.")["revision"] == 2
    negation = carnet.json("add", f"{fact} no longer.")
    assert (negation["revision"], negation["twins"]) == (1, [first["name"]])
    assert len(carnet.names("list", "--twins")) == 2


def test_review_mode_and_undoing_a_session(carnet):
    carnet("config", "review", "on")
    agent = carnet.session("codex")
    assert agent.json("add", "It is 5433.", "--name", "Ports")["outcome"] == "pending"
    carnet("trays", "release", carnet.json("trays")[0]["id"])
    (session,) = carnet.json("session", "list")
    assert (session["agent"], session["writes"], carnet.names()) == ("codex", 1, ["Ports"])
    assert [step["action"] for step in carnet.json("session", "undo", session["id"])] == ["trashed"]
    assert carnet.names() == []

"""Triggers by each route, and `carnet recall`."""

from mcp_client import connected

ERROR = 'error: lock #4, "main" is held'


def test_recall_gives_the_notes_for_a_cue_and_says_why(carnet):
    carnet("add", "Stop the old worker.", "--name", "Held", "--trigger", ERROR, "--trigger", "db/*.sql")
    carnet("rename", "Held", "Held lock")
    assert carnet.json("show", "Held lock")["triggers"] == [ERROR, "db/*.sql"]
    (found,) = carnet.json("recall", "--error", "-", stdin='Error: lock #9, "main" is held\n')
    assert (found["name"], found["passage"]) == ("Held lock", "Stop the old worker.")
    assert 'It has the trigger "db/*.sql".' in carnet("recall", "--file", "db/a.sql")
    assert carnet.names("recall", "old", "worker") == ["Held lock"]
    assert carnet.names("recall", "--command", "ls") == []


def test_triggers_come_through_frontmatter_and_the_write_tools(carnet):
    carnet("add", "-", stdin='---\nname: Slow\ntriggers: [just lint, "a, b: c"]\n---\nIt is slow.')
    with connected(carnet) as client:
        assert client("read_memory", name="Slow")["triggers"] == ["just lint", "a, b: c"]
        saved = client("save_memory", fact="Stop the old worker.", triggers=[ERROR])
        assert client("read_memory", name=saved["name"])["triggers"] == [ERROR]


def test_a_trigger_with_a_secret_is_refused(carnet):
    secret = "ghp_" + "k7Qw2Zx9Lm4Rt8Vb1Nc6Hy3Jd5Fg0PsAeUiO"
    assert secret not in carnet.refuses("add", "Log in.", "--trigger", f"bad token {secret}")
    assert carnet.names() == []

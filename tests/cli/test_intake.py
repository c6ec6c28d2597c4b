import json
import signal
import subprocess
from pathlib import Path

from fake_secrets import fake_key
from support import holders


def test_a_refused_file_is_explained_and_only_a_person_releases_it(carnet):
    agent = carnet.session("codex")
    agent.drop("big.md", "# Big\n\n" + "word " * 1000)
    assert "too large" in carnet("sync")
    (item,) = carnet.json("trays")
    assert (item["tray"], item["agent"], item["file"]) == ("refused", "codex", "big.md")
    assert "Only a person" in agent.refuses("trays", "release", item["id"])
    carnet("trays", "release", item["id"])
    assert [(note["name"], note["author"]) for note in carnet.json("list")] == [("Big", "codex")]


def test_the_cli_in_a_session_is_that_agent(carnet):
    agent = carnet.session("codex")
    assert "4,096" in agent.refuses("add", "x" * 4097)
    agent("add", "---\nauthor: someone\n---\nText.", "--name", "Mine")
    assert carnet.json("show", "mine")["author"] == "codex"
    acts = (["rm", "mine", "--purge"], ["clear", "--confirm", "shop"], ["config", "private", "on"], ["off"])
    for arguments in (*acts, ["reset", "--yes"], ["secret", "rm", "X"]):
        assert "Only a person" in agent.refuses(*arguments)


def test_quarantine_shows_nothing_and_a_false_alarm_can_be_allowed(carnet):
    key = fake_key()
    carnet.session("codex").drop("sample.md", f"# Sample\n\nThe docs print {key} as an example.")
    (item,) = carnet.json("trays")
    assert "line 3" in item["reason"] and key in Path(item["path"]).read_text()
    assert not {key, "Sample", "sample.md"} & set((carnet("trays") + json.dumps(item)).split())
    assert "possible secret" in carnet.refuses("trays", "release", item["id"])
    carnet("secret", "allow", item["id"])
    assert (carnet.names(), carnet.json("trays")) == (["Sample"], [])
    assert "possible secret" in carnet.refuses("add", fake_key())


def test_a_value_refused_in_a_direct_write_can_be_allowed(carnet):
    key = fake_key()
    carnet("secret", "allow", stdin=f"The docs print {key}\n")
    assert carnet.json("add", f"Example: {key}", "--name", "Sample")["revision"] == 1


def test_storing_a_secret_takes_it_out_of_the_notebook(carnet, user_home):
    value = "plum-" + "orchard-walk"
    carnet.session("codex")
    carnet("add", f"The door opens to {value}.", "--name", "Door")
    assert carnet.json("secret", "add", "DOOR", stdin=value + "\n") == {"stored": ["DOOR"], "quarantined": 1}
    assert (carnet.names(), holders(user_home, value)) == ([], ["quarantine"])
    assert "never allowed" in carnet.refuses("secret", "allow", carnet.json("trays")[0]["id"])
    carnet("secret", "rm", "DOOR")
    assert carnet.json("secret", "list") == []


def test_the_secret_looking_values_of_an_env_file_are_stored(carnet, tmp_path):
    (tmp_path / ".env").write_text(f"PORT=3000\r\nexport API_KEY='{fake_key()}'\r\n", encoding="utf-8-sig")
    carnet("secret", "add", "--file", tmp_path / ".env")
    assert carnet("secret", "list") == "API_KEY\n"
    assert "Cannot read" in carnet.refuses("secret", "add", "--file", tmp_path / "absent")


def test_the_plain_feed_tells_of_each_arrival(carnet):
    claude, codex = carnet.session("claude"), carnet.session("codex")
    with carnet.start("watch", "--plain", stderr=subprocess.DEVNULL) as watch:
        try:
            claude.drop("a.md", "# Ports\n\n80")
            assert watch.stdout.readline().endswith("+ Ports (claude)\n")
            codex.drop("a.md", "# Ports\n\n81")
            assert watch.stdout.readline().endswith("~ Ports (codex replaced claude's text)\n")
            codex.drop("b.md", fake_key())
            assert "! held back: possible secret" in watch.stdout.readline()
        finally:
            watch.send_signal(signal.SIGINT)
    assert watch.returncode == 0

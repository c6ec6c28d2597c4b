import json
import subprocess
from contextlib import contextmanager

from commands import Carnet
from support import make_repo


@contextmanager
def watching(carnet, *options):
    with carnet.start("watch", *options, stderr=subprocess.DEVNULL) as watch:
        try:
            yield watch.stdout.readline
        finally:
            watch.terminate()


def test_without_a_terminal_the_feed_is_plain_and_tells_of_stale_and_fresh(carnet):
    code = carnet.cwd / "compose.yml"
    code.write_text("port: 1\n")
    carnet("add", "---\nname: Ports\nfiles: [compose.yml]\n---\nIt is 1.")
    with watching(carnet) as line:
        assert "+ Ports" in line()
        code.write_text("port: 22\n")
        assert line().endswith(" o Ports (compose.yml changed)\n")
        code.write_text("port: 1\n")
        assert line().endswith(" * Ports (fresh again)\n")


def test_all_projects_are_watched_from_anywhere_but_not_by_an_agent(carnet, tmp_path):
    blog = Carnet.switched_on(make_repo(tmp_path / "blog"))
    agents = {"shop": carnet.session("codex"), "blog": blog.session("claude")}
    with watching(Carnet(tmp_path), "--all", "--json") as line:
        for project, agent in agents.items():
            agent.drop("note.md", f"# For {project}\n\nText.")
            event = json.loads(line())
            assert (event["project"], event["event"], event["name"]) == (project, "added", f"For {project}")
    assert "watch every project" in agents["shop"].refuses("watch", "--all")


def test_the_short_status_is_quiet_outside_a_project_unless_one_is_named(carnet, tmp_path):
    done = Carnet(tmp_path).run("status", "--short")
    assert (done.stdout, done.stderr) == ("", "")
    assert "carnet on" in Carnet(tmp_path).refuses("status", "--short", "--project", tmp_path)
    assert Carnet(tmp_path)("status", "--short", "--project", "shop") == "shop 0/1000\n"

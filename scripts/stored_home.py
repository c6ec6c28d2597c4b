"""Store a small home with every kind of data, for tests/formats to open in every later version.

python scripts/stored_home.py

Run it once for each new format. The archive of a released format is never made again.
"""

from __future__ import annotations

import json
import os
import shutil
import sqlite3
import sys
import tarfile
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from carnet.notebook import pushes
from carnet.notebook.book import Book
from carnet.store import projects
from carnet.store.home import FORMAT, Home
from chatting import program
from commands import Carnet
from formats.stored import ARCHIVES, MADE_IN, STORED_SECRET, answers, false_alarm, make_shop
from mcp_client import connected
from support import settled

TALKS = """
import chatting
conversation = next(each[13:] for each in sys.argv if each.startswith("--session-id="))
chatting.claude(conversation, ["Why is checkout slow?", "An index is missing."])
pathlib.Path(os.environ["CARNET_MEMORY_INBOX"], "n.md").write_text("# Slow checkout\\n\\nSee [[Old ports]].")
"""


def write_notes(carnet: Carnet) -> None:
    carnet("add", "The database is on 5432.", "--name", "Old ports", "--files", "src/db.py:1-2")
    carnet("rename", "Old ports", "Ports")
    carnet(
        "add",
        "-",
        stdin="---\nname: Ports\ntype: gotcha\nfiles: [src/db.py:1-2]\nowner: ops\n---\nIt is 5433.",
    )
    carnet("pin", "Ports")
    carnet(
        "add", "部署前先备份。Café ☕", "--name", "部署 notes", "--type", "decision", "--files", "README.md"
    )
    carnet("add", "Retries wait a second.", "--name", "Retries", "--files", "src/retry.py")
    carnet("add", "Nobody needs this.", "--name", "Dropped")
    carnet("rm", "Dropped")
    carnet("add", "Write in plain words.", "--name", "Style", "--type", "user", "--global")
    settled(MADE_IN / "imports/cache.md", "# Cache\n\nFlush it after a deploy.")
    carnet("import", MADE_IN / "imports")
    carnet("share", "--yes")
    carnet("add", "Not shared yet.", "--name", "Later")


def write_branch_notes(carnet: Carnet) -> None:
    """A note whose earlier revision is the one that holds, and one that is muted on its trigger."""
    carnet("add", "The pool has 8.", "--name", "Pool", "--files", "src/db.py:5")
    path = carnet.cwd / "src/db.py"
    code = path.read_text()
    path.write_text(code.replace("POOL = 8", "POOL = 16"))
    carnet("add", "The pool has 16.", "--name", "Pool", "--files", "src/db.py:5")
    path.write_text(code)
    carnet("add", "-", stdin="---\nname: Deploys\ntriggers: [make deploy]\n---\nWarm the cache first.")
    ran = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "make deploy"}}
    carnet("hook", "claude", stdin=json.dumps(ran | {"session_id": "one"}))
    home = Home(MADE_IN / "home")
    with Book.at(home, projects.find(home, None, carnet.cwd)) as book:
        pushes.mute(book, pushes.latest(book, 1)[0].push)


def tidy(carnet: Carnet) -> None:
    """A locked note that another was merged into, and a dismissed suggestion."""
    carnet("add", "Builds need 4 GB. See [[Runners]].", "--name", "Build")
    carnet("add", "Builds are cached for a day.", "--name", "Build cache")
    carnet("merge", "Build", "Build cache", "--yes")
    carnet("lock", "Build")
    carnet("tidy", "dismiss", *(each["id"] for each in carnet.json("tidy") if each["kind"] == "link"))


def run_agents(carnet: Carnet) -> None:
    carnet("config", "keep_chats", "on")
    carnet("run", "--", program(MADE_IN / "bin/claude", TALKS))
    agent = carnet.session("codex")
    with connected(agent, name="codex") as call:
        call("read_memory", name="Ports")
        rows = [{"task": "Add the index", "status": "open"}, {"task": "Profile", "hours": 2}]
        done = call("document_write", document="Tasks", rows=rows)["ids"][1]
        call("document_update", document="Tasks", rows=[{"id": done, "status": "complete"}])
    carnet("secret", "add", "DB_PASSWORD", stdin=STORED_SECRET)
    carnet("secret", "allow", stdin=false_alarm())
    carnet("config", "review", "on")
    agent.drop("large.md", "# Large\n\n" + "word " * 1_000)
    agent.drop("leak.md", f"Sign in with {STORED_SECRET}.")
    agent.drop("held.md", "# Held\n\nIt waits for a person.")
    carnet("sync")


def add_skill(carnet: Carnet) -> None:
    folder = MADE_IN / "release"
    settled(folder / "tag.sh", "#!/bin/sh\ngit tag\n").chmod(0o755)
    for step in ("Tag it.", "Test it, then tag it."):
        settled(folder / "SKILL.md", f"---\nname: release\ndescription: Cut a release\n---\n{step}\n")
        carnet("skill", "add", folder, "--for", "shop")


def forget_machine(home: Path) -> None:
    for path in home.rglob("project.json"):
        record = json.loads(path.read_text())
        path.write_text(json.dumps(record | {"hosts": dict.fromkeys(record["hosts"], "elsewhere")}, indent=2))
    for ledger in home.rglob("ledger*.sqlite"):
        with closing(sqlite3.connect(ledger, isolation_level=None)) as db:
            db.executescript("UPDATE session SET host = 'elsewhere'; VACUUM")


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    archive = ARCHIVES / f"{FORMAT}.tar.gz"
    if archive.exists():
        sys.exit(f"{archive} exists.")
    MADE_IN.mkdir()
    try:
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(PATH=path, HOME=str(MADE_IN / "user"), LANG="C.UTF-8", TZ="UTC")
        carnet = Carnet(make_shop(MADE_IN / "shop"), CARNET_HOME=str(MADE_IN / "home"))
        carnet("on")
        write_notes(carnet)
        write_branch_notes(carnet)
        tidy(carnet)
        run_agents(carnet)
        add_skill(carnet)
        carnet("search", "ports")
        settled(carnet.cwd / "src/retry.py", "WAIT = 5\n")
        archive.with_name(f"{FORMAT}.json").write_text(json.dumps(answers(carnet), indent=1) + "\n")
        forget_machine(MADE_IN / "home")
        with tarfile.open(archive, "w:gz") as tar:
            for part in ("home", "shop/.carnet", "shop/src/retry.py", "imports"):
                tar.add(MADE_IN / part, part, filter=anonymous)
    finally:
        for folder in filter(Path.is_dir, MADE_IN.rglob("*")):
            folder.chmod(0o700)
        shutil.rmtree(MADE_IN)


if __name__ == "__main__":
    main()

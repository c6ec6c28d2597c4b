"""Uses every command that takes --json and every MCP tool, on a small notebook, and notes what comes back.

The steps are ordered so that no array of objects is always empty, which would hide its keys.
"""

import json
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from commands import Carnet
from mcp_client import connected
from released import inventory
from support import commit, make_repo, settled

SECRET = "correct-horse-battery-7391"
FACT = "Payment retries need an idempotency key, or the customer is charged twice."
# An agent's program that leaves a transcript and a note, as Claude Code would.
CLAUDE = """#!/bin/sh
for each in "$@"; do case $each in --session-id=*) id=${each#*=};; esac; done
mkdir -p ~/.claude/projects/-shop
echo '{"type": "user", "uuid": "u", "message": {"content": "Why slow?"}}' >~/.claude/projects/-shop/$id.jsonl
printf '# Slow checkout\\n\\nIt is the index.' >"$CARNET_MEMORY_INBOX/slow.md"
"""


class Tour:
    def __init__(self, repo):
        self.repo, self.folder, self.carnet = repo, repo.parent, Carnet(repo, EDITOR="echo More. >>")
        self.lines = set()

    def take(self):
        """The inventory's lines for JSON keys, MCP tools, settings and SQL views."""
        for step in (
            self.notes,
            self.tidying,
            self.tools,
            self.stale_notes,
            self.trays,
            self.pushes,
            self.imports,
            self.skills,
            self.chats,
            self.reports,
            self.projects,
        ):
            step()
        return self.lines

    def __call__(self, form, *arguments, stdin="", by=None):
        """`form` is a command, with any flags that change the shape of its answer."""
        return self.note(
            f"json carnet {form}", (by or self.carnet).json(*form.split(), *arguments, stdin=stdin)
        )

    def note(self, source, answer):
        self.lines |= {source, *(f"{source}: {path}" for path in inventory.keys(answer))}
        return answer

    def notes(self):
        settled(self.repo / "ports.yml", "port: 80\n")
        commit(self.repo)
        self("on")
        self("add", "The port is 80. See [[Deploy]].", "--name", "Ports", "--files", "ports.yml")
        self("add", "Run make deploy. See [[Ports]].", "--name", "Deploy")
        self("add", FACT, "--name", "Retries")
        self("add", FACT.replace("need", "do not need"), "--name", "No key")
        self("list --twins")
        self("edit", "Deploy")
        self("history", "Deploy")
        self("diff", "Deploy")
        self("rollback", "Deploy", 1)
        self("pin", "Deploy")
        self("rename", "No key", "Keyless")
        self("verify", "Ports")
        self("show", "Ports")
        self("list")
        self("search", "port")
        self("rm", "Keyless")
        self("list --trash")
        self("restore", "Keyless")
        self("rm --purge", "Keyless")

    def tidying(self):
        self("add", "Builds need 4 GB. See [[Runners]].", "--name", "Build")
        self("add", "Builds are cached for a day.", "--name", "Build cache")
        self("retype", "pitfall", "Build")
        self("lock", "Build")
        self("tidy dismiss", self("tidy")[0]["id"])
        self("tidy --prompt")
        self("merge", "Build", "Build cache", "--yes")
        self("rm --purge", "Build")

    def tools(self):
        with connected(self.carnet) as client:

            def call(tool, **arguments):
                return self.note(f"reply {tool}", client(tool, **arguments))

            self.lines |= set(inventory.tools(client.tools()))
            call("write_memory", name="Cents", text="Prices on every port are in cents. See [[Deploy]].")
            call("save_memory", fact="Staging is reset nightly.")
            call("edit_memory", name="Cents", old="in cents", new="in whole cents")
            call("read_memory", name="Cents")
            settled(self.repo / "ports.yml", "port: 8080\n")
            call("search_memory", query="port")
            call("recall_memory", topic="port")
            call("forget_memory", name="Cents")
            [row] = call("document_write", document="tasks", rows=[{"status": "open"}])["ids"]
            call("document_update", document="tasks", rows=[{"id": row, "status": "started"}])
            call("document_read", document="tasks")
        self("rows")
        self("rows --complete", row, "tasks")

    def stale_notes(self):
        commit(self.repo)
        self("gc")
        self("restore", "Ports")
        self("config expire_stale on", "--yes")
        with (
            closing(sqlite3.connect(self("sql")["path"])) as ledger,
            ledger,
        ):  # Nothing public ages the trash.
            ledger.execute("UPDATE note SET trashed = trashed - 2 * 86400")
        self("config history_days 1", "--yes")
        self("config review on")

    def trays(self):
        agent = self.carnet.having(**self("env", "--agent", "codex"))
        self("add", "Tests need Redis.", by=agent)
        agent.drop("cache.md", "# Cache\n\nIt lasts an hour.")
        self("sync")
        first, second = self("trays")
        self("trays show", first["id"])
        self("trays release", first["id"])
        self("trays drop", second["id"])
        self("config review off")
        agent.drop("queue.md", "# Queue\n\nIt is drained at noon.")
        self("sync")
        self("session undo", agent.inbox.name)
        self("secret add", "DB_PASSWORD", stdin=SECRET)
        self("secret")
        self("secret list")
        self("secret allow", stdin="a-harmless-value-4821")

    def pushes(self):
        self("add", "Warm the cache first.", "--name", "Warm", "--trigger", "make release")
        agent = self.carnet.session("claude")
        ran = {
            "hook_event_name": "PostToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": "make release"},
        }
        self.note("json carnet hook claude", json.loads(agent("hook", "claude", stdin=json.dumps(ran))))
        agent("search", "zyzzyva")
        self("session show", agent.inbox.name)
        self("recall", "--command", "make release")

    def imports(self):
        store = Path.home() / ".claude/projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(self.repo)) / "memory"
        settled(store / "style.md", "# Style\n\nLines have 110 columns.")
        self("import")
        for name, text in (("new", "Logs are in UTC."), ("large", "word " * 9_000), ("secret", SECRET)):
            settled(self.folder / "notes" / f"{name}.md", f"# {name}\n\n{text}")
        settled(self.folder / "notes/binary.md", b"\0\1\2")
        self("import", self.folder / "notes")
        self("import", self.folder / "notes")
        self("secret rm", "DB_PASSWORD")
        self("export", self.folder / "exported")
        self("share", "--yes")
        self("unshare")

    def skills(self):
        text = "---\nname: release\ndescription: Cut a release\n---\nTag it.\n"
        self("skill add", settled(self.folder / "release/SKILL.md", text).parent, "--for", "shop")
        self("skill edit", "release")
        self("skill")
        self("skill list")
        self("skill show", "release")
        self("skill show --history", "release")
        self("setup", "gemini", "--yes")
        self("skill rm", "release")

    def chats(self):
        self("config keep_chats on")
        (claude := settled(self.folder / "claude", CLAUDE)).chmod(0o755)
        self.carnet("run", "--", claude)
        self("chat")
        [chat] = self("chat list")
        self("chat show", chat["id"])
        self("chat search", "slow")
        self("chat resume", chat["id"], "--dry-run")
        self("chat clear", "--yes")

    def reports(self):
        for form in ("status", "status --short", "storage", "doctor", "instructions", "context"):
            self(form)
        for form in ("session", "session list", "meaning", "meaning off", "project", "project list"):
            self(form)
        self.note("json carnet context --hook", json.loads(self.carnet("context", "--hook", stdin="{}")))
        with self.carnet.start("watch", "--json", stderr=subprocess.DEVNULL) as watch:
            try:
                self.note("json carnet watch", json.loads(watch.stdout.readline()))
            finally:
                watch.terminate()
        self.lines |= {f"setting {name}" for name in self("config")}
        for view in self("sql")["views"]:
            columns = self.carnet.json("sql", f"SELECT name FROM pragma_table_info('{view}')")
            self.lines |= {f"view {view}", *(f"view {view}: {each['name']}" for each in columns)}

    def projects(self):
        self("project add-folder", make_repo(self.folder / "site"))
        self("project rename", "store")
        self("clear", "--confirm", "store")
        self("off")
        self("project delete", "--yes")
        self("reset", "--yes")

"""Input too large, or without end, under caps on memory, processor time and the size of a written file."""

import json
import os
import resource
import subprocess
import sys

import pytest

from carnet.sources.team import team_folder
from commands import FORKS, PROGRAM, Carnet
from fork_server import set_limits
from skill_samples import bundle
from support import settled

HUGE = 5 << 30
CAPS = {resource.RLIMIT_DATA: 600 << 20, resource.RLIMIT_CPU: 30, resource.RLIMIT_FSIZE: 32 << 20}


class Capped(Carnet):
    def under_caps(self, *arguments, program=PROGRAM, **options):
        """The exit status and all that was said. Going over a cap is a signal or a traceback."""
        command, caps, done = [program, *map(str, arguments)], list(CAPS.items()), None
        if program == PROGRAM and not options:
            done = FORKS.run(command, self.cwd, self.environment, "", caps)
        done = done or subprocess.run(
            command,
            cwd=self.cwd,
            env=self.environment,
            preexec_fn=lambda: set_limits(caps),
            capture_output=True,
            text=True,
            timeout=120,
            **options or {"input": ""},
        )
        assert done.returncode >= 0 and "Traceback" not in done.stderr, done.stderr[-2000:]
        return done.returncode, done.stdout + done.stderr

    def said(self, *arguments, status=0, **options):
        found, said = self.under_caps(*arguments, **options)
        assert found == status, said[:2000]
        return said


@pytest.fixture
def carnet(book, repo):
    return Capped(repo, CARNET_HOME=str(book.home.root))


def huge(path):
    """Sparse, so it takes no room."""
    path.unlink(missing_ok=True)
    os.truncate(settled(path, "# Large\n"), HUGE)
    os.utime(path, (1e9, 1e9))
    return path


def pipe(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    os.mkfifo(path)
    return path


huge_or_endless = pytest.mark.parametrize(
    ("make", "cause"), [(huge, "too large"), (pipe, "a pipe")], ids=["5 GB", "pipe"]
)


@huge_or_endless
def test_each_folder_that_is_watched_refuses_it_and_takes_the_next_note(carnet, book, session, make, cause):
    session.view.mkdir(parents=True, exist_ok=True)
    session.view.chmod(0o700)
    for folder in (session.inbox, book.layout.notes, session.view, carnet.cwd / team_folder.PATH):
        make(folder / "large.md")
    session.drop("small.md", "# Small\nText.")
    carnet.said("on")
    items = json.loads(carnet.said("trays", "--json"))
    assert [item["tray"] for item in items] == ["refused"] * 4
    assert sum(cause in item["reason"] for item in items) >= 3  # The view's is refused for being there.
    ours = next(item["id"] for item in items if item["agent"] == "claude")
    assert cause in carnet.said("trays", "release", ours, status=1)
    carnet.said("secret", "add", "DB", input="walrus-lantern")
    assert [note["name"] for note in json.loads(carnet.said("list", "--json"))] == ["Small"]


@huge_or_endless
def test_each_command_that_is_given_it_refuses(carnet, tmp_path, make, cause):
    folder = bundle(tmp_path)
    make(folder / "large.md")
    make(folder / "carnet-rows.json")
    assert cause in carnet.said("skill", "add", folder, status=1)
    refused = json.loads(carnet.under_caps("import", folder, "--json")[1])["refused"]
    assert cause in next(each["reason"] for each in refused if each["file"] == "large.md")
    assert "large.md" in carnet.said("export", folder / "large.md", status=1)
    make(carnet.cwd / "large.bin")
    assert "large.bin" in carnet.said("add", "Text.", "--files", "large.bin:1-2", status=1)
    assert "large.bin" in carnet.said("add", "Text.", "--files", "large.bin", status=1)


def test_standard_input_without_end_is_refused(carnet, tmp_path):
    with open("/dev/zero", "rb") as endless:  # noqa: PTH123
        assert "too large" in carnet.said("add", "-", stdin=endless, status=1)
        assert "too large" in carnet.said("secret", "add", "DB", stdin=endless, status=1)
    assert "too large" in carnet.said("secret", "add", "--file", huge(tmp_path / ".env"), status=1)


def test_a_huge_file_from_the_editor_is_refused(carnet):
    carnet.said("add", "# Small\nText.")
    carnet.variables["EDITOR"] = "mv ../large.md"
    huge(carnet.cwd.parent / "large.md")
    assert "too large" in carnet.said("edit", "Small", status=1)
    assert [item["tray"] for item in carnet.json("trays")] == ["refused"]


@huge_or_endless
def test_a_settings_file_that_cannot_be_one_is_named(carnet, book, user_home, make, cause):
    cause = "too large" if make is huge else "not a regular file"
    make(user_home / ".gemini/settings.json")
    assert cause in carnet.said("setup", "gemini", "--yes", status=1)
    make(user_home / "tui.toml")
    make(user_home / "themes/mine.toml")
    script = "from carnet_tui.preferences import *; print(*read(Path.home()).problems, sep='\\n')"
    problems = carnet.said("-c", script, program=sys.executable).splitlines()
    assert [cause in each for each in problems] == [True, True]
    make(book.layout.root / "project.json")
    assert cause in carnet.said("list", status=1)


def test_fifty_thousand_inbox_files_cost_one_tray_item(carnet, session):
    first = [session.drop(f"first-{n}.md", f"# First {n}\nText.") for n in range(20)]
    flood = [session.drop(f"flood-{n}.md", "Again.") for n in range(100)]
    for number in range(len(first) + len(flood), 50_000):
        os.link(flood[number % len(flood)], f"{session.inbox}/{number}.md")
    assert "pending 50000" in carnet.said("status", "--short")
    [item] = json.loads(carnet.said("trays", "--json"))
    assert "49,980 are kept unread" in item["reason"]
    assert sorted(carnet.names()) == sorted(f"First {n}" for n in range(20))


def test_nested_aliases_stay_the_text_that_they_are(carnet, session, tmp_path):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30)]
    header = "\n".join(["l0: &l0 [a, a]", *levels, "description: *l29", "files: *l29", "metadata: *l29"])
    text = f"---\nname: laughs\n{header}\n---\nText.\n"
    session.drop("laughs.md", text)
    assert json.loads(carnet.said("show", "laughs", "--json"))["description"] == "*l29"
    carnet.said("skill", "add", settled(tmp_path / "laughs.md", text))
    assert len(carnet.said("skill", "show", "laughs")) < 2 * len(text)


def test_a_megabyte_in_any_argument_gets_a_short_answer(carnet):
    query = " ".join(f"w{n}" for n in range(140_000))
    carnet.said("add", "# Small\nText.")
    calls = [
        *(("search_memory", {"query": each}) for each in (query, "a" * 1_000_000, '("a* OR ' * 125_000)),
        ("search_memory", {"query": "text", "type": query}),
        ("search_memory", {"query": "text", "project": query}),
        ("recall_memory", {"topic": query}),
        ("recall_memory", {"files": [query]}),
        ("read_memory", {"name": query}),
        ("forget_memory", {"name": query}),
        ("write_memory", {"name": query, "text": "Text."}),
        ("write_memory", {"name": "Large", "text": query}),
        ("save_memory", {"fact": query}),
        ("document_read", {"document": query}),
        ("document_write", {"document": "Tasks", "rows": [{query: query}]}),
    ]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    messages = [
        {"id": "hello", "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        *(
            {"id": number, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
            for number, (name, arguments) in enumerate(calls)
        ),
    ]
    lines = carnet.said("mcp", input="".join(json.dumps({"jsonrpc": "2.0"} | m) + "\n" for m in messages))
    replies = {reply["id"]: reply["result"] for reply in map(json.loads, lines.splitlines())}
    assert [calls[n][0] for n in range(len(calls)) if len(str(replies[n])) > 2_000] == []
    for number in (0, 1, 2, 5):
        assert replies[number]["isError"] and "the limit is 32,768" in str(replies[number])
    said = carnet.said("search", query[:120_000], status=1)  # The system allows no longer argument.
    assert said.startswith("The query has") and len(said) < 200
    assert carnet.names() == ["Small"]

"""The manual's examples run, its links lead somewhere, and its generated parts are up to date."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from chatting import program
from commands import Carnet
from support import git, make_repo, settled

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Other tests and targets run these: they install, take the terminal, or download.
_ELSEWHERE = re.compile(r"^(make|pipx|carnet meaning on|carnet( watch| demo)?\s*(#|$)).*\n", re.MULTILINE)
_AGREEING = 'carnet() { command carnet "$1" --yes "${@:2}"; }\n'
_TALKS = """
import chatting
if ids := [each[13:] for each in sys.argv if each.startswith("--session-id=")]:
    chatting.claude(ids[0], ["Why no retry with backoff?", "It charges twice."])
    pathlib.Path(os.environ["CARNET_MEMORY_INBOX"], "n.md").write_text("# Payment retries\\n\\nNever.")
"""


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture
def reader(repo, tmp_path, user_home):
    """Someone with the agents, files and projects that the examples speak of."""
    for name in ("claude", "codex", "gemini"):
        program(tmp_path / "bin" / name, _TALKS * (name == "claude"))
    program(repo / "my-agent")
    settled(repo / "deploy.md", "# Deploy\n\nRun make deploy.")
    settled(repo / "release/SKILL.md", "---\nname: release\ndescription: Cut a release\n---\nTag it.")
    settled(user_home / ".gitconfig", "[user]\nname = tester\nemail = tester@example.com\n")
    git(tmp_path, "clone", "--bare", repo, "origin")
    git(repo, "remote", "add", "origin", tmp_path / "origin")
    git(repo, "push", "--set-upstream", "origin", "HEAD")
    settled(user_home / "vault/Backups.md", "The database is dumped nightly.")
    Carnet.switched_on(make_repo(user_home / "site"))
    carnet = Carnet.switched_on(repo)
    carnet("add", "Staging is reset nightly.")
    path = f"{tmp_path / 'bin'}:{carnet.environment['PATH']}"
    return carnet.having(PATH=path, EDITOR="echo More. >>", TMUX_TMPDIR=str(tmp_path))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, reader):
    for language, code in examples(page):
        if "5e1f" in code:
            reader("config", "keep_chats", "on")
            reader("run", "--", "claude")
            code = code.replace("5e1f", reader.json("chat", "list")[0]["id"])
        shell = ["bash", "-exc", _AGREEING + _ELSEWHERE.sub("", code)]
        command = shell if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(
            command, cwd=reader.cwd, env=reader.environment, input="", capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_generated_parts_are_up_to_date():
    for page, text in runpy.run_path(ROOT / "scripts/reference.py")["pages"]().items():
        assert page.read_text() == text, "Run scripts/reference.py."

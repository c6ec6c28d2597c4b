"""Names and text stay text: in markdown, a tmux status line, a shell, git and agents' settings."""

import json
import os
import shlex
import subprocess
import sys
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt

from carnet.agents.setup import register
from carnet.agents.setup.config_file import SettingsFile
from carnet.notebook import checks, lookup, rows
from carnet.programs import PROGRAMS, command_line
from carnet.serve import memory_md
from carnet.sources.importers import folder
from carnet.store import projects
from carnet.store.home import Home
from carnet.sync import sync
from carnet.upkeep import configure, export
from commands import Carnet
from support import add, commit, git, settled, switched_on, verdicts
from terminal import Tmux, needs_tmux, wait_until

MARKUP = [
    "a](https://example.com) [b",
    "![x](y.png)",
    "<script>alert(1)</script>",
    "<!-- hidden",
    "`open",
    "ends in \\",
    "# heading",
    "closing #",
    "- item",
    "1. first",
    "> quoted",
    "~~~ fence",
    "---",
    "[ref]: /target",
    "a | b",
]
EMPHASIS = ["__init__.py", "src/*/*.py", "&lt;b&gt;", "~~gone~~"]
SHELL = """it's "$(touch ran)" `touch ran`; $HOME \\n é"""


def blocks(markdown):
    """Each block's kind, and the kinds and the text of what it holds."""
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    return [
        (opening.tag, {part.type for part in inline.children}, "".join(p.content for p in inline.children))
        for opening, inline in pairwise(tokens)
        if inline.type == "inline"
    ]


@pytest.mark.parametrize("stale", [False, True])
def test_an_index_has_one_item_for_each_note_and_no_other_markup(book, repo, stale):
    settled(repo / "a.py", "before\n")
    for text in MARKUP:
        add(book, text, "Text.", description=text, files=["a.py"])
    if stale:
        settled(repo / "a.py", "afterwards\n")
    served, withheld = memory_md.apart(lookup.notes(book))
    index = memory_md.full_list(MARKUP[0], [memory_md.entry(note) for note in served], withheld)
    found = blocks(index)
    assert found[0] == ("h1", {"text"}, f"Every note of {MARKUP[0]}")
    items = [each for each in found if each[0] == "p"]
    assert {text.rpartition(": a.py")[0] if stale else text for _, _, text in items} == {
        text if stale else f"{text} (finding): {text}" for text in MARKUP
    }
    assert all(inside <= {"text", "link_open", "link_close"} for _, inside, _ in items)
    assert MarkdownIt().render(index).count("<a ") == (0 if stale else len(MARKUP))


def test_an_export_shows_names_descriptions_and_cells_as_they_were_typed(book, tmp_path):
    texts = [*MARKUP, *EMPHASIS]
    for text in texts:
        add(book, text, "Text.", description=text)
    rows.append(book, "Tasks", ["a|b"], [[text] for text in texts])
    [data] = export.files(book, lookup.notes(book), tmp_path / "all.md", rows=True).values()
    found = blocks(data.decode())
    for tag in ("h2", "p", "td"):
        assert [text for text in texts if (tag, {"text"}, text) not in found] == []


@pytest.mark.parametrize("body", ["```py\nopen", "~~~~\n~~~", "<!-- open", "<pre>\nopen", "```\nshut\n```"])
def test_a_body_cannot_swallow_the_next_note_of_an_export(book, tmp_path, body):
    notes = [add(book, "First", body), add(book, "Second", "Text.")]
    [data] = export.files(
        book, [checks.check_note(book, each) for each in notes], tmp_path / "all.md"
    ).values()
    assert [text for tag, _, text in blocks(data.decode()) if tag == "h2"] == ["First", "Second"]
    assert all(line in data.decode() for line in body.split("\n"))


def test_a_project_name_edited_by_hand_stays_on_one_line(book, session):
    path = book.layout.root / projects.RECORD
    path.write_text(json.dumps(json.loads(path.read_text()) | {"name": "shop\n# Orders\x1b[2J"}))
    sync(book)
    assert (session.view / memory_md.INDEX).read_text().startswith("# Memory of shop # Orders␛\\[2J\n")


@needs_tmux
def test_a_project_name_is_drawn_as_typed_on_a_tmux_status_line(book, repo, user_home):
    name = "#[fg=red]#(touch ran)#{pid}#H %Y"
    configure.rename(book, name)
    with Tmux(user_home, CARNET_HOME=str(book.home.root)) as inner, Tmux(user_home) as outer:
        inner.open("cat", repo)
        inner.run("set", "-g", "status", "on")
        inner.run("set", "-g", "status-right-length", "100")
        inner.run("set", "-g", "status-right", "#(cd #{q:pane_current_path} && carnet status --short)")
        socket = inner.run("display", "-p", "#{socket_path}").strip()
        pane = outer.open(f"env -u TMUX tmux -u -S {shlex.quote(socket)} attach", repo)
        wait_until(lambda: "0/1000" in pane.text(), pane.text)
        assert f"{name} 0/1000" in pane.text()
    assert not (repo / "ran").exists()


def test_a_path_comes_through_eval_whole(tmp_path, repo):
    home = Home(tmp_path / SHELL)
    switched_on(home, repo).close()
    script = 'eval "$(carnet env --agent codex)"; printf %s "$CARNET_MEMORY_INBOX"'
    environment = Carnet(repo, CARNET_HOME=str(home.root)).environment
    done = subprocess.run(["sh", "-c", script], cwd=repo, env=environment, capture_output=True, text=True)
    assert done.stdout.startswith(f"{home.root}/") and not (repo / "ran").exists()


@pytest.mark.parametrize("label", PROGRAMS)
def test_a_path_comes_through_each_agents_settings_whole(tmp_path, label):
    home = Home(tmp_path / (SHELL + ' "}, [x] # ${HOME} {env:HOME}\n\t'))
    register.apply(PROGRAMS[label], home, os.environ)
    entry = next(
        e for e in PROGRAMS[label].entries(os.environ, [sys.executable]) if e.role == register.SERVER
    )
    assert str(home.root) in command_line.command_in(SettingsFile(entry.file).get(entry.keys))


def test_file_names_that_look_like_options_or_patterns_are_only_files_to_git(book, repo):
    names = ["--output=ran", "-n", ":(glob)x", "*.py", "@{1}", "a b;$(touch ran)", "HEAD"]
    for number, name in enumerate([*names, "other.py"]):
        settled(repo / name, f"value = {number}\n")
    commit(repo)
    for number, name in enumerate(names):
        add(book, f"Note {number}", "Text.", files=[name])
    settled(repo / "other.py", "Only a pattern would see this change.\n")
    (repo / names[0]).rename(repo / "--exec=ran")
    commit(repo)
    assert set(verdicts(book).values()) == {"fresh"}
    for name in [*names[1:], "--exec=ran"]:
        settled(repo / name, "Changed altogether.\n")
    assert set(verdicts(book).values()) == {"stale"}
    assert not (repo / "ran").exists()


def test_a_commit_in_an_imported_note_is_never_an_option(book, repo, tmp_path):
    settled(repo / "a.py", "pass\n")
    note = add(book, "Sound", "Text.", files=["a.py"])
    forged = book.path(note).read_text().replace(note.evidence.commit, "--output=ran")
    settled(tmp_path / "notes/a.md", forged.replace("Sound", "Forged").replace(note.id, "0" * len(note.id)))
    folder.take(book, folder.survey(book, tmp_path / "notes", "import", trusted=True))
    assert {each.evidence.commit for each in book.notes()} == {git(repo, "rev-parse", "HEAD").strip()}
    assert verdicts(book) == {"Sound": "fresh", "Forged": "fresh"}

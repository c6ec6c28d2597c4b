"""The side doors: what a killed editor left, error messages, queries, labels and a project's name."""

import os
import shlex
import signal
import subprocess
from dataclasses import replace

import pytest

import carnet
from carnet.errors import CarnetError, SecretFound
from carnet.gate.secrets import masks
from carnet.notebook import release, trays
from carnet.skills import changes
from carnet.skills.library import Library
from carnet.store import editor_folders, projects
from carnet.sync import sync
from commands import Carnet
from fake_secrets import fill
from mcp_client import connected
from proofs.leaks import attempts, leaked, on_disk
from skill_samples import bundle
from support import add, bodies, holders, in_trays, settled, store_secret
from terminal import wait_until
from tui.driving import in_asyncio, press, running

TRIED = [each for each in attempts("traces", ["body"]) if each.format in ("anthropic", "github-classic")]
LONG, SHORT = (each.fake.value for each in TRIED)


@pytest.fixture
def person(book, repo):
    add(book, "Login", "Ask the vault.")
    return Carnet(repo, CARNET_HOME=str(book.home.root))


def editing_until_killed(person, tmp_path, text, *command):
    """`carnet` and its editor, once that has saved the text and a swap file. They are one process group."""
    typed, ready = (shlex.quote(str(tmp_path / name)) for name in ("typed", "ready"))
    settled(tmp_path / "typed", text)
    swap = f'{{ printf "b0VIM\\0\\0"; cat {typed}; }} > "$(dirname "$1")/.note.swp"'
    editor = f'save() {{ cp {typed} "$1"; {swap}; touch {ready}; sleep 600; }}; save'
    process = person.having(EDITOR=editor).start(*command, stdout=subprocess.DEVNULL, start_new_session=True)
    wait_until((tmp_path / "ready").exists)
    return process


def kill_group(process, folder):
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    wait_until(lambda: editor_folders.abandoned(folder))


def test_a_secret_left_by_a_killed_editor_goes_to_quarantine(book, person, tmp_path):
    kill_group(editing_until_killed(person, tmp_path, f"Use {LONG}.", "edit", "Login"), book.layout.scratch)
    assert leaked(TRIED, on_disk(book.home.root))
    sync(book)
    assert holders(book.home.root, LONG) == ["quarantine"] * 2
    assert bodies(book) == {"Login": "Ask the vault."}


def test_an_editor_that_outlives_carnet_keeps_its_file_and_then_loses_nothing(book, person, tmp_path):
    process = editing_until_killed(person, tmp_path, "# Login\nTyped with care.", "edit", "Login")
    try:
        process.kill()
        process.wait()
        sync(book)
        assert in_trays(book) == []
    finally:
        kill_group(process, book.layout.scratch)
    sync(book)
    release.release(book, next(item for item in trays.kept(book) if item.file == "login.md"))
    assert bodies(book) == {"Login": "# Login\nTyped with care."}


def test_a_secret_left_by_a_killed_skill_editor_is_removed(book, person, tmp_path):
    library = Library.of(book)
    changes.add(library, bundle(tmp_path))
    process = editing_until_killed(person, tmp_path, f"Use {LONG}.", "skill", "edit", "deploy")
    kill_group(process, library.store.drafts)
    sync(book)
    assert holders(book.home.root, LONG) == []


@pytest.mark.parametrize(
    "arguments",
    [
        ("show", LONG),
        (LONG,),
        ("list", f"--{SHORT}"),
        ("--project", LONG, "list"),
        ("list", "--freshness", LONG),
        ("config", "review", LONG),
        ("add", "Text.", "--files", LONG),
        ("rename", "Login", LONG),
        ("project", "rename", SHORT),
        ("env", "--agent", SHORT),
        ("import", LONG),
        ("sql", f"SELECT {SHORT}"),
    ],
    ids=lambda arguments: " ".join(arguments).replace(LONG, "KEY").replace(SHORT, "KEY"),
)
def test_a_command_that_fails_neither_repeats_nor_keeps_it(book, person, arguments):
    done = person.attempt(*arguments)
    said = done.stdout + done.stderr
    assert done.returncode in (1, 2) and "Traceback" not in said
    assert LONG[14:28] not in said
    assert leaked(TRIED, said, on_disk(book.home.root)) == []


def test_no_tool_repeats_or_keeps_it(book, person):
    with connected(person) as call:
        said = [
            call.refuses("read_memory", name=LONG),
            call.refuses("forget_memory", name=SHORT),
            call.refuses("search_memory", query="vault", project=LONG),
            call.refuses("search_memory", query="vault", limit=LONG),
            call.refuses("search_memory", query="vault", **{SHORT: 1}),
            call.refuses("document_read", document=SHORT),
            call.refuses("document_write", document=SHORT, rows=[{"a": 1}]),
            call.refuses("document_write", document="Tasks", rows=[{SHORT: 1}]),
            call.refuses("write_memory", name="Login", text="Text.", type=SHORT),
            str(call("search_memory", query=f"vault {LONG}")),
            str(call("recall_memory", topic=SHORT, files=[LONG])),
        ]
    assert LONG[14:28] not in "".join(said)
    assert leaked(TRIED, *said, on_disk(book.home.root)) == []


def test_the_api_does_not_repeat_a_stored_secret(book, repo):
    store_secret(book, value := fill("{l14}"))
    with carnet.open(repo, home=book.home.root) as notebook, pytest.raises(CarnetError) as error:
        notebook.read(f"about {value}")
    assert "about [erased]" in str(error.value) and value not in repr(error.value)


def test_a_message_is_still_given_while_the_screen_cannot_run(book):
    store_secret(book, fill("{l14}"))
    (book.home.secrets / "key").unlink()
    assert masks.masked(book.home, "The key is missing.") == "The key is missing."


@pytest.mark.parametrize("field", ["name", "description"])
def test_a_note_of_one_word_is_read_beside_its_label(book, field):
    with pytest.raises(SecretFound):
        add(book, **{"name": "Staging", field: "Staging password"}, text=fill("Walrus{d4}"))


def test_a_file_named_after_a_password_keeps_no_stem(book, session):
    session.drop(f"password={(value := fill('Walrus{d4}'))}.md", "# Login\nText.")
    sync(book)
    assert (holders(book.home.root, value), [tray for tray, _ in in_trays(book)]) == ([], ["quarantine"])


@in_asyncio
async def test_the_tui_screens_a_projects_new_name(book):
    async with running(book, view="settings") as pilot:
        assert pilot.app.view.rows.go_to("name")
        await press(pilot, "enter")
        pilot.app.screen.field.value = SHORT
        assert "possible secret" in await press(pilot, "enter")
    assert holders(book.home.root, SHORT) == []


def test_a_secret_stored_later_leaves_the_projects_name_and_the_views_records(book, session):
    value = fill("{l14}")
    book.project = projects.change(book.home, book.project.id, lambda each: replace(each, name=value))
    sync(book)
    add(book, "Ports", "Use 8080.")
    sync(book)
    assert value in (session.view / "MEMORY.md").read_text()
    store_secret(book, value)
    sync(book)
    assert holders(book.home.root, value) == []

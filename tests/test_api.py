import subprocess
import sys

import pytest

import carnet
from fake_secrets import fake_key


@pytest.fixture
def notebook(book, repo):
    with carnet.open(repo, home=book.home.root) as notebook:
        yield notebook


def test_opening_where_carnet_is_off_raises(home, repo):
    with pytest.raises(carnet.NoProject):
        carnet.open(repo, home=home.root)


def test_a_note_is_added_found_read_removed_and_restored(notebook):
    notebook.add("Use 8080.", name="Ports")
    note = notebook.add("The proxy wants 9090. See [[setup]].", name="Ports", type="gotcha", base_revision=1)
    assert notebook.search("which proxy?") == notebook.list(type="pitfall") == [note]
    assert notebook.read("ports").links_out == (carnet.Link("setup", None),)
    assert [each.body[:3] for each in notebook.history("Ports")] == ["Use", "The"]
    notebook.remove("Ports")
    assert notebook.search("proxy") == []
    with pytest.raises(carnet.NotFound, match="in the trash"):
        notebook.read("Ports")
    assert notebook.restore("Ports") == note


def test_refusals_have_types_of_their_own(notebook):
    notebook.add("One.", name="Ports")
    with pytest.raises(carnet.Conflict):
        notebook.add("Two.", name="Ports", base_revision=0)
    with pytest.raises(carnet.SecretFound):
        notebook.add(fake_key())


def test_each_call_sees_the_inboxes_and_agents_see_each_write(notebook, session):
    session.drop("a.md", "Text.")
    assert [(note.name, note.author) for note in notebook.list()] == [("a", "claude")]
    notebook.add("Use 8080.", name="Ports")
    assert (session.view / "ports.md").exists()


def test_inside_a_session_it_is_that_agent(session, monkeypatch):
    for name, value in session.environ.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("os.isatty", lambda _: False)
    with carnet.open() as notebook:
        assert notebook.add("Use 8080.").author == "claude"
        with pytest.raises(carnet.Refused, match="too large"):
            notebook.add("x" * 4097)


def test_importing_the_package_loads_no_heavy_library():
    script = "import sys, carnet; carnet.open; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"textual", "click", "detect_secrets", "watchfiles"} & set(loaded.split())

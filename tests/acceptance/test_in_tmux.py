"""The installed program in a real terminal."""

import pytest

from fake_secrets import fake_key
from terminal import Tmux, needs_tmux

pytestmark = needs_tmux


@pytest.fixture
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture
def tmux(user_home, scratch):
    with Tmux(user_home, TMPDIR=str(scratch)) as tmux:
        yield tmux


def files_holding(text, *roots):
    files = (path for root in roots for path in root.rglob("*") if path.is_file())
    return [path for path in files if text.encode() in path.read_bytes()]


def test_a_note_travels_from_one_session_to_the_screen_and_to_another(tmux, tmp_path, user_home, scratch):
    def session(script):
        pane = tmux.open(f"carnet run -- sh -c '{script}'", tmp_path)
        assert pane.wait_for_exit() == 0
        return pane

    assert tmux.open("carnet on", tmp_path).wait_for_exit() == 0
    tui = tmux.open("carnet", tmp_path)
    tui.wait_for("No notes yet")

    session(r'printf "# Ports\n\nThe database is on 5433.\n" > "$CARNET_MEMORY_INBOX/ports.md"')
    tui.wait_for("Ports", "The database is on 5433.", "1 new")
    session(r'printf "# Caches\n\nClear them first.\n" > "$CARNET_MEMORY_INBOX/caches.md"')
    tui.wait_for("Caches", "2 notes")
    tui.type("/datab")
    tui.wait_for("1 of 2 notes", "Ports", without=["Caches"])
    session('cat "$CARNET_MEMORY/MEMORY.md"').wait_for("Ports")

    key = fake_key()
    session(f'echo "Log in with {key}" > "$CARNET_MEMORY_INBOX/key.md"')
    assert key[:20] not in tui.wait_for("quarantine 1", "2/1000")
    tui.press("Enter", "q", "q")
    assert tui.wait_for_exit() == 0
    assert [path.parent.name for path in files_holding(key, user_home, tmp_path, scratch)] == ["quarantine"]


def test_the_demo_plays_its_story_and_leaves_nothing_behind(user_home, tmp_path, scratch):
    # With these settings, a commit that read them would fail.
    (user_home / ".gitconfig").write_text("[commit]\ngpgsign = true\n[gpg]\nprogram = false\n")
    with Tmux(user_home, TMPDIR=str(scratch), CARNET_HOME=str(user_home / "mine")) as tmux:
        demo = tmux.open("carnet demo", tmp_path)
        demo.wait_for("shop-api", "Token refresh races", "quarantine 1", "refused 1", "14/1000")
        assert len(list(scratch.glob("carnet-demo-*"))) == 1
        demo.type("q")
        assert demo.wait_for_exit() == 0
    assert [*user_home.iterdir(), *tmp_path.iterdir(), *scratch.iterdir()] == [user_home / ".gitconfig"]

"""The installed program in a real terminal."""

from pathlib import Path

import pytest

from carnet_tui.views.catalogue import TABS
from commands import Carnet
from fake_secrets import fake_key
from terminal import Pane, Tmux, needs_tmux, wait_until

pytestmark = needs_tmux

# By view: the keys to press in the demo, and what must then be on screen.
TOUR = {
    "tidy": ((), ("to settle", "Its code has changed")),
    "notes": ((), ("Money is whole cents", "Token refresh races")),
    "graph": (("Enter",), ("Payment retries", ": wrote", "──>")),
    "trays": ((), ("Quarantine", "possible secret")),
    "agents": (("b",), ("6 sessions", "would be given now", "src/cart.py:4-6 changed")),
    "storage": ((), ("On disk",)),
    "settings": ((), ("─ Settings",)),
    "rows": (("Enter", "c"), ("Checkout tasks: 2 open",)),
    "skills": ((), ("release", "Promote the same build")),
    "chats": ((), ("A customer was charged twice", "How do we ship")),
}
# What a view must have read before its keys can work.
FIRST = {"graph": ("Most linked",), "agents": ("would be given now",), "rows": ("Checkout tasks: 3 open",)}
MANUAL = Path(__file__).resolve().parents[2] / "docs" / "tui.md"
RECIPES = MANUAL.read_text(encoding="utf-8").split("```tmux\n")[1].split("```")[0]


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


def test_the_demo_fills_every_view_and_leaves_nothing_behind(user_home, tmp_path, scratch):
    # With these settings, a commit that read them would fail.
    (user_home / ".gitconfig").write_text("[commit]\ngpgsign = true\n[gpg]\nprogram = false\n")
    with Tmux(user_home, TMPDIR=str(scratch), CARNET_HOME=str(user_home / "mine")) as tmux:
        demo = tmux.open("carnet demo", tmp_path)
        demo.wait_for("Pushed to an agent", "A command of opencode 2f84 failed", "codex's pitfall")
        demo.wait_for("shop-api", "Token refresh races", "quarantine 1", "refused 1", "14/1000")
        assert len(list(scratch.glob("carnet-demo-*"))) == 1
        for tab in (*TABS[2:], *TABS[:2]):
            keys, texts = TOUR.get(tab.name, ((), ()))
            demo.type(str(tab.digit))
            demo.wait_for(f"{tab.digit} {tab.name.title()}", *FIRST.get(tab.name, ()))
            if keys:
                demo.press(*keys)
            demo.wait_for(*texts)
        demo.type("q")
        assert demo.wait_for_exit() == 0
    assert [*user_home.iterdir(), *tmp_path.iterdir(), *scratch.iterdir()] == [user_home / ".gitconfig"]


def test_the_recipes_give_a_side_pane_a_popup_a_status_line_a_copy_and_a_bell(
    tmux, user_home, tmp_path, scratch
):
    (folder := tmp_path / "my shop").mkdir()
    agent = Carnet.switched_on(folder).session("codex")
    (scratch / "recipes").write_text(RECIPES)
    with Tmux(user_home) as inner:  # Popups and status lines are drawn only for a client.
        inner.open("sh", folder)
        inner.run("set", "-g", "status", "on", ";", "set", "-g", "remain-on-exit", "off")
        inner.run("source-file", scratch / "recipes")
        socket = inner.run("display-message", "-p", "#{socket_path}").strip()
        client = tmux.open(f"env -u TMUX TERM=xterm-256color tmux -u -S {socket} attach", tmp_path)
        client.wait_for("my shop 0/1000")
        tmux.run("set", "-g", "set-clipboard", "on")  # It stands for a terminal that allows OSC 52.

        client.press("C-b", "W")
        client.wait_for("Nothing has happened yet")
        side = Pane(inner, inner.run("display-message", "-p", "#{pane_id}").strip())
        agent.drop("ports.md", "# Ports\n\nIt is 5433.")
        assert max(map(len, side.wait_for("+ Ports", "codex: It is 5433.", "1 new").splitlines())) <= 40

        client.press("C-b", "N")
        client.wait_for("1 Notes", "1 note")
        client.type("Y")
        client.wait_for("Copied the name.")
        assert inner.run("show-buffer") == "Ports"
        wait_until(lambda: tmux.run("show-buffer", check=False) == "Ports")
        client.type("q")
        client.wait_for("my shop 1/1000", without=["1 Notes"])

        inner.run("new-window", "-c", folder, "sh")
        agent.drop("key.md", f"Log in with {fake_key()}")
        wait_until(lambda: "1" in inner.run("list-windows", "-F", "#{window_bell_flag}"))
        client.wait_for("quarantine 1")
        side.type("t")
        side.wait_for("3 Trays")
        side.type("q")
        side.wait_for("1 in quarantine", without=["3 Trays"])

import os
import signal

from chatting import program
from commands import Carnet
from terminal import wait_until

TALKS = """
import chatting
conversation = next((each[13:] for each in sys.argv if each.startswith("--session-id=")), sys.argv[-1])
chatting.claude(conversation, ["Why is \\x1b[31m checkout slow?", "The index."])
pathlib.Path(os.environ["CARNET_MEMORY_INBOX"], "n.md").write_text("# Slow checkout\\n\\nIt is the index.")
"""


def keeping(repo):
    carnet = Carnet.switched_on(repo)
    carnet("config", "keep_chats", "on")
    return carnet


def test_a_run_is_listed_read_searched_resumed_and_cleared(repo, tmp_path):
    carnet = keeping(repo)
    carnet("run", "--", program(tmp_path / "claude", TALKS + "sys.exit(7 * ('--resume' in sys.argv))"))
    [chat] = carnet.json("chat", "list")
    assert (chat["agent"], chat["message_count"], chat["folder"]) == ("claude", 2, str(repo))
    assert carnet.json("show", "Slow checkout")["chat"] == chat["id"]
    assert f"carnet chat show {chat['id']}" in carnet("show", "Slow checkout")
    text = carnet("chat", "show", "--note", "slow checkout")
    assert "Wrote  Slow checkout" in text and "  The index." in text and "\x1b" not in text
    assert [each["excerpt"] for each in carnet.json("chat", "search", "index")] == ["The index."]
    assert carnet.json("chat", "resume", chat["id"], "--dry-run")["command"][-1] == chat["conversation"]
    carnet.run("chat", "resume", chat["id"], status=7)
    page = carnet.json("chat", "show", chat["id"])
    assert len(page["sessions"]) == len(page["messages"]) == 2 and page["notes"] == ["Slow checkout"]
    assert "Only a person" in carnet.session("codex").refuses("chat", "show", chat["id"])
    assert "--yes" in carnet.refuses("chat", "clear")
    assert "no chat ''" in carnet.refuses("chat", "clear", "", "--yes")
    assert carnet.json("chat", "clear", "--yes") == {"cleared": 1}
    assert "`carnet chat list`" in carnet.refuses("chat", "resume", chat["id"])
    assert "cleared" in carnet.refuses("chat", "show", "--note", "Slow checkout")


def test_a_run_whose_launcher_was_killed_is_caught_up(repo, tmp_path):
    carnet = keeping(repo)
    with carnet.start(
        "run", "--", program(tmp_path / "claude", TALKS + "sys.stdin.read()"), stdin=-1
    ) as launcher:
        wait_until(lambda: any(each["running"] for each in carnet.json("chat", "list")), str)
        os.kill(launcher.pid, signal.SIGKILL)
    wait_until(lambda: [each["message_count"] for each in carnet.json("chat", "list")] == [2], str)

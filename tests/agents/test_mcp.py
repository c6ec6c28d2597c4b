import json
import subprocess

import pytest

from commands import Carnet
from fake_secrets import fake_key
from mcp_client import connected
from support import holders, make_repo, settled
from terminal import wait_until


@pytest.fixture
def carnet(repo):
    return Carnet.switched_on(repo)


def test_the_ten_tools_are_described_briefly_and_annotated(carnet):
    with connected(carnet) as client:
        tools = {tool.name: tool for tool in client.tools()}
        assert len(client.handshake.instructions.encode()) <= 2_048
    described = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]
    assert len(tools) == 10 and len(json.dumps(described)) <= 8_000
    reading = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
    assert reading == {"search_memory", "read_memory", "recall_memory", "document_read"}
    assert all("project" in tool.input_schema["properties"] for tool in tools.values())


def test_one_agent_saves_and_another_recalls_and_is_told_what_changes(carnet, repo):
    settled(repo / "src/db.py", "PORT = 5433\n")
    with connected(carnet) as claude, connected(carnet, name="codex-mcp-client") as codex:
        claude("write_memory", name="Ports", text="The database is on 5433.", files=["src/db.py:1"])
        fact = claude("save_memory", fact="Run the linter before pushing.", type="convention")["name"]
        claude("write_memory", name="Queue", text="It is Redis.")
        (note,) = codex("recall_memory", files=[str(repo / "src/db.py")])["notes"]
        assert (note["text"], note["author"]) == ("The database is on 5433.", "claude")
        assert [each["name"] for each in codex("search_memory", query="what about the linter?")["notes"]] == [
            fact
        ]
        revision = codex("read_memory", name="queue")["revision"]

        claude("write_memory", name="Queue", text="It is SQS.")
        claude("forget_memory", name=fact)
        (repo / "src/db.py").write_text("PORT = 6000\n")
        reply = codex("search_memory", query="database")
        assert (reply["notes"], reply["withheld"]) == (
            [],
            [{"name": "Ports", "reason": "src/db.py:1 changed"}],
        )
        assert [
            sum(word in each for each in reply["notices"]) for word in ("stale", "trash", "corrected")
        ] == [1] * 3
        assert "notices" not in codex("search_memory", query="database")
        assert "withheld as stale" in codex.refuses("read_memory", name="Ports")
        assert "Read it again" in codex.refuses(
            "write_memory", name="Queue", text="Kafka", base_revision=revision
        )
    sessions = {each["agent"]: each for each in carnet.json("session", "list")}
    assert (sessions["claude"]["writes"], sessions["codex"]["refusals"]) == (4, 1)
    assert sessions["codex"]["last_read"] and sessions["codex"]["ended"]
    assert carnet.json("show", "Queue")["reads"] == 1


def test_a_refusal_says_how_to_put_it_right_and_repeats_no_secret(carnet, user_home):
    key = fake_key()
    with connected(carnet) as client:
        said = [
            client.refuses("save_memory", fact=f"Log in with {key}"),
            client.refuses("write_memory", name=key, text="Text."),
            client.refuses("document_write", document="Tasks", rows=[{"task": {"with": [key]}}]),
            client.refuses("search_memory", query="x", limit=key),
        ]
        assert "without the value" in said[0] and key not in "".join(said)
        assert "1,200" in client.refuses("save_memory", fact="word " * 241)
        assert "4,096" in client.refuses("write_memory", name="Long", text="word " * 820)
        assert "no such file" in client.refuses("save_memory", fact="A fact.", files="absent.py")
        assert "`query`" in client.refuses("search_memory")
    assert holders(user_home, key) == [] == carnet.names()


def test_it_never_guesses_a_project_and_honours_off_and_private(carnet, tmp_path):
    elsewhere = Carnet(make_repo(tmp_path / "elsewhere"))
    with connected(elsewhere) as client:
        assert "carnet on" in client.refuses("search_memory", query="x")
        client("save_memory", fact="Reached by its name.", project="shop")
        carnet("config", "private", "on")
        assert "private" in client.refuses("recall_memory", project=str(carnet.cwd))
        elsewhere("on")
        wandered = Carnet(carnet.cwd, **elsewhere.session("codex").variables)
        with connected(wandered) as stranger:
            assert "private" in stranger.refuses("recall_memory", project="shop")
        assert client("recall_memory")["notes"] == []
        elsewhere("off")
        assert "is off" in client.refuses("recall_memory")


def test_in_a_session_it_is_that_agent_and_keeps_syncing(carnet):
    agent = carnet.session("reviewer")
    with connected(agent) as client:
        client("save_memory", fact="Written over MCP.")
        agent.drop("file.md", "# Dropped\n\nWritten as a file.")
        wait_until((agent.view / "dropped.md").exists)
    assert {note["author"] for note in carnet.json("list")} == {"reviewer"}
    assert len(carnet.json("session", "list")) == 1


def test_overlapping_calls_all_land_and_replies_stay_bounded(carnet):
    with connected(carnet) as client:
        calls = [client.begin("write_memory", name=f"Note {n}", text=f"topic {n} " * 400) for n in range(30)]
        assert not any(call.result(120).is_error for call in calls)
        assert len(client("search_memory", query="topic", limit=10**6)["notes"]) == 20
        recalled = client("recall_memory", topic="topic")
        assert len(json.dumps(recalled["notes"])) <= 8_100 and recalled["notes"] and recalled["more"]

        ids = client("document_write", document="Tasks", rows=[{"task": "x" * 500}] * 100)["ids"]
        client("document_update", document="tasks", rows=[{"id": ids[0], "status": "Complete"}])
        pages = [client("document_read", document="Tasks", status="open")]
        while pages[-1]["next"]:
            pages.append(client("document_read", document="Tasks", status="open", after=pages[-1]["next"]))
        assert len(pages) > 1 and [row["id"] for page in pages for row in page["rows"]] == ids[1:]
        everything = client("document_read", document="Tasks", status="All")
        assert everything == client("document_read", document="Tasks") and "statuses" not in everything
        nothing = client("document_read", document="Tasks", status="done")
        assert (nothing["rows"], nothing["statuses"]) == ([], ["complete"])
    assert "The statuses are: complete." in carnet("rows", "Tasks", "--status", "done")
    assert len(carnet.names()) == 30


def test_it_writes_only_protocol_and_answers_before_it_exits_on_closed_input(carnet):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "sh", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "save_memory", "arguments": {"fact": "Piped in."}},
        },
        {
            "id": 3,
            "method": "tools/call",
            "params": {"name": "search_memory", "arguments": {"query": "piped"}},
        },
    ]
    server = carnet.start("mcp", stdin=subprocess.PIPE)
    printed, _ = server.communicate(
        "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages), 120
    )
    replies = {reply["id"]: reply["result"] for reply in map(json.loads, printed.splitlines())}
    assert (server.returncode, list(replies)) == (0, [1, 2, 3])
    assert len(replies[3]["structuredContent"]["notes"]) == 1


def test_an_edit_just_before_a_call_is_seen_by_it(repo):
    carnet, code = Carnet.switched_on(repo), repo / "db.py"
    code.write_text("PORT = 1\n")
    carnet("add", "The port is one.", "--name", "Ports", "--files", "db.py")
    with connected(carnet) as call:
        for port in (2, 1, 3, 1, 4):
            code.write_text(f"PORT = {port}\n")
            assert len(call("search_memory", query="port")["notes"]) == (port == 1)

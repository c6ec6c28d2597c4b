import pytest

from carnet.cues import passage
from carnet.cues.model import LONGEST_PASSAGE
from carnet.mcp.tools import ReadMemory, RecallMemory, SearchMemory, WriteMemory
from carnet.notebook import search
from carnet.notebook.book import Book
from carnet.notes import properties
from carnet.notes.parse import parse
from carnet.request.steps import Request
from carnet.serve.briefing import briefing
from commands import Carnet
from support import add

WARNING = "Warning: never run the backfill twice"
CLAUDES = "metadata:\n  node_type: memory\n  originSessionId: 5d1c\n  modified: 2026-01-02T10:00Z"


@pytest.mark.parametrize(
    ("frontmatter", "expected"),
    [
        ("tags: [redis, 'hot path']\naliases:\n  - LRU", ["tags: redis, hot path", "aliases: LRU"]),
        (f"status: open\ntags: a\n{WARNING}", [WARNING, "tags: a", "status: open"]),
        (f"{WARNING}\nAsk ops first", [WARNING, "Ask ops first"]),
        (f"{CLAUDES}\n  severity: high", ["severity: high"]),
        ("metadata: {type: user, tags: [a, b]}", ["tags: a, b"]),
        ("name: Ports\ntitle: ports\ntriggers: [make]\ntags:\ncreated: 2026-01-02 10:00", []),
        ("Session: ends after five minutes", ["Session: ends after five minutes"]),
        ("up: [[Home]]\nnote: >\n  two\n  lines", ["up: [[Home]]", "note: two lines"]),
    ],
)
def test_properties_are_what_the_frontmatter_says_besides_bookkeeping(frontmatter, expected):
    assert properties.lines(parse(f"---\n{frontmatter}\n---\nText.", "x").content) == expected


def test_tags_and_aliases_count_as_a_name_and_other_keys_as_text(book, repo):
    add(book, "Mention", "---\nstore: redis\n---\nNew keys.")
    add(book, "Eviction", f"---\ntags: [redis]\naliases: [LRU]\n{CLAUDES}\n---\nOld keys go first.")
    found = {q: [note.name for note in search.search(book, q)] for q in ("redis", "lru", "5d1c", "tags")}
    assert found == {"redis": ["Eviction", "Mention"], "lru": ["Eviction"], "5d1c": [], "tags": []}
    carnet = Carnet(repo, CARNET_HOME=str(book.home.root))
    assert [note["name"] for note in carnet.json("list", "--where", "lru")] == ["Eviction"]
    shown = carnet.run("show", "Eviction").stdout
    assert "tags: redis\naliases: LRU\n\nOld keys" in shown
    assert "redis" not in briefing(book).text


def test_every_tool_gives_back_a_warning_between_opening_rules(book, session):
    with Book(book.home, book.project, session.actor) as opened:
        agent = Request(opened)
        WriteMemory(name="Backfill", text=f"---\n{WARNING}\n---\nStart it from the ops box.").run(agent)
        replies = [
            ReadMemory(name="Backfill").run(agent),
            *SearchMemory(query="twice").run(agent)["notes"],
            *RecallMemory(topic="backfill").run(agent)["notes"],
        ]
    assert [reply["properties"] for reply in replies] == [[WARNING]] * 3


def test_a_push_leads_with_a_warning_and_gives_tags_only_spare_room():
    short, long = (parse(f"---\ntags: [ops]\n{WARNING}\n---\n{'Go on. ' * n}", "x").content for n in (1, 200))
    assert passage.around(short, "") == f"{WARNING} — Go on. (tags: ops)"
    pushed = passage.around(long, "")
    assert pushed.startswith(WARNING) and "tags" not in pushed and len(pushed) <= LONGEST_PASSAGE

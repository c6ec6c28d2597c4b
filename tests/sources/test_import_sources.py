"""Every kind of store, and that nothing in one is passed over in silence."""

import json
import os

import pytest

from carnet.notebook import trash
from carnet.notes import triggers
from carnet.sources.importers import stores
from carnet.sources.importers.claude_stores import encode
from fake_secrets import fake_key
from support import bodies, history_of, holders, settled, snapshot, switched_on

BUILD = "## Build\n- Use `make fast`; plain `make` rebuilds the vendored code.\n"
TESTS = "## Tests\n- The mail tests need TZ=UTC.\n"


def take(book, path):
    return stores.take(book, stores.survey(book, [stores.at(path)]))


def reasons(results, verdict="left_out"):
    return {each.place: each.reason for each in results if each.verdict == verdict}


@pytest.fixture
def memory(book, tmp_path):
    def memory(*sections):
        settled(tmp_path / "old/MEMORY.md", "\n".join(["# Project memory\n", *sections]))
        return take(book, tmp_path / "old")

    return memory


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_knowledge_in_memory_md_becomes_a_note_a_section(book, tmp_path, encoding):
    text = f"# Project memory\n\n{BUILD}\n```sh\n# no heading\n```\n### Why\nIt is slow.\n\n{TESTS}"
    (tmp_path / "MEMORY.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert reasons(take(book, tmp_path / "MEMORY.md")) == {}
    assert set(bodies(book)) == {"Build", "Tests"}
    assert bodies(book)["Build"].endswith("# no heading\n```\n### Why\nIt is slow.")


@pytest.mark.parametrize(
    "index",
    [
        "## Notes\n- [Ports](ports.md) — which is which,\n  and why\n<!-- one line each -->",
        "1. **[Ports](./ports.md)**: which is which\n- [[ports]]\n- Networking: [ports](ports.md)",
        "| File | About |\n|---|---|\n| [Ports](ports.md) | which is which |",
    ],
)
def test_an_index_is_named_as_left_out_and_knowledge_beside_it_is_kept(book, memory, index):
    assert reasons(memory(index)) == {"MEMORY.md": "only an index of other notes"}
    assert bodies(book) == {}
    fact = "- Always use pnpm, see [tools](tools.md)\n- `docs/PLAN.md` — what comes next"
    assert reasons(memory(index, "## Rules", index.removeprefix("## Notes"), fact)) == {
        "MEMORY.md": "its index of other notes"
    }
    assert list(bodies(book)) == ["Rules"] and bodies(book)["Rules"].endswith(fact)
    assert "ports" not in bodies(book)["Rules"]


def test_sections_that_are_moved_edited_or_renamed_stay_the_same_notes(book, memory):
    first, second = "## Misc\nThe queue is one table.\n", "## Misc\nLogs rotate at noon.\n"
    memory(BUILD, TESTS, first, second)
    assert {each.verdict for each in memory(second, TESTS, first, BUILD)} == {"unchanged"}
    renamed = BUILD.replace("Build", "Compiling") + "Always.\n"
    memory(second + "Daily.\n", "## Tests\nAll new.\n", first + "Polled.\n", renamed)
    assert set(bodies(book)) == {"Compiling", "Tests", "Misc", "Misc 2"}
    assert history_of(book, "Tests") == ["- The mail tests need TZ=UTC.", "All new."]
    assert bodies(book)["Misc 2"] == "Logs rotate at noon.\nDaily."
    memory("## Compiling\nUse ninja.\n", "## Deploy\nOn Tuesdays.\n")
    assert len(bodies(book)) == 5 and bodies(book)["Compiling"] == "Use ninja."


def test_a_section_deleted_here_stays_deleted(book, memory):
    memory(BUILD)
    trash.remove(book, book.notes())
    memory(TESTS, BUILD + "More.\n")
    assert list(bodies(book)) == ["Tests"]


def test_a_secret_holds_back_only_its_section(book, memory):
    key = fake_key()
    results = memory(BUILD, f"## Mail\nThe key is {key}\n")
    ((place, reason),) = reasons(results, "held_back").items()
    assert place == "MEMORY.md (from line 6)" and "line 7" in reason
    assert list(bodies(book)) == ["Build"] and holders(book.home.root, key) == [] and key not in repr(results)


def test_whatever_is_no_note_is_named_with_its_reason(book, tmp_path):
    vault = tmp_path / "vault"
    for name in ("a.md", "img/a.png", ".obsidian/app.json", "ALL-NOTES.md", f"{fake_key()}.txt"):
        settled(vault / name, "Text.")
    (vault / "loop").symlink_to(vault)
    assert reasons(take(book, vault)) == {
        "img/a.png": "not markdown",
        "(name withheld)": "not markdown",
        ".obsidian/": "hidden",
        "ALL-NOTES.md": "a list that Carnet wrote",
        "loop/": "a symbolic link",
    }


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        ("src/**/*.ts", ("src/**/*.ts",)),
        ("*.{ts,tsx},Makefile, **/*", ("*.ts", "*.tsx", "Makefile")),
        ('["app/[id]/*.js", "!old/**"]', ("app/[id]/*.js",)),
        ("\n  - 'a/*.py'\n  - b/*.py # tests", ("a/*.py", "b/*.py")),
        ("", ()),
    ],
)
def test_a_cursor_rules_globs_become_triggers(book, tmp_path, globs, expected):
    settled(tmp_path / "rules/style.mdc", f"---\nglobs: {globs}\nalwaysApply: false\n---\nReturn early.")
    take(book, tmp_path / "rules")
    assert [triggers.of(book.content(note)) for note in book.notes()] == [expected]
    assert [each.verdict for each in take(book, tmp_path / "rules")] == ["unchanged"]


def test_an_entity_of_server_memory_is_a_note_with_its_relations_as_links(book, tmp_path):
    records = [
        {"type": "relation", "from": "API", "to": "Queue", "relationType": "writes_to"},
        {"type": "entity", "name": "API", "entityType": "service", "observations": ["On port 8100."]},
        {"type": "entity", "name": "Queue", "entityType": "table", "observations": ["Polled."]},
    ]
    settled(tmp_path / "memory.jsonl", "\n".join([*map(json.dumps, records), '{"type": "ent']))
    assert "line 4" in reasons(take(book, tmp_path / "memory.jsonl"))["memory.jsonl"]
    assert bodies(book) == {"API": "- On port 8100.\n\n- writes_to [[Queue]]", "Queue": "- Polled."}


def codex_block(name, cwd):
    head = f"# Task Group: {name}\nscope: About {name}.\napplies_to: cwd={cwd}; reuse_rule=safe\n"
    return f"{head}\n### rollout_summary_files\n- a.md\n\n## Reusable knowledge\n- A fact.\n"


def test_every_tools_store_is_found_and_only_this_projects_notes_are_taken(book, user_home):
    project, gemini = book.actor.checkout, user_home / ".gemini"
    blocks = [
        ("Mine", project / "api"),
        ("Both", f"/other and cwd=$HOME/{os.path.relpath(project, user_home)}"),
        ("Near", f"{project} old"),
    ]
    files = {
        user_home / f".claude/projects/{encode(project)}/memory/MEMORY.md": BUILD,
        user_home / ".claude/agent-memory/reviewer/everywhere.md": "Text.",
        user_home / ".codex/memories/MEMORY.md": "\n".join(codex_block(*each) for each in blocks),
        user_home / ".codex/memories/raw_memories.md": "Of all projects.",
        gemini / "projects.json": json.dumps({"projects": {str(project): "shop", "/other": "other"}}),
        gemini / "tmp/shop/memory/slug.md": "Text.",
        gemini / "tmp/other/memory/theirs.md": "Text.",
        project / "GEMINI.md": "Be brief.\n\n## Gemini Added Memories\n- One fact\n- Another fact\n---",
        project / ".serena/memories/topic/serena.md": "Text.",
        project / ".cursor/rules/rule.mdc": "Text.",
        project / "memory-bank/progress.md": "Text.",
    }
    for path, text in files.items():
        settled(path, text)
    before = snapshot(user_home / ".codex"), snapshot(gemini)
    found = stores.find(book, os.environ)
    assert [store.notes for store in stores.of_kinds(found)] == [1]
    results = stores.take(book, stores.survey(book, found))
    assert {note.name: note.author for note in book.notes()} == {
        **dict.fromkeys(["Build", "everywhere"], "claude"),
        **dict.fromkeys(["Mine", "Both"], "codex"),
        **dict.fromkeys(["slug", "One fact", "Another fact"], "gemini"),
        "serena": "serena",
        "rule": "cursor",
        "progress": "memory-bank",
    }
    assert bodies(book)["Another fact"] == "Another fact"
    assert set(reasons(results)) == {"MEMORY.md", "raw_memories.md", "GEMINI.md"}
    assert {each.verdict for each in take(book, user_home / ".codex/memories")} == {"unchanged", "left_out"}
    assert (snapshot(user_home / ".codex"), snapshot(gemini)) == before


def take_gemini(book):
    return stores.take(book, stores.survey(book, stores.of_kinds(stores.find(book, os.environ), ["gemini"])))


@pytest.mark.parametrize("heading", ["Gemini Added Memories", "📌 Gemini added memories:"])
@pytest.mark.parametrize("file", ["GEMINI.md", ".gemini/GEMINI.md"])
def test_geminis_memories_that_were_sorted_under_subheadings_are_taken(book, file, heading):
    planned = "- Gift cards\n\n#### Later\n- Refunds"
    text = f"## {heading}\n- One fact\n\n### Not built yet\n{planned}\n\n## Style\n### Tone\nBe brief.\n"
    path = book.actor.checkout / file
    settled(path, text)
    assert reasons(take_gemini(book)) == {"GEMINI.md": 'instructions outside "Gemini Added Memories"'}
    assert bodies(book) == {"One fact": "One fact", "Not built yet": planned}
    settled(path, text.replace("- Refunds", "- Refunds\n- Coupons"))
    take_gemini(book)
    assert bodies(book) == {"One fact": "One fact", "Not built yet": f"{planned}\n- Coupons"}


def test_an_instruction_to_gemini_that_is_only_a_heading_is_named_as_left_out(book):
    settled(
        book.actor.checkout / "GEMINI.md",
        "## Gemini Added Memories\n- One fact\n## Never deploy on Fridays\n",
    )
    assert list(reasons(take_gemini(book))) == ["GEMINI.md"]


def test_geminis_file_for_all_projects_is_not_taken_for_that_of_a_dotfiles_repository(book, user_home):
    settled(book.actor.checkout / ".gemini/GEMINI.md", "## Gemini Added Memories\n- One fact\n")
    (user_home / ".gemini").symlink_to(book.actor.checkout / ".gemini")
    assert [store.all_projects for store in stores.find(book, os.environ)] == [True]


def test_geminis_memory_folder_gives_no_unapproved_skill_and_no_note_twice(book, user_home):
    gemini = user_home / ".gemini"
    settled(gemini / "projects.json", json.dumps({"projects": {str(book.actor.checkout): "shop"}}))
    facts = "## Gemini Added Memories\n- One fact\n- Another fact\n"
    settled(gemini / "tmp/shop/memory/GEMINI.md", f"{facts}\n{BUILD}")
    settled(gemini / "tmp/shop/memory/skills/release/SKILL.md", "---\nname: release\n---\nPush the tag.")
    settled(gemini / "tmp/shop/memory/team/skills/review.md", "Ana reviews the SQL.")
    assert list(reasons(take_gemini(book))) == ["skills/"]
    assert set(bodies(book)) == {"Gemini Added Memories", "review"}
    by_path = stores.take(book, stores.survey(book, [stores.at(gemini / "tmp/shop/memory")]))
    assert {each.file: each.verdict for each in by_path}["GEMINI.md"] == "unchanged"
    assert {each.verdict for each in take_gemini(book)} == {"unchanged", "left_out"}


def test_a_link_in_the_repository_cannot_bring_in_a_folder_outside_it(book, tmp_path):
    settled(tmp_path / "private/diary.md", "Text.")
    (book.actor.checkout / "memory-bank").symlink_to(tmp_path / "private")
    assert [store.importable for store in stores.find(book, os.environ)] == [False]


def test_a_store_that_fits_two_projects_is_not_taken_and_both_are_named(home, tmp_path, user_home):
    news, drafts = tmp_path / "新聞", tmp_path / "暫存"
    news.mkdir(), drafts.mkdir()
    store = user_home / ".claude/projects" / encode(news)
    settled(store / "memory/fact.md", "# Print run\nThe print run starts at four.")
    with switched_on(home, news) as first, switched_on(home, drafts) as second:
        (offered,), candidates = stores.unanswered(second, os.environ)
        assert (offered.importable, candidates) == (False, [])
        assert str(news) in offered.reason and str(drafts) in offered.reason
        settled(store / "s.jsonl", json.dumps({"sessionId": "s", "cwd": str(news)}))
        assert [each.importable for each in stores.find(first, os.environ)] == [True]


def test_progress_runs_once_over_several_stores_and_the_index(book, tmp_path):
    for name in ("a/1", "a/2", "b/3"):
        settled(tmp_path / f"{name}.md", f"Text {name}.")
    read, taken = [], []
    found = stores.survey(
        book, [stores.at(tmp_path / "a"), stores.at(tmp_path / "b")], lambda *n: read.append(n)
    )
    stores.take(book, found, progress=lambda *n: taken.append(n))
    assert read == [(1, 3), (2, 3), (3, 3)] and taken == sorted(taken) and taken[-1] == (3, 3)


def test_a_heading_with_nothing_under_it_is_kept_or_named(book, memory):
    results = memory("## Never migrate on Fridays", BUILD + "### Use pnpm, never npm", f"## {fake_key()}")
    assert reasons(results) == {"MEMORY.md": "a heading with no text under it: line 3 and 1 more"}
    assert bodies(book)["Build"].endswith("### Use pnpm, never npm")


def test_a_sentence_that_starts_with_a_link_is_no_entry_of_the_index(book, memory, tmp_path):
    settled(tmp_path / "old/plan.md", "What comes next.")
    facts = "- `plan.md` must stay under 50 lines\n- [[Postgres]] needs version 16"
    memory("## Rules", facts, "- `plan.md` - the plan")
    assert bodies(book)["Rules"] == facts


def test_keys_that_server_memory_does_not_write_are_named(book, tmp_path):
    entity = {"type": "entity", "name": "Api", "observations": ["On 8100."], "warning": "Never restart it."}
    settled(tmp_path / "memory.jsonl", json.dumps(entity))
    assert reasons(take(book, tmp_path / "memory.jsonl")) == {
        "memory.jsonl": "keys that server-memory does not write: line 1"
    }


def test_codexs_block_for_a_folder_whose_name_starts_like_ours_is_not_taken(book, repo, user_home):
    other = repo.with_name(f"{repo.name} (client)")
    other.mkdir()
    block = f"# Task Group: Theirs\napplies_to: cwd={other}; reuse_rule=any\n\nTheir fact."
    settled(user_home / ".codex/memories/MEMORY.md", block)
    assert stores.find(book, os.environ) == []


def test_cursors_rules_are_found_in_subfolders_that_git_does_not_ignore(book, repo):
    settled(repo / ".gitignore", "vendor/")
    for folder in (".", "apps/web", "vendor/theirs"):
        settled(repo / folder / ".cursor/rules/style.mdc", "Return early.")
    found = [store.path for store in stores.find(book, os.environ)]
    assert found == [repo / ".cursor/rules", repo / "apps/web/.cursor/rules"]


def test_a_source_path_does_not_follow_from_where_the_folder_lies(book, tmp_path):
    settled(tmp_path / "old/ports.md", "The API is on 8100.")
    (tmp_path / "second").mkdir()
    with switched_on(book.home, tmp_path / "second") as second:
        for each in (book, second, book):
            take(each, tmp_path / "old")
        (ours,), (theirs,) = (each.ledger.notes.named("ports").paths for each in (book, second))
    assert ours != theirs and ours.endswith("/ports")


def test_frontmatter_that_goes_into_no_note_is_named(book, tmp_path):
    path = settled(tmp_path / "MEMORY.md", "---\nWarning: never run it twice\n---\n")
    assert reasons(take(book, path)) == {"MEMORY.md": "frontmatter with no text to go with it"}

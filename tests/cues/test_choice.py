"""Which notes a cue brings, in a small notebook."""

import pytest

from carnet.cues import by_words, choice, index
from carnet.cues.model import Cue
from carnet.notebook import erase, lookup, trash
from carnet.store import disk
from support import add, commit, git, holders

NOTES = {
    "Pool size": "`src/db.py` opens one connection for each worker. Raising the pool exhausts the proxy.",
    "Release steps": "Tag, then wait for the pipeline.\n\nLast time we touched src/db.py, src/api.py, "
    "src/cli.py and README.md, and ran `git status` and `just lint` afterwards.",
    "Scoped lint": "Never run `just lint` for a change to documents: it takes ten minutes.",
    "Use pnpm, not npm": "The lock file is pnpm's.",
    "Stage by name": "Avoid `git add -A`, which sweeps up the editor's files.",
    "Sandbox socket": "The suite needs the sandbox.\n\nWithout it you get "
    '"could not bind socket /tmp/run-81/a.sock: address family refused (code 97)". Run `make sandbox` first.',
    "Traps are not dead code": "shellcheck reports SC2317 for each trap handler. Leave them in.",
    "Invoice rounding": "Invoice totals use banker's rounding, because the ledger export rejects half cents.",
}


@pytest.fixture
def notes(book):
    for name, text in NOTES.items():
        add(book, name, text)
    return book


def chosen(book, *cue):
    return [(match.note.name, match.on) for match in choice.choose(book, Cue(*cue))]


def test_a_file_brings_the_note_about_it_and_not_one_that_names_it_in_passing(notes):
    assert chosen(notes, "file", "src/db.py") == [("Pool size", "src/db.py")]
    for other in ("src/api.py", "README.md", "vendor/db.py"):
        assert chosen(notes, "file", other) == []


def test_a_class_in_a_notes_name_stands_for_its_file(book):
    add(book, "RetryQueue drops the oldest job", "It holds a hundred.")
    assert chosen(book, "file", "app/RetryQueue.kt") == [
        ("RetryQueue drops the oldest job", "app/RetryQueue.kt")
    ]


def test_the_only_note_on_a_file_needs_to_name_it_less_often(book):
    text = "Mail goes out at night.\n\nSee src/a.py. src/outbox.py holds it, and src/outbox.py retries."
    add(book, "Night mail", text)
    assert chosen(book, "file", "src/outbox.py") == [("Night mail", "src/outbox.py")]
    assert chosen(book, "file", "src/a.py") == []
    add(book, "Tidying", "We renamed things.\n\nAmong them were src/outbox.py and src/d.py.")
    assert chosen(book, "file", "src/outbox.py") == []


def test_an_anchored_note_comes_first_until_it_is_stale(book, repo):
    (repo / "db.py").write_text("POOL = 4\n")
    commit(repo)
    add(book, "Anchored", "Four is the proxy's limit.", files=["db.py:1"], triggers=["too many clients"])
    add(book, "About db.py", "It is generated.")
    assert chosen(book, "file", "db.py") == [("Anchored", "db.py"), ("About db.py", "db.py")]
    (repo / "db.py").write_text("import os\n")
    assert chosen(book, "file", "db.py") == [("About db.py", "db.py")]
    assert chosen(book, "failure", "FATAL: too many clients") == []


def test_a_note_from_unmerged_work_comes_last(book, repo):
    add(book, "Here", "Never run `just lint` on documents.")
    git(repo, "checkout", "-q", "-b", "other")
    (repo / "new.txt").write_text("new\n")
    commit(repo)
    add(book, "There", "It is slow.", triggers=["just lint"])
    git(repo, "checkout", "-q", "-")
    assert [name for name, _ in chosen(book, "command", "just lint")] == ["Here", "There"]


@pytest.mark.parametrize(
    "line",
    [
        "just lint",
        "cd docs && CI=1 timeout 60 just lint 2>&1 | tail -5",
        "bash -lc 'just lint'",
        "cat > a.txt <<'END'\nit's text\nEND\njust lint",
        "for each in a b; do /usr/bin/just lint; done",
    ],
)
def test_a_command_is_found_wherever_the_line_runs_it(notes, line):
    assert chosen(notes, "command", line) == [("Scoped lint", "just lint")]


@pytest.mark.parametrize(
    "line",
    [
        "ls",
        "git status",
        "just test",
        "git add src/a.py",
        "pnpm install",
        "echo 'just lint'",
        'git commit -m "Drop it; just lint less"',
        "cat > a.sh <<END\njust lint\nEND",
        "",
        "'\"$(((<<",
    ],
)
def test_other_commands_bring_nothing(notes, line):
    assert chosen(notes, "command", line) == []


def test_a_rule_against_an_option_or_a_tool_meets_its_command(notes):
    assert chosen(notes, "command", "git -C web add -A") == [("Stage by name", "git add -A")]
    assert chosen(notes, "command", "npm install left-pad") == [("Use pnpm, not npm", "npm")]


def test_a_warning_is_for_every_command_of_its_list(book):
    text = "Staging is shared.\n\nNever run `make wipe`, `make reseed` or `make rotate`. We use `make docs`."
    add(book, "Shared staging", text)
    for command in ("make wipe", "make reseed", "make rotate"):
        assert chosen(book, "command", command) == [("Shared staging", command)]
    assert chosen(book, "command", "make docs") == []


@pytest.mark.parametrize("advice", ["```\nmake reseed\n```", "`make reseed` is what we use."])
def test_a_warning_does_not_reach_the_next_paragraph(book, advice):
    add(book, "Shared staging", f"Staging is shared.\n\nNever use `make wipe`\n\n{advice}")
    assert chosen(book, "command", "make reseed") == []


def test_an_everyday_command_brings_the_note_whose_heading_has_its_option(book):
    add(book, "Slow history", "Ask for a range.", description="`git log --follow` reads the whole monorepo")
    assert chosen(book, "command", "git log --follow src/a.py") == [("Slow history", "git log --follow")]
    assert chosen(book, "command", "git log src/a.py") == []
    add(book, "Recipes", "They are plain shell.", description="each one opens with set -e")
    assert chosen(book, "command", "set -euo pipefail; ls") == []


def test_a_command_brings_a_note_that_describes_it_without_quoting_it(book):
    add(book, "Truncate with cascade empties the invoices too", "They refer to customers.")
    name = "Truncate with cascade empties the invoices too"
    assert chosen(book, "command", "psql -c 'TRUNCATE customers CASCADE'") == [(name, name)]
    for line in (
        "psql -c 'SELECT 1 FROM customers'",
        "git commit -qm 'Truncate customers with cascade'",
        "gh pr create -t 'Truncate customers with cascade'",
        "pytest tests/customers/truncate_cascade.py",
        "grep 'TRUNCATE customers CASCADE' seed.sql",
        "just truncate:cascade",
    ):
        assert chosen(book, "command", line) == []


def test_words_that_every_run_of_the_tests_has_bring_nothing(book):
    add(book, "Windows baseline", "On Windows, `pnpm vitest run` had thirty red tests last spring.")
    add(book, "Package names", "They differ.", description="`pnpm --filter` takes the published name")
    assert chosen(book, "command", "pnpm vitest run a.test.ts") == []
    assert chosen(book, "command", "pnpm --filter web typecheck") == []
    add(book, "Waves", "Each wave of `shopctl jobs run` waits for the last one.")
    assert chosen(book, "command", "shopctl jobs run --all") == [("Waves", "shopctl jobs run")]


def test_go_run_counts_as_the_program_that_it_runs(book):
    add(book, "Seeding", "Never run `shopctl seed` twice.")
    assert chosen(book, "command", "go run ./cmd/shopctl seed") == [("Seeding", "shopctl seed")]


def test_a_long_option_in_an_error_counts_as_an_identifier(book):
    add(book, "Deploy passes --dry-run on to helm", "Put it before the subcommand.")
    output = (
        "Error: unknown flag: --dry-run\nRun helm with no arguments for usage, or see the chart's manual."
    )
    assert chosen(book, "failure", output, "./deploy web") == [
        ("Deploy passes --dry-run on to helm", "--dry-run")
    ]


def test_a_hyphenated_name_in_a_command_counts_as_an_identifier(book):
    add(
        book,
        "Imports",
        "Do it by hand.",
        description="In this version no-duplicate-imports has no eslint fix",
    )
    line = "npx eslint --rule 'no-duplicate-imports: error' src"
    assert chosen(book, "command", line) == [("Imports", "no-duplicate-imports")]
    assert chosen(book, "command", "npx eslint --rule 'no-unused-vars: error' src") == []


def test_the_address_in_a_quoted_error_tells_it_from_another(book):
    add(book, "Health", "It gives `404 Not Found /api/internal/healthz/` until the worker is up.")
    add(book, "Billing", "Without the proxy: `cannot find module example.org/acme/billing-sdk/v2`.")
    assert [name for name, _ in chosen(book, "failure", "curl: 404 Not Found /api/internal/healthz/")] == [
        "Health"
    ]
    assert chosen(book, "failure", "cannot find module providing package example.net/x/sync/errgroup") == []


def test_a_path_in_a_quote_that_is_no_error_counts_as_one_word(book):
    add(
        book,
        "Scratch modules",
        "Give each `require example.org/acme/web-shop-core v0.0.0` and a replace line.",
    )
    output = '# example.org/acme/web-shop-core/mail\nmail/send.go:7:2: "sort" imported and not used'
    assert chosen(book, "failure", output, "go build ./...") == []


def test_the_folders_that_every_error_of_a_project_has_bring_nothing(book):
    add(book, "Two test packages", "One imports `example.org/AcmeCorp/web-shop/internal/cart`.")
    output = "--- FAIL: TestMode\nFAIL\texample.org/AcmeCorp/web-shop/internal/mail\t0.1s"
    assert chosen(book, "failure", output, "go test ./...") == []


def test_an_error_is_known_though_its_paths_and_numbers_differ(notes):
    error = "\x1b[31mE  could not bind socket /tmp/run-7/b.sock: address family refused (code 13)\x1b[0m\n"
    progress = "collecting module 17\n" * 20_000
    for output in (error, progress + error, f"{progress}Error: {error}{progress}"):
        (match,) = choice.choose(notes, Cue("failure", output, "pytest"))
        assert match.note.name == "Sandbox socket"
        assert match.on.startswith("could not bind socket /tmp/run-81/a.sock")
        assert "make sandbox" in match.passage


def test_an_error_code_brings_its_note(notes):
    output = "In a.sh line 3:\n  ^-- SC2317 (info): Command appears to be unreachable."
    assert chosen(notes, "failure", output, "shellcheck a.sh") == [("Traps are not dead code", "SC2317")]


def test_the_words_that_all_errors_have_bring_nothing(book):
    add(book, "Missing cargo", "Hooks say `cargo: command not found` or `No such file or directory`.")
    assert chosen(book, "failure", "sh: jq: command not found", "jq .") == []
    assert chosen(book, "failure", "cat: a.txt: No such file or directory", "cat a.txt") == []
    assert chosen(book, "failure", "sh: 4: cargo: command not found", "just lint") == [
        ("Missing cargo", "cargo: command not found")
    ]


def test_a_prompt_brings_only_a_note_that_clearly_bears_on_it(notes):
    assert chosen(notes, "prompt", "why is the rounding of invoice totals off by a cent?") == [
        ("Invoice rounding", "")
    ]
    for prompt in (
        "yes",
        "",
        "run the tests again and fix what fails",
        "add a dark mode toggle to the invoice page",
    ):
        assert chosen(notes, "prompt", prompt) == []


def test_a_note_far_ahead_of_the_others_needs_fewer_of_a_prompts_words(book):
    prompt = "customers in Lisbon report blurry thumbnails after uploading portrait photos from tablets"
    add(book, "Thumbnails", "They are made at night.\n\nPortrait ones come out blurry.")
    assert chosen(book, "prompt", prompt) == [("Thumbnails", "")]
    add(book, "Tablets", "They get the wide layout.\n\nCustomers in Lisbon asked for it.")
    assert chosen(book, "prompt", prompt) == []


def test_a_prompt_must_share_a_word_with_the_notes_heading(book):
    text = "Portrait thumbnails come out blurry."
    add(book, "Tuesday", text, description="A diary")
    add(book, "Thumbnails", text, description="A diary")
    assert chosen(book, "prompt", "blurry portrait thumbnails") == [("Thumbnails", "")]
    trash.remove(book, [lookup.named(book, "Thumbnails")])
    assert chosen(book, "prompt", "blurry portrait thumbnails") == []


def test_an_identifier_in_a_prompt_brings_the_note_that_opens_with_it(book):
    add(book, "Two clocks", "`paid_at` is the bank's time, in TypeScript too.", description="A ruling")
    assert chosen(book, "prompt", "can we drop paid_at from the bank table?") == [("Two clocks", "")]
    assert chosen(book, "prompt", "port it to TypeScript") == []


def test_a_note_of_two_hundred_different_words_counts_like_a_short_one(book):
    filler = " ".join(f"item{number}x" for number in range(200))
    for name, more in (("Short", ""), ("Long", filler)):
        add(book, name, f"On pictures.\n\nPortrait thumbnails come out blurry. {more}")
    short, long = by_words.overlaps(index.of(book), "blurry portrait thumbnails").values()
    assert short.score == long.score > 0


@pytest.mark.parametrize(
    ("trigger", "kind", "meets", "misses"),
    [
        ("migrations/**/*.sql", "file", "migrations/2026/a.sql", "docs/migrations/a.sql"),
        ("*.proto", "file", "api/v1/user.proto", "api/proto/user.go"),
        ("app/[id]/", "file", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("Dockerfile", "file", "web/Dockerfile", "web/Dockerfile.md"),
        ("*a*a*a*a*a*a*a*a*a*a*a*b", "file", "a" * 200 + "b", "a" * 200),
        ("git status", "command", "cd a; git status -s", "git stash"),
        ("terraform apply -auto-approve", "command", "terraform apply x -auto-approve", "terraform apply"),
        ("make deploy-*", "command", "make deploy-eu", "make deploy"),
        ("lock 41 held by /srv/a.pid", "failure", "E: Lock 9 held by /tmp/b.pid", "lock released"),
        ("table <name> is full", "failure", "table users is full", "table users is empty"),
        ("exit 137", "failure", "died: exit 137", "died: exit 1"),
        ("E.*T", "failure", None, "ERROR: TIMEOUT"),
        ("数据库已锁定", "failure", "错误：数据库已锁定。", "错误：数据丢失"),
        ("**", "file", None, "a.py"),
    ],
)
def test_a_trigger_meets_its_cue_and_no_other(book, trigger, kind, meets, misses):
    add(book, "Mind", "Ask Ada.", triggers=[trigger])
    assert chosen(book, kind, misses) == []
    if meets:
        assert chosen(book, kind, meets) == [("Mind", trigger)]


def test_a_trigger_wins_over_prose(notes):
    add(notes, "Mind", "Ask Ada.", triggers=["just lint"])
    assert [name for name, _ in chosen(notes, "command", "just lint")] == ["Mind", "Scoped lint"]


def test_the_passage_of_a_long_note_is_its_description_and_the_part_that_matched(book):
    filler = "Much else is said here.\n" * 40
    text = f"{filler}Never run `make reset` twice.\nRestore the seed instead.\n{filler}"
    add(book, "Seeds", text, description="Looking after the seed data")
    (match,) = choice.choose(book, Cue("command", "make reset"))
    assert match.passage.startswith(
        "Looking after the seed data — …Never run `make reset` twice. Restore the"
    )
    assert len(match.passage) <= 450


def test_the_choice_follows_edits_and_removals_while_the_project_is_locked(notes):
    choice.prepare(notes)
    add(notes, "Scoped lint", "Never run `just check` on documents.")
    trash.remove(notes, [lookup.named(notes, "Pool size")])
    notes.timeout = 0.01
    with disk.locked(notes.layout.lock, 1):
        assert chosen(notes, "command", "just lint") == chosen(notes, "file", "src/db.py") == []
        assert chosen(notes, "command", "just check") == [("Scoped lint", "just check")]


def test_another_process_reads_the_stored_profiles_and_erasing_removes_them(notes, home, monkeypatch):
    choice.prepare(notes)
    with notes.reopen() as other, monkeypatch.context() as patch:
        patch.delattr(index.profile, "of")
        assert chosen(other, "command", "just lint") == [("Scoped lint", "just lint")]
    erase.purge(notes, [lookup.named(notes, "Traps are not dead code")])
    choice.prepare(notes)
    assert holders(home.root, "SC2317") == []


def test_news_counts_any_note_that_names_a_file(notes):
    found = choice.is_about(notes, lookup.notes(notes), ["src/other.py", "src/api.py"])
    assert [(match.note.name, match.on) for match in found] == [("Release steps", "src/api.py")]

"""Which notes a cue brings, in a small notebook."""

import pytest

from carnet.cues import by_prompt, choice, fitted, index, profile
from carnet.cues.model import Cue
from carnet.notebook import erase, lookup, trash, vectors
from carnet.search.meaning import switch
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
FILLER = "Much else is said here.\n" * 40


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


def test_a_file_that_a_note_names_once_in_its_body_must_be_in_its_heading_too(book):
    text = "Mail goes out at night.\n\nSee src/a.py. src/outbox.py holds it, and src/outbox.py retries."
    add(book, "Night mail", text)
    assert chosen(book, "file", "src/outbox.py") == [("Night mail", "src/outbox.py")]
    assert chosen(book, "file", "src/a.py") == []
    for name in ("Tidying", "The ledger rounds down"):
        add(book, name, "We looked at the totals.\n\nThey come from src/ledger.py.")
    assert chosen(book, "file", "src/ledger.py") == [("The ledger rounds down", "src/ledger.py")]


def test_a_note_that_does_not_name_a_file_is_not_about_it(book):
    add(book, "Retry queue", "The retry queue holds a hundred jobs.")
    assert chosen(book, "file", "src/retry_queue.py") == []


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
    text = "Never run `make wipe`, `make reseed` or `make rotate`. We use `make docs`."
    add(book, "Shared staging", f"{FILLER}\n{text}")
    for command in ("make wipe", "make reseed", "make rotate"):
        assert chosen(book, "command", command) == [("Shared staging", command)]
    assert chosen(book, "command", "make docs") == []


@pytest.mark.parametrize("advice", ["```\nmake reseed\n```", "`make reseed` is what we use."])
def test_a_warning_does_not_reach_the_next_paragraph(book, advice):
    add(book, "Shared staging", f"Staging is shared.\n\nNever use `make wipe`\n\n{advice}")
    [read] = index.of(book).profiles.values()
    stances = {command: stance for command, _, stance in read.commands}
    assert stances == {"make wipe": profile.FORBIDDEN, "make reseed": profile.NEUTRAL}


def test_an_everyday_command_brings_the_note_whose_heading_has_its_option(book):
    add(book, "Slow history", "Ask for a range.", description="`git log --follow` reads the whole monorepo")
    assert chosen(book, "command", "git log --follow src/a.py") == [("Slow history", "git log --follow")]
    assert chosen(book, "command", "git log src/a.py") == []
    add(book, "Recipes", "They are plain shell.", description="each one opens with set -e")
    assert chosen(book, "command", "set -euo pipefail; ls") == []


@pytest.mark.parametrize("has_failed", [False, True])
@pytest.mark.parametrize(
    ("text", "line", "on"),
    [
        (
            "`make reseed` wipes the staging data.",
            "git pull && pnpm install && make reseed A=1",
            "make reseed",
        ),
        ("`go test ./...` hangs without Redis.", "go test ./...", "go test"),
        ("Always run `cargo test` on one thread.", "cargo test -p billing -- --nocapture", "cargo test"),
        ("Never run `cat .env`.", "cat .env", "cat .env"),
        ("Branches are protected.\n\nNever run `git push`.", "git push", "git push"),
        (f"{FILLER}Don’t run `make nuke`.", "make nuke", "make nuke"),
        (f"{FILLER}You must not run `make burn`.", "make burn", "make burn"),
    ],
    ids=["chained", "warning", "rule", "everyday", "routine", "curly apostrophe", "must not"],
)
def test_a_ban_or_a_short_notes_rule_always_comes_with_its_command(book, text, line, on, has_failed):
    add(book, "Careful", text)
    assert [match.on for match in choice.choose(book, Cue("command", line, has_failed=has_failed))] == [on]


def test_a_ban_on_an_everyday_command_must_say_more_than_its_name(book):
    add(book, "Diffs", "Never run `git diff` on the lockfile.")
    assert chosen(book, "command", "git diff") == []


def test_a_ban_comes_before_notes_that_share_words(book):
    add(book, "Staging", f"{FILLER}Never run `make wipe`.")
    add(book, "Tenant cache reset", "Resetting the tenant cache takes a minute.")
    found = chosen(book, "command", "./reset tenant cache && make wipe")
    assert [name for name, _ in found] == ["Staging", "Tenant cache reset"]


@pytest.mark.parametrize(
    ("on", "last_line"),
    [
        ("database is locked", "sqlite3.OperationalError: database is locked"),
        ("EADDRINUSE", "Error: listen EADDRINUSE: address already in use :::5173"),
    ],
)
def test_a_short_note_with_the_errors_message_or_code_comes_despite_a_traceback(book, on, last_line):
    add(book, "Old server", f'"{on}" means that it is still running.')
    trace = (
        'Traceback (most recent call last):\n  File "run.py", in save\n    cursor.execute(query, params)\n'
    )
    assert chosen(book, "failure", trace + last_line) == [("Old server", on)]
    assert chosen(book, "failure", trace + "KeyError: 'database'") == []


@pytest.mark.parametrize(
    ("text", "bears", "does_not"),
    [
        (
            "Si le serveur ne démarre pas, il faut tuer le vieux processus.",
            "le serveur ne démarre plus",
            ["il faut corriger le titre", "ne touche pas le README"],
        ),
        ("所有金额都以分为单位存储。不要使用浮点数。", "金额应该用浮点数存储吗", ["不要使用 emoji"]),
        (
            "金額は整数で保存します。浮動小数点は使わないでください。",
            "金額は浮動小数点で保存していい",
            ["絵文字は使わないでください"],
        ),
        ("Keep the code simple, and check the ledger totals.", "ledger totals", ["keep it simple"]),
    ],
    ids=["French", "Chinese", "Japanese", "English"],
)
def test_the_small_words_of_a_language_bring_no_note(book, text, bears, does_not):
    add(book, "A", text)
    assert chosen(book, "prompt", bears) == [("A", "")]
    assert [prompt for prompt in does_not if chosen(book, "prompt", prompt)] == []


def test_of_many_equal_notes_the_same_ones_are_weighed_in_every_notebook(book):
    names = [f"Note {letter * 3}" for letter in "abcdefghijklmnop"]
    for name in reversed(names):
        add(book, name, f"Portrait thumbnails come out blurry on {name[-3:]}.")
    indexed = index.of(book)
    found = choice.candidates(book, indexed, Cue("prompt", "blurry portrait thumbnails"))
    assert sorted(indexed.notes[each.note].name for each in found) == names[:8]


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


@pytest.mark.parametrize(
    "line",
    [
        "sed -i 's/PREFETCH_WINDOW=4/PREFETCH_WINDOW=9/' worker.env",
        "python.exe -c 'import worker; worker.PREFETCH_WINDOW = 9'",
        "cp prefetch-window.env worker.env",
    ],
)
def test_a_command_that_changes_files_or_runs_inline_code_is_compared_by_its_words(notes, line):
    add(notes, "A worker's prefetch window", "A PREFETCH_WINDOW over 4 starves the other workers.")
    assert [name for name, _ in chosen(notes, "command", line)] == ["A worker's prefetch window"]
    assert chosen(notes, "command", "sed -n /PREFETCH_WINDOW/p worker.env") == []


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


def strength(book, name, prompt):
    indexed = index.of(book)
    found = choice.candidates(book, indexed, Cue("prompt", prompt))
    return next(fitted.strength(each) for each in found if indexed.notes[each.note].name == name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Tuesday", "Portrait thumbnails come out blurry."),
        ("Thumbnails again", "Portrait ones are made at night. Some come out blurry."),
        ("Thumbnails too", f"Portrait thumbnails come out blurry. {FILLER}"),
    ],
    ids=["not in its name", "in two sentences", "a long note"],
)
def test_the_same_words_count_for_less_where_they_stand_out_less(book, name, text):
    prompt = "blurry portrait thumbnails"
    add(book, "Thumbnails", "Portrait thumbnails come out blurry.")
    alone = strength(book, "Thumbnails", prompt)
    add(book, name, text)
    assert alone > strength(book, "Thumbnails", prompt) > strength(book, name, prompt)


def test_words_that_any_project_has_count_for_less_though_only_one_note_here_has_them(book):
    common, rare = "Review the module design", "Shard the webhook outbox"
    for name in (common, rare):
        add(book, name, "Ask first.")
    assert strength(book, common, common) < strength(book, rare, rare)


@pytest.mark.parametrize(
    "cue",
    [
        Cue("file", "src/outbox.py"),
        Cue("command", "shard-outbox --webhook"),
        Cue("command", "shard-outbox --webhook", has_failed=True),
        Cue("failure", "error: the webhook outbox is full"),
        Cue("prompt", "shard the webhook outbox"),
    ],
)
def test_every_fitted_weight_has_its_sign(book, cue):
    add(book, "Shard the webhook outbox", "It is in src/outbox.py.")
    [candidate] = choice.candidates(book, index.of(book), cue)
    assert {*candidate.signs, "enough"} == set(fitted._weights()[candidate.case])


def test_meaning_counts_for_a_prompt_once_the_model_is_loaded(notes, model_folder, monkeypatch):
    monkeypatch.setattr(by_prompt, "_LOADED", set())
    switch.on(notes.home, model_folder)
    vectors.embed_all(notes)
    cue = Cue("prompt", "why do invoice totals lose half a cent in the ledger export?")
    assert "meaning" not in choice.choose(notes, cue)[0].why
    choice.prepare(notes)
    [match] = choice.choose(notes, cue)
    assert match.note.name == "Invoice rounding" and "meaning" in match.why
    assert chosen(notes, "prompt", "yes") == chosen(notes, "prompt", "add a dark mode toggle") == []


def test_an_identifier_in_a_prompt_brings_the_note_that_opens_with_it(book):
    add(book, "Two clocks", "`paid_at` is the bank's time, in TypeScript too.", description="A ruling")
    assert chosen(book, "prompt", "can we drop paid_at from the bank table?") == [("Two clocks", "")]
    assert chosen(book, "prompt", "port it to TypeScript") == []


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
    text = f"{FILLER}Never run `make reset` twice.\nRestore the seed instead.\n{FILLER}"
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

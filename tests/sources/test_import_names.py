"""What imported notes are called, and where their links lead."""

import pytest

from carnet.gate import drafts
from carnet.notebook import edits, erase, lookup, merge, trash
from carnet.notebook.write import write
from carnet.notes.parse import parse
from carnet.sources.importers import folder
from carnet.sources.importers.naming import without_emphasis
from carnet.store.ledger.intake_tables import Imported
from carnet.tidy import answers, queue
from carnet.upkeep import export
from support import add, bodies, settled

TOML = '+++\n# general\ntitle = "Shell rules" # short\ndescription = "Before # writing"\n+++\n\nQuote it.'
VAULT = {
    "0 Export.md": "# Accounts\nOne column.",
    "Accounts.md": "---\naliases: [Users]\n---\nEvery user has one.",
    "api/setup.md": "API tools.",
    "ci/cache.md": "The CI cache.",
    "ops/Deploy.md": "Tuesdays.",
    "web/cache.md": "The web cache.",
    "web/setup.md": "Web tools.",
    "web/guide.md": "[a](setup.md) [b](../ci/cache.md) [[ops/Deploy|c]] [[Accounts]] [[users]] "
    "[d](../ci/gone.md) [e](../../README.md) [f](docs/api.md)",
}
MEANT = {
    "setup": "Web tools.",
    "../ci/cache.md": "The CI cache.",
    "ops/Deploy": "Tuesdays.",
    "Accounts": "Every user has one.",
    "users": "Every user has one.",
    "../ci/gone.md": None,
}


def imported(book, source, files=None):
    for file, text in (files or {}).items():
        settled(source / file, text)
    return folder.take(book, folder.survey(book, source, "import", trusted=True))


def reached(book, name):
    texts = bodies(book)
    return {
        link.target: texts.get(link.name) for link in lookup.page(book, lookup.named(book, name)).links_out
    }


def test_a_note_is_named_by_its_name_its_title_its_own_heading_or_its_file(book, tmp_path):
    cases = {
        "a.md": ("---\nname: Given\ntitle: Not this\n---\n# Nor this", "Given"),
        "b.md": ("---\ntitle: 'Why: a table'\n---\n\n## Decision\nOne table.", "Why: a table"),
        "c.md": ("\n## Opens\nText.\n# Later", "Opens"),
        "d.md": ("A badge.\n## Part\nOnly\n====\n```\n# code\n```", "Only"),
        "Two parts.md": ("Text.\n# One\n# Two", "Two parts"),
        "Backup routine.md": ("---\ntitle:\n---\nNightly.\n\n## Prerequisites\nA volume.", "Backup routine"),
        "e.md": ("# **進み具合**\n半分終わった。", "進み具合"),
        "f.md": (TOML, "Shell rules"),
        "Not TOML.md": ("+++\n# general\ntitle = \n+++\nText.", "Not TOML"),
    }
    taken = imported(book, tmp_path / "vault", {file: text for file, (text, _) in cases.items()})
    assert {each.file: each.name for each in taken} == {file: name for file, (_, name) in cases.items()}
    shell = book.content(lookup.named(book, "Shell rules"))
    assert (shell.description, shell.body) == ("Before # writing", "Quote it.")
    assert shell.extra == "# general\n# short\ntitle: Shell rules"


@pytest.mark.parametrize(
    ("marked", "plain"),
    [("**A** and _b_", "A and b"), ("***A***", "A"), ("**A *b* c**", "A b c"), ("__Big news__", "Big news")],
)
def test_emphasis_is_no_part_of_a_name(marked, plain):
    assert without_emphasis(marked) == plain


@pytest.mark.parametrize("name", ["__init__.py", "a_b_c", "*.py and *.js", "src/**/*.ts", "2*3*4", "`*a*`"])
def test_marks_that_are_not_emphasis_stay(name):
    assert without_emphasis(name) == name


def test_a_note_follows_a_new_title_but_keeps_its_number(book, tmp_path):
    source = tmp_path / "vault"
    imported(book, source, {"a.md": "# Ports\nOne.", "b.md": "# Ports\nTwo."})
    imported(book, source, {"a.md": "# Hosts\nOne."})
    imported(book, source, {"b.md": "# Ports\nThree."})
    assert bodies(book) == {"Hosts": "# Hosts\nOne.", "Ports 2": "# Ports\nThree."}


def test_links_reach_the_file_that_their_author_meant(book, tmp_path):
    imported(book, tmp_path / "other", {"web/setup.md": "Another folder's."})
    imported(book, tmp_path / "vault", VAULT)
    assert reached(book, "guide") == MEANT
    assert bodies(book)["guide"] == VAULT["web/guide.md"]
    add(book, "Mine", "[[ops/Deploy]] and [a file](ci/cache.md)")
    assert reached(book, "Mine") == {"ops/Deploy": "Tuesdays."}


@pytest.mark.parametrize("link", ["main/plans/ship-it", "plans/ship_it", "memory://plans/ship-it"])
def test_a_link_by_permalink_reaches_a_file_that_has_been_moved(book, tmp_path, link):
    files = {
        "done/001 Release.md": "---\ntitle: Release\npermalink: main/plans/ship-it\n---\nTuesdays.",
        "other.md": "---\npermalink: guide\n---\nNot the guide.",
        "guide.md": f"## Relations\n- follows [[{link}]]\n- see [[ship-it/later]] and [[guide]]",
    }
    imported(book, tmp_path / "project", files)
    assert reached(book, "Relations") == {
        link: "Tuesdays.",
        "ship-it/later": None,
        "guide": files["guide.md"],
    }


def test_a_permalink_that_two_projects_have_leads_to_the_note_of_the_same_project(book, tmp_path):
    for project in ("work", "home"):
        files = {
            "goals.md": f"---\ntitle: Goals at {project}\npermalink: {project}/plans/q3\n---\nFor {project}.",
            "start.md": f"# Start of {project}\nSee [[plans/q3]] and [[memory://plans/q3]] of {project}.",
        }
        imported(book, tmp_path / project, files)
    for project in ("work", "home"):
        assert set(reached(book, f"Start of {project}").values()) == {f"For {project}."}


def test_links_follow_a_rename_and_a_merge(book, tmp_path):
    imported(book, tmp_path / "vault", VAULT)
    edits.rename(book, lookup.named(book, "setup 2"), "Tools")
    assert reached(book, "guide") == MEANT
    add(book, "Kept", "All tools.")
    merge.keep_one(book, lookup.named(book, "Kept"), [lookup.named(book, "Tools")])
    assert reached(book, "guide") == MEANT | {"setup": "All tools."}


def test_links_hold_in_an_export_that_is_imported(book, tmp_path):
    imported(book, tmp_path / "vault", VAULT)
    export.write(export.files(book, lookup.notes(book), tmp_path / "out"))
    erase.purge(book, book.notes())
    imported(book, tmp_path / "out")
    assert reached(book, "guide") == MEANT


def test_tidy_lists_a_link_to_a_trashed_sibling_and_points_it_at_the_other_file(book, tmp_path):
    imported(book, tmp_path / "vault", VAULT)
    trash.remove(book, [lookup.named(book, "setup 2")])
    assert reached(book, "guide") == MEANT | {"setup": None}
    broken = {each.target: each for each in queue.suggestions(book) if each.kind == "link"}
    assert set(broken) == {"setup", "../ci/gone.md"}
    answers.settle(book, broken["setup"], "point")
    assert reached(book, "guide")["./api/setup.md"] == "API tools."


@pytest.mark.parametrize(
    ("text", "name", "released_digest"),
    [
        ("Nightly.\n\n## Prerequisites\nA volume.", "Prerequisites", "c64de5f8f189d1eb2bca78ded4de2ece"),
        ('+++\n# general\ntitle = "Shell"\n+++\nQuote it.', "general", "86d46963a5e6bd013f8b51f4bd87b3aa"),
    ],
)
def test_a_note_that_the_first_release_imported_keeps_its_name(book, tmp_path, text, name, released_digest):
    source = tmp_path / "vault"
    settled(source / "a.md", text)
    note = write(book, drafts.from_content(parse(text, "a", toml=False).content, book.actor)).note
    (candidate,) = folder.survey(book, source, "import", trusted=True)
    assert (candidate.verdict, candidate.name) == ("unchanged", name)  # Even with no record of the import.
    with book.writing():
        book.ledger.imports.put(candidate.source, Imported(released_digest, note.id, note.revision))
    assert [each.verdict for each in imported(book, source)] == ["unchanged"]
    assert [each.verdict for each in imported(book, source, {"a.md": f"{text} More."})] == ["imported"]
    moved = imported(book, source.rename(tmp_path / "moved"))
    assert ([each.verdict for each in moved], list(bodies(book))) == (["unchanged"], [name])

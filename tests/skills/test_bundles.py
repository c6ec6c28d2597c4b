"""What gets in as a skill, and in what form."""

import hashlib
import os

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from carnet.errors import Refused, ScreenUnavailable
from carnet.gate.secrets.screen import Screen
from carnet.skills import bundles, changes, skill_md
from fake_secrets import fake_key
from skill_samples import PICTURE, bundle, manifest
from support import settled, store_secret


@pytest.fixture
def take(home):
    return lambda source, **given: bundles.from_path(source, Screen(home.secrets), **given)


def frontmatter(taken):
    return yaml.safe_load(taken.parts["SKILL.md"].data.decode().split("---\n")[1])


def test_a_sound_bundle_is_kept_byte_for_byte_without_its_git_folder(take, tmp_path):
    files = {"bin/go": "#!/bin/sh\n", "logo.png": PICTURE, ".git/config": fake_key()}
    source = bundle(tmp_path, files=files, description=">\n  Folded\n  lines.\nlicense: MIT # Mine.")
    taken = take(source)
    assert [(file.path, file.size, file.sha256, file.executable) for file in taken.files] == [
        (path, len(data), hashlib.sha256(data).hexdigest(), path == "bin/go")
        for path in ("SKILL.md", "bin/go", "logo.png")
        for data in [(source / path).read_bytes()]
    ]
    assert taken.description == "Folded lines."


@pytest.mark.parametrize(
    ("file", "text", "name", "description"),
    [
        ("Café Déploy_v2.md", "# Title\n\nShip it,\nslowly.\n\nMore.", "cafe-deploy-v2", "Ship it, slowly."),
        ("release/SKILL.md", "# Only a title\n", "release", "Only a title"),
        ("部署.md", "# Roll out\n\n```\ncode\n```\nSteps.", "roll-out", "Steps."),
        (
            "a.md",
            manifest(description="Use when: it breaks # badly"),
            "deploy",
            "Use when: it breaks # badly",
        ),
        ("a.md", "\ufeff" + manifest("no", description="1.10").replace("\n", "\r\n"), "no", "1.10"),
        ("2024.md", "---\nlicense: MIT\n---\nSteps.", "2024", "Steps."),
    ],
)
def test_a_plain_file_gets_frontmatter_that_agents_can_parse(take, tmp_path, file, text, name, description):
    taken = take(settled(tmp_path / file, text))
    assert (taken.name, taken.description) == (name, description)
    assert frontmatter(taken).items() >= {("name", name), ("description", description)}
    assert ("license" in text) == ("license" in frontmatter(taken))


@settings(max_examples=60)
@given(st.text(min_size=1, max_size=40).map(str.strip).filter(lambda s: s and s.isprintable()))
def test_any_description_comes_back_the_same(description):
    description = " ".join(description.split())
    text = skill_md.stating("Steps.", "deploy", description)
    assert skill_md.read(text).description == skill_md.keys(text)["description"] == description
    assert skill_md.stating(text, "deploy", description) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (manifest("My Skill"), "such as my-skill"),
        (manifest("../out"), "cannot be a skill's name"),
        (manifest("a--b"), "cannot be a skill's name"),
        (manifest("a" * 65), "cannot be a skill's name"),
        (manifest(description="word " * 300), "1,499 characters"),
        (manifest(description="Fine.\nhint: [open"), "not valid YAML"),
        (manifest(body="\n"), "no instructions"),
        (PICTURE, "not text"),
    ],
    ids=range(8),
)
def test_what_agents_would_not_load_is_refused(take, tmp_path, text, cause):
    with pytest.raises(Refused, match=cause):
        take(settled(tmp_path / "a.md", text))


@pytest.mark.parametrize(
    ("files", "fields", "level"),
    [
        (
            {"more/notes.md": "Use `println!` and `vec!`."},
            {"body": "Use `println!` and `vec!`."},
            "markdown_only",
        ),
        ({"table.csv": "a,b"}, {}, "assets"),
        ({"picture.md": PICTURE}, {}, "assets"),
        ({"go": "#!/bin/sh"}, {}, "scripts"),
        ({"not-executable.py": "print(1)"}, {}, "scripts"),
        ({}, {"body": "Today is !`date`."}, "scripts"),
        ({}, {"description": "Ship.\nhooks:\n  Stop: []"}, "scripts"),
        ({}, {"description": "Ship.\nallowed-tools: Bash"}, "scripts"),
        ({}, {"description": 'Ship.\n"allowedTools": [Bash]'}, "scripts"),
        ({}, {"description": "Ship.\n<<: {allowed-tools: Bash}"}, "scripts"),
        ({"inner/SKILL.md": "---\nname: a: b\nallowed-tools: Bash\n---\nGo."}, {}, "scripts"),
        ({"agents/openai.yaml": "permissions:\n  network: true"}, {}, "scripts"),
        ({"agents/openai.yaml": "interface:\n  display_name: Ship"}, {}, "assets"),
        (
            {},
            {"description": "Ship.\ndisallowed-tools: Bash", "body": "allowed-tools: Bash"},
            "markdown_only",
        ),
    ],
)
def test_the_files_set_the_trust_level(take, tmp_path, files, fields, level):
    assert take(bundle(tmp_path, files=files, **fields)).trust == level


def fill(folder, files, size):
    for number in range(files):
        with (folder / f"{number}.bin").open("wb") as file:
            file.truncate(size)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "out").symlink_to(folder.parent), "out is a symbolic link"),
        (lambda folder: (folder / "same.md").symlink_to("SKILL.md"), "same.md is a symbolic link"),
        (lambda folder: os.mkfifo(folder / "queue"), "queue is a pipe"),
        (lambda folder: (folder / "..\\out").touch(), "backslash"),
        (lambda folder: (folder / "a\udcff").touch(), "not UTF-8"),
        (lambda folder: (folder / "skill.MD").touch(), "only in case"),
        (lambda folder: (folder / "SKILL.md").unlink(), "has no SKILL.md"),
        (lambda folder: fill(folder, 200, 0), "too many files"),
        (lambda folder: fill(folder, 1, 1 << 40), "0.bin is too large"),
        (lambda folder: fill(folder, 4, 1 << 20), "the skill is too large"),
    ],
)
def test_a_bundle_that_leaves_its_folder_or_its_limits_is_refused_unread(
    take, tmp_path, spoil, cause, monkeypatch
):
    spoil(source := bundle(tmp_path))
    monkeypatch.setattr("carnet.store.disk.read_regular", None)
    with pytest.raises(Refused, match=cause):
        take(source)


@pytest.mark.parametrize(
    "source",
    [
        lambda root, key: bundle(root, body=key),
        lambda root, key: bundle(root, files={"deep/run.sh": f"#!/bin/sh\necho {key}"}),
        lambda root, key: bundle(root, files={"logo.png": PICTURE + key.encode("utf-16-le")}),
        lambda root, key: bundle(root, files={f"{key}/a.md": "Plain."}),
        lambda root, key: bundle(root, files={f"{key}\\": "Refused for its name too."}),
        lambda root, key: bundle(root, description=f'Fine.\nnote: "\\x{ord(key[0]):x}{key[1:]}"'),
        lambda root, key: settled(root / f"{key}.md", "Named by its file."),
    ],
)
def test_a_secret_anywhere_refuses_the_whole_bundle_and_is_not_repeated(library, tmp_path, source):
    key = fake_key()
    with pytest.raises(Refused, match="possible secret") as refusal:
        changes.add(library, source(tmp_path, key))
    assert key not in str(refusal.value) and not library.home.skills.exists()


def test_nothing_gets_in_while_the_screen_cannot_run(book, library, tmp_path):
    store_secret(book, "plum-orchard-77")
    (book.home.secrets / "key").unlink()
    with pytest.raises(ScreenUnavailable):
        changes.add(library, bundle(tmp_path))
    assert not library.home.skills.exists()

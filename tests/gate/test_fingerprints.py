import hashlib
import json
import subprocess
import sys

import pytest

from carnet.errors import Invalid, ScreenUnavailable
from carnet.gate.secrets import fingerprints
from carnet.gate.secrets.fingerprints import Fingerprints
from fake_secrets import fake_key, fill


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "home" / "secrets"


def test_only_a_length_and_a_keyed_fingerprint_are_kept_and_privately(folder, tmp_path):
    key, allowed = fake_key(), fake_key()
    for place in (folder, tmp_path / "other"):
        Fingerprints(place).add("KEY", key)
    Fingerprints(folder).allow(allowed)
    kept = (folder / "fingerprints.json").read_text()
    entry = json.loads(kept)["stored"]["KEY"]
    assert entry == {"length": len(key), "fingerprint": entry["fingerprint"]}
    assert entry["fingerprint"] not in (tmp_path / "other" / "fingerprints.json").read_text()
    assert not any(
        part in kept for part in (key[-12:], allowed[-12:], hashlib.sha256(key.encode()).hexdigest())
    )
    modes = [path.stat().st_mode & 0o777 for path in (folder, folder / "key", folder / "fingerprints.json")]
    assert modes == [0o700, 0o600, 0o600]


def test_the_same_name_replaces_and_removing_forgets(folder):
    store, old, new = Fingerprints(folder), fill("{a12}"), fill("{a12}")
    assert (store.names(), store.remove("DB"), folder.exists()) == ([], False, False)
    store.add("DB", old)
    store.add("DB", new + "\n")
    assert (store.names(), store.read().find(old), store.read().find(new)) == (["DB"], None, ("DB", 1, new))
    assert store.remove("DB")
    assert (store.names(), store.read().find(new)) == ([], None)


@pytest.mark.parametrize("stored_with", ["\n", "\r\n"])
@pytest.mark.parametrize("written_with", ["\n", "\r\n", "\n    "])
def test_a_value_of_several_lines_is_found_whatever_ends_them(folder, stored_with, written_with):
    lines = [fill("{a20}") for _ in range(3)]
    Fingerprints(folder).add("CERT", stored_with.join(lines))
    assert Fingerprints(folder).read().find("a b\n\nx" + written_with.join(lines) + "y")[:2] == ("CERT", 3)


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("DB", "short", "too short"),
        ("DB", " a\u200b\u200b\u200b\u200b\u200b\u200b\u200bb ", "too short"),
        ("DB", "ab" * 9000, "too long"),
        ("", "long enough", "name"),
        ("two words", "long enough", "name"),
        ("DB\n", "long enough", "name"),
        ("walruslantern", "walruslantern", "cannot hold the value"),
    ],
    ids=range(7),
)
def test_a_bad_name_or_value_is_refused(folder, name, value, reason):
    with pytest.raises(Invalid, match=reason):
        Fingerprints(folder).add(name, value)
    assert not folder.exists()


def test_what_holds_a_stored_secret_cannot_be_allowed(folder):
    store, key = Fingerprints(folder), fake_key()
    store.add("KEY", key)
    for value in (key, f"a{key}b"):
        with pytest.raises(Invalid, match="stored secret KEY") as raised:
            store.allow(value)
        assert key not in str(raised.value)


def test_damaged_fingerprints_are_never_written_over(folder):
    Fingerprints(folder).add("ONE", fake_key())
    (folder / "key").unlink()
    with pytest.raises(ScreenUnavailable, match="missing"):
        Fingerprints(folder).add("TWO", fake_key())
    assert not (folder / "key").exists()


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_first_write_that_is_cut_short_leaves_a_usable_folder(folder, monkeypatch, writes):
    write, done = fingerprints.write_durably, []

    def fill_the_disk(path, data):
        if len(done) == writes:
            raise OSError(28, "No space left on device")
        done.append(write(path, data))

    with monkeypatch.context() as patch, pytest.raises(ScreenUnavailable, match="No space"):
        patch.setattr(fingerprints, "write_durably", fill_the_disk)
        Fingerprints(folder).add("ONE", fake_key())
    Fingerprints(folder).add("TWO", fake_key())
    assert Fingerprints(folder).names() == ["TWO"]


def test_processes_that_add_at_once_lose_nothing(folder):
    code = (
        "import sys, pathlib; from carnet.gate.secrets.fingerprints import Fingerprints\n"
        "for n in range(5): Fingerprints(pathlib.Path(sys.argv[1])).add(f'{sys.argv[2]}{n}', 'long enough')"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, folder, letter]) for letter in "ABC"]
    while any(writer.poll() is None for writer in writers):
        Fingerprints(folder).read()
    assert Fingerprints(folder).names() == [f"{letter}{n}" for letter in "ABC" for n in range(5)]

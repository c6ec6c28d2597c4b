import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.errors import ScreenUnavailable
from carnet.gate.secrets import detectors
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.gate.secrets.screen import Hit, Screen
from fake_secrets import FORMATS, fake_key, fill


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "secrets"


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def assert_closed(screen, cause):
    for call in (screen.ready, lambda: screen.check("hello"), lambda: screen.check_stored("hello")):
        with pytest.raises(ScreenUnavailable, match=cause):
            call()


def test_a_hit_names_the_rule_and_line_and_does_not_show_the_value(folder):
    key = fake_key()
    hit = Screen(folder).check(f"one\r\ntwo\nAPI_KEY={key}\n")
    assert hit == Hit("Anthropic key", 3, False, key)
    assert key not in repr(hit)
    assert not folder.exists()


@pytest.mark.parametrize("mark", ["\u200b", "\u200d", "\u2060", "\ufeff", "\xad", "\U000e0020"])
def test_zero_width_characters_hide_nothing(folder, mark):
    key, value = fake_key(), fill("{l12}")
    Fingerprints(folder).add("DB", value)
    assert Screen(folder).check(mark.join(key)).value == key
    assert Screen(folder).check(mark.join(f"a\nglued{value}on")) == Hit("stored secret DB", 2, True, value)


def test_a_stored_secret_wins_over_an_earlier_pattern(folder):
    value = fill("{l12}")
    Fingerprints(folder).add("DB", value)
    assert Screen(folder).check(f"{fake_key()}\n\n{value}") == Hit("stored secret DB", 3, True, value)
    assert Screen(folder).check_stored(fake_key()) is None


@pytest.mark.parametrize("name", FORMATS)
def test_allowing_one_value_lets_it_through_and_no_other_of_its_kind(folder, name):
    first, second = FORMATS[name](), FORMATS[name]()
    screen = Screen(folder)
    Fingerprints(folder).allow(screen.check(first.text).value)
    assert screen.check(first.text) is None
    assert screen.check(f"{first.text}\n{second.text}") is not None


def test_an_allowed_value_that_is_later_stored_is_stopped(folder):
    key = fake_key()
    Fingerprints(folder).allow(key)
    Fingerprints(folder).add("KEY", key)
    assert Screen(folder).check(key).stored


def test_a_screen_sees_what_another_process_stores(folder):
    screen, value = Screen(folder), fill("{l12}")
    assert screen.check(value) is None
    python(
        "import sys, pathlib; from carnet.gate.secrets.fingerprints import Fingerprints\n"
        "Fingerprints(pathlib.Path(sys.argv[1])).add('DB', sys.argv[2])",
        folder,
        value,
    )
    assert screen.check(value).rule == "stored secret DB"


@pytest.mark.parametrize("name", ["key", "fingerprints.json"])
@pytest.mark.parametrize("harm", ["remove", "empty", "flip", "unreadable"])
def test_harm_to_either_file_closes_the_screen_until_it_is_mended(folder, name, harm):
    value = fill("{l12}")
    Fingerprints(folder).add("DB", value)
    screen, path = Screen(folder), folder / name
    screen.ready()
    good = path.read_bytes()
    path.unlink()
    if harm == "empty":
        path.touch()
    elif harm == "flip":
        path.write_bytes(good[::-1] if name == "key" else good.replace(b'"length": 12', b'"length": 13'))
    elif harm == "unreadable":
        path.symlink_to(folder)
    assert_closed(screen, "missing|damaged|cannot be read")
    path.unlink(missing_ok=True)
    path.write_bytes(good)
    assert screen.check(value).stored


def test_a_link_to_a_lost_folder_closes_the_screen(folder):
    folder.symlink_to(folder.with_name("gone"))
    assert_closed(Screen(folder), "cannot be read")


def test_a_failing_detector_closes_the_screen_without_quoting_the_text(folder, monkeypatch):
    def fail(text):
        raise RuntimeError(text)

    monkeypatch.setattr(detectors, "detect", fail)
    assert_closed(Screen(folder), "detectors failed")
    key = fake_key()
    with pytest.raises(ScreenUnavailable) as raised:
        Screen(folder).check(key)
    assert key not in str(raised.value)
    assert raised.value.__context__ is None


def test_the_library_loads_late_and_its_absence_closes_the_screen(folder):
    output = python(
        "import sys, pathlib; from carnet.gate.secrets.screen import Screen, ScreenUnavailable\n"
        "print('detect_secrets' in sys.modules); sys.modules['detect_secrets'] = None\n"
        "try: Screen(pathlib.Path(sys.argv[1])).ready()\n"
        "except ScreenUnavailable as error: print(error)",
        folder,
    )
    assert output.startswith("False\n")
    assert "cannot be imported" in output


def test_threads_share_one_screen(folder):
    screen, keys = Screen(folder), [fake_key() for _ in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert [hit.value for hit in pool.map(screen.check, keys)] == keys


@given(st.text(), st.text())
def test_a_stored_value_is_found_on_its_line_in_any_text(tmp_path_factory, before, after):
    folder, value = tmp_path_factory.mktemp("secrets"), fill("{l6}é{l6}")
    Fingerprints(folder).add("DB", value)
    hit = Screen(folder).check(before + value + after + "\udc80")
    assert hit == Hit("stored secret DB", before.count("\n") + 1, True, value)

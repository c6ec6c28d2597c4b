"""The secret screen: the share of credentials caught, false alarms, and time against size on hostile text.

python benchmarks/screen.py [FOLDER_OF_HARMLESS_TEXT ...]
python benchmarks/screen.py MODULE [...]

A MODULE is in tests/, and has `secrets(seed)` and `look_alikes(seed)`, each a list of (label, text).
With one, nothing is timed.
"""

from __future__ import annotations

import sys
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

from bench import prose, scratch
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.gate.secrets.screen import Screen

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from fake_secrets import FORMATS, SELF_EVIDENT, fill
from unseen_secrets import UNSEEN_FORMATS

SAMPLES = 100
SIZES = (8 * 1024, 32 * 1024, 128 * 1024)
# Each is the start of something that a rule looks for, to be repeated and never finished.
UNITS = [
    *"aA0\\\"'`|,=:@/é",
    *("aB3", "a_", "ab-", "a.", "eyJ", "eyJa.", "sk-", "://a:", "a:b@", "pw:", "key=", "token/", "Bearer"),
    *(" ", "\n", "\t", "\u200b", "password is ", "password: '", "password for a ", "secret=aB3$", "curl "),
    *(
        "Walrus12! ",
        "x7Kq9ZpW2mVb4TnR8sLd ",
        "9f3a7c1e5b2d8f40/",
        "id x7Kq9ZpW2mVb4TnR8sLd\n",
        "-----BEGIN A-----",
    ),
    *("mysql ", "sshpass ", "name: password\nvalue: ", 'value="', "|password", "password,", "a@b.cd / "),
    *("| password |\n| aB3$aB3$ |\n", "setPassword('", "auth('a', '", "-----BEGIN RSA PRIVATE KEY-----\n"),
    *(shape.replace("^", "").partition("{")[0] or "-" for shape in SELF_EVIDENT.values()),
]
LEADS = ("", "password: ", "token=", "ab_", "-----BEGIN RSA PRIVATE KEY-----\n")


def share_caught(screen: Screen) -> None:
    for title, formats in (("Formats with rules", FORMATS), ("Formats without", UNSEEN_FORMATS)):
        caught = {
            name: sum(screen.check(make().text) is not None for _ in range(SAMPLES))
            for name, make in formats.items()
        }
        print(f"{title}: {sum(caught.values()) / SAMPLES / len(caught):.1%} of {len(caught)} x {SAMPLES}")
        print(
            "  missed:", ", ".join(f"{n} {SAMPLES - c}" for n, c in caught.items() if c < SAMPLES) or "none"
        )


def score(screen: Screen, name: str) -> None:
    module = import_module(name)
    for title, make in (("Secrets", module.secrets), ("Look-alikes", module.look_alikes)):
        samples = [sample for seed in range(SAMPLES) for sample in make(seed)]
        made = Counter(label for label, _ in samples)
        refused = Counter(label for label, text in samples if screen.check(text))
        print(f"{title} of {name}: {refused.total() / made.total():.1%} refused, {len(made)} x {SAMPLES}")
        for label, count in (made - refused if title == "Secrets" else refused).most_common():
            print(f"  {count / made[label]:4.0%} wrong: {label}")


def false_alarms(screen: Screen, folder: Path) -> None:
    files = [path for path in folder.rglob("*") if path.is_file()]
    hits = (screen.check(f"{path.name}\n{path.read_text(errors='replace')}") for path in files)
    rules = Counter(hit.rule for hit in hits if hit)
    print(f"False alarms in {folder}: {rules.total()} of {len(files):,} files {dict(rules) or ''}")


def seconds(screen: Screen, text: str, rounds: int) -> float:
    def once() -> float:
        started = time.process_time()
        screen.check(text)
        return time.process_time() - started

    return min(once() for _ in range(rounds))


def growth(screen: Screen) -> None:
    def text(shape: tuple[str, str], size: int) -> str:
        return (shape[0] + shape[1] * size)[:size]

    shapes = [(lead, unit) for lead in LEADS for unit in dict.fromkeys(UNITS)]
    first = {shape: seconds(screen, text(shape, SIZES[1]), 1) for shape in shapes}
    usual = seconds(screen, prose(1, SIZES[1])[: SIZES[1]], 5)
    print(f"Prose of 32 KiB: {usual * 1000:.0f} ms. The slowest of {len(shapes)} hostile texts, in ms at")
    print("  8, 32 and 128 KiB. Linear time grows 16 times, quadratic 256 times.")
    for shape in sorted(shapes, key=first.__getitem__, reverse=True)[:8]:
        times = [seconds(screen, text(shape, size), 3) for size in SIZES]
        columns = "".join(f"{each * 1000:7.0f}" for each in times)
        print(f"{columns}  grows {times[-1] / times[0]:5.1f}x, {times[1] / usual:4.1f}x prose  {shape}")


def main() -> None:
    with scratch() as root:
        screen = Screen(root / "secrets")
        share_caught(screen)
        modules = [name for name in sys.argv[1:] if not Path(name).is_dir()]
        for name in sys.argv[1:]:
            if name in modules:
                score(screen, Path(name).stem)
            else:
                false_alarms(screen, Path(name))
        if modules:
            return
        for length in range(12, 62, 5):
            Fingerprints(root / "secrets").add(f"STORED_{length}", fill(f"{{a{length}}}"))
        growth(screen)


if __name__ == "__main__":
    main()

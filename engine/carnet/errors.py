"""Everything that the engine refuses or fails at. Each error carries its data, and is worded here only."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path


class CarnetError(Exception):
    """The base of every error that Carnet raises. Its text names the cause and what to do next."""


class Invalid(CarnetError):
    """An argument or a setting that cannot be used."""


class BadAnchor(Invalid):
    """A `files` entry that names nothing that a note can rest on. `candidates` are entries that would do."""

    def __init__(self, spec: str, cause: str, candidates: Sequence[str] = ()) -> None:
        self.spec = spec
        self.short_cause = cause
        self.cause = f"{cause}; choose from {', '.join(candidates)}" if candidates else cause
        advice = "" if candidates else ". Give PATH::NAME, PATH:10-20 or PATH in the project."
        super().__init__(f"Cannot anchor to {spec[:200]!r}: {self.cause}{advice}")


class NotFound(CarnetError):
    """No such note, revision, tray item or session."""

    def __init__(self, what: str, name: str, advice: str = "", similar: Sequence[str] = ()) -> None:
        guess = f" Did you mean {' or '.join(map(repr, similar))}?" if similar else ""
        super().__init__(f"There is no {what} {name[:200]!r}.{guess} {advice}".rstrip())
        self.name = name


class NoProject(CarnetError):
    """The folder belongs to no project."""

    def __init__(self, folder: Path) -> None:
        super().__init__(f"Carnet is not on for {folder}. Run `carnet on` there to give it a notebook.")
        self.folder = folder


class ProjectOff(CarnetError):
    def __init__(self, project: str) -> None:
        super().__init__(f"Carnet is off for {project}. A person can switch it on with `carnet on`.")


class Private(CarnetError):
    def __init__(self, project: str) -> None:
        super().__init__(f"{project} is private: only sessions started inside it can reach it.")


class PersonOnly(CarnetError):
    def __init__(self, act: str) -> None:
        super().__init__(f"Only a person may {act}. Ask the user to do it from their own terminal.")


class NewerFormat(CarnetError):
    def __init__(self, path: Path, found: int, known: int) -> None:
        super().__init__(
            f"{path} is in format {found}, and this Carnet knows up to {known}. "
            "It was left untouched. If Carnet was upgraded while this program ran, restart it, or the agent "
            "that started it. Otherwise, upgrade Carnet."
        )


class Upgraded(CarnetError):
    def __init__(self) -> None:
        super().__init__(
            "Carnet was upgraded while this program ran. Restart it, or the agent that started it."
        )


class UnsupportedSqlite(CarnetError):
    """The SQLite that Python was built with is too old, or cannot run one of Carnet's statements."""


class Busy(CarnetError):
    def __init__(self, lock: Path, holder: str, seconds: float) -> None:
        who = f"Process {holder}" if holder else "Another process"
        super().__init__(f"{who} has held {lock} for over {seconds:g} s. Resume or end it, then try again.")


class DiskError(CarnetError):
    def __init__(self, path: object, cause: str) -> None:
        super().__init__(f"Cannot use {path}: {cause}. Nothing was lost. Put that right, then try again.")


class Refused(CarnetError):
    """The gate did not let a draft in. `reason` is short enough for a list."""

    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(f"Refused: {reason}. {advice}")
        self.reason = reason
        self.advice = advice


class TooLarge(Refused):
    def __init__(self, size: int, limit: int, unit: str = "bytes") -> None:
        super().__init__(
            f"too large ({size:,} {unit}; the limit is {limit:,})", "Shorten it, or split it in several."
        )


class NotText(Refused):
    def __init__(self, kind: str = "binary data") -> None:
        super().__init__(f"not text ({kind})", "A note is a markdown file in UTF-8 whose name ends in .md.")


class Empty(Refused):
    def __init__(self) -> None:
        super().__init__("empty", "Give the note some text.")


class TooMany(Refused):
    def __init__(self, limit: int) -> None:
        super().__init__(f"too many files waiting (the limit is {limit})", "Write fewer notes at a time.")


class NotebookFull(Refused):
    REASON = "notebook full"

    def __init__(self, limit: int, stale: int = 0) -> None:
        notes, advice = f"{limit:,} notes", "Replace a note by using its name, or remove one first."
        if stale:
            notes += f", {stale:,} of them stale"
            advice += (
                " A person can trash the stale ones with `carnet gc`, or go through them with `carnet tidy`."
            )
        super().__init__(f"{self.REASON} ({notes})", advice)


class WrittenToView(Refused):
    def __init__(self) -> None:
        super().__init__("written to the read-only view", "Notes go in $CARNET_MEMORY_INBOX.")


class SecretFound(Refused):
    """The secret screen matched. The value itself is never kept here."""

    UNSURE = "unsure: an unexplained string"
    """The rule for a generated string with nothing to say what it is."""
    EXPLAIN = (
        'If it is no secret, say what it is just before it, with the word "id", "hash" or "commit". '
        "If it is one, say where it is kept instead."
    )

    def __init__(self, rule: str, line: int | None, place: str = "") -> None:
        where = f"on line {line}" if line else f"in its {place}"
        advice = "Write it again without the value: say where the secret is kept instead."
        super().__init__(f"possible secret ({rule}) {where}", self.EXPLAIN if rule == self.UNSURE else advice)
        self.rule = rule
        self.line = line


class NameTaken(Refused):
    def __init__(self, name: str) -> None:
        super().__init__(f"another note is named {name!r}", "Choose another name, or remove that note first.")


class Conflict(Refused):
    """The note has moved on since the revision that the write was based on."""

    def __init__(self, name: str, base: int, revision: int | None, author: str = "") -> None:
        now = f"{author} has made it revision {revision}" if revision else "it is not in the notebook now"
        super().__init__(
            f"conflict: {name!r} was read at revision {base}, and {now}",
            "Read it again, and make your change to the current text.",
        )
        self.revision = revision


class NeedsReview(Refused):
    """An agent's change waits in Pending. `held` is what the tray keeps beside its text."""

    def __init__(self, held: str, reason: str, name: str, remarks: Sequence[str] = ()) -> None:
        advice = "It goes in once a person accepts it. Do not write it again."
        super().__init__(reason, " ".join([advice, *(f"{remark}." for remark in remarks)]))
        self.args = (f'"{name}" is in Pending, {reason}. {self.advice}',)
        self.held = held
        self.name = name


class RemovalNeedsReview(NeedsReview):
    """The removal of the notes in `waiting` is in Pending. The others, in `removed`, went to the trash."""

    def __init__(self, reason: str, waiting: Sequence[str], removed: Sequence[str]) -> None:
        super().__init__("", reason, waiting[0])
        self.advice = "The note stays until a person accepts that. Do not remove it again."
        lines = [f'Moved "{name}" to the trash.' for name in removed]
        lines += [f'The removal of "{name}" is in Pending, {reason}.' for name in waiting]
        self.args = (" ".join([*lines, self.advice]),)
        self.waiting = waiting
        self.removed = removed


class Withheld(CarnetError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(
            f"{name!r} is withheld as stale: {reason}. Read the code instead; "
            "writing a note of that name again replaces it."
        )


class ScreenUnavailable(CarnetError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The secret screen cannot run: {cause.rstrip('.')}. "
            "Until it can, nothing is written, and inbox files stay Pending."
        )
        self.cause = cause

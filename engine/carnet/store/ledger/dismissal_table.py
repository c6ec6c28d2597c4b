"""The suggestions that a person has dismissed, each with the revisions that its notes had then."""

from __future__ import annotations

from collections.abc import Iterable

from carnet.store.ledger import Table

_TEXT = "SELECT name, description, type_word, body FROM revision WHERE note = note.id AND number ="
_LAPSED = (
    "SELECT dismissal.id FROM dismissal JOIN note ON note.id = dismissal.note "
    "WHERE dismissal.revision != note.revision "
    f"AND ({_TEXT} dismissal.revision) IS NOT ({_TEXT} note.revision)"
)


class DismissalTable(Table):
    def every(self) -> frozenset[str]:
        """The ids of the dismissals that still hold, because their notes say what they said then."""
        return self._ids(f"SELECT id FROM dismissal EXCEPT {_LAPSED}")

    def ever(self) -> frozenset[str]:
        """Those ids, and the ids of the dismissals whose notes have changed since."""
        return self._ids("SELECT id FROM dismissal")

    def put(self, suggestion: str, notes: Iterable[str]) -> None:
        query = "INSERT OR REPLACE INTO dismissal SELECT ?, id, revision FROM note WHERE id = ?"
        self._db.executemany(query, [(suggestion, note) for note in notes])

    def remove(self, suggestion: str) -> None:
        self._db.execute("DELETE FROM dismissal WHERE id = ?", (suggestion,))

    def renew(self, note: str, suggestions: Iterable[str]) -> None:
        """Let these dismissals hold for the note's present revision."""
        query = (
            "UPDATE dismissal SET revision = (SELECT revision FROM note WHERE id = ?1) "
            "WHERE note = ?1 AND id = ?2"
        )
        self._db.executemany(query, [(note, each) for each in suggestions])

    def _ids(self, query: str) -> frozenset[str]:
        return frozenset(each for (each,) in self._db.execute(query))

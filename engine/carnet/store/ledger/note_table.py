"""The ledger's record of notes, their revisions and their files."""

from __future__ import annotations

import json
import sqlite3
from bisect import insort
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from carnet.notes.model import Content, Evidence, Note, Revision
from carnet.notes.names import name_key
from carnet.notes.stamp import evidence_from, evidence_keys

_NOTE = (
    "id, name, type, description, excerpt, size, revision, author, session, created, updated, "
    "pinned, file, stem, aliases, links, files, trashed, trashed_by, trashed_in, evidence, "
    "alternates, imported, locked, paths"
)
_LIVE = "FROM note WHERE trashed IS NULL"
_FEW = 100
_REVISION = (
    "number, time, author, session, action, name, description, type_word, files, extra, evidence, body"
)


def _lines(joined: str) -> tuple[str, ...]:
    return tuple(joined.split("\n")) if joined else ()


@lru_cache(maxsize=4_096)
def _evidence(stored: str) -> Evidence:
    return evidence_from(json.loads(stored))


def _stored(value: object) -> object:
    if isinstance(value, Evidence):
        return json.dumps(evidence_keys(value), ensure_ascii=False)
    return "\n".join(map(str, value)) if isinstance(value, tuple) else value


def _note(row: Any, is_global: bool) -> Note:
    (
        *head,
        pinned,
        file,
        stem,
        aliases,
        links,
        files,
        trashed,
        by,
        session,
        evidence,
        alternates,
        imported,
        locked,
        paths,
        tag,
    ) = row
    values: list[Any] = [*head, bool(pinned), file, stem, _lines(aliases), _lines(links), _lines(files)]
    values += [
        trashed,
        by,
        session,
        _evidence(evidence),
        is_global,
        tuple(map(int, alternates.split())),
        imported,
    ]
    return Note(*values, locked=bool(locked), paths=_lines(paths), change_id=tag)  # type: ignore[misc]


def _revision(row: Any) -> Revision:
    number, time, author, session, action, name, description, type_word, files, extra, evidence, body = row
    content = Content(name, body, description, type_word, _lines(files), extra)
    return Revision(number, time, author, session, action, content, _evidence(evidence))


class NoteTable:
    def __init__(self, db: sqlite3.Connection, *, is_global: bool) -> None:
        self._db = db
        self._is_global = is_global
        self._by_tag: dict[str, Note] = {}
        self._live: list[Note] = []

    def _select(self, where: str, *values: object) -> list[Note]:
        return [
            _note(row, self._is_global)
            for row in self._db.execute(f"SELECT {_NOTE}, tag FROM note WHERE {where}", values)
        ]

    def live(self) -> list[Note]:
        """Newest first. Only the notes whose `tag`, the `change_id`, is new are read again."""
        if not (self._by_tag and self._catch_up()):
            self._by_tag = self._tagged(f"{_LIVE} ORDER BY updated DESC, key")
            self._live = list(self._by_tag.values())
        return list(self._live)

    def forget(self) -> None:
        """Drop the notes that `live` keeps in memory."""
        self._by_tag, self._live = {}, []

    def _catch_up(self) -> bool:
        """False if it is better to read them all."""
        tags = set((self._db.execute(f"SELECT group_concat(tag) {_LIVE}").fetchone()[0] or "").split(","))
        new, gone = tags.difference(self._by_tag), self._by_tag.keys() - tags
        if len(new) + len(gone) > _FEW:
            return False
        read = self._tagged(f"{_LIVE} AND tag IN ({', '.join('?' * len(new))})", *new) if new else {}
        if read.keys() != new:  # Another process wrote in between.
            return False
        for tag in gone:
            del self._by_tag[tag]
        if gone:
            self._live = [note for note in self._live if note.change_id not in gone]
        self._by_tag |= read
        for note in read.values():
            insort(self._live, note, key=lambda each: (-each.updated, name_key(each.name)))
        return True

    def _tagged(self, source: str, *values: object) -> dict[str, Note]:
        rows = self._db.execute(f"SELECT {_NOTE}, tag {source}", values)
        return {row[-1]: _note(row, self._is_global) for row in rows}

    def trash(self) -> list[Note]:
        return self._select("trashed IS NOT NULL ORDER BY trashed DESC, key")

    def trashed_paths(self) -> list[str]:
        """The source paths of the imported notes in the trash."""
        query = "SELECT paths FROM note WHERE trashed >= 0 AND paths != ''"  # A range uses the index.
        return [path for (paths,) in self._db.execute(query) for path in _lines(paths)]

    def get(self, note_id: str) -> Note | None:
        return next(iter(self._select("id = ?", note_id)), None)

    def named(self, name: str) -> Note | None:
        return next(iter(self._select("key = ? AND trashed IS NULL", name_key(name))), None)

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM note WHERE trashed IS NULL").fetchone()[0])

    def count_revisions(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM revision").fetchone()[0])

    def put(self, note: Note) -> None:
        """Record a note's new state, with the intent to make its file match."""
        values = [_stored(getattr(note, column)) for column in _NOTE.split(", ")]
        self._db.execute("DELETE FROM note WHERE id = ?", (note.id,))
        self._db.execute(
            f"INSERT INTO note (tag, key, {_NOTE}) VALUES (hex(randomblob(8)), ?{', ?' * len(values)})",
            (name_key(note.name), *values),
        )
        self.intend(note.id)

    def erase(self, note_id: str) -> None:
        self._db.execute("DELETE FROM note WHERE id = ?", (note_id,))
        self._db.execute("DELETE FROM revision WHERE note = ?", (note_id,))
        self._db.execute("DELETE FROM event WHERE note = ?", (note_id,))
        self._db.execute("DELETE FROM mute WHERE note = ?", (note_id,))
        self.intend(note_id)

    def put_revision(self, note_id: str, revision: Revision) -> None:
        content = revision.content
        who = (revision.number, revision.time, revision.author, revision.session, revision.action)
        what = (content.name, content.description, content.type_word, "\n".join(content.files))
        values = (*who, *what, content.extra, _stored(revision.evidence), content.body)
        self._db.execute(
            f"INSERT OR REPLACE INTO revision (note, {_REVISION}) VALUES (?{', ?' * len(values)})",
            (note_id, *values),
        )

    def revision(self, note_id: str, number: int) -> Revision | None:
        if number.bit_length() > 62:
            return None
        query = f"SELECT {_REVISION} FROM revision WHERE note = ? AND number = ?"
        row = self._db.execute(query, (note_id, number)).fetchone()
        return _revision(row) if row else None

    def revisions(self, note_id: str) -> list[Revision]:
        """Oldest first."""
        query = f"SELECT {_REVISION} FROM revision WHERE note = ? ORDER BY number"
        return [_revision(row) for row in self._db.execute(query, (note_id,))]

    def touched_in(self, session: str) -> list[Note]:
        """The notes that a session wrote a revision of, or that lie in the trash by its doing."""
        where = "trashed_in = ?1 OR id IN (SELECT note FROM revision WHERE session = ?1) ORDER BY created"
        return self._select(where, session)

    def outdated(self, before: float) -> list[tuple[str, int]]:
        """The revisions that a later one had replaced by that time, as note id and number."""
        query = (
            "SELECT note, number FROM revision AS old WHERE EXISTS "
            "(SELECT 1 FROM revision WHERE note = old.note AND number > old.number AND time < ?)"
        )
        return self._db.execute(query, (before,)).fetchall()

    def erase_revisions(self, which: list[tuple[str, int]]) -> None:
        self._db.executemany("DELETE FROM revision WHERE note = ? AND number = ?", which)

    def intend(self, note_id: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO intent VALUES (?)", (note_id,))

    def intents(self) -> list[str]:
        """The notes whose file has yet to be written or removed."""
        return [note_id for (note_id,) in self._db.execute("SELECT note FROM intent")]

    def files(self) -> Iterator[tuple[str, str, str]]:
        """Each note's id, file name and signature, as Carnet last left it."""
        return self._db.execute("SELECT note, file, signature FROM note_file")

    def signatures(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT file, signature FROM note_file"))

    def file(self, note_id: str) -> tuple[str, str] | None:
        row = self._db.execute("SELECT file, signature FROM note_file WHERE note = ?", (note_id,)).fetchone()
        return (row[0], row[1]) if row else None

    def set_file(self, note_id: str, file: str, signature: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO note_file VALUES (?, ?, ?)", (note_id, file, signature))

    def settle(self, note_id: str, file: str | None, signature: str) -> None:
        """The intent is carried out: the note has this file now, or none."""
        self._db.execute("DELETE FROM intent WHERE note = ?", (note_id,))
        if file:
            self.set_file(note_id, file, signature)
        else:
            self._db.execute("DELETE FROM note_file WHERE note = ?", (note_id,))

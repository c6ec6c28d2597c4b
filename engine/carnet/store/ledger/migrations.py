"""The ledger's schema, as numbered steps. A released step is never edited: add the next one."""

from __future__ import annotations

import sqlite3

# Lists of one-line strings (aliases, links, files, alternates, columns) are stored joined by line feeds.
# Evidence and cells are JSON.
STEPS: tuple[str, ...] = (
    """
    CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE note (
        id TEXT PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL, type TEXT NOT NULL,
        description TEXT NOT NULL, excerpt TEXT NOT NULL, size INTEGER NOT NULL, revision INTEGER NOT NULL,
        author TEXT NOT NULL, session TEXT NOT NULL, created REAL NOT NULL, updated REAL NOT NULL,
        pinned INTEGER NOT NULL, file TEXT NOT NULL, stem TEXT NOT NULL, aliases TEXT NOT NULL,
        links TEXT NOT NULL, files TEXT NOT NULL,
        trashed REAL, trashed_by TEXT NOT NULL, trashed_in TEXT NOT NULL, evidence TEXT NOT NULL,
        tag TEXT NOT NULL
    );
    CREATE INDEX note_order ON note (trashed, updated DESC, key, tag, id);
    CREATE UNIQUE INDEX note_live ON note (key) WHERE trashed IS NULL;
    CREATE TABLE note_file (note TEXT PRIMARY KEY, file TEXT NOT NULL, signature TEXT NOT NULL);
    CREATE TABLE intent (note TEXT PRIMARY KEY);
    CREATE TABLE revision (
        note TEXT NOT NULL, number INTEGER NOT NULL, time REAL NOT NULL, author TEXT NOT NULL,
        session TEXT NOT NULL, action TEXT NOT NULL, name TEXT NOT NULL, description TEXT NOT NULL,
        type_word TEXT NOT NULL, files TEXT NOT NULL, extra TEXT NOT NULL, evidence TEXT NOT NULL,
        body TEXT NOT NULL, PRIMARY KEY (note, number)
    );
    CREATE TABLE passage (mark TEXT PRIMARY KEY, text TEXT NOT NULL);
    CREATE INDEX revision_session ON revision (session);
    CREATE TABLE session (
        id TEXT PRIMARY KEY, agent TEXT NOT NULL, checkout BLOB NOT NULL, started REAL NOT NULL,
        ended REAL, host TEXT NOT NULL, pid INTEGER, folder BLOB NOT NULL, has_inbox INTEGER NOT NULL,
        pane TEXT NOT NULL, conversation TEXT NOT NULL
    );
    CREATE INDEX session_ended ON session (ended);
    CREATE TABLE tray_item (
        id TEXT PRIMARY KEY, tray TEXT NOT NULL, reason TEXT NOT NULL, agent TEXT NOT NULL,
        session TEXT NOT NULL, time REAL NOT NULL, file TEXT NOT NULL, held TEXT NOT NULL
    );
    CREATE TABLE document (key TEXT PRIMARY KEY, name TEXT NOT NULL, columns TEXT NOT NULL);
    CREATE TABLE row (
        id INTEGER PRIMARY KEY AUTOINCREMENT, document TEXT NOT NULL, status TEXT NOT NULL,
        revision INTEGER NOT NULL, author TEXT NOT NULL, session TEXT NOT NULL, updated REAL NOT NULL,
        cells TEXT NOT NULL
    );
    CREATE INDEX row_document ON row (document, status);
    CREATE INDEX row_open ON row (document, id) WHERE status != 'complete';
    CREATE TABLE row_revision (
        row INTEGER NOT NULL, document TEXT NOT NULL, number INTEGER NOT NULL, author TEXT NOT NULL,
        session TEXT NOT NULL, time REAL NOT NULL, cells TEXT, PRIMARY KEY (row, number)
    );
    CREATE INDEX row_revision_session ON row_revision (session);
    CREATE TABLE claim (id TEXT PRIMARY KEY, receipt TEXT NOT NULL);
    CREATE TABLE import (
        source TEXT PRIMARY KEY, digest TEXT NOT NULL, note TEXT NOT NULL, revision INTEGER NOT NULL
    );
    CREATE TABLE event (
        id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, kind TEXT NOT NULL, agent TEXT NOT NULL,
        session TEXT NOT NULL, note TEXT NOT NULL, name TEXT NOT NULL, detail TEXT NOT NULL
    );
    CREATE TABLE shared (
        note TEXT PRIMARY KEY, file TEXT NOT NULL, name TEXT NOT NULL, version TEXT NOT NULL,
        earlier TEXT NOT NULL, digest TEXT NOT NULL, revision INTEGER NOT NULL, depth INTEGER NOT NULL
    );
    CREATE TABLE team_file (
        key TEXT PRIMARY KEY, signature TEXT NOT NULL, file TEXT NOT NULL, fault TEXT NOT NULL,
        tray TEXT NOT NULL, time REAL NOT NULL
    );
    CREATE TABLE chat (
        id TEXT PRIMARY KEY, program TEXT NOT NULL, conversation TEXT NOT NULL, agent TEXT NOT NULL,
        first_session TEXT NOT NULL, started REAL NOT NULL, updated REAL NOT NULL, problem TEXT NOT NULL,
        dropped INTEGER NOT NULL, messages INTEGER NOT NULL, size INTEGER NOT NULL DEFAULT 0,
        UNIQUE (conversation, program)
    );
    CREATE INDEX chat_updated ON chat (updated);
    CREATE INDEX chat_kept ON chat (updated) WHERE messages > 0;
    CREATE TABLE chat_message (
        chat TEXT NOT NULL, number INTEGER NOT NULL, key TEXT NOT NULL, role TEXT NOT NULL, time REAL,
        withheld TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (chat, number)
    );
    CREATE TABLE chat_run (
        session TEXT PRIMARY KEY, program TEXT NOT NULL, command BLOB NOT NULL, folder BLOB NOT NULL,
        variables TEXT NOT NULL, is_open INTEGER NOT NULL
    );
    CREATE INDEX chat_run_open ON chat_run (session) WHERE is_open;
    CREATE TABLE chat_link (
        session TEXT NOT NULL, conversation TEXT NOT NULL, since REAL NOT NULL, chat TEXT
    );
    CREATE INDEX chat_link_session ON chat_link (session);
    CREATE INDEX chat_link_chat ON chat_link (chat);
    CREATE TRIGGER conversation_changed AFTER INSERT ON session
    WHEN new.conversation != '' AND EXISTS (SELECT 1 FROM chat_run WHERE session = new.id AND is_open)
        AND new.conversation IS NOT
            (SELECT conversation FROM chat_link WHERE session = new.id ORDER BY since DESC, rowid DESC)
    BEGIN
        INSERT INTO chat_link VALUES (new.id, new.conversation, (julianday('now') - 2440587.5) * 86400, NULL);
    END;

    CREATE VIEW notes AS SELECT
        id, note.name, type, note.description, body, note.author, nullif(note.session, '') AS session,
        note.revision, pinned, note.files, json_extract(note.evidence, '$.commit') AS git_commit,
        datetime(created, 'unixepoch') AS created, datetime(updated, 'unixepoch') AS updated
    FROM note JOIN revision ON revision.note = id AND number = note.revision WHERE trashed IS NULL;
    CREATE VIEW revisions AS SELECT
        revision.note AS note_id, revision.name, number AS revision, revision.author,
        nullif(revision.session, '') AS session, datetime(time, 'unixepoch') AS time, action,
        revision.description, body, trashed IS NOT NULL AS trashed
    FROM revision JOIN note ON id = revision.note;
    CREATE VIEW rows AS SELECT
        id, name AS document, status, cells, revision, author, nullif(session, '') AS session,
        datetime(updated, 'unixepoch') AS updated
    FROM row JOIN document ON key = row.document;
    CREATE VIEW sessions AS SELECT
        id, agent, CAST(checkout AS TEXT) AS checkout, datetime(started, 'unixepoch') AS started,
        datetime(ended, 'unixepoch') AS ended
    FROM session;
    CREATE VIEW chats AS SELECT
        id, agent, chat.program, conversation, CAST(folder AS TEXT) AS folder,
        (
            SELECT CASE withheld WHEN '' THEN substr(text, 1, 100) ELSE '(withheld)' END
            FROM chat_message WHERE chat_message.chat = id AND role = 'person' ORDER BY number
        ) AS title,
        messages,
        (SELECT json_group_array(DISTINCT session) FROM chat_link WHERE chat_link.chat = id) AS sessions,
        datetime(started, 'unixepoch') AS started, datetime(updated, 'unixepoch') AS updated
    FROM chat LEFT JOIN chat_run ON chat_run.session = first_session;
    """,
    """
    ALTER TABLE note ADD COLUMN alternates TEXT NOT NULL DEFAULT '';
    ALTER TABLE note ADD COLUMN imported REAL;
    ALTER TABLE note ADD COLUMN locked INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE note ADD COLUMN paths TEXT NOT NULL DEFAULT '';
    CREATE TABLE mute (
        note TEXT NOT NULL, kind TEXT NOT NULL, cue TEXT NOT NULL, PRIMARY KEY (note, kind, cue)
    );
    CREATE TABLE dismissal (
        id TEXT NOT NULL, note TEXT NOT NULL, revision INTEGER NOT NULL, PRIMARY KEY (id, note)
    );
    DROP VIEW notes;
    CREATE VIEW notes AS SELECT
        id, note.name, type, note.description, body,
        CASE
            WHEN note.author GLOB '* (*) via git' THEN substr(
                note.author, instr(note.author, ' (') + 2, length(note.author) - instr(note.author, ' (') - 10
            )
            WHEN note.author GLOB '* via git' THEN 'teammate' ELSE note.author
        END AS author,
        nullif(note.session, '') AS session,
        note.revision, pinned, note.files, json_extract(note.evidence, '$.commit') AS git_commit,
        datetime(created, 'unixepoch') AS created, datetime(updated, 'unixepoch') AS updated,
        CASE
            WHEN note.author GLOB '* (*) via git' THEN substr(note.author, 1, instr(note.author, ' (') - 1)
            WHEN note.author GLOB '* via git' THEN substr(note.author, 1, length(note.author) - 8)
        END AS shared_by
    FROM note JOIN revision ON revision.note = id AND number = note.revision WHERE trashed IS NULL;
    DROP VIEW revisions;
    CREATE VIEW revisions AS SELECT
        revision.note AS note_id, revision.name, number AS revision,
        CASE
            WHEN revision.author GLOB '* (*) via git' THEN substr(
                revision.author, instr(revision.author, ' (') + 2,
                length(revision.author) - instr(revision.author, ' (') - 10
            )
            WHEN revision.author GLOB '* via git' THEN 'teammate' ELSE revision.author
        END AS author,
        nullif(revision.session, '') AS session, datetime(time, 'unixepoch') AS time, action,
        revision.description, body, trashed IS NOT NULL AS trashed,
        CASE
            WHEN revision.author GLOB '* (*) via git'
                THEN substr(revision.author, 1, instr(revision.author, ' (') - 1)
            WHEN revision.author GLOB '* via git' THEN substr(revision.author, 1, length(revision.author) - 8)
        END AS shared_by
    FROM revision JOIN note ON id = revision.note;
    ALTER TABLE event ADD COLUMN branch TEXT NOT NULL DEFAULT '';
    ALTER TABLE session ADD COLUMN branch TEXT NOT NULL DEFAULT ''
    """,
)

RUNNING_AT_UPGRADE = "running at upgrade"
_RECORD_RUNNING = f"""
    INSERT OR REPLACE INTO facts SELECT '{RUNNING_AT_UPGRADE}', coalesce(group_concat(id, ' '), '')
    FROM session WHERE ended IS NULL AND pid IS NOT NULL
"""


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Each step is one transaction, so a kill leaves the old version or the new. Needs the project's lock."""
    for number in range(version(db), len(STEPS)):
        step = f"{STEPS[number]}; {_RECORD_RUNNING}"
        db.executescript(f"BEGIN IMMEDIATE; {step}; PRAGMA user_version = {number + 1}; COMMIT;")

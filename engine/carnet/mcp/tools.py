"""The ten tools. Their names, arguments and the keys of their replies are a promise.

Each imports the engine when it runs, so that listing them does not wait for that.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema, WithJsonSchema

from carnet.errors import NeedsReview, TooLarge
from carnet.notes.model import TYPES, CheckedNote, Content

if TYPE_CHECKING:
    from carnet.gate.drafts import Draft
    from carnet.notebook.book import Book
    from carnet.notebook.search import Found
    from carnet.notebook.written import Written
    from carnet.request.steps import Request
    from carnet.serve.recall import Recalled

Reply = dict[str, Any]

_MOST_FOUND = 20
_SNIPPET = 300
_DESCRIPTION = 300
_MOST_LINKS = 30
_RECALL_BUDGET = 8_000
_PART = 1_200
_MOST_MORE = 10
_SUMMARY = 160
_PAGE = 20_000


def _listed(value: object) -> object:
    """Models send a lone item for a list, and some clients send a list as its JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, list) else [value] if value else []


_Strings = Annotated[list[str], BeforeValidator(_listed)]
_OBJECTS = WithJsonSchema({"type": "array", "items": {"type": "object", "additionalProperties": True}})
_FILES: Any = Field(
    [], description="Its code: path::name, path:10-20 or path. It is withheld once that code changes."
)
_TRIGGERS: Any = Field([], description="Error texts, commands or path globs on which agents are shown it.")
_TYPE = Field("", description=", ".join(TYPES))


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)
    effect: ClassVar[Literal["reads", "adds", "changes"]] = "reads"

    project: str = Field("", description="Name or path; by default this one.")

    def run(self, request: Request) -> Reply:
        raise NotImplementedError


class SearchMemory(Tool):
    """Search the project's notes, best first, with the start of each text. Ask in plain words."""

    query: str
    limit: int = Field(8, ge=1, description=f"At most {_MOST_FOUND}.")
    type: str = _TYPE

    def run(self, request: Request) -> Reply:
        from carnet.notebook import lookup

        book = request.book
        wanted = lookup.Filter(self.type) if self.type else None
        found = request.search(self.query, min(self.limit, _MOST_FOUND), wanted)
        notes = []
        for note in found.notes:
            content = book.content(note)
            notes.append(
                _head(note) | _properties(content, _SNIPPET) | {"text": _cut(content.body, _SNIPPET)}
            )
        return {"notes": notes, "weak": found.weak, "withheld": _withheld(found)}


class ReadMemory(Tool):
    """Read one whole note, with its revision and links."""

    name: str

    def run(self, request: Request) -> Reply:
        from carnet.notebook import trays
        from carnet.notes import triggers

        page = request.read(self.name)
        links = {
            "links_out": list(map(vars, page.links_out[:_MOST_LINKS])),
            "links_in": page.links_in[:_MOST_LINKS],
        }
        whole = {"description": page.note.description, "text": page.content.body}
        whole |= _properties(page.content)
        if proposal := trays.own_proposal(request.book, page.note.name):
            whole["proposed_text"] = proposal.content.body
        return _head(page.note) | whole | {"triggers": triggers.of(page.content)} | links


class WriteMemory(Tool):
    """Write a named note of under 4 KiB. The same name replaces the whole note. No secrets."""

    effect = "adds"

    name: str
    text: str = Field(description="Markdown. [[Name]] links to another note.")
    description: str = Field("", description="One line: when does this matter?")
    type: str = _TYPE
    files: _Strings = _FILES
    triggers: _Strings = _TRIGGERS
    base_revision: Annotated[int, Field(ge=0)] | SkipJsonSchema[None] = Field(
        None, description="The revision you read. The write fails if the note has moved on."
    )

    def run(self, request: Request) -> Reply:
        from carnet.gate import drafts

        book = request.book
        draft = drafts.from_text(
            self.text,
            book.actor,
            name=self.name,
            type_word=self.type,
            description=self.description,
            files=self.files,
            triggers=self.triggers,
        )
        return _submit(book, draft, self.base_revision)


class EditMemory(Tool):
    """Replace one passage of a note, however long the note. Its type, description and anchors stay."""

    effect = "adds"

    name: str
    old: str = Field(description='Text that is in it exactly once. With `new`, "" changes no text.')
    new: str
    description: str = Field("", description="Only to replace it.")
    files: _Strings = Field([], description="Only to anchor it anew, once you have checked it against these.")

    def run(self, request: Request) -> Reply:
        from carnet.notebook import passage_edit

        change = passage_edit.Edit(self.old, self.new, self.description, self.files)
        return _reply(lambda: passage_edit.edit(request.book, self.name, change))


class ForgetMemory(Tool):
    """Trash a note that is wrong or obsolete. A person can restore it."""

    effect = "changes"

    name: str

    def run(self, request: Request) -> Reply:
        from carnet.notebook import lookup, trash

        book = request.book
        note = lookup.named(book, self.name)
        try:
            trash.remove(book, [note])
        except NeedsReview as waiting:
            return {"name": note.name, "outcome": "pending", "message": str(waiting)}
        return {"name": note.name, "outcome": "trashed"}


class RecallMemory(Tool):
    """Get the notes on a topic, or about some files. Call it when starting a task."""

    topic: str = ""
    files: _Strings = Field([], description="Files or folders that you are about to work on.")

    def run(self, request: Request) -> Reply:
        files = self.files[:50]
        found = request.recall(self.topic, files)
        sought = " ".join([self.topic, *(spec.rstrip("/").rpartition("/")[2] for spec in files)])
        room, notes, left_out = _RECALL_BUDGET, [], []
        whole: list[CheckedNote] = []
        in_part: list[CheckedNote] = []
        for note in found.notes:
            if record := _recalled(request.book, note, sought, room):
                room -= _size(record)
                notes.append(record)
                (in_part if "partial" in record else whole).append(note)
            else:
                left_out.append(note)
        more = {note.name: _cut(note.summary, _SUMMARY) for note in [*left_out, *found.weaker][:_MOST_MORE]}
        request.served(whole, whole=True)
        if in_part:
            request.served(in_part)
        return {"notes": notes, "more": list(more), "more_descriptions": more, "withheld": _withheld(found)}


class SaveMemory(Tool):
    """Save one fact that would spare the next agent time, in up to 1,200 characters. No secrets."""

    effect = "adds"

    fact: str
    files: _Strings = _FILES
    triggers: _Strings = _TRIGGERS
    type: str = _TYPE

    def run(self, request: Request) -> Reply:
        from carnet.gate import drafts, limits

        book = request.book
        if len(self.fact) > limits.FACT:
            raise TooLarge(len(self.fact), limits.FACT, "characters")
        draft = drafts.from_text(
            self.fact, book.actor, type_word=self.type, files=self.files, triggers=self.triggers
        )
        return _submit(book, replace(draft, is_named=False))


class DocumentWrite(Tool):
    """Append rows to a shared table, such as a task list, creating it if needed. Returns the rows' ids.

    Every agent is briefed on a row until its status is "complete".
    """

    effect = "adds"

    document: str
    columns: _Strings = []
    rows: Annotated[list[dict[str, Any] | list[Any]], BeforeValidator(_listed), _OBJECTS] = Field(
        max_length=1_000
    )

    def run(self, request: Request) -> Reply:
        from carnet.notebook import rows

        book = request.book
        return {"ids": [row.id for row in rows.append(book, self.document, self.columns, self.rows)]}


class DocumentRead(Tool):
    """Read a shared table's rows, a page at a time."""

    document: str
    status: str = Field("", description='Only rows with this status, or "all"; "open" means not complete.')
    after: int = Field(0, ge=0, lt=2**53, description="For the next page, the `next` of the last reply.")

    def run(self, request: Request) -> Reply:
        from carnet.notebook import rows

        book = request.book
        document = rows.document(book, self.document)
        room, page, following = _PAGE, [], None
        with closing(rows.with_status(book, document, self.status, after=self.after)) as found:
            for row in found:
                record = {"id": row.id, **row.cells}
                if (room := room - len(json.dumps(record, ensure_ascii=False)) - 2) < 0:
                    following = row.id - 1
                    break
                page.append(record)
        request.served()
        reply = {"document": document.name, "columns": document.columns, "rows": page, "next": following}
        return reply if page or self.after else reply | {"statuses": rows.statuses(book, document)}


class DocumentUpdate(Tool):
    """Change rows of a shared table. Give each its `id` and the cells to change, such as its status."""

    effect = "adds"

    document: str
    rows: Annotated[list[dict[str, Any]], BeforeValidator(_listed), _OBJECTS] = Field(max_length=1_000)

    def run(self, request: Request) -> Reply:
        from carnet.notebook import rows

        book = request.book
        return {"ids": [row.id for row in rows.update(book, self.document, self.rows)]}


TOOLS: dict[str, type[Tool]] = {
    "search_memory": SearchMemory,
    "read_memory": ReadMemory,
    "write_memory": WriteMemory,
    "edit_memory": EditMemory,
    "forget_memory": ForgetMemory,
    "recall_memory": RecallMemory,
    "save_memory": SaveMemory,
    "document_write": DocumentWrite,
    "document_read": DocumentRead,
    "document_update": DocumentUpdate,
}


def _submit(book: Book, draft: Draft, base_revision: int | None = None) -> Reply:
    from carnet.notebook import submit

    return _reply(lambda: submit.add(book, draft, base_revision))


def _reply(write: Callable[[], Written]) -> Reply:
    from carnet.notebook import submit

    try:
        written = write()
    except NeedsReview as waiting:
        return submit.waiting_record(waiting.name) | {"message": str(waiting)}
    return submit.record(written) | {"message": str(written)}


def _recalled(book: Book, note: CheckedNote, sought: str, room: int) -> Reply | None:
    """The whole note if it fits in `room` characters, else the part that matches, else None."""
    from carnet.search.words import passages

    content = book.content(note)
    text = content.body
    head = _head(note) | {"updated": datetime.fromtimestamp(note.updated, UTC).date().isoformat()}
    if _size(whole := head | _properties(content) | {"text": text}) <= room:
        return whole
    if _size(head) + _PART > room:
        return None
    part = (
        head | _properties(content, _SNIPPET) | {"partial": True, "text": passages.best(text, sought, _PART)}
    )
    return part if _size(part) <= room else None


def _size(record: Reply) -> int:
    return len(json.dumps(record, ensure_ascii=False))


def _head(note: CheckedNote) -> Reply:
    from carnet.notes import authors

    sharer = authors.sharer_in(note.author)
    return {
        "name": note.name,
        "type": note.type,
        "description": _cut(note.description, _DESCRIPTION),
        "author": authors.writer_in(note.author),
        **({"shared_by": sharer} if sharer else {}),
        "freshness": note.freshness,
        "reason": note.reason,
        "revision": note.revision,
        "is_global": note.is_global,
        "branch": note.evidence.branch or None,
        "unmerged": note.unmerged,
        "gone": note.gone[:10],
        **_gone_details(note),
        "files": [_cut(spec, _DESCRIPTION) for spec in note.files[:10]],
    }


def _properties(content: Content, room: int | None = None) -> Reply:
    """Only for a note that has any. They are cut to `room` characters in all."""
    from carnet.notes import properties

    text = "\n".join(properties.lines(content))
    return {"properties": _cut(text, room or len(text)).split("\n")} if text else {}


def _gone_details(note: CheckedNote) -> Reply:
    """Only for a note that names something gone, since every key of every reply costs the agent tokens."""
    renamed = {old: new for old, new in note.renamed if old in note.gone[:10]}
    return {"renamed": renamed, "warning": note.gone_mark} if note.gone else {}


def _withheld(found: Found | Recalled) -> list[Reply]:
    return [{"name": note.name, "reason": note.reason} for note in found.withheld]


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room - 1]}…"

"""Recording chats and keeping their messages. tests/real_agents has the real programs' transcripts."""

import os
import time

import pytest

from carnet.agents.chats import chat_list, message_copies, run_records
from carnet.errors import Invalid, NotFound, PersonOnly
from carnet.notebook import sessions
from carnet.sources.importers import claude as claude_import
from carnet.store.ledger import user_sql
from carnet.sync import sync
from carnet.upkeep import clear
from chatting import WRITERS, begin, chat, claude, codex, end, lines, new_id, texts_of
from fake_secrets import fake_key
from support import add, configure, holders, make_repo, settled, snapshot, store_secret, switched_on

every_format = pytest.mark.parametrize("program", WRITERS)
VALUE = "marmalade-harbour-42"


@pytest.fixture(autouse=True)
def keeping_on(book):
    configure(book, keep_chats=True)


def conversations(book):
    return sorted(each.chat.conversation for each in chat_list.latest(book, 99))


@every_format
def test_only_what_was_said_is_kept_and_a_second_run_doubles_nothing(book, program):
    first = chat(book, ["Why is it slow?", "The index."], program)
    second = chat(
        book, ["Why is it slow?", "The index.", "Go on.", "The index."], program, first.conversation
    )
    page = chat_list.page(book, second)
    assert second.id == first.id and second.title == "Why is it slow?" and len(page.sessions) == 2
    assert [each.role for each in page.messages] == ["person", "agent"] * 2
    assert texts_of(book, second) == ["Why is it slow?", "The index.", "Go on.", "The index."]


def test_without_the_setting_no_word_is_kept(book):
    configure(book, keep_chats=False)
    found = chat(book, [VALUE])
    assert not holders(book.home.root, VALUE) and "keep_chats" in chat_list.page(book, found).absence


def test_what_an_agent_drops_from_its_transcript_stays_in_our_copy(book):
    first = chat(book, ["One.", "Two."])
    chat(book, ["Three."], conversation=first.conversation, first=2)
    assert texts_of(book, first) == ["One.", "Two.", "Three."]


def test_a_broken_line_and_odd_text_cost_nothing_else(book):
    session = begin(book, "claude", conversation := new_id())
    path = claude(conversation, ["A \ud800 half and a \0.", "Fine."])
    path.write_bytes(b"\xff[[\n7\n" + path.read_bytes() + b'{"type": "user", "mess')
    assert end(book, session) == []
    assert texts_of(book, chat_list.find(book, conversation)) == ["A \ufffd half and a \ufffd.", "Fine."]


@every_format
@pytest.mark.parametrize(
    "data", [b'{"kind": "turn", "words": "Hello."}\n', b"\x28\xb5\x2f\xfd" * 50], ids=["json", "binary"]
)
def test_a_format_that_is_not_understood_warns_once_and_keeps_the_chat(book, program, data):
    first = chat(book, ["Hello."], program)
    session = begin(book, program, first.conversation)
    WRITERS[program](first.conversation, []).write_bytes(data)
    [warning] = end(book, session)
    assert "format" in warning and first.id in warning and run_records.catch_up(book, os.environ) == []
    assert texts_of(book, first) == ["Hello."]
    assert "format" in chat_list.page(book, chat_list.find(book, first.id)).absence


def test_a_message_with_a_secret_is_withheld_whole_and_so_is_its_title(book):
    key = fake_key()
    found = chat(book, [f"Deploy to {VALUE} with {key}", "Done.", "word " * 4000 + key])
    assert texts_of(book, found) == ["possible secret", "Done.", "possible secret"]
    assert found.title == "(withheld)" and not holders(book.home.root, key) + holders(book.home.root, VALUE)


def test_nothing_is_kept_until_the_screen_can_run(book):
    store_secret(book, VALUE)
    key = book.home.secrets / "key"
    good = key.read_bytes()
    key.write_bytes(b"damaged")
    session = begin(book, "claude", conversation := new_id())
    claude(conversation, ["Hello.", VALUE])
    [warning] = end(book, session)
    assert "secret screen" in warning and texts_of(book, chat_list.find(book, conversation)) == []
    key.write_bytes(good)
    assert run_records.catch_up(book, os.environ) == []
    assert texts_of(book, chat_list.find(book, conversation)) == ["Hello.", "possible secret"]


def test_a_secret_stored_later_is_erased_and_does_not_come_back(book):
    add(book, "Any", "So that there is a backup.")
    straddling = "w " * (message_copies.MESSAGE_CHARACTERS // 2 - 20) + VALUE + " w" * 99
    said = [f"{'x ' * 45}{VALUE}", "Noted.", straddling]
    found = chat(book, said)
    sync(book)
    assert "backups" in holders(book.home.root, VALUE)
    store_secret(book, VALUE)
    sync(book)
    assert not holders(book.home.root, VALUE[:9]) and not chat_list.search(book, VALUE, 9)
    chat(book, said, conversation=found.conversation)
    assert texts_of(book, found)[:2] == ["possible secret", "Noted."] and not holders(
        book.home.root, VALUE[:9]
    )


def test_a_secret_stored_during_the_copy_does_not_get_in(book, monkeypatch):
    check = book.screen.check

    def check_and_then_store(text):
        hit = check(text)
        monkeypatch.setattr(book.screen, "check", check)
        store_secret(book, VALUE)
        return hit

    monkeypatch.setattr(book.screen, "check", check_and_then_store)
    assert texts_of(book, chat(book, [VALUE])) == ["possible secret"]


def test_a_chat_keeps_its_first_and_latest_messages_and_long_ones_are_cut(book, monkeypatch):
    monkeypatch.setattr(message_copies, "CHAT_MESSAGES", 4)
    said = ["0", "1", "2", "3", "4"]
    first = chat(book, said)
    found = chat(book, [*said, "word " * 4000, "word " * 60_000], conversation=first.conversation)
    *short, cut, unscreened = texts_of(book, found)
    assert (short, found.dropped, unscreened) == (["0", "4"], 3, "too long to screen")
    assert len(cut) <= message_copies.MESSAGE_CHARACTERS and cut.endswith("word\n[The rest was not kept.]")


def test_the_oldest_chats_give_up_their_messages_for_room(book, monkeypatch):
    monkeypatch.setattr(message_copies, "PROJECT_BYTES", 25)
    made = [chat(book, [f"Message {number}."]) for number in range(3)]
    assert [texts_of(book, each) for each in made] == [[], ["Message 1."], ["Message 2."]]
    assert "made room" in chat_list.page(book, chat_list.find(book, made[0].id)).absence


def test_codex_without_its_hook_is_known_by_its_inbox_and_never_takes_anothers(book):
    one, other, silent = (begin(book, "codex") for _ in range(3))
    ids = [new_id() for _ in range(5)]
    inboxes = [book.layout.inbox(each.id) for each in (one, other, silent)]
    codex(ids[0], ["One."], roots=[inboxes[0]])
    codex(ids[1], ["Other."], roots=[inboxes[1]])
    codex(ids[2], [f"Started directly, and told of {inboxes[2]}"])
    codex(ids[3], ["A subagent."], roots=[inboxes[0]], source={"subagent": "review"})
    codex(ids[4], ["A fork."], resumed_with=[inboxes[0]])
    for session in (silent, one, other):
        end(book, session)
    assert [book.ledger.sessions.get(each.id).conversation for each in (one, other, silent)] == [*ids[:2], ""]
    assert conversations(book) == sorted(ids[:2])


def test_an_old_codex_conversation_resumed_by_hand_is_found(book):
    session = begin(book, "codex")
    codex(
        old := new_id(),
        ["Old."],
        begun=time.time() - 40 * 86_400,
        resumed_with=[book.layout.inbox(session.id)],
    )
    end(book, session)
    assert texts_of(book, chat_list.find(book, old)) == ["Old."]


def test_a_run_that_changes_conversation_has_each_note_lead_to_its_own(book):
    session, ids = begin(book), [new_id() for _ in range(3)]
    for number, conversation in enumerate(ids):
        time.sleep(0.005)
        sessions.note_conversation(book, session.id, conversation)
        time.sleep(0.005)
        if number:
            claude(conversation, ["Hello."])
            note = add(book, f"Note {number}", f"Text {number}.", by=session.actor)
            assert chat_list.of_note(book, note).conversation == conversation
    assert end(book, session) == [] and conversations(book) == sorted(ids[1:])
    assert [[n.name for n in chat_list.page(book, chat_list.find(book, each)).notes] for each in ids[1:]] == [
        ["Note 1"],
        ["Note 2"],
    ]
    assert chat_list.of_note(book, add(book, "Note 1", "Edited by a person.")).conversation == ids[1]
    assert chat_list.of_note(book, add(book, "Own", "A person's.")) is None


def test_search_wants_every_word_in_one_message(book):
    older = chat(book, ["Where is the Café menu cached?"])
    newer = chat(book, ["The menu.", "A cafe, 100% of 東京."])

    def found(query, limit=9):
        return [each.chat.id for each in chat_list.search(book, query, limit)]

    assert found("MENU") == [newer.id, older.id] and found("menu", 1) == [newer.id]
    assert (
        found("cafe cache") == [older.id] and found("% 京") == [newer.id] and found("_") == found(" ") == []
    )
    assert chat_list.search(book, "cached", 1)[0].excerpt == "…Café menu cached?"


def test_a_chat_is_found_by_a_start_of_its_id(book):
    made = [chat(book, ["Hello."]) for _ in range(17)]
    assert chat_list.find(book, made[0].id[:7]) == made[0]
    firsts = [each.id[0] for each in made]
    with pytest.raises(Invalid, match="Several"):
        chat_list.find(book, max(firsts, key=firsts.count))
    for typed in ("", "zz", "\udcff", "%"):
        with pytest.raises(NotFound):
            chat_list.find(book, typed)


@pytest.mark.parametrize("everything", [False, True])
def test_clearing_drops_our_copy_and_never_the_agents(book, user_home, everything):
    add(book, "Any", "So that there is a backup.")
    gone, other = chat(book, [VALUE]), chat(book, ["Another."])
    running = begin(book, "claude", gone.conversation)
    run_records.catch_up(book, os.environ)
    sync(book)
    before = snapshot(user_home)
    clear.clear(book, "shop") if everything else chat_list.clear(book, gone)
    end(book, running)
    assert conversations(book) == ([] if everything else [other.conversation])
    assert not holders(book.home.root, VALUE) and snapshot(user_home) == before


def test_an_agent_cannot_read_or_clear_chats(book):
    session = begin(book, "claude", new_id())
    note = add(book, "Note", "Text.", by=session.actor)
    found = chat_list.of_note(book, note)
    book.actor = session.actor
    assert chat_list.of_note(book, note) is None
    for act, arguments in (
        (chat_list.latest, [9]),
        (chat_list.find, [found.id]),
        (chat_list.page, [found]),
        (chat_list.search, ["x", 9]),
        (chat_list.clear, [None]),
    ):
        with pytest.raises(PersonOnly):
            act(book, *arguments)


def test_the_sql_view_has_the_documented_columns(book, repo):
    found = chat(book, ["Hello.", "Hi."])
    answer = user_sql.ask(book.layout.ledger, "SELECT * FROM chats")
    assert answer.columns[-2:] == ["started", "updated"]
    assert dict(zip(answer.columns[:-2], answer.rows[0], strict=False)) == {
        "id": found.id,
        "agent": "claude",
        "program": "claude",
        "conversation": found.conversation,
        "folder": str(repo),
        "title": "Hello.",
        "messages": 2,
        "sessions": f'["{found.first_session}"]',
    }


def test_everyday_work_does_not_grow_with_the_chats(book):
    def steps():
        counted = []
        book.ledger._db.set_progress_handler(lambda: counted.append(1), 1)
        sync(book)
        run_records.catch_up(book, os.environ)
        chat_list.page(book, chat_list.of_note(book, note))
        chat_list.latest(book, 1)
        book.ledger._db.set_progress_handler(None, 1)
        return len(counted)

    session = begin(book, "claude", new_id())
    note = add(book, "Note", "Text.", by=session.actor)
    end(book, session)
    chat(book, ["Hello."])
    steps()
    few = steps()
    book.clock = lambda: time.time() - 90 * 86_400  # A recent session keeps its checkout's view alive.
    with book.writing():
        for _ in range(40):
            chat(book, ["Hello."])
    book.clock = time.time
    steps()
    assert steps() < few * 1.05


def test_import_goes_by_carnets_own_record_across_projects(book, home, tmp_path, user_home, repo):
    store = user_home / ".claude/projects/-shop"
    settled(store / "memory/fact.md", "# Fact\n\nText.")

    def ran(book, folder):
        session = begin(book, "claude", conversation := new_id())
        lines(
            store / f"{conversation}.jsonl", [{"type": "user", "cwd": str(folder), "sessionId": conversation}]
        )
        end(book, session)

    ran(book, tmp_path / "elsewhere")
    chat_list.clear(book, None)
    assert [each.importable for each in claude_import.stores(book, os.environ)] == [True]
    with switched_on(home, make_repo(tmp_path / "other")) as other:
        ran(other, repo)
    [found] = claude_import.stores(book, os.environ)
    assert not found.importable and "for another project" in found.reason

import threading
import time

import pytest

from carnet.errors import Invalid
from carnet.notebook import erase, history, lookup, search, trash, vectors
from carnet.notebook.book import Book
from carnet.search.meaning import model, switch, vector_files
from carnet.search.words import index
from carnet.store import disk, projects
from carnet.sync import sync
from carnet.upkeep import clear, footprint
from carnet.watch import Watcher
from support import add, make_repo, store_secret, switched_on

NOTES = {
    "Flaky checkout": "The payment test fails at random, because the clock is not frozen.",
    "Pool size": "Postgres refuses new clients once twenty connections are open.",
    "Thumbnails": "Uploaded pictures are resized by a worker, at the time of upload.",
    "Release": "Tag the commit, and the pipeline publishes the wheel.",
    "Profiles": "Call load_user_profile before rendering.",
    "Accounts": "Loading a user's profile is slow: the user profile is loaded for each user.",
}
PARAPHRASE = "shrinking photos"
UNRELATED = "what is the best time of year to plant tomatoes in a small garden?"
FILLER = "The committee met again and agreed on the wording of the minutes. " * 150


def found(book, query, prefix=False):
    if prefix:
        names = {note.id: note.name for note in book.visible()}
        return [names[each] for each in search.as_typed(book, query).ids]
    return [note.name for note in search.search(book, query)]


def is_weak(book, query):
    return search.servable(book, query, 10).weak


def stored(book):
    return {entry.name for entry in disk.entries(book.layout.vectors)}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def worded(book):
    for name, text in NOTES.items():
        add(book, name, text)
    return book


@pytest.fixture(scope="module")
def meaning_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("meaning")


@pytest.fixture
def meant(worded, model_folder, meaning_folder):
    """The tests share one installed model, which stays loaded until one of them changes it."""
    worded.home.meaning.symlink_to(meaning_folder)
    if not (switch.chosen(worded.home) and switch.has_model(worded.home)):
        switch.on(worded.home, model_folder)
    vectors.embed_all(worded)
    return worded


@pytest.fixture
def windows(meant, monkeypatch):
    """Every window that the real model is given from here on."""
    given, embed = [], model.Model.embed
    monkeypatch.setattr(
        model.Model, "embed", lambda self, window: given.append(window) or embed(self, window)
    )
    return given


def test_a_note_is_found_by_other_words_while_meaning_is_on(meant):
    assert found(meant, PARAPHRASE) == ["Thumbnails"] and not is_weak(meant, PARAPHRASE)
    assert found(meant, "database has too many sessions")[0] == "Pool size"
    switch.off(meant.home)
    assert found(meant, PARAPHRASE) == []


@pytest.mark.parametrize("mode", ["worded", "meant"])
def test_a_question_about_something_else_is_a_weak_match_for_a_common_word(request, mode):
    book = request.getfixturevalue(mode)
    assert found(book, "time")[0] == "Thumbnails"
    assert found(book, UNRELATED) == ["Thumbnails"] and is_weak(book, UNRELATED)
    assert found(book, "how do I make the thumbnails of my gallery smaller?")[0] == "Thumbnails"


@pytest.mark.parametrize("query", ["xyzzy", "pineapple"])
def test_a_note_that_says_little_is_not_near_to_every_short_query(meant, query):
    for name, text in {"note": "ok", "test": "test", "todo": "fix later"}.items():
        add(meant, name, text)
    assert found(meant, query) == []
    assert found(meant, "photos") == ["Thumbnails"]


@pytest.mark.parametrize("prefix", [False, True])
def test_two_words_about_something_else_find_the_note_that_has_one(meant, prefix):
    add(meant, "Builds", "We cross-compile the daemon for Arm, and link it statically against musl.")
    vectors.embed_all(meant)
    assert found(meant, "zebra crossing", prefix=prefix) == ["Builds"]
    assert is_weak(meant, "zebra crossing")
    assert found(meant, "cross", prefix=prefix) == ["Builds"]
    assert found(meant, "musl tolchain", prefix=prefix) == ["Builds"]
    switch.off(meant.home)
    assert found(meant, "zebra crossing", prefix=prefix) == ["Builds"]


@pytest.mark.parametrize("query", ["msw advice", "how do I use msw here?", "msw nock pretender miragejs"])
def test_a_tool_that_the_model_does_not_know_is_found_by_its_name(meant, query):
    add(meant, "Minutes", f"{FILLER[:1_000]} Mock requests with msw.")
    vectors.embed_all(meant)
    assert found(meant, query)[0] == "Minutes"


def test_one_keyword_of_a_list_is_enough_for_words(worded):
    assert found(worded, "mysql mariadb oracle sqlite mongodb postgres") == ["Pool size"]


def test_names_and_identifiers_come_first_and_are_meant_to_the_letter(meant):
    add(meant, "Slow user profiles", "See the wiki.")
    assert found(meant, "slow-user-profiles")[0] == "Slow user profiles"
    assert found(meant, "load_user_profile")[0] == "Profiles"
    assert found(meant, "why is loading with load_user_profile slow for each user")[0] == "Profiles"
    assert found(meant, "shrink_photos") == []


def test_a_note_leads_at_every_keystroke_of_its_words(meant):
    typed = "postgres refuses connections"
    for length in range(3, len(typed) + 1):
        assert found(meant, typed[:length], prefix=True)[0] == "Pool size", typed[:length]
    assert found(meant, "zq", prefix=True) == []


def test_texts_in_another_script_are_not_alike_for_that_alone(meant):
    add(meant, "连接池", "数据库连接池太小")
    assert found(meant, "今天天气很好") == []
    assert found(meant, "数据库") == ["连接池"]


@pytest.mark.parametrize("query", ["", "\udcff bad \x00 bytes", "[SEP] [CLS]", "word " * 5_000, "🙂"])
def test_any_query_is_answered(meant, query):
    assert set(found(meant, query)) <= set(NOTES)


def test_searches_embed_a_long_note_bit_by_bit_and_find_its_end(meant, windows):
    add(meant, "Minutes", FILLER + "Park your automobile in the garage behind the office. " * 12)
    assert "Minutes" not in found(meant, "where to put my car")
    assert len(windows) == vectors._WINDOWS_IN_A_SEARCH + 1
    assert found(meant, "where to put my car")[0] == "Minutes"


def test_words_answer_alone_while_many_notes_wait(meant):
    for number in range(3):
        add(meant, f"Minutes {number}", f"{number} {FILLER}")
    assert found(meant, PARAPHRASE) == []
    assert len(found(meant, "committee minutes")) == 3


def test_a_search_leaves_a_backlog_to_the_loop_but_embeds_a_new_note(meant, windows, monkeypatch):
    stop, looked = threading.Event(), threading.Event()
    monkeypatch.setattr(vectors, "_catch_up", lambda *_: looked.set())
    loop = threading.Thread(target=vectors.keep_up, args=(meant, stop))
    loop.start()
    try:
        assert looked.wait(60)
        add(meant, "Parking", "Leave your automobile behind the office.")
        assert found(meant, "where to put my car") == ["Parking"]
        for number in range(10):
            add(meant, f"Minutes {number}", f"The committee met on day {number}.")
        windows.clear()
        assert len(found(meant, "committee minutes")) == 10 and not windows
    finally:
        stop.set()
        loop.join()
    found(meant, "committee minutes")
    assert len(windows) == vectors._WINDOWS_IN_A_SEARCH


def test_a_search_that_words_must_answer_loads_no_model(worded, model_folder, monkeypatch):
    switch.on(worded.home, model_folder)
    monkeypatch.setattr(model, "shared", lambda *_: pytest.fail("loaded"))
    assert found(worded, "resized pictures", prefix=True) == ["Thumbnails"]
    with vector_files.Vectors(worded.layout, "").claimed():
        assert found(worded, "resized pictures") == ["Thumbnails"]


def test_embedding_everything_does_not_wait_for_ever_for_a_suspended_process(meant, monkeypatch):
    add(meant, "Parking", "Leave your automobile behind the office.")
    monkeypatch.setattr(vectors, "_POLL", 0)
    looks = iter(range(100))
    with vector_files.Vectors(meant.layout, "").claimed():
        vectors.embed_all(meant, lambda *_: next(looks))
    assert vectors.embedded(meant) == (7, 7)


def test_stale_and_trashed_notes_are_not_served_for_their_meaning(meant):
    (code := meant.actor.checkout / "parking.py").write_text("SPOTS = 4\n")
    add(meant, "Parking", "Leave your automobile behind the office.", files=["parking.py"])
    assert [note.name for note in search.servable(meant, "where to put my car", 5).notes] == ["Parking"]
    code.write_text("SPOTS = 40\n")
    served = search.servable(meant, "where to put my car", 5)
    assert not served.notes and [(note.name, note.excerpt) for note in served.withheld] == [("Parking", "")]
    assert found(meant, PARAPHRASE) == ["Thumbnails"]
    trash.remove(meant, [lookup.named(meant, "Thumbnails")])
    assert found(meant, PARAPHRASE) == []


def test_no_text_is_embedded_twice(meant, windows):
    add(meant, "Release", "Ask the robot to do it.")
    vectors.embed_all(meant)
    assert len(windows) == 1
    history.rollback(meant, lookup.named(meant, "Release"), 1)
    disk.remove(meant.layout.index)
    switch.off(meant.home)
    switch.on(meant.home)
    windows.clear()
    add(meant, "Shipping", NOTES["Release"])
    with meant.reopen() as fresh:
        vectors.embed_all(fresh)
        assert windows == model.shared(meant.home.meaning, switch.chosen(meant.home)).windows("Shipping.")
        windows.clear()
        footprint.compact(fresh)
        index.erase(fresh.layout.index)
        assert vectors.embedded(meant.reopen()) == (7, 7) and not windows


def test_a_purge_takes_the_vectors_of_every_revision_and_no_others(meant):
    before = stored(meant)
    for text in ("A first draft.", "A second draft."):
        note = add(meant, "Doomed", text)
        vectors.embed_all(meant)
    assert len(stored(meant) - before) == 3
    erase.purge(meant, [note])
    assert stored(meant) == before
    clear.clear(meant, meant.project.name)
    assert not stored(meant)


def test_a_note_that_is_purged_while_it_is_embedded_leaves_no_vector(meant, monkeypatch):
    before, note, embed = stored(meant), add(meant, "Doomed", "A draft."), model.Model.embed

    def purging(self, window):
        with meant.reopen() as other:
            erase.purge(other, [note])
        return embed(self, window)

    monkeypatch.setattr(model.Model, "embed", purging)
    vectors.embed_all(meant)
    assert stored(meant) == before


def test_storing_a_secret_takes_the_vectors_of_texts_that_held_it(meant):
    text = "The door opens to marmalade-otter-lantern."
    add(meant, "Door", text)
    vectors.embed_all(meant)
    held = vector_files.key(meant.content(lookup.named(meant, "Door")).body)
    assert held in stored(meant)
    switch.off(meant.home)
    store_secret(meant, "marmalade-otter-lantern")
    sync(meant)
    assert held not in stored(meant) and len(stored(meant)) == 2 * len(NOTES)


def test_a_global_note_is_embedded_once_for_all_projects(meant, tmp_path):
    with Book.at(meant.home, projects.global_place(meant.home)) as everywhere:
        add(everywhere, "Parking", "Leave your automobile behind the office.")
    assert found(meant, "where to put my car") == ["Parking"]
    with switched_on(meant.home, make_repo(tmp_path / "other")) as other:
        assert found(other, "where to put my car") == ["Parking"] and not stored(other)


@pytest.mark.parametrize("damage", [b"", b"\x00" * 773, b"junk"])
def test_damaged_vectors_are_made_again(meant, damage):
    for path in meant.layout.vectors.iterdir():
        path.write_bytes(damage)
    with meant.reopen() as fresh:
        assert vectors.embedded(fresh) == (0, len(NOTES))
        assert found(fresh, "resized pictures")[0] == "Thumbnails"
        assert found(fresh, PARAPHRASE) == ["Thumbnails"]


@pytest.mark.parametrize("file", [model.WEIGHTS, model.TOKENIZER])
def test_with_a_damaged_model_words_answer_until_it_is_replaced(meant, model_folder, file):
    with (meant.home.meaning / file).open("r+b") as opened:
        opened.seek(500_000)
        opened.write(b"damage")
    assert found(meant, PARAPHRASE) == [] and found(meant, "resized pictures") == ["Thumbnails"]
    assert "damaged" in switch.problem(meant.home)
    switch.off(meant.home)
    assert not switch.has_model(meant.home)  # So Settings asks before it downloads.
    switch.on(meant.home, model_folder)
    assert found(meant, PARAPHRASE) == ["Thumbnails"]


def test_a_folder_without_a_working_model_changes_nothing(meant, tmp_path):
    with pytest.raises(Invalid, match="holds no model"):
        switch.on(meant.home, tmp_path)
    for name in (model.WEIGHTS, model.TOKENIZER):
        (tmp_path / name).write_text("junk")
    with pytest.raises(Invalid, match="cannot be loaded"):
        switch.on(meant.home, tmp_path)
    assert found(meant, PARAPHRASE) == ["Thumbnails"]


def test_a_search_does_not_embed_or_wait_while_another_embeds(meant):
    add(meant, "Parking", "Leave your automobile behind the office.")
    with vector_files.Vectors(meant.layout, "").claimed() as claimed:
        assert claimed and found(meant, "where to put my car") == []
        assert found(meant, "automobile behind office") == ["Parking"]
    assert found(meant, "where to put my car") == ["Parking"]


def test_a_loop_embeds_while_writes_and_passes_go_on(meant, monkeypatch):
    inside, release, passed, embed = (
        threading.Event(),
        threading.Event(),
        threading.Event(),
        model.Model.embed,
    )

    def held(self, window):
        inside.set()
        assert release.wait(60)
        return embed(self, window)

    monkeypatch.setattr(model.Model, "embed", held)
    add(meant, "Parking", "Leave your automobile behind the office.")
    with Watcher(meant, lambda book, _: len(book.notes()) == 8 and passed.set()):
        try:
            assert inside.wait(60)
            add(meant, "Lunch", "The canteen closes at two.")
            assert passed.wait(60)
        finally:
            release.set()
        eventually(lambda: vectors.embedded(meant) == (8, 8))


def test_a_loop_that_is_stopped_leaves_a_long_note_unfinished(meant, monkeypatch):
    stop, embed = threading.Event(), model.Model.embed
    monkeypatch.setattr(model.Model, "embed", lambda self, window: stop.set() or embed(self, window))
    add(meant, "Minutes", FILLER)
    vectors.keep_up(meant, stop)
    assert vectors.embedded(meant) == (6, 7)


def test_a_loop_gives_way_to_a_write_and_then_takes_the_newest_note_first(meant, monkeypatch):
    stop, lengths, embed = threading.Event(), [], model.Model.embed

    def interrupted(self, window):
        lengths.append(len(window))
        if len(lengths) == 2:
            add(meant, "Lunch", "The canteen closes at two.")
        elif len(lengths) == 4:
            stop.set()
        return embed(self, window)

    monkeypatch.setattr(model.Model, "embed", interrupted)
    add(meant, "Minutes", FILLER)
    vectors.keep_up(meant, stop)
    assert vectors.embedded(meant) == (7, 8)

"""These fail if an upgrade of Whoosh breaks a patch. test_index.py checks that it loads without a warning."""

import tempfile

from carnet.search.words.whoosh_patches import commit, memory_reader, memory_writer, postings


def indexed(*texts):
    writer = memory_writer(["body"])
    for text in texts:
        writer.add_document(body=text)
    return commit(writer)


def counts(reader, term):
    return list(reader.postings("body", term).items_as("weight"))


def test_indexing_makes_nothing_in_the_temporary_folder(tmp_path, monkeypatch):
    # Whoosh removes its folder afterwards, so only a place where none can be made shows the attempt.
    (tmp_path / "file").touch()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "file"))
    assert counts(memory_reader(indexed("apple pear")), "pear") == [(0, 1)]


def test_an_index_is_read_from_views_of_its_bytes_with_terms_as_given():
    files = {name: memoryview(data) for name, data in indexed("c++ c++ The", "pear c++").items()}
    reader = memory_reader(files)
    assert counts(reader, "c++") == [(0, 2), (1, 1)]
    assert counts(reader, "The") == [(0, 1)]


def test_postings_that_fill_several_blocks_are_all_read():
    reader = memory_reader(indexed(*("apple " * (n % 3) + "pear" for n in range(400)), "plum"))
    assert postings(reader, "body", "apple") == [(n, n % 3) for n in range(400) if n % 3]
    assert postings(reader, "body", "pear") == [(n, 1) for n in range(400)]
    assert postings(reader, "body", "plum") == [(400, 1)]
    assert postings(reader, "body", "quince") == []


def test_a_merge_leaves_out_deleted_documents_and_numbers_the_rest_in_order():
    first, second = indexed("apple", "plum apple", "apple apple"), indexed("apple apple apple")
    writer = memory_writer(["body"])
    writer.add_reader(memory_reader(first, deleted=[1]))
    writer.add_reader(memory_reader(second))
    merged = commit(writer)
    assert counts(memory_reader(merged), "apple") == [(0, 1), (1, 2), (2, 3)]
    assert not any(b"plum" in data for data in merged.values())
    assert counts(memory_reader(first), "plum") == [(1, 1)]

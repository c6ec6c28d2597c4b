"""Everything that Carnet changes in Whoosh, or takes from its undocumented parts.

tests/search/test_whoosh_patches.py fails if an upgrade breaks one of them.
"""

import importlib
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from types import SimpleNamespace
from typing import Any

# A warning from the compiler names a file; one at run time names a module.
_WHOOSH = r"(.*/)?whoosh([./]|$)"
# Whoosh's modules import each other in circles, which two threads cannot safely do at once.
_IMPORTING = threading.Lock()


@cache
def whoosh(module: str) -> Any:
    """Import `whoosh.<module>`, without showing its warnings."""
    with _IMPORTING:
        # The filter stays, because Whoosh imports more of itself as it runs.
        warnings.filterwarnings("ignore", module=_WHOOSH)
        return importlib.import_module(f"whoosh.{module}")


def stemmer(language: str) -> Callable[[str], str]:
    """The function that stems a word of the language with that two-letter code."""
    if language == "ar":
        return _arabic_stem
    stem: Callable[[str], str] = whoosh("lang.snowball").classes[language]().stem
    return stem


def _arabic_stem(word: str) -> str:
    # It keeps the word in itself while it works, so threads cannot share one.
    isri = whoosh("lang.isri").ISRIStemmer()
    # It replaces a first hamza with an escape that `re` has rejected since Python 3.7.
    hamza = isri.re_intial_hamza
    isri.re_intial_hamza = SimpleNamespace(sub=lambda _, text: hamza.sub("\u0627", text))
    return str(isri.stem(word))


def memory_writer(fields: Iterable[str]) -> Any:
    """The writer of a new index that never touches the disk. Each field takes terms between spaces."""
    kinds = whoosh("fields")
    whoosh("writing")
    schema = kinds.Schema(**{field: kinds.KEYWORD() for field in fields})
    # Past its memory limit Whoosh sorts through real files, which this storage has not.
    return _memory_storage().create_index(schema).writer(compound=False, limitmb=1 << 20)


def commit(writer: Any) -> dict[str, bytes]:
    """Finish a `memory_writer`, and return the index's files by name."""
    writer.commit(merge=False)
    return dict(writer.storage.files)


def memory_reader(files: Mapping[str, bytes | memoryview], deleted: Iterable[int] = ()) -> Any:
    """A reader of the files that `commit` gave. It hides the documents with the `deleted` numbers."""
    storage = _memory_storage()
    storage.files.update(files)
    reader = storage.open_index().reader()
    for number in deleted:
        reader.segment().delete_document(number)
    return reader


def postings(reader: Any, field: str, term: str) -> list[tuple[int, float]]:
    """The number and weight of each document with the term, for a reader that hides none.

    They are read a block at a time, because stepping through them costs five calls for each.
    """
    try:
        matcher = reader.postings(field, term)
    except whoosh("reading").TermNotFound:
        return []
    found: list[tuple[int, float]] = []
    while matcher.is_active():
        found.append((matcher.id(), matcher.weight()))
        if hasattr(matcher, "_next_block"):  # The two calls above have loaded the block.
            found += zip(matcher._ids[1:], matcher._weights[1:], strict=True)
            matcher._next_block()
        else:
            matcher.next()
    return found


def _memory_storage() -> Any:
    # Whoosh would import these later by itself, outside our lock.
    for module in ("index", "reading", "codec.whoosh3"):
        whoosh(module)
    storage_type = whoosh("filedb.filestore").RamStorage
    storage = storage_type()
    # Whoosh would otherwise put a note's words in a folder of /tmp that every process shares.
    storage.temp_storage = lambda name=None: storage_type()
    return storage

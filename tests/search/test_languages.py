import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.notebook import search
from carnet.search.words import languages, tokens
from support import add

# A note, a query in another form of one of its words, and that word.
FORMS = {
    "ru": ("Перед выпуском проверь список миграций.", "миграция", "миграций"),
    "ar": ("يجب تحديث المكتبات قبل النشر.", "مكتبة", "المكتبات"),
    "da": ("Husk at genstarte tjenesterne efter hver udgivelse.", "tjeneste", "tjenesterne"),
    "de": ("Die Bücher werden nicht gesperrt.", "Buch", "Bücher"),
    "es": ("Revisa las migraciones antes de publicar.", "migración", "migraciones"),
    "fi": ("Salasanat ovat palvelimella, eikä niitä kopioida.", "palvelimelle", "palvelimella"),
    "fr": ("Les journaux sont effacés chaque nuit.", "effacer", "effacés"),
    "hu": ("A táblákat csak éjjel szabad zárolni.", "táblák", "táblákat"),
    "it": ("Non cancellare le fatture della settimana.", "fattura", "fatture"),
    "nl": ("De bestanden worden niet bewaard.", "bestand", "bestanden"),
    "no": ("Ikke slett nøklene fra maskinen.", "maskiner", "maskinen"),
    "pt": ("Os servidores não reiniciam sozinhos.", "reiniciar", "reiniciam"),
    "ro": ("Fișierele sunt șterse după o zi.", "fișierul", "Fișierele"),
    "sv": ("Nycklarna får inte sparas här.", "nycklar", "Nycklarna"),
}


def found(book, query):
    return [note.name for note in search.search(book, query)]


def test_another_form_of_a_word_is_found_in_each_language_of_one_notebook(book):
    for code, (text, _, _) in FORMS.items():
        add(book, f"n-{code}", text)
    results = {code: search.with_stale(book, query, 1, None) for code, (_, query, _) in FORMS.items()}
    assert {code: [note.name for note in each.notes] for code, each in results.items() if not each.weak} == {
        code: [f"n-{code}"] for code in FORMS
    }


@pytest.mark.parametrize(("text", "query", "word"), FORMS.values(), ids=FORMS)
def test_the_other_form_is_highlighted(text, query, word):
    assert [text[start:end] for start, end in tokens.highlights(text, query)] == [word]


def test_russian_in_an_english_note_is_stemmed_and_the_typed_form_comes_first(book):
    add(book, "A", "The button that they press says новый отчёт.")
    add(book, "B", "The button that they press says новые отчеты.")
    assert (found(book, "новый отчет"), found(book, "новые отчёты")) == (["A", "B"], ["B", "A"])


def test_an_english_note_is_not_stemmed_as_another_language(book):
    add(book, "Sperren", "Die Tabellen werden nicht gesperrt.")
    add(book, "Workers", "The workers die when they are out of memory, so the corner case is theirs.")
    assert found(book, "corn") == []


@given(st.text(st.sampled_from("aeinrsuyäåéőțßİ'йьъяёієыالمةون\u064b\u0301")))
def test_no_word_makes_a_stemmer_fail(text):
    for word in languages.words(text):
        assert all(" " not in form for form in tokens.forms(word, list(FORMS)))

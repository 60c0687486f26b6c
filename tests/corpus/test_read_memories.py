"""MO catalogues, Wordfast memories and TBX termbases as corpora."""

from pathlib import Path

import pytest
from translate.storage.pypo import pofile
from translate.tools.pocompile import POCompile

from spacy_polysynset.corpus import read
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.errors import CorpusError

CATALOGUE = r"""msgid ""
msgstr "Language: pl\nContent-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n<5 ? 1 : 2;\n"

msgid "%d cat"
msgid_plural "%d cats"
msgstr[0] "%d kot"
msgstr[1] "%d koty"
msgstr[2] "%d kotów"

msgctxt "door"
msgid "_Lock"
msgstr "_Zamknij"
"""
ROWS = [{"en": "cat", "pl": "kot"}, {"en": "cats", "pl": "kotów"}, {"en": "Lock", "pl": "Zamknij"}]


@pytest.fixture
def compiled():
    return POCompile.convertstore(pofile.parsestring(CATALOGUE.encode()))


def test_mo_gives_the_rows_of_its_po(saved, compiled):
    rows = list(read(saved("app.mo", compiled)))
    assert [row.texts for row in rows] == ROWS
    assert [(row.line, row.context) for row in rows] == [(1, ""), (1, ""), (2, "door")]


def test_mo_in_a_legacy_charset(read_saved, compiled):
    legacy = compiled.replace(b"UTF-8", b"latin2").replace(b"Content-Type: ", b"Content-Type:")
    assert read_saved("app.mo", legacy.replace("ó".encode(), b"\xf3\xb3"))[0][1]["pl"] == "kotółw"


@pytest.mark.parametrize("name", ["app/po/pl.gmo", "app/build/pl/LC_MESSAGES/app.mo"])
def test_mo_beside_its_po_is_not_read_twice(saved, compiled, name):
    saved("app/po/pl.po", CATALOGUE)
    saved(name, compiled)
    (corpus,) = read_corpora(["app"])
    assert [row.texts for row in corpus.rows()] == ROWS
    assert corpus.skipped == {"MO files that repeat a PO file": 1}


def test_mo_files_in_other_languages_are_not_opened(saved, compiled):
    saved("locale/pl/LC_MESSAGES/app.mo", compiled)
    saved("locale/fi/LC_MESSAGES/app.mo", b"damaged")
    assert [row.texts for row in read("locale", langs="en,pl")] == ROWS


def test_mo_cut_anywhere_is_refused(saved, compiled):
    for size in range(1, len(compiled) - 1):
        with pytest.raises(CorpusError, match=r"^app\.mo: the MO file is damaged"):
            list(read(saved("app.mo", compiled[:size])))


@pytest.mark.parametrize("name", ["memory.txt", "memory.tsv", "memory_de.txt"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_wordfast(read_saved, name, encoding):
    lines = [
        "%20240301~080000|%User ID,KT|%TU=00000004|%EN-GB|%Wordfast TM v.546/00|%ES-EM|%-----",
        "20240301~080100|KT|0|EN-GB|Nuts &'26; &tA;bolts&tB;.|ES-EM|Tuercas&t1;y m&'E1;s.|note",
        "xxxxxxxx~xxxxxx|KT|0|EN-GB|Old|ES-EM|Viejo",
        "20240301~080200|KT|0|EN-GB|Nothing|ES-EM",
        '20240301~080300|KT|2|EN-GB|"Go" now|DE-01|„Geh“ jetzt',
    ]
    rows, skipped = read_saved(name, "\r\n".join(lines).replace("|", "\t"), encoding)
    assert rows == [
        {"en": "Nuts & bolts.", "es": "Tuercas y más."},
        {"en": '"Go" now', "de": "„Geh“ jetzt"},
    ]
    assert skipped == {"units marked for deletion": 1, "rows without text in two languages": 1}


@pytest.mark.parametrize("name", ["terms.tbx", "terms.xml"])
def test_tbx_gives_a_row_for_each_synonym(read_saved, name):
    def section(language, *terms):
        note = '<termNote type="administrativeStatus">{}</termNote>'
        groups = (f"<termSec><term>{k}</term>{note.format(v)}</termSec>" for k, v in terms)
        return f'<langSec xml:lang="{language}">{"".join(groups)}</langSec>'

    german = ("Ventilator", "admittedTerm"), ("Lüfter", "preferredTerm"), ("Fan", "deprecatedTerm")
    entries = [section("en", ("fan", "")) + section("de", *german), section("en", ("hub", ""))]
    body = "".join(f"<conceptEntry>{entry}</conceptEntry>\n" for entry in entries)
    rows, skipped = read_saved(name, f"<tbx><text><body>\n{body}</body></text></tbx>")
    assert rows == [{"en": "fan", "de": "Lüfter"}, {"en": "fan", "de": "Ventilator"}]
    assert +skipped == {"deprecated terms": 1, "rows without text in two languages": 1}
    assert [row.line for row in read(Path(name))] == [2, 2]

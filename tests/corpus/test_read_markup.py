"""Tags, placeholders and access keys go; prose that looks like them stays."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset.corpus import read


@pytest.fixture
def cleaned(read_saved):
    def cleaned(english, other, language="de"):
        (row,), _ = read_saved("m.jsonl", json.dumps({"en": english, language: other}))
        return row["en"], row[language]

    return cleaned


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("<b>Sav</b>e<br/>all <a href='x'>files</a>", "Save all files"),
        ("Copy %(name)s to %1$@ or %d {0} {user.name} {{ x }} %{y} ${z} %2 now", "Copy to or now"),
        ("Use %lld %zu %-10.*s %'d %<PRIx32> %#x %Lf %0*d %m %[1]q %1!s! %,d it", "Use it"),
        ("Hi %user_name% %PRODUCTNAME $TOTAL$ $(ARG1) $[office] <%= x %> #{y} all", "Hi all"),
        ("{n, plural, one {# file} other {# files}} left", "files left"),
        ("{g, select, f {a} other {{n, plural, one {b} other {{n, number} cats}}}}", "cats"),
        ("<Link>Go</Link> [b]home[/b] {1>n<1}ow <color=red>", "Go home now"),
        ("E&xit", "Exit"),
        ("_Open", "Open"),
        ("Con~vert", "Convert"),
        ("Fish &amp; chips&nbsp;today", "Fish & chips today"),
        ("\x1b[31mcafe\u0301\x1b[0m\0", "café"),
        *[(text, text) for text in ("R&D", "user_name", "50% de", "100%ig", "a < b > c", "$5")],
    ],
)
def test_markup_that_needs_no_evidence(cleaned, marked, plain):
    assert cleaned(marked, "x") == (plain, "x")


@pytest.mark.parametrize(
    ("english", "german", "words"),
    [
        ("Hello {name}", "Hallo {name}", ("Hello", "Hallo")),
        ("Dear $user of %site", "Lieber $user von %site", ("Dear of", "Lieber von")),
        (":field is empty", ":field ist leer", ("is empty", "ist leer")),
        ("Size %dx%d", "Größe %dx%d", ("Size x", "Größe x")),
        ("Error 404 %s", "Fehler 404 %s", ("Error 404", "Fehler 404")),
        ("%shint", "%s Tipp", ("hint", "Tipp")),
        ("one\\ntwo", "eins\\nzwei", ("one two", "eins zwei")),
        ("<emphasis>Stop", "<emphasis>Halt", ("Stop", "Halt")),
        ("Quit &brandName;", "&brandName; beenden", ("Quit", "beenden")),
        ("Show hi_dden files", "_Verborgene Dateien", ("Show hidden files", "Verborgene Dateien")),
        ("Prefere_nces", "Einstel_lungen", ("Preferences", "Einstellungen")),
        ("Pre&view", "Vor&schau", ("Preview", "Vorschau")),
        ("Save _as", "Speichern _unter", ("Save as", "Speichern unter")),
        ("_Sign in/out", "An-/_Abmelden", ("Sign in/out", "An-/Abmelden")),
        ("Docu&ments", "文書（&M）", ("Documents", "文書")),
        ("Find && &Replace", "Suchen && &Ersetzen", ("Find && Replace", "Suchen && Ersetzen")),
    ],
)
def test_markup_that_the_other_side_shows(cleaned, english, german, words):
    assert cleaned(english, german) == words


@pytest.mark.parametrize(
    ("english", "other", "language"),
    [
        ("Press <Shift> or <Del>", "Drücken Sie <Shift> oder <Entf>", "de"),
        ("Press <space>", "Drücken Sie <space>", "de"),
        ("copy <file> <options>", "copy <fichier> <options>", "fr"),
        ("Mail <ann_lee@example.org>", "An <ann_lee@example.org>", "de"),
        ("See https://a.org/x_y?q=a%20b&lang=en", "Siehe https://a.org/x_y?q=a%20b&lang=de", "de"),
        ("when x<y and z>w", "wenn x<y und z>w", "de"),
        ("A 30 %increase", "Ein 30 %iger Anstieg", "de"),
        ("A 5% share", "Az 5%-a", "hu"),
        ("Five per cent off", "%5 indirim", "tr"),
        ("Salt&pepper", "Sel&poivre", "fr"),
        ("Play rock&roll; then Q&A", "Spiele rock&roll; dann Q&A", "de"),
        ("Set user_name", "Setze user_name", "de"),
        ("The file_name is wrong.", "Le nom_fichier est faux.", "fr"),
        ("Call _exit now", "Rufe _exit auf", "de"),
        ("Open docs\\notes or D:\\tmp", "Öffne docs\\notes oder D:\\tmp", "de"),
        ("The set {apples, pears}", "Die Menge {Äpfel, Birnen}", "de"),
        ("From US$5 to $10, ~20 min", "Von US$5 bis $10, ~20 min", "de"),
    ],
)
def test_prose_stays_whole(cleaned, english, other, language):
    assert cleaned(english, other, language) == (english, other)


@pytest.mark.parametrize(
    ("header", "flags", "source", "translation", "words"),
    [
        ("", "c-format", "Top 10 %sitems", "Die besten", "Top 10 items"),
        ("", "no-c-format", "Type %s here", "Hier %s tippen", "Type %s here"),
        ("", "python-brace-format", "Hello {name}", "Hallo", "Hello"),
        ("", "sh-format", "Hello $name", "Hallo", "Hello"),
        ("X-Accelerator-Marker: &", "", "Prefere&nces", "Optionen", "Preferences"),
    ],
)
def test_flags_of_a_catalogue(read_saved, header, flags, source, translation, words):
    text = f'msgid ""\nmsgstr "{header}"\n#, {flags}\nmsgid "{source}"\nmsgstr "{translation}"'
    assert read_saved("de.po", text)[0][0]["en"] == words


_PIECES = ["%s", "%(n)d", "{0}", "{name}", "%first%", "$SUM$", "{{a.b}}", "<br/>", "%1"]


@given(st.lists(st.sampled_from([*_PIECES, "word", "R&D", "50%", "<Tab>"]), max_size=6))
def test_only_the_markup_goes(tmp_path_factory, pieces):
    path = tmp_path_factory.mktemp("markup") / "m.jsonl"
    sides = {"en": ["One", *pieces], "de": ["Eins", *reversed(pieces)]}
    path.write_text(json.dumps({k: " ".join(words) for k, words in sides.items()}))
    assert next(read(path)).texts == {
        k: " ".join(word for word in words if word not in _PIECES) for k, words in sides.items()
    }

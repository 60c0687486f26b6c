"""Searching software catalogues, whose strings have placeholders, repeat, and lie in many files."""

import json
from contextlib import chdir
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError, build
from spacy_polysynset.cli import app
from spacy_polysynset.concordance import Concordancer, vocabulary
from spacy_polysynset.corpus.markup import plain_text
from spacy_polysynset.corpus.markup.written import token_spans

DATA = Path(__file__).parents[1] / "data"
VERBS = [("Delete", "löschen", "Supprimer"), ("Open", "öffnen", "Ouvrir")]
VERBS += [("Copy", "kopieren", "Copier"), ("Print", "drucken", "Imprimer")]
NOUNS = [("file", "Datei", "fichier"), ("folder", "Ordner", "dossier")]
NOUNS += [("report", "Bericht", "rapport"), ("chart", "Diagramm", "graphique")]
MESSAGES = [
    (f"{verb[0]} the {noun[0]} %s", f"{noun[1]} %s {verb[1]}", f"{verb[2]} le {noun[2]} %s")
    for verb, noun in product(VERBS, NOUNS)
]
MESSAGES += [(f"The {en} is empty", f"{de} ist leer", f"Le {fr} est vide") for en, de, fr in NOUNS]
MESSAGES += [
    ("Send {file} as a <b>file</b>", "{file} als <b>Datei</b> senden", "Envoyer le fichier {file}"),
    ("_Print the chart now", "Diagramm jetzt dru_cken", "_Imprimer le graphique maintenant"),
    ("Deleted %d of %d folders", "%d von %d Ordnern gelöscht", "%d dossiers sur %d supprimés"),
    ("Deletion failed", "Fehler beim Entfernen", ""),
    ("Tick the check box", "Das Kontrollkästchen ankreuzen", "Cocher la case"),
    ("Use --full-time=ISO for a report", "Mit --full-time=ISO als Bericht", ""),
    ("Tug of war", "Tauziehen", "Tir à la corde"),
    ("The war game", "Das Kriegsspiel", "Le jeu de guerre"),
    ("The folder was empty", "Ordner war leer", "Le dossier était vide"),
]
REPEATED = ("Open the report", "Bericht öffnen")


def write_catalogues():
    """The French files have a comment more, so that no line is the same as in the German."""
    files = {"app": MESSAGES, "menu": [(*REPEATED, "Ouvrir le rapport")]}
    files["tool"] = [(*REPEATED, "Afficher le compte rendu"), MESSAGES[0]]
    for (name, messages), (column, language) in product(files.items(), [(1, "de"), (2, "fr")]):
        entries = [f'msgid "{own[0]}"\nmsgstr "{own[column]}"\n' for own in messages]
        header = "#\n" * column + f'msgid ""\nmsgstr "Language: {language}\\n"\n'
        Path("po", language).mkdir(parents=True, exist_ok=True)
        Path("po", language, f"{name}.po").write_text("\n".join([header, *entries]), "utf-8")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("catalogues")):
        write_catalogues()
        build("po", "table")
        return Path("table").resolve()


@pytest.fixture(scope="module", params=["built now", "as format 2 stored it"])
def source(request):
    """The stored table was built from these catalogues, and is never to be built again."""
    is_stored = request.param != "built now"
    return Concordancer.open(DATA / "catalogues" if is_stored else request.getfixturevalue("built"))


def shown(example):
    return {
        language: "".join(
            f"[{text}]" if marked else text for text, marked in example.pieces(language)
        )
        for language in example.texts
    }


def english(search):
    return [shown(example)["en"] for example in search.examples()]


def test_each_language_has_its_own_place_and_placeholders(source):
    example = next(source.search("file").examples())
    assert shown(example) == {
        "en": "Delete the [file] %s",
        "de": "[Datei] %s löschen",
        "fr": "Supprimer le [fichier] %s",
    }
    places = {name: (Path(file).parts[1], line) for name, (file, line) in example.origins.items()}
    assert places == {"en": ("de", 5), "de": ("de", 5), "fr": ("fr", 6)}
    assert list(source.concordance.origins([example.row], "fr")) == [example.origins["fr"]]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("Deleted %d of %d folders", "[Deleted %d of %d folders]"),
        ("deleted of folders", "[Deleted %d of %d folders]"),
        ("Send {file} as a <b>file</b>", "[Send {file} as a <b>file]</b>"),
        ("_Print the chart now", "_[Print the chart now]"),
        ("Use --full-time=ISO for a report", "[Use --full-time=ISO for a report]"),
    ],
)
def test_a_pasted_string_is_found_with_or_without_its_markup(source, query, found):
    assert english(source.search(query)) == [found]


def test_every_string_finds_its_own_row(source):
    for row in source.concordance.rows(range(len(source.concordance))):
        for language, sentence in row.sentences.items():
            assert row.number in source.search(sentence.written, language).hits.rows


def test_a_placeholder_is_not_taken_for_the_word_that_it_spells(source):
    assert "Send {file} as a <b>[file]</b>" in english(source.search("file"))


@given(
    st.lists(st.sampled_from(["file", "s", "b", "%s", "{s}", "<b>", "</b>", "&amp;", "é", "%%"]))
)
def test_words_are_found_in_order_outside_markup(pieces):
    written = " ".join(pieces)
    plain = plain_text({"en": written, "de": written}, "en")
    words = [word for word in plain.split() if word.isalpha()]
    starts = [len(" ".join([*pieces[:at], ""])) for at, p in enumerate(pieces) if p.isalpha()]
    assert [start for start, _ in token_spans(words, plain, written)] == starts


@pytest.mark.parametrize("query", REPEATED)
def test_a_repeated_string_shows_all_its_translations(source, query):
    rows = [e for e in source.search(query).examples() if e.texts["en"] == REPEATED[0]]
    assert [(e.texts["de"], e.texts["fr"], Path(e.origins["de"][0]).stem) for e in rows] == [
        (REPEATED[1], "Ouvrir le rapport", "menu"),
        (REPEATED[1], "Afficher le compte rendu", "tool"),
    ]
    assert "[Bericht" in shown(rows[1])["de"]


def test_a_string_that_repeats_letter_for_letter_is_shown_once(source):
    assert english(source.search("Delete the file")) == ["[Delete the file] %s"]


def test_only_what_the_table_supports_is_highlighted(source):
    (example,) = source.search("the check box").examples()
    assert "[Das" not in shown(example)["de"]
    example = next(source.search("the").examples())
    (row,) = source.concordance.rows([example.row])
    assert (1, 1) in row.sentences["fr"].links
    assert shown(example)["fr"] == "Supprimer le fichier %s"
    assert shown(next(source.search("copy the folder").examples()))["de"] == (
        "[Ordner %s kopieren]"
    )


def test_the_typed_form_picks_the_language(source):
    english_noun, german_verb = source.search("war").readings
    assert (english_noun.language, german_verb.language) == ("en", "de")
    assert english_noun.count < german_verb.count


def test_a_preferred_language_is_chosen_only_if_it_has_the_word(source):
    assert source.search("war", prefer="de").reading.language == "de"
    assert source.search("folder", prefer="de").reading.language == "en"


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("delet*", {"delete": 4, "deleted": 1, "deletion": 1}),
        ("DELETED*", {"deleted": 1}),
        ("*letion", {"deletion": 1}),
        ("d*ted", {"deleted": 1}),
        ("losch*", {"löschen": 4}),
    ],
)
def test_a_pattern_finds_the_words_that_fit_and_no_other_forms(source, pattern, words):
    search = source.search(pattern)
    assert {word["text"].lower(): word["count"] for word in search.fitting_words} == words
    assert len(search.hits) == search.reading.count == sum(words.values())


def test_a_pattern_may_be_part_of_a_phrase(source):
    assert english(source.search("delet* the fol*")) == ["[Delete the folder] %s"]


def test_a_pattern_that_fits_too_much_is_refused(source, monkeypatch):
    monkeypatch.setattr(vocabulary, "MAX_PATTERN_WORDS", 2)
    with pytest.raises(PolysynsetError, match="fits 3 words in en"):
        source.search("delet*")


def test_a_word_seen_once_is_suggested(source):
    assert source.search("Tauzihen").suggestions[0]["text"].lower() == "tauziehen"


@pytest.mark.parametrize(
    "query", ["fiel", "delete the fiel", "war the fiel", "raport", "ordne leer"]
)
def test_whatever_is_offered_has_hits(source, query):
    search = source.search(query)
    offers = search.suggestions + search.single_words
    assert offers
    assert all(source.search(offer["text"], offer["language"]).hits for offer in offers)


def test_an_empty_result_offers_its_words(source):
    words = source.search("empty purple chart").single_words
    assert [(word["text"], word["language"]) for word in words] == [
        ("empty", "en"),
        ("chart", "en"),
    ]


@pytest.mark.parametrize("query", ["file", "the", "Open the report", "delet*"])
def test_lookup_counts_as_the_server_does(built, query):
    output = CliRunner().invoke(app, ["lookup", query, "--table", str(built), "--json"]).stdout
    found, served = json.loads(output), Concordancer.open(built).search(query).to_json()
    for sense in found["senses"]:
        del sense["examples"]
    assert found == served
    assert found["uses"] >= found["total"] > 0


def test_format_1_is_searched_by_pattern_and_has_one_place_a_row():
    search = Concordancer.open(DATA / "format-1").search("riv*", "fr")
    example = next(search.examples())
    assert (example.line, example.origins, shown(example)["de"].count("[Ufer]")) == (14, {}, 1)

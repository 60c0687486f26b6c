import pytest

from spacy_polysynset import Table, build
from spacy_polysynset.table.familiarity import familiarity, likeliest_language
from spacy_polysynset.table.scripts import fitting_script

# Model-written.
SENTENCES = {
    "en": "The children are playing in the garden behind our house.",
    "de": "Die Kinder spielen im Garten hinter unserem Haus.",
    "fr": "Les enfants jouent dans le jardin derrière notre maison.",
    "es": "Los niños juegan en el jardín detrás de nuestra casa.",
    "it": "I bambini giocano nel giardino dietro la nostra casa.",
    "nl": "De kinderen spelen in de tuin achter ons huis.",
    "el": "Τα παιδιά παίζουν στον κήπο πίσω από το σπίτι μας.",
    "pt": "As crianças estão brincando no jardim atrás da nossa casa.",
    "ru": "Дети играют в саду за нашим домом.",
    "pl": "Dzieci bawią się w ogrodzie za naszym domem.",
    "zh": "孩子们在我们家后面的花园里玩。",
    "ja": "子供たちは家の裏の庭で遊んでいます。",
}


@pytest.fixture(scope="module")
def table():
    return Table()


def test_every_bundled_language_is_recognised(table):
    for language, text in SENTENCES.items():
        assert likeliest_language(table, text) == language
        assert familiarity(table, text)[language] > 0.7, language
    for text in "", "123", "مرحبا":
        assert likeliest_language(table, text) == table.pivot


def test_a_script_rules_out_only_languages_that_cannot_use_it():
    languages = ["en", "ru", "zh", "ja", "sr"]
    assert fitting_script("Откройте файл PDF в новом окне", languages) == ["ru", "sr"]
    assert fitting_script("銀行", languages) == ["zh", "ja", "sr"]
    assert fitting_script("銀行に行く", languages) == ["ja", "sr"]
    assert fitting_script("2004", languages) == languages


def test_a_label_names_the_first_members_of_the_same_languages(table):
    assert table.label_languages == ["en", "de", "fr"]
    for synset_id in list(table)[::500]:
        members = table[synset_id].members
        any_member = next((found[0] for found in members.values() if found), synset_id)
        for asked, languages in (None, table.label_languages), ("JA, ru", ["ja", "ru"]):
            firsts = [members[language][0] for language in languages if members[language]]
            assert table.label(synset_id, asked) == (" | ".join(firsts) or any_member)


def test_labels_leave_out_a_language_that_the_table_hardly_knows(example_rows, tmp_path):
    rows = example_rows("en", "de", "fr")
    lines = [
        "\t".join([row["en"], row["fr"][::-1] * (number < 12), row["de"], row["fr"]])
        for number, row in enumerate(rows)
    ]
    (tmp_path / "rows.tsv").write_text("\n".join(["en\tca\tde\tfr", *lines]), "utf-8")
    table = build(tmp_path / "rows.tsv", tmp_path / "table", concordance=False)
    assert len(table.languages) == 4
    assert table.label_languages == ["en", "de", "fr"]

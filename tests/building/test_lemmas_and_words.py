"""Lemmas that the corpus bears out, and whole Chinese words. All rows are model-written."""

import random

import pytest
from spacy.tokens import Doc

from spacy_polysynset import build

BASES = [None, "bundled"]


def members(table, text, target):
    return [member for synset in table.lookup(text, "en") for member in synset.members[target]]


@pytest.fixture(scope="module")
def rows_with(made_up):
    """Makes rows that hold each pair, such as "domain домен", as often as it is listed."""

    def rows_with(language, pairs):
        words = [dict(zip(("en", language), pair.split(), strict=True)) for pair in pairs]
        return made_up(75 * len(words), ("en", language), special=words)

    return rows_with


@pytest.mark.parametrize("base", BASES)
def test_a_word_is_not_shown_as_a_lemma_that_only_looks_like_its_own(rows_with, table_of, base):
    pairs = ["domain домен", "domain домена", "folder папки", "folder папку", "folder папкой"]
    table = table_of(rows_with("ru", pairs), base=base)
    assert members(table, "domain", "ru")[0] == "домен"
    assert "домна" not in members(table, "domain", "ru")
    assert members(table, "folder", "ru")[0] == "папка"


def test_a_noun_is_not_shown_as_the_verb_that_it_comes_from(rows_with, table_of):
    pairs = ["sitting seduta", "sitting seduta", "sittings sedute", *["file file"] * 3]
    table = table_of(rows_with("it", pairs))
    assert members(table, "sitting", "it") == ["seduta"]
    assert members(table, "file", "it") == ["file"]


def test_words_that_a_dictionary_files_together_are_parted_with_their_forms(rows_with, table_of):
    forms = ["oluştur", "oluşturmak", "oluşturuldu"]
    pairs = [*(f"create {form}" for form in forms), "become olmak", "become oldu", "become ol"]
    table = table_of(rows_with("tr", pairs))
    assert members(table, "create", "tr") == ["oluştur"]
    assert {table.lemma(form, "tr") for form in forms} == {"oluştur"}
    assert members(table, "become", "tr") == ["ol"]


def test_only_a_dictionarys_inflections_are_learned_for_unlisted_words(rows_with, table_of):
    listed = {"slow": "lent", "strong": "fort", "high": "haut", "heavy": "lourd", "cold": "froid"}
    words = listed | {"wuggy": "blorguant"}
    pairs = [f"{en} {fr}{ending}" for en, fr in words.items() for ending in ("", "s", "ement")]
    rows = [row for row in rows_with("fr", pairs) if len(row["fr"].split()) > 5]
    # A dictionary is trusted where it knows much of the text.
    text = "maison chat chien livre table porte rue ville pain eau jour nuit main pied nez"
    table = table_of([*rows, {"en": "Some common words.", "fr": text}])
    assert table.lemma("blorguants", "fr") == "blorguant"
    assert table.lemma("blorguantement", "fr") != "blorguant"


@pytest.mark.parametrize("base", BASES)
def test_a_form_has_the_senses_of_all_its_lemmas(rows_with, table_of, base):
    pairs = ["castle Schloss", "castles Schlösser", "closed schloss", "close schließen"]
    table = table_of(rows_with("de", pairs), base=base)
    found = [word for synset in table.lookup("Schloss", "de") for word in synset.members["en"]]
    assert {"castle", "close"} <= {table.lemma(word, "en") for word in found}


NOUNS = ["user", "folder", "layer", "printer", "window", "password", "git"]
SCRIPTS = {
    "simplified": ["用户", "文件夹", "图层", "打印机", "窗口", "密码", "git"],
    "traditional": ["用戶", "資料夾", "圖層", "印表機", "視窗", "密碼", "git"],
}
FRAMES = {
    "Use the {} with the {}.": ["用{}和{}。", "用{}和{}。"],
    "Open the {} and the {}.": ["打开{}和{}。", "打開{}和{}。"],
    "The {} has no {}.": ["{}没有{}。", "{}沒有{}。"],
    "Delete the {} or use a {}.": ["删除{}或用{}。", "刪除{}或用{}。"],
    "The {} is near the {}.": ["{}在{}附近。", "{}在{}附近。"],
}


@pytest.mark.parametrize(("script", "base"), [("simplified", None), ("traditional", "bundled")])
def test_chinese_words_are_whole(write, pipeline, tmp_path, script, base):
    rng, rows, words = random.Random(0), [], SCRIPTS[script]
    for frame in rng.choices(list(FRAMES), k=300):
        i, j = rng.sample(range(len(NOUNS)), 2)
        translated = FRAMES[frame][list(SCRIPTS).index(script)].format(words[i], words[j])
        rows.append({"en": frame.format(NOUNS[i], NOUNS[j]), "zh": translated})
    table = build(write(tmp_path / "in", rows), tmp_path / "table", base=base)
    assert [members(table, noun, "zh")[0] for noun in NOUNS] == words

    nlp = pipeline(tmp_path / "table", "zh")

    def tags(doc):
        return {span.text: span.label_ for span in nlp(doc)._.polysynsets}

    tokens = [words[0], "用", "git", "和", words[2], "。"]
    by_character = tags("".join(tokens))
    assert {words[0], "git", words[2]} <= set(by_character)
    assert tags(Doc(nlp.vocab, tokens, [False] * len(tokens))) == by_character
    assert [*tags("用户和图层").values()] == [*tags("用戶和圖層").values()]
    assert tags("用户") == {"用户": by_character[words[0]]}

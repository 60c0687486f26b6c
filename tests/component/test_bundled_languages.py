"""Every language of the bundled table, with both readers. The sentences are model-written."""

import pytest
from spacy.tokens import Doc

# Each sentence, and its words for "doctor", "tea" and "garden".
SENTENCES = {
    "en": ("The doctor drinks some tea in the garden.", "doctor tea garden"),
    "de": ("Der Arzt trinkt Tee im Garten.", "Arzt Tee Garten"),
    "fr": ("Le médecin boit du thé dans le jardin.", "médecin thé jardin"),
    "es": ("El médico bebe té en el jardín.", "médico té jardín"),
    "it": ("Il medico beve il tè in giardino.", "medico tè giardino"),
    "nl": ("De dokter drinkt thee in de tuin.", "dokter thee tuin"),
    "el": ("Ο γιατρός πίνει τσάι στον κήπο.", "γιατρός τσάι κήπο"),
    "pt": ("O médico bebe chá no jardim.", "médico chá jardim"),
    "ru": ("Врач пьёт чай в саду.", "Врач чай саду"),
    "pl": ("Lekarz pije herbatę w ogrodzie.", "Lekarz herbatę ogrodzie"),
    "zh": ("医生在花园里喝了一杯热的茶。", "医生 茶 花园"),
    "ja": ("医者は庭で茶を飲む。", "医者 茶 庭"),
}


def ids_by_text(doc):
    return {span.text: span.label_ for span in doc._.polysynsets}


def nouns(nlp):
    text, words = SENTENCES[nlp.lang]
    found = ids_by_text(nlp(text))
    return [found[word] for word in words.split()]


@pytest.fixture(scope="module")
def english(tagging):
    return nouns(tagging())


def test_there_are_twelve_languages(tagging):
    assert sorted(tagging().get_pipe("polysynset").table.languages) == sorted(SENTENCES)


@pytest.mark.parametrize("encoder", [False, True], ids=["default", "encoder"])
@pytest.mark.parametrize("lang", SENTENCES)
def test_a_sentence_has_the_ids_of_its_english(tagging, english, lang, encoder):
    assert nouns(tagging(lang, encoder=encoder)) == english


def test_chinese_is_read_in_both_scripts_and_however_it_is_divided(tagging):
    nlp = tagging("zh")
    words = ["医生", "在", "图书馆", "看见", "学生", "。"]
    expected = ids_by_text(nlp("".join(words)))
    assert {"医生", "图书馆", "学生"} <= set(expected)
    assert ids_by_text(nlp(Doc(nlp.vocab, words, [False] * len(words)))) == expected
    assert [*ids_by_text(nlp("醫生在圖書館看見學生。")).values()] == [*expected.values()]


def test_an_unknown_compound_has_the_tag_of_its_head(tagging):
    nlp = tagging("de")
    compound, head = (
        nlp(f"Das {word} ist neu.")[1]._ for word in ("Giraffenkrankenhaus", "Krankenhaus")
    )
    assert compound.polysynset == head.polysynset != ""
    assert (compound.polysynset_partial, head.polysynset_partial) == (True, False)
    nonsense = nlp("Das Xqzvhaus ist neu.")[1]._
    assert (nonsense.polysynset_candidates, nonsense.polysynset_partial) == ((), False)

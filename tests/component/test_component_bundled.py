"""The pipe with no settings. These tests hold for any good build of the bundled table."""

import random
import re

import pytest
import spacy
from spacy.tokens import Doc

from spacy_polysynset import PolysynsetError

RIVER = "They walked along the bank of the river."
SENTENCES = {
    "en": "We don't know why the minister's café closed, and they won't say.",
    "de": "Die Bürger müssen für die größte Straße der Stadt zahlen.",
    "fr": "Aujourd'hui, l'été est peut-être fini et j'ai bu du café, à côté de l'école.",
    "es": "El niño también comió pan y bebió café, después de la reunión.",
    "it": "L'acqua della città è pulita, perché c'è più libertà.",
    "nl": "De financiële ideeën van België zijn geïnspireerd door de regering.",
    "el": "Η κυβέρνηση άνοιξε ένα νέο σχολείο, για τα παιδιά και τον λαό.",
}


def units(doc):
    return [(span.label_, span._.polysynset_candidates) for span in doc._.polysynsets]


@pytest.mark.parametrize("lang", SENTENCES)
def test_typography_changes_no_tag(tagging, curly, decomposed, lang):
    nlp, text = tagging(lang, threshold=0), SENTENCES[lang]
    expected = units(nlp(text))
    assert len(expected) >= 3
    for retyped in curly(text), decomposed(text):
        assert units(nlp(retyped)) == expected, retyped

    # All capitals hide which words had one, so the scores move. The words read are the same.
    in_capitals = units(nlp(text.upper()))
    for (usual, _), (_, candidates) in zip(expected, in_capitals, strict=True):
        assert usual in dict(candidates)
    unaccented = decomposed(text).replace("\u0301", "") if lang == "el" else text
    for retyped in unaccented, decomposed(curly(text)):
        assert units(nlp(retyped.upper())) == in_capitals, retyped


def test_a_capital_is_evidence_of_a_name(tagging):
    nlp = tagging()
    assert nlp("We met the baker.")[3]._.polysynset
    assert not nlp("We met Mr. Smith.")[3]._.polysynset_candidates


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "The river took Mr. Smith to the bank, and Dr. Lee to the plant."),
        ("en", "The river made him ill. The bank is shut."),
        ("it", "Il vento viene da sud-ovest."),
    ],
)
def test_capitals_that_spacy_divides_otherwise_change_no_tag(tagging, lang, text):
    nlp = tagging(lang)
    divided_as_usual = Doc(nlp.vocab, [token.text.upper() for token in nlp.make_doc(text)])
    assert units(nlp(text.upper())) == units(nlp(divided_as_usual))


def test_the_bundled_table_is_the_default_and_links_to_wordnet(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("polysynset")
    nlp.to_disk(tmp_path)
    shore, lender = spacy.load(tmp_path)(RIVER)[4], nlp("The bank lends money.")[1]
    assert "" != shore._.polysynset != lender._.polysynset != ""
    assert shore._.polysynset_ili != lender._.polysynset_ili
    assert re.fullmatch(r"i\d+", shore._.polysynset_ili)


def test_a_language_that_it_lacks_is_refused(tagging):
    with pytest.raises(ValueError, match=r"no 'sv'\. It has: en, "):
        tagging("sv")


def test_a_word_in_a_phrase_is_translated_as_the_phrase_has_it(tagging):
    nlp = tagging("en")
    translate, doc = nlp.get_pipe("polysynset").translate, nlp("The West Bank has no central bank.")
    assert [translate(doc[i], "fr")[0][0] for i in (2, 6)] == ["Cisjordanie", "banque"]
    assert translate(doc[6], "de")[0][0] == "Bank"


def test_a_translation_overturns_a_strong_prior(tagging):
    nlp = tagging("en")
    pipe, doc = nlp.get_pipe("polysynset"), nlp("We saw the bank.")
    assert pipe.translate(doc[3], "de")[0][0] == "Bank"
    pipe.tag_parallel(doc, {"fr": "Nous avons vu la rive."})
    assert pipe.translate(doc[3], "de")[0][0] == "Ufer"


def test_translate_gives_a_distribution_over_the_members(tagging):
    nlp = tagging("en")
    pipe, token = nlp.get_pipe("polysynset"), nlp("Nursing is a demanding occupation.")[4]
    found = dict(pipe.translate(token, "fr"))
    members = {m for synset in pipe.table.lookup("occupation", "en") for m in synset.members["fr"]}
    assert {"métier", "profession"} < set(found) <= members
    assert 0.9 < sum(found.values()) <= 1 + 1e-6


def test_translations_stay_a_distribution_after_tag_parallel(tagging):
    nlp = tagging()
    pipe = nlp.get_pipe("polysynset")
    doc = pipe.tag_parallel(nlp("We saw the plant."), {"fr": "Nous avons vu la plante."})
    assert 0.9 < sum(dict(pipe.translate(doc[3], "de")).values()) <= 1 + 1e-6


def test_pipe_parallel_tags_as_tag_parallel_does(tagging, same_tags, example_lines):
    nlp, chance = tagging(), random.Random(0)
    pipe = nlp.get_pipe("polysynset")
    english, *others = map(example_lines, ("en", "de", "fr"))
    spellings = [str, str, str.upper, lambda text: text.replace(" ", "  "), lambda text: ""]
    rows = [
        (
            chance.choice(spellings)(text),
            {"de": chance.choice(spellings)(de), "fr": fr if n % 3 else None},
        )
        for n, (text, de, fr) in enumerate(zip(english, *others, strict=True))
    ]
    pairs = ((nlp.make_doc(text), translations) for text, translations in rows)
    together = list(pipe.pipe_parallel(pairs, batch_size=40))
    assert same_tags(together, (pipe.tag_parallel(nlp(text), others) for text, others in rows))
    assert not same_tags(together, (nlp(text) for text, _ in rows))
    with pytest.raises(PolysynsetError, match="takes pairs"):
        next(pipe.pipe_parallel([nlp("Two words")]))


def test_members_are_whole_phrases_and_dictionary_forms(tagging):
    table = tagging("en").get_pipe("polysynset").table

    def french(word):
        return {name for synset in table.lookup(word, "en") for name in synset.members["fr"]}

    assert {"de nouveau", "encore une fois"} <= french("once again")
    assert "intérieur" in french("internal")
    assert "intérieure" not in french("internal")
    assert "BERD" not in french("bank")

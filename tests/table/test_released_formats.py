"""Files as earlier releases stored them. They must open in every later one: never regenerate."""

from pathlib import Path

import pytest
import spacy

from spacy_polysynset import Table
from spacy_polysynset.concordance import Concordance

FORMAT_1 = Path(__file__).parent.parent / "data" / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")
FORMAT_3, WITH_DICTIONARY = (
    FORMAT_1.with_name("format-3"),
    FORMAT_1.with_name("format-3-dictionary"),
)


def test_a_table_of_format_1_has_all_its_synsets():
    table = Table(FORMAT_1)
    assert len(list(table.values())) == 56
    lender, shore = table.lookup("banks", "en")
    assert lender.counts == {"en": {"bank": 15}, "de": {"Bank": 15}, "fr": {"banque": 15}}
    assert (shore.id, shore.ilis) == ("bank.9bbb5f", [("i85041", 0.94), ("i85040", 0.06)])


def test_a_table_of_format_1_tags_as_it_did():
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("polysynset", config={"table": str(FORMAT_1)})
    phrase, *_, bank = nlp("The central bank lends money to my bank.")._.polysynsets
    assert (phrase.text, phrase._.polysynset) == ("central bank", "central_bank.b674b6")
    assert pipe.translate(phrase, "fr")[0][0] == "banque centrale"
    assert (bank._.polysynset, bank._.polysynset_ili) == ("bank.dd400f", "i81364")
    assert bank._.polysynset_score == pytest.approx(0.999, abs=1e-4)


def test_its_concordance_has_all_its_examples():
    with Concordance.for_table(FORMAT_1) as concordance:
        examples = list(concordance.examples("bank.9bbb5f", limit=50))
    assert len(examples) == 11
    assert (examples[0].line, examples[0].texts["de"]) == (
        14,
        "Wir gehen am Ufer des Flusses entlang.",
    )
    assert examples[0].highlights["fr"] == [(28, 32)]


def test_a_table_of_format_2_has_all_its_synsets_and_tags_as_it_did():
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("polysynset", config={"table": str(FORMAT_2)})
    assert len(list(pipe.table.values())) == 56
    shore = pipe.table["bank.9bbb5f"]
    assert shore.counts == {"en": {"bank": 11}, "de": {"Ufer": 11}, "fr": {"rive": 11}}
    *_, bank = nlp("The central bank lends money to my bank.")._.polysynsets
    assert (bank._.polysynset, bank._.polysynset_ili) == ("bank.dd400f", "i81364")
    assert bank._.polysynset_score == pytest.approx(0.99983, abs=1e-5)
    doc = nlp("We see the bank.")
    assert doc[3]._.polysynset == shore.id
    pipe.tag_parallel(doc, {"fr": "Nous voyons la banque."})
    assert doc[3]._.polysynset == "bank.dd400f"
    assert doc[3]._.polysynset_score > 0.9


def test_a_table_of_format_3_has_all_its_synsets_and_tags_as_it_did(pipeline):
    table = Table(FORMAT_3)
    assert (table.meta["format"], len(list(table.values()))) == (3, 56)
    assert table["bank.9bbb5f"].counts == {
        "en": {"bank": 11},
        "de": {"Ufer": 11},
        "fr": {"rive": 11},
    }
    phrase, *_, bank = pipeline(FORMAT_3)("The central bank lends money to my bank.")._.polysynsets
    assert (phrase.label_, bank.label_) == ("central_bank.b674b6", "bank.dd400f")


def test_one_with_a_dictionary_has_its_glosses_corpus_and_glossary(pipeline):
    nlp = pipeline(WITH_DICTIONARY)
    pipe = nlp.get_pipe("polysynset")
    assert len(list(pipe.table.values())) == 21
    shore = pipe.table["bank.river"]
    assert shore.counts == {"en": {"bank": 15}, "de": {"Ufer": 15}, "fr": {"rive": 0}}
    assert (shore.gloss, shore.ilis) == ("what bank.river means", [("i10100", 1.0)])
    bank = nlp("bank loan")[0]
    assert bank._.polysynset == "bank.money"
    assert bank._.polysynset_score == pytest.approx(0.9139, abs=1e-4)
    assert nlp("crane cable hook")[0]._.polysynset == "crane.7c2e64"
    [term] = nlp("quick release hooks with steel foot")._.polysynsets
    assert pipe.translate(term, "de")[0][0] == "Spannfuß"

"""What only a real base can show. The rest is tested on a tiny one, in on_a_base."""

import pytest
import spacy

from spacy_polysynset import Table, build


@pytest.fixture(scope="module")
def workshop(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workshop") / "table"
    return build([], folder, base="bundled", glossary=root / "examples" / "glossary.csv")


def tags(table, lang, texts):
    nlp = spacy.blank(lang)
    nlp.add_pipe("polysynset", config={"table": False}).table = table
    return [[span.label_ for span in doc._.polysynsets] for doc in nlp.pipe(texts)]


def test_a_glossarys_terms_have_one_id_in_their_inflected_forms(workshop):
    english = tags(workshop, "en", ["collet chucks", "drivers", "spindle speeds"])
    assert english == tags(
        workshop, "de", ["Spannzangenfutters", "Mitnehmern", "Spindeldrehzahlen"]
    )
    assert english == [[name] for name in list(workshop)[-3:]]


def test_a_glossary_changes_no_tag_in_text_that_lacks_its_words(workshop, example_lines):
    texts = [line for line in example_lines("en") if "bank" not in line]
    assert tags(workshop, "en", texts) == tags(Table(), "en", texts)

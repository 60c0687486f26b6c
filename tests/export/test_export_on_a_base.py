import csv
import json

import pytest
import wn.lmf
from lxml import etree

from spacy_polysynset import PolysynsetError, Table
from spacy_polysynset.concordance import Concordancer
from spacy_polysynset.export import export_table
from spacy_polysynset.export.consistency import find_rivals
from spacy_polysynset.export.termbase import Termbase


@pytest.fixture(scope="module")
def table(based_table):
    return Table(based_table)


def test_the_default_is_what_the_corpus_attests(table):
    termbase = Termbase(table)
    assert termbase.languages == ["en", "de", "fr"]
    assert 10 < len(termbase) < 100
    assert all(term.uses >= 2 for e in termbase for terms in e.terms.values() for term in terms)


def test_the_base_translates_those_entries_into_its_languages(table):
    entries = list(Termbase(table, "ru,es", min_confidence=0.3))
    assert all(table[entry.id].count >= 2 for entry in entries)
    assert "dinero" in [entry.terms["es"][0].text for entry in entries]


@pytest.mark.parametrize("suffix", ["tbx", "tmx", "xml", "csv", "tsv", "jsonl"])
def test_every_format_has_glosses_credits_and_licence(table, tmp_path, suffix):
    path = tmp_path / f"terms.{suffix}"
    termbase = export_table(table, path)
    if suffix == "jsonl":
        values = json.loads(path.read_text("utf-8").splitlines()[0]).values()
    elif suffix.endswith("sv"):
        lines = path.read_text("utf-8-sig").splitlines()
        values = next(csv.DictReader(lines, delimiter=",\t"[suffix == "tsv"])).values()
    else:
        values = etree.parse(path).xpath("//text() | //@*")
    assert "WordNet" in termbase.credits
    for wanted in table[next(iter(termbase)).id].gloss, termbase.credits, "CC BY-SA 4.0":
        assert wanted
        assert wanted in values
    if suffix == "xml":
        lexicon = wn.lmf.load(path, progress_handler=None)["lexicons"][0]
        assert lexicon["synsets"][0]["definitions"][0]["text"] == next(iter(termbase)).gloss


def test_the_bundled_table_exports_under_its_licence():
    termbase = Termbase(Table(), "en,pl")
    assert len(termbase) > 1000
    assert termbase.licence == "CC BY-SA 4.0"


def test_consistency_keeps_to_the_corpus(based_table):
    source = Concordancer.open(based_table)
    for concordance in source.concordance, None:
        findings = find_rivals(source.table, concordance)
        assert {finding.language for finding in findings} == {"de", "fr"}
        bank = next(f for f in findings if (f.term, f.language) == ("bank", "fr"))
        assert {"banque", "rive"} <= {rival.text for rival in bank.rivals if rival.gloss}
    with pytest.raises(PolysynsetError, match="own corpus has no 'ja'"):
        find_rivals(source.table, source.concordance, langs="en,ja")

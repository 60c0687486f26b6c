import csv
import io
import json
import re
from pathlib import Path

import pytest
import wn
import wn.lmf
import wn.validate
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from translate.storage.tbx import tbxfile
from translate.storage.tmx import tmxfile

from spacy_polysynset import PolysynsetError, Settings, Table, build
from spacy_polysynset.corpus import read
from spacy_polysynset.export import export_table
from spacy_polysynset.export.exporters import exporters
from spacy_polysynset.export.spreadsheet import csv_chunks
from spacy_polysynset.export.termbase import Entry, Term, Termbase
from spacy_polysynset.export.xml import identifier

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
# The order of elements that the TBX and TMX standards lay down, for those that we write.
CONTENT_MODELS = {
    "martif": "martifHeader text ",
    "martifHeader": "fileDesc (encodingDesc )?",
    "fileDesc": "(sourceDesc )+",
    "sourceDesc": "(p )+",
    "encodingDesc": "(p )+",
    "text": "body ",
    "body": "(termEntry )+|(tu )*",
    "termEntry": "(xref )*(langSet )+",
    "langSet": "(tig )+",
    "tig": "term (termNote )*(descrip )?(note )*",
    "tmx": "header body ",
    "tu": "(prop )*(tuv )+",
    "tuv": "seg ",
}
TINY_WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="tiny" label="Tiny" language="en" email="" license="CC0" version="1">
<LexicalEntry id="w1"><Lemma writtenForm="river" partOfSpeech="n"/><Sense id="s1" synset="c1"/>
</LexicalEntry>
<LexicalEntry id="w2"><Lemma writtenForm="bank" partOfSpeech="n"/><Sense id="s2" synset="c2"/>
</LexicalEntry>
<Synset id="c1" ili="i1" partOfSpeech="n"><Definition>flowing water</Definition></Synset>
<Synset id="c2" ili="i2" partOfSpeech="n"><Definition>it keeps money</Definition></Synset>
</Lexicon></LexicalResource>
"""


@pytest.fixture
def exported(example_table, tmp_path):
    def run(name, **options):
        return tmp_path / name, list(export_table(example_table, tmp_path / name, **options))

    return run


@pytest.fixture
def empty_wn(tmp_path):
    before, wn.config.data_directory = wn.config.data_directory, tmp_path / "wn"
    yield
    wn.config.data_directory = before


def texts(entry, language):
    return [term.text for term in entry.terms.get(language, [])]


def assert_in_order(content):
    for element in etree.fromstring(content).iter():
        children = "".join(f"{child.tag} " for child in element)
        assert re.fullmatch(CONTENT_MODELS.get(element.tag, ""), children), element.tag


def test_without_filters_the_termbase_is_the_table(example_table):
    table = Table(example_table)
    entries = list(Termbase(table, min_count=0, min_confidence=0))
    assert {entry.id for entry in entries} == set(table)
    for entry in entries:
        counts = {k: {term.text: term.uses for term in terms} for k, terms in entry.terms.items()}
        assert counts == {k: found for k, found in table[entry.id].counts.items() if found}
    uses = [table[entry.id].count for entry in entries]
    assert uses == sorted(uses, reverse=True)


def test_filters(exported):
    _, everything = exported("a.jsonl", min_count=0, min_confidence=0)
    path, entries = exported("b.jsonl", langs="fr,DE", min_count=5, min_confidence=0.8)
    assert 0 < len(entries) < len(everything)
    records = list(map(json.loads, path.read_text("utf-8").splitlines()))
    assert [record["id"] for record in records] == [entry.id for entry in entries]
    for record in records:
        assert list(record["terms"]) == ["fr", "de"]
        for term in record["terms"]["fr"] + record["terms"]["de"]:
            assert term["uses"] >= 5
            assert 0.8 <= term["confidence"] < 1


def test_tbx_reads_back(exported):
    path, entries = exported("terms.tbx", langs="en,fr", examples=True)
    assert_in_order(path.read_bytes())
    units = tbxfile.parsefile(str(path)).units
    found = [(unit.source, unit.target) for unit in units]
    assert found == [(texts(e, "en")[0], texts(e, "fr")[0]) for e in entries]
    assert {("bank", "rive"), ("bank", "banque")} <= set(found)
    assert len({unit.getid() for unit in units}) == len(units)
    assert all(unit.getid().startswith(e.id) for unit, e in zip(units, entries, strict=True))


def test_tmx_has_every_synonym(exported):
    path, entries = exported("terms.tmx", langs="de,en", min_count=0, min_confidence=0)
    assert_in_order(path.read_bytes())
    units = tmxfile.parsefile(str(path)).units
    assert {unit.source for unit in units} == {text for e in entries for text in texts(e, "de")}
    assert {unit.target for unit in units} == {text for e in entries for text in texts(e, "en")}


@pytest.mark.parametrize("name", ["terms.csv", "TERMS.TSV", "terms.tmx"])
def test_our_readers_take_the_pairs_back(exported, name):
    rows = [row.texts for row in read(exported(name)[0])]
    assert {"en": "bank", "de": "Ufer", "fr": "rive"} in rows


def test_lmf_is_valid_and_joins_other_wordnets(tmp_path, empty_wn):
    (tmp_path / "tiny.xml").write_text(TINY_WORDNET)
    wn.add(tmp_path / "tiny.xml", progress_handler=None)
    settings = Settings.load(None, {"wordnet.lexicons": ["tiny:1"]})
    table = build(CORPUS, tmp_path / "table", settings=settings, concordance=False)
    entries = list(export_table(table, tmp_path / "ours.xml"))
    for entry in entries:
        synset = table[entry.id]
        assert (entry.pos, entry.ili) == (synset.pos, synset.ilis[0][0] if synset.ilis else "")
    lexicons = wn.lmf.load(tmp_path / "ours.xml", progress_handler=None)["lexicons"]
    assert [lexicon["language"] for lexicon in lexicons] == table.languages
    for lexicon in lexicons:
        report = wn.validate.validate(lexicon, progress_handler=None)
        assert [code for code, check in report.items() if check["items"]] == []
    wn.add(tmp_path / "ours.xml", progress_handler=None)
    (river,) = wn.synsets("river", lexicon="tiny")
    assert "Fluss" in river.translate(lexicon="polysynset-de")[0].lemmas()
    export_table(table, tmp_path / "ours.tbx")
    assert_in_order((tmp_path / "ours.tbx").read_bytes())


class Invented(Termbase):
    def __init__(self, table, entries):
        super().__init__(table, "en,de")
        self.entries = entries

    def __iter__(self):
        return iter(self.entries)


ANY_TEXT = st.text(st.characters() | st.sampled_from("<>&\"'\r\n\t\0\ud800\uffff]"), min_size=1)


@given(ANY_TEXT, ANY_TEXT)
def test_xml_is_well_formed_and_keeps_what_it_can(example_table, name, text):
    terms = [Term(text, 2, 0.5)]
    termbase = Invented(Table(example_table), [Entry(name, {"en": terms, "de": terms})])
    kept = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
    for format, path in (
        ("tbx", "//term/text()"),
        ("tmx", "//seg/text()"),
        ("lmf", "//@writtenForm"),
    ):
        content = "".join(exporters.get(format)(termbase)).encode()
        assert etree.fromstring(content).xpath(path) == [kept, kept]
    # An ID must be a legal name, as an element's tag must.
    etree.Element(identifier(name))


@given(st.lists(st.text(st.sampled_from("=+-@＝ \t\r\n,;\"'aé1")), min_size=2))
def test_no_cell_becomes_a_formula_whatever_the_separator(cells):
    content = "".join(csv_chunks([cells])).removeprefix("\ufeff")
    (row,) = csv.reader(io.StringIO(content, newline=""))
    assert [cell.replace("'", "") for cell in row] == [cell.replace("'", "") for cell in cells]
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(content, newline=""), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row)


def test_ordinary_cells_are_unchanged():
    content = "".join(csv_chunks([["E-Mail", "a + b", -1, "=1+1"]]))
    assert content == "\ufeffE-Mail,a + b,-1,'=1+1\r\n"


def test_a_plugged_in_exporter_that_fails_leaves_the_old_file(example_table, tmp_path):
    @exporters.register("count")
    def count(termbase):
        yield str(len(termbase))
        if len(termbase.languages) < 3:
            raise OSError("No space left")

    termbase = export_table(example_table, tmp_path / "t.count")
    with pytest.raises(OSError, match="No space"):
        export_table(example_table, tmp_path / "t.count", langs="en,de", min_count=5)
    assert [file.read_text() for file in tmp_path.iterdir()] == [str(len(termbase))]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("t.docx", {}, "Give --format.*tbx"),
        ("t.csv", {"format": "pdf"}, "'pdf' is not an export format"),
        ("t.csv", {"langs": "en,ja"}, "no 'ja'"),
        ("t.csv", {"min_count": 10_000}, "Lower --min-count"),
        ("t.csv", {"min_confidence": 80}, "between 0 and 1"),
        ("t.tmx", {"langs": "en"}, "two languages"),
        ("t.csv", {"examples": True, "synsets": True}, "Examples come only with a glossary"),
    ],
)
def test_mistakes(exported, tmp_path, name, options, message):
    with pytest.raises(PolysynsetError, match=message):
        exported(name, **options)
    assert not list(tmp_path.iterdir())


def test_the_command_writes_data_to_stdout(example_table, command):
    result = command("export", example_table, "--format", "csv", "--langs", "en,fr")
    assert "\nbank,rive," in result.stdout
    assert "entries, in en, fr" in result.stderr

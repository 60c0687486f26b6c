import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset import PolysynsetError, Table, build
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset.building import builder
from spacy_polysynset.building import concordance as writing
from spacy_polysynset.building.shards import writing as sharding
from spacy_polysynset.concordance import Concordance, Concordancer, hits, phrases, postings
from spacy_polysynset.concordance.storage import connect_read_only, pack, unpack

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
LINES = {path.suffix[1:]: path.read_text("utf-8").splitlines() for path in CORPUS.iterdir()}


@pytest.fixture(scope="module")
def source(example_table):
    return Concordancer.open(example_table)


def marked(example, language):
    return [text for text, is_marked in example.pieces(language) if is_marked]


def sense_of(source, word, language):
    return source.table.lookup(word, language)[0].id


def test_every_row_comes_back_as_it_was_written(source):
    rows = list(source.concordance.rows(range(len(source.concordance))))
    assert [row.line for row in rows] == list(range(1, len(LINES["en"]) + 1))
    for language, lines in LINES.items():
        assert [row.sentences[language].text for row in rows] == lines
    assert Path(rows[0].file).parent == CORPUS


def test_examples_of_a_synset_are_highlighted_in_every_language(source, example_table):
    river = sense_of(source, "rive", "fr")
    with Concordance.for_table(example_table) as concordance:
        first, second = concordance.examples(river, ("de", "Ufer"), limit=2)
        assert concordance.examples(river, [("de", "Ufer"), ("fr", "rive")], offset=1)[0] == second
        assert concordance.examples(river, ("fr", "banque")) == []
        with pytest.raises(PolysynsetError, match="no synset 'nothing'"):
            concordance.examples("nothing")
    assert first.texts["en"] == LINES["en"][first.line - 1]
    assert [marked(first, name) for name in ("en", "de", "fr")] == [["bank"], ["Ufer"], ["rive"]]
    assert first.senses == [river]


def test_every_member_has_as_many_uses_as_the_table_counts(source):
    for synset in source.table.values():
        for language, counts in synset.counts.items():
            for text, count in counts.items():
                assert len(source.search(text, language, sense=synset.id).hits) == count


@pytest.mark.parametrize(
    ("query", "language", "lemma"),
    [
        ("BANKS", "en", "bank"),
        (" “bank”, ", "en", "bank"),
        ("Flusses", "de", "Fluss"),
        ("offnet", "de", "öffnen"),
        ("o\u0308ffnet", "de", "öffnen"),
        ("pret", "fr", "prêt"),
        ("central  Banks", "en", "central bank"),
    ],
)
def test_a_query_is_read_in_any_inflection_and_without_accents(source, query, language, lemma):
    search = source.search(query)
    assert (search.reading.language, search.reading.text) == (language, lemma)
    assert search.senses


@pytest.mark.parametrize("query", ["de l'argent", "de l’argent", "DE L' ARGENT"])
def test_a_phrase_is_found_however_its_apostrophe_is_typed(source, query):
    example = next(source.search(query).examples())
    assert marked(example, "fr") == ["de l'argent"]
    assert "money" in marked(example, "en")[0]


def test_a_word_of_a_phrase_leads_to_the_phrases_translation(source):
    example = next(e for e in source.search("bank").examples() if "central" in e.texts["en"])
    assert (marked(example, "en"), marked(example, "fr")) == (["bank"], ["banque centrale"])
    assert example.senses == []


def test_other_readings_can_be_chosen(source):
    assert [reading.language for reading in source.search("bank").readings] == ["en", "de"]
    german = source.search("bank", "de")
    assert [sense["id"] for sense in german.senses] == [sense_of(source, "banque", "fr")]


def test_a_translation_filters_the_examples(source):
    examples = list(source.search("bank", translation=("fr", "rive")).examples())
    assert [e.line for e in examples] == [
        n for n, t in enumerate(LINES["fr"], 1) if "rive" in t.replace("arrive", "")
    ]


@pytest.mark.parametrize(("query", "near"), [("bnak", "bank"), ("central bnak", "central bank")])
def test_near_matches_are_suggested(source, query, near):
    search = source.search(query)
    assert search.reading is None
    assert search.suggestions[0] == {"language": "en", "text": near}


@given(st.text(max_size=30))
def test_any_text_is_a_query(source, query):
    result = source.search(query).to_json(0, 5)
    assert len(result["examples"]) == min(result["total"], 5)


@given(st.lists(st.lists(st.integers(0, 2**40) | st.integers(0, 300) | st.just(0))))
def test_packed_arrays_come_back(columns):
    packed = pack([np.array(column, np.int64) for column in columns])
    assert [column.tolist() for column in unpack(packed)] == columns


def test_phrases_are_found_as_a_scan_finds_them_across_shards_and_segments(tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD_ROWS", 90)
    monkeypatch.setattr(writing, "_SEGMENT_POSTINGS", 1000)
    monkeypatch.setattr(postings, "_BLOCK_POSTINGS", 64)
    monkeypatch.setattr(hits, "_KEPT_HITS", 50)
    monkeypatch.setattr(phrases, "_FEW", 50)
    chance = random.Random(0)
    words = {"cat": "Katze", "dog": "Hund", "fox": "Fuchs", "owl": "Eule", "bee": "Biene"}
    # More than an occurrence knows as its neighbours.
    words |= {f"cow{letter}": f"Kuh{letter}" for letter in "abcfghijklmopquvwxz"}
    weights = [40, 20, 9, 3, 1] + [3] * 19
    rows = [
        [*chance.choices(list(words), weights, k=chance.randint(2, 9)), str(1000 + n)]
        for n in range(500)
    ]
    lines = [f"{' '.join(row)}\t{' '.join(words.get(w, w) for w in row)}\n" for row in rows]
    (tmp_path / "animals.tsv").write_text("".join(["en\tde\n", *lines]))
    build(tmp_path / "animals.tsv", tmp_path / "table")
    source = Concordancer.open(tmp_path / "table")
    for _ in range(120):
        row = chance.choice(rows)
        phrase = row[chance.randrange(len(row)) :][: chance.randint(1, 4)]
        typed = [chance.choice([word, word, word, f"{word[:-2]}*"]) for word in phrase]
        starts = [
            [i for i in range(len(r) - len(typed) + 1) if all(map(fnmatchcase, r[i:], typed))]
            for r in rows
        ]
        search = source.search(" ".join(typed), "en")
        assert len(search.hits) == sum(map(len, starts))
        found, page = [n for n, at in enumerate(starts) if at], chance.randrange(200)
        assert search.hits.distinct_rows(page, page + 99).tolist() == found[page : page + 99]
        assert search.hits.distinct_rows().tolist() == found
        (last,) = search.examples(-1)
        assert last.texts["en"] == " ".join(rows[last.line - 2])
        assert fnmatchcase(marked(last, "en")[0], f"*{' '.join(typed)}*")
    for synset in source.table.values():
        assert len(source.concordance.uses(synset.id).hits) == synset.count


def test_words_that_the_tokeniser_cuts_are_found_as_typed(tmp_path):
    rows = [f"I don't have {n} cats\tIch habe nicht {n} Katzen\t我没有{n}只猫" for n in range(30)]
    rows += ["I don`t know\tIch weiß nicht\t我不知道", "We cannot, we in Spain\tWein\t我们不能"]
    (tmp_path / "rows.tsv").write_text("\n".join(["en\tde\tzh", *rows]), "utf-8")
    build(tmp_path / "rows.tsv", tmp_path / "table")
    source = Concordancer.open(tmp_path / "table")
    assert source.search("don't").hits.row_count >= 30
    assert marked(next(source.search("cannot").examples()), "en") == ["cannot"]
    assert not source.search("cannot").suggestions
    assert [reading.language for reading in source.search("wein").readings] == ["de"]
    assert marked(next(source.search("不知道").examples()), "zh") == ["不知道"]


def test_a_file_of_format_1_still_opens():
    """The file is never to be rewritten. Of its table, only these facts are needed."""
    table = SimpleNamespace(fingerprint="54f044659339d94d", languages=["en", "de"], pivot="en")
    with Concordance(
        Path(__file__).parent.parent / "data" / "concordance-format-1.sqlite", table
    ) as old:
        hits = old.find("en", [[8], [5]])
        examples = list(old.highlighted(hits.distinct_rows(), hits, []))
        links = next(old.rows([1])).sentences["de"].links
    assert [(e.file, e.line) for e in examples] == [("doors.tsv", 2), ("doors.tsv", 3)]
    assert examples[1].texts["de"] == "Die Tür schließt."
    assert (marked(examples[1], "en"), marked(examples[1], "de")) == (["The door"], ["Tür"])
    assert links == [(0, 0), (1, 1), (2, 2), (3, 3)]


class TestFile:
    @pytest.fixture
    def table(self, example_table, tmp_path):
        folder = tmp_path / "my #1 table?"
        shutil.copytree(example_table, folder)
        shutil.copy(concordance_path(example_table), concordance_path(folder))
        return folder

    @pytest.fixture(scope="class")
    @staticmethod
    def smaller(tmp_path_factory):
        path = tmp_path_factory.mktemp("smaller") / "smaller.tsv"
        pairs = map("\t".join, zip(LINES["en"][:40], LINES["de"], strict=False))
        path.write_text("\n".join(["en\tde", *pairs]), "utf-8")
        return path

    @staticmethod
    def contents(folder):
        return {path: path.read_bytes() for path in folder.parent.rglob("*") if path.is_file()}

    def test_it_is_beside_the_table_and_private(self, example_table):
        path = example_table.with_name("table.concordance.sqlite")
        assert os.name == "nt" or path.stat().st_mode & 0o077 == 0

    def test_a_saved_pipeline_has_no_sentence(self, table, tmp_path):
        nlp = spacy.blank("en")
        nlp.add_pipe("polysynset", config={"table": str(table)})
        nlp.to_disk(tmp_path / "saved")
        saved = [path.read_bytes() for path in (tmp_path / "saved").rglob("*") if path.is_file()]
        assert Table(table).to_bytes() in saved
        assert not any(b"SQLite format" in content for content in [*saved, nlp.to_bytes()])

    def test_reading_changes_nothing(self, table):
        before = self.contents(table)
        assert Concordancer.open(table).search("bank").to_json(0, 5)["examples"]
        assert self.contents(table) == before

    def test_another_builds_concordance_is_refused(self, table, smaller):
        old = Concordancer.open(table)
        content = concordance_path(table).read_bytes()
        build(smaller, table)
        assert len(Concordancer.open(table).concordance) == 40
        # A server that is running keeps to the pair that it opened.
        assert "fr" in next(old.search("bank").examples()).texts
        concordance_path(table).write_bytes(content)
        with pytest.raises(PolysynsetError, match="belongs to another build"):
            Concordancer.open(table)

    def test_a_build_without_one_removes_the_old_one_and_leftovers(self, table, smaller):
        path = concordance_path(table)
        shutil.copy(path, path.with_name(f".{path.name}.0123abcd.partial"))
        build(smaller, table, concordance=False)
        assert list(table.parent.iterdir()) == [table]
        assert Concordancer.open(table).search("bank").senses

    def test_another_file_in_its_place_is_kept(self, table, smaller):
        path = concordance_path(table)
        path.unlink()
        database = sqlite3.connect(path)
        database.execute("CREATE TABLE notes (text)")
        database.close()
        before = self.contents(table)
        with pytest.raises(PolysynsetError, match="is something else"):
            build(smaller, table)
        assert self.contents(table) == before
        build(smaller, table, concordance=False)
        assert path.read_bytes() == before[path]

    @pytest.mark.parametrize("failing", ["concordance", "table"])
    def test_a_full_disk_leaves_the_old_pair(self, table, smaller, monkeypatch, failing):
        def fail(*arguments):
            raise OSError("The disk is full")

        if failing == "table":
            monkeypatch.setattr(builder, "write_table", fail)
        else:
            # SQLite treats this limit as the end of the disk.
            limited = writing.SCHEMA.replace("BEGIN;", "PRAGMA max_page_count = 3; BEGIN;")
            monkeypatch.setattr(writing, "SCHEMA", limited)
        before = self.contents(table)
        with pytest.raises((OSError, PolysynsetError), match="disk is full"):
            build(smaller, table)
        assert self.contents(table) == before

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            (lambda content: content[: len(content) // 2], "is damaged"),
            (lambda content: content[:63] + b"\x09" + content[64:], "has format 9.*Upgrade"),
            (lambda content: b"notes", "is not a concordance"),
        ],
    )
    def test_a_file_that_cannot_be_read_is_named(self, table, change, message):
        path = concordance_path(table)
        path.write_bytes(change(path.read_bytes()))
        with pytest.raises(PolysynsetError, match=message):
            Concordance.for_table(table)


def test_serving_imports_neither_the_build_nor_spacy(example_table):
    code = (
        "import sys; from spacy_polysynset.web import create_app;"
        "create_app(sys.argv[1]); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code, example_table], text=True)
    build_side = {f"spacy_polysynset.{name}" for name in ("align", "corpus", "induce", "rank")}
    assert not {"numba", "scipy", "spacy", "wn", *build_side} & set(modules.split())


@pytest.mark.skipif(sys.platform == "win32", reason="needs // to mean the root")
def test_a_concordance_opens_from_a_windows_network_path(example_table, tmp_path):
    copy = shutil.copy(concordance_path(example_table), tmp_path / "50% #1 größer?.sqlite")
    network_path = PureWindowsPath(f"/{copy}")
    assert network_path.drive.startswith("\\\\")
    with closing(connect_read_only(network_path)) as database:
        assert database.execute("SELECT count(*) FROM sentences").fetchone()[0]
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            database.execute("DELETE FROM sentences")

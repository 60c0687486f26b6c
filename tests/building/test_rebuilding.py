"""Building again: IDs keep their meanings, and kept work is never stale."""

import os
import re
import tarfile
from itertools import islice
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_polysynset import Settings, Table, build
from spacy_polysynset.building import fingerprints
from spacy_polysynset.building.lexicon.parameters import LEMMAS
from spacy_polysynset.cli import app
from spacy_polysynset.corpus.lines import read_lines

TWO = "en", "de"
UNSEEDED = {"corpus.seed_alignment": False}


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def rebuild(made_up, write):
    """Builds over the last table, from filler and pairs such as "wug gorp"."""

    def rebuild(*pairs):
        special = [dict(zip(TWO, pair.split(), strict=True)) for pair in pairs]
        write(Path("in"), made_up(300, TWO, special=special))
        return build("in", "table", settings=Settings.load(None, UNSEEDED), concordance=False)

    return rebuild


def id_of(table, word, language="en"):
    [synset] = table.lookup(word, language)
    return synset.id


def test_an_id_does_not_pass_to_a_word_that_takes_over_its_translation(rebuild):
    before = rebuild("wug gorp")
    after = rebuild(*["dax gorp"] * 9, "wug gorp")
    assert id_of(after, "dax") == id_of(after, "wug")
    assert id_of(before, "wug") not in after


def test_an_id_stays_when_a_synonym_joins_it(rebuild):
    before = rebuild("wug gorp")
    assert id_of(rebuild("dax gorp", "dax gorp", "wug gorp"), "dax") == id_of(before, "wug")


def test_a_chain_of_small_changes_does_not_carry_an_id_off(rebuild):
    first = id_of(rebuild("wug gorp"), "wug")
    assert id_of(rebuild("wug gorp", "dax gorp", "dax gorp"), "dax") == first
    assert first not in rebuild("dax gorp")


def test_a_dropped_id_is_not_given_to_a_new_sense(rebuild):
    first = id_of(rebuild("wug gorp"), "wug")
    assert id_of(rebuild("wug gorp", "dax gorp", "dax gorp"), "dax") == first
    assert first not in rebuild("wug gorp")


def test_ids_outlast_another_pivot_and_fewer_languages(example_corpus):
    before = build(example_corpus, "table", concordance=False)
    after = build(example_corpus, "table", pivot="fr", langs="en,fr", concordance=False)
    for word in "river", "money", "keyboard":
        assert id_of(after, word) == id_of(before, word)


def test_the_command_lists_the_ids_that_go(made_up, write, word):
    before = build(write(Path("in"), made_up(150, TWO)), "table")
    write(Path("in"), made_up(150, TWO, concepts=range(2, 45)))
    report = CliRunner().invoke(app, ["build", "in", "-o", "table"]).output
    assert "IDs: 38 kept, 2 gone" in report
    listed = re.search("IDs that are gone.*: (.*)", report)[1].split()
    assert set(listed) == {id_of(before, word(concept, "en")) for concept in (0, 1)}


def test_ids_keep_their_meanings_as_a_real_corpus_grows(data, write):
    def table_of(rows):
        files = (data / "corpora/europarl-enfr" / f"europarl-enfr.{k}.xz" for k in ("en", "fr"))
        pairs = islice(zip(*map(read_lines, files), strict=True), rows)
        return build(write(Path("in"), [{"en": e, "fr": f} for e, f in pairs]), "table")

    before, after = table_of(1000), table_of(1500)
    kept = before.keys() & after.keys()
    assert len(kept) > 0.85 * len(before)
    for name in kept:
        for language, counts in before[name].counts.items():
            lemmas = {after.lemma(member, language) for member in after[name].members[language]}
            stayed = (
                count
                for member, count in counts.items()
                if after.lemma(member, language) in lemmas
                or after[name] in after.lookup(member, language)
            )
            assert sum(stayed) >= max(counts.values(), default=0), name
    assert table_of(1500).to_bytes() == after.to_bytes()


def edit_unnoticed(path, old, new):
    """Change a file's content, but neither its size nor its time stamp."""
    status, content = path.stat(), path.read_bytes()
    assert old in content
    assert len(old) == len(new)
    path.write_bytes(content.replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def resumed(source, **overrides):
    """Build with a work folder, and return the stages that were not run again."""
    messages, settings = [], Settings.load(None, UNSEEDED | overrides)
    build(source, "table", work="work", settings=settings, log=messages.append, concordance=False)
    return messages[0].partition("Resumed after: ")[2]


@pytest.fixture
def corpus(made_up, write):
    return write(Path("in"), made_up(90, TWO, special=[{"en": "wug", "de": "gorp"}]))


@pytest.mark.parametrize("source", ["in", "in.tar"])
def test_an_edit_that_keeps_size_and_time_is_seen(corpus, source):
    with tarfile.open("in.tar", "w") as archive:
        archive.add(corpus)
    resumed(source)
    edit_unnoticed(corpus / "corpus.de" if source == "in" else Path(source), b"gorp", b"blik")
    assert not resumed(source)
    assert Table("table").lookup("wug", "en")[0].members["de"] == ["blik"]


def test_a_new_time_stamp_changes_nothing_but_a_new_file_does(corpus):
    resumed(corpus)
    os.utime(corpus / "corpus.de", (0, 0))
    assert resumed(corpus).endswith("vectors")
    (corpus / "logo.png").write_bytes(b"\x89PNG")
    resumed(corpus)
    assert any("png" in reason for reason in Table("table").meta["report"]["skipped"])


def test_edited_links_are_seen(corpus):
    Path("links").write_text("0-0 1-1 2-2 3-3\n" * 90)
    resumed(corpus, **{"read.links": "links"})
    edit_unnoticed(Path("links"), b"3-3", b"4-4")
    assert not resumed(corpus, **{"read.links": "links"})


def test_changed_code_and_parameters_are_seen(corpus, monkeypatch, request):
    module = Path("package/module.py")
    module.parent.mkdir()
    module.write_text("LIMIT = 1")
    monkeypatch.setattr(fingerprints, "_PACKAGE", module.parent)
    request.addfinalizer(fingerprints._code_fingerprint.cache_clear)
    fingerprints._code_fingerprint.cache_clear()
    resumed(corpus)
    monkeypatch.setattr(LEMMAS, "min_overlap", 0.2)
    assert resumed(corpus) == "reading, aligning-de"
    edit_unnoticed(module, b"1", b"2")
    fingerprints._code_fingerprint.cache_clear()
    assert not resumed(corpus)

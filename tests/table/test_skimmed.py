"""A table that is read in blocks answers as one that is read whole."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_polysynset import Table, build
from spacy_polysynset._shared.archive import (
    Archive,
    SkimmedArchive,
    archive_bytes,
    compressed_quickly,
)
from spacy_polysynset._shared.strings import BLOCK_SIZE, Places, Strings
from spacy_polysynset.concordance import Concordancer
from spacy_polysynset.concordance.spellings import Spellings, plain
from spacy_polysynset.errors import TableError
from spacy_polysynset.table.skimmed import SkimmedTable

FILLER = [f"{letter}{n}" for letter in "amzя" for n in range(BLOCK_SIZE // 2 + 1)]


def skimmed(strings):
    return SkimmedArchive(archive_bytes({"words": strings}), "")["words"]


@settings(max_examples=25)
@given(st.sets(st.text(max_size=4), max_size=20), st.booleans())
def test_blocks_give_the_list_and_any_reader_of_zip_files_does_too(more, in_order):
    strings = [*more - {*FILLER}, *FILLER]
    strings = sorted(strings) if in_order else strings
    content, found = archive_bytes({"words": strings}), skimmed(strings)
    assert json.loads(zipfile.ZipFile(io.BytesIO(content)).read("words.json")) == strings
    assert isinstance(found, Strings)
    assert [found[-1], found[BLOCK_SIZE]] == [strings[-1], strings[BLOCK_SIZE]]
    assert [Places(found)[text] for text in more] == list(map(strings.index, more))
    assert "absent" not in Places(found)
    assert list(found + ["last"]) == [*strings, "last"]  # noqa: RUF005


def test_an_entry_keeps_its_blocks_when_it_is_copied_or_compressed_quickly():
    old, empty = Archive(archive_bytes({"words": FILLER}), ""), Archive(archive_bytes({}), "")
    for entry in old.copy("words"), compressed_quickly(empty.reusing({"words": FILLER})["words"]):
        assert len(skimmed(entry).blocks) == 3
        assert list(skimmed(entry)) == FILLER


@settings(max_examples=25)
@given(st.sets(st.text("aeæéøoяё\u05d0\u05b8-", min_size=1, max_size=4), min_size=1, max_size=20))
def test_words_are_found_by_their_letters_in_whichever_block(more):
    words = sorted([*FILLER, *more])
    whole, in_blocks = Spellings(words), Spellings(skimmed(words))
    for bare in filter(None, (plain(word) for word in more if word[0] != "\u05b8")):
        assert in_blocks.find(bare) == whole.find(bare) != []
        assert in_blocks.begins_a_word(bare[:1])
        assert in_blocks.matching(f"{bare[:2]}*") == whole.matching(f"{bare[:2]}*")


@pytest.fixture(scope="module")
def content(example_corpus, tmp_path_factory):
    return build(example_corpus, tmp_path_factory.mktemp("skimmed") / "table").to_bytes()


def test_a_search_gives_the_same_answers(content, tmp_path, monkeypatch):
    for module in "archive", "strings":
        monkeypatch.setattr(f"spacy_polysynset._shared.{module}.BLOCK_SIZE", 16)
    (tmp_path / "table.zip").write_bytes(archive_bytes(Archive(content, "").section()))
    sources = Concordancer(SkimmedTable(tmp_path)), Concordancer(Table(tmp_path))
    assert isinstance(sources[0].table.ids, Strings)
    for query in "bank", "Banks", "riviere", "ba*", "*er", "bnak", "the river bank", "l'eau":
        first, second = (source.search(query).to_json() for source in sources)
        assert first == second


def test_damage_anywhere_is_refused(content, tmp_path):
    places = [*range(0, 200, 7), *range(200, len(content), len(content) // 40), len(content) - 1]
    for place in places:
        changed = bytearray(content)
        changed[place] ^= 0x55
        for number, damaged in enumerate([changed, content[:place]]):
            (folder := tmp_path / f"{place}-{number}").mkdir()
            (folder / "table.zip").write_bytes(damaged)
            with pytest.raises(TableError, match="is damaged"):
                SkimmedTable(folder)

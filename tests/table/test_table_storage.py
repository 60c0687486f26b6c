"""The stored table: what it holds, and what happens when it is not whole."""

import io
import json
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from spacy_polysynset import Table, build
from spacy_polysynset._shared.archive import Archive, archive_bytes
from spacy_polysynset.errors import TableError


@pytest.fixture(scope="module")
def content(example_table):
    return Table(example_table).to_bytes()


def test_a_table_holds_only_json_and_plain_arrays_and_no_sentence_or_path(
    example_corpus, example_rows, content
):
    text = ""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.endswith(".json"):
                text += json.dumps(json.loads(archive.read(name)), ensure_ascii=False).lower()
            else:
                assert np.load(archive.open(name), allow_pickle=False).dtype == np.uint8
    assert "ufer" in text
    assert str(example_corpus.parent).lower() not in text
    sentences = [sentence for row in example_rows("en", "de", "fr") for sentence in row.values()]
    assert not [s for s in sentences if len(s.split()) > 3 and s.lower().rstrip(".?!") in text]


def test_a_table_survives_disk_bytes_and_processes(content, tmp_path):
    table = Table.from_bytes(content)
    table.to_disk(tmp_path / "copy")
    for copy in (Table(tmp_path / "copy"), pickle.loads(pickle.dumps(table))):
        assert [s.counts for s in copy.values()] == [s.counts for s in table.values()]


@given(st.data())
def test_any_changed_byte_or_cut_is_reported_on_opening(content, data):
    # The zip's directory is at the end, and is read before any checksum.
    place = data.draw(
        st.integers(0, len(content) - 1) | st.integers(-6000, -1) | st.integers(0, 99)
    )
    changed = bytearray(content)
    changed[place] ^= data.draw(st.integers(1, 255))
    for damaged in (bytes(changed), content[:place]):
        with pytest.raises(TableError, match="is damaged"):
            Table.from_bytes(damaged)


def test_a_newer_table_is_neither_read_nor_replaced(example_corpus, content, tmp_path):
    entries = Archive(content, "").section()
    entries["meta"]["format"] += 1
    (tmp_path / "table.zip").write_bytes(newer := archive_bytes(entries))
    for use in (Table, lambda folder: build(example_corpus, folder)):
        with pytest.raises(TableError, match="Upgrade spacy-polysynset"):
            use(tmp_path)
    assert (tmp_path / "table.zip").read_bytes() == newer


def test_a_missing_table_is_named(tmp_path):
    with pytest.raises(TableError, match="nowhere does not exist"):
        Table(tmp_path / "nowhere")
    with pytest.raises(TableError, match="is not a table"):
        Table(tmp_path)


@given(
    arrays.arrays(
        arrays.integer_dtypes() | arrays.floating_dtypes() | arrays.boolean_dtypes(),
        arrays.array_shapes(min_side=0),
    )
)
def test_arrays_come_back_as_they_were_stored(array):
    stored = Archive(archive_bytes({"array": array}), "")["array"]
    assert stored.dtype.name == array.dtype.name
    np.testing.assert_array_equal(stored, array)


def test_entries_that_are_carried_over_give_the_bytes_of_packing_them_anew():
    entries = {"same": np.arange(5000), "changed": ["a"] * 900, "kept": {"é": 1}}
    old = Archive(archive_bytes(entries), "")
    entries |= {"changed": ["b"] * 900, "new": 1}
    carried = old.reusing(entries | {"kept": old.copy("kept")})
    assert [name for name, own in carried.items() if own.source] == ["same", "kept"]
    assert archive_bytes(carried) == archive_bytes(entries)

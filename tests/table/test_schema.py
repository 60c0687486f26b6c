"""Reading a table's records and writing them are each other's reverse."""

from itertools import permutations

import pytest

from spacy_polysynset import Table
from spacy_polysynset._shared.archive import Archive, archive_bytes
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.errors import TableError
from spacy_polysynset.table.schema import Contents, LanguageContents, pack
from spacy_polysynset.table.storage import table_bytes


@pytest.fixture(scope="module")
def table(root):
    return Table(root / "tests" / "data" / "format-2")


def test_the_records_of_a_released_table_are_written_as_they_were(table):
    stored, languages = table.stored, table.languages
    pairs = [pair for other in languages[1:] for pair in permutations([table.pivot, other])]

    def no_lists(language):
        return Ragged.from_lists([[]] * stored.lexicon(language).unit_count)

    contents = Contents(
        ids=stored.ids(),
        synset_vectors=stored.synset_vectors(),
        word_vectors=stored.word_vectors(),
        languages={
            k: LanguageContents(
                stored.lexicon(k), stored.senses(k), stored.clues(k), stored.usage(k)
            )
            for k in languages
        },
        translations={pair: stored.translations(*pair) for pair in pairs},
        loose_translations={pair: stored.loose_translations(*pair) for pair in pairs[::2]},
        concepts=stored.concepts(),
        listed_concepts={k: stored.listed_concepts(k) or no_lists(k) for k in languages[1:]},
    )
    assert contents.concepts
    assert Table.from_bytes(table_bytes(pack(contents), {"languages": languages})) == table


def test_what_a_table_need_not_have_is_none(table):
    assert table.stored.translations("de", "fr") is None
    assert table.stored.listed_concepts(table.pivot) is None


def test_a_missing_entry_is_damage(table):
    entries = table.archive.section()
    del entries["en/senses/bias"]
    with pytest.raises(TableError, match=r"damaged .*en/senses/bias"):
        Table(Archive(archive_bytes(entries), "")).stored.senses("en")

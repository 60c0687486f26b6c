"""Starting the aligner of a small corpus from the bundled table's translations."""

import pytest

from spacy_polysynset import Settings, build
from spacy_polysynset.building.shards.links import bundled_translations
from spacy_polysynset.building.shards.shard import ShardedCorpus


def seeds(forms):
    corpus = ShardedCorpus(next(iter(forms)), forms, {}, {}, [], [], {})
    return {(a, b): weight for a, b, weight in bundled_translations(corpus, corpus.others[0])}


@pytest.mark.parametrize("french", ["fr", "fr-CA"])
def test_seeds_pair_the_corpus_s_own_forms(french):
    found = seeds({"en": ["Houses", "water", "blorptik"], french: ["eau", "maisons", "zarfik"]})
    assert found.keys() == {("houses", "maisons"), ("water", "eau")}
    assert all(0 < weight <= 1 for weight in found.values())


def test_a_language_that_the_bundled_table_lacks_gets_none():
    assert not seeds({"en": ["water"], "mi": ["wai"]})


@pytest.mark.parametrize(("is_seeded", "expected"), [(True, "vin"), (False, "rouge")])
def test_seeds_part_words_that_always_come_together(tmp_path, made_up, write, is_seeded, expected):
    rows = made_up(60, ("en", "fr"), special=[{"en": "red wine", "fr": "vin rouge"}])
    overrides = {"corpus.seed_alignment": is_seeded, "phrases.min_count": 1000}
    settings = Settings.load(None, overrides)
    table = build(write(tmp_path / "in", rows), tmp_path / "table", settings=settings)
    assert [synset.members["fr"] for synset in table.lookup("wine", "en")] == [[expected]]

"""A reader from outside the package decides senses, concepts and translations."""

import numpy as np
import pytest

from spacy_polysynset import Table
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.grammar.kinds import Profile
from spacy_polysynset.tagging.parallel import Translation
from spacy_polysynset.tagging.tagger import Tagger
from spacy_polysynset.tagging.text import LOWER, RunningText
from spacy_polysynset.tagging.translating import translate_unit


def favouring_the_last(lists):
    """Each option is three times as likely as the one before."""
    options = Ragged.from_lists(lists)
    places = np.arange(len(options.values)) - options.offsets[options.owners]
    return Ranking(options.values, options.owners, options.offsets, np.log(3) * places)


class Contrary:
    """Prefers a word's rarest sense, and answers with options that the table does not list."""

    reads_text = False
    min_probability = min_sense_probability = threshold = 0.0
    translation_weight = translation_temperature = 1.0

    def __init__(self, part):
        self.part, self.profile = part, Profile.without_dictionary(part.lexicon)

    def read(self, text, parse, wanted):
        units = parse.units.take(np.isin(parse.units.unit, self.part.units) & wanted)
        self.units = units.unit
        return units, self

    def members(self):
        return favouring_the_last([self.part.members_of(unit) for unit in self.units])

    def concepts(self, members):
        assert self.part.units[members].tolist() == self.units.tolist()
        return favouring_the_last([[0, 1]] * len(members))

    def translations(self, unit, members, target):
        return favouring_the_last([target.members_of(target.lexicon.unit_id("eau"))] * len(members))


@pytest.fixture(scope="module")
def table(root):
    return Table(root / "tests" / "data" / "format-2")


@pytest.fixture
def tagger(table):
    return Tagger(table.part("en"), Contrary(table.part("en")))


def text_of(part, sentence):
    words = np.array([part.lexicon.word_id(word) for word in f". {sentence} .".split()])
    return RunningText(words, np.zeros_like(words), np.full_like(words, LOWER))


def test_the_reader_owns_all_three_answers(table, tagger):
    tagging = tagger.tag(text_of(tagger.part, "the bank"))
    members, probabilities = tagging.senses.options, tagging.senses.scores
    assert tagger.ids[members].tolist() == [s.id for s in reversed(table.lookup("bank", "en"))]
    assert probabilities == pytest.approx([0.75, 0.25])
    [ili], [score] = tagger.concepts(tagging)
    assert (ili, score) == (table.concepts.ilis[1], pytest.approx(0.75 * 0.75))
    senses = dict(zip(members.tolist(), probabilities.tolist(), strict=True))
    assert translate_unit(tagging.reading, 0, senses, tagger.part, table.part("fr"))[0][0] == "eau"


def test_a_translation_adds_to_any_reader(table, tagger):
    french = text_of(table.part("fr"), "la banque")
    translation = Translation(table.part("fr"), french.words, french.docs)
    tagging = tagger.tag(text_of(tagger.part, "the bank"), [translation])
    assert table[tagger.ids[tagging.best[0]]].members["fr"] == ["banque"]

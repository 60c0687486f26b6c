"""What kind of thing a sense is, and so what a word is likely to be before any context is read."""

from typing import NamedTuple, Self

import numpy as np

from spacy_polysynset.table.dictionary import Dictionary, Inflections, Meanings, WordSenses
from spacy_polysynset.table.lexicon import Lexicon
from spacy_polysynset.tagging.grammar.languages import language_named
from spacy_polysynset.tagging.readers.options import Options

# The first four are `PARTS_OF_SPEECH`. The rest of the nouns come after them: those that keep
# their sense with a capital ("the Council"), those that surnames are made of, and both.
NOUN, VERB, ADJECTIVE, ADVERB, INSTITUTION, NATURE, CALLING = range(7)
# Senses that are always written with a capital: "France", "French", "Napoleon".
NAMED, NAMED_QUALITY, INDIVIDUAL, UNKNOWN, NO_SENSE = range(7, 12)
KINDS = NO_SENSE + 1

_BY_CATEGORY = {
    **{
        f"noun.{name}": INSTITUTION
        for name in "act cognition communication event group location possession time".split()  # noqa: SIM905
    },
    **dict.fromkeys(["noun.animal", "noun.plant", "noun.object"], NATURE),
    "noun.person": CALLING,
}
_WITH_CAPITAL = np.arange(KINDS, dtype=np.int8)
_WITH_CAPITAL[[NOUN, INSTITUTION, NATURE]] = NAMED
_WITH_CAPITAL[[ADJECTIVE, CALLING]] = NAMED_QUALITY, INDIVIDUAL
_GRAMMAR_SHARE = 0.8


def option_kinds(
    options: Options,
    dictionary: Dictionary,
    categories: list[str],
    english: Meanings,
    language: str,
) -> np.ndarray:
    """A word may also be a name for a concept that has plainer ones, as "Earth" is."""
    kinds = _concept_kinds(dictionary, categories, english).take(options.concept)
    if not language_named(language).capitalises_nouns:
        kinds[options.has_capital] = _WITH_CAPITAL[kinds[options.has_capital]]
    return kinds


def _concept_kinds(dictionary: Dictionary, categories: list[str], english: Meanings) -> np.ndarray:
    """A concept is a name if English mostly gives it a capital."""
    size = len(dictionary.pos)
    by_category = {category: _BY_CATEGORY.get(category, NOUN) for category in set(categories)}
    nouns = np.fromiter(map(by_category.__getitem__, categories), np.int8, size)
    kinds = np.where(dictionary.pos == NOUN, nouns, dictionary.pos)
    kinds[dictionary.pos < 0] = UNKNOWN
    is_name = np.bincount(english.concept, english.weight * np.sign(english.case), size) > 0
    kinds[is_name] = _WITH_CAPITAL[kinds[is_name]]
    kinds[0] = NO_SENSE
    return kinds


class Profile(NamedTuple):
    """What a table knows of each of its words and phrases."""

    lexicon: Lexicon
    inflections: Inflections | None
    # The kind of most of its uses: `NO_SENSE` without senses, `UNKNOWN` without a dictionary.
    usual: np.ndarray
    may_be_verb: np.ndarray
    is_grammar: np.ndarray

    @classmethod
    def of(cls, lexicon: Lexicon, senses: WordSenses, options: Options, kinds: np.ndarray) -> Self:
        surfaces = np.flatnonzero(sizes := np.diff(options.offsets))
        rows = np.arange(len(surfaces)).repeat(sizes[surfaces])
        shares = np.zeros((len(surfaces), KINDS), np.float32)
        np.add.at(shares.reshape(-1), rows * KINDS + kinds, np.exp(options.prior))
        usual = np.full(lexicon.unit_count, NO_SENSE, np.int8)
        may_be_verb = np.zeros(lexicon.unit_count, bool)
        usual[surfaces] = shares[:, :NO_SENSE].argmax(axis=1)
        may_be_verb[surfaces] = shares[:, VERB] > 0
        is_grammar = senses.senseless >= _GRAMMAR_SHARE
        return cls(lexicon, senses.inflections, usual, may_be_verb, is_grammar)

    @classmethod
    def without_dictionary(cls, lexicon: Lexicon) -> Self:
        is_content = lexicon.unit_is_content
        has_capital = np.array([text[:1].isupper() for text in lexicon.spellings], bool)
        may_be_verb = is_content & ~has_capital[lexicon.unit_of]
        return cls(
            lexicon, None, np.full(len(is_content), UNKNOWN, np.int8), may_be_verb, ~is_content
        )

    def lemmas(self, word: int) -> list[int]:
        own = [self.lexicon.lemma_of.item(word), word]
        if not (forms := self.inflections):
            return own
        rows = slice(*forms.word.searchsorted(np.array([word, word + 1], forms.word.dtype)))
        return forms.unit[rows].tolist() + own

    def forms(self, lemmas: list[int]) -> np.ndarray:
        """Return the words that may be one of `lemmas`."""
        is_wanted = np.zeros(self.lexicon.unit_count, bool)
        is_wanted[lemmas] = True
        found = [np.array(lemmas, int), is_wanted.take(self.lexicon.lemma_of).nonzero()[0]]
        if forms := self.inflections:
            found.append(forms.word[is_wanted.take(forms.unit)])
        return np.concatenate(found)

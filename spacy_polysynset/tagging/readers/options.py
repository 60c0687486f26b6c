"""The options of each word and phrase: the concepts of all its lemmas, and "no sense"."""

from dataclasses import dataclass

import numpy as np

from spacy_polysynset._shared.ragged import expand, offsets_of
from spacy_polysynset.table.dictionary import Dictionary, WordSenses
from spacy_polysynset.table.lexicon import Lexicon

# A word with this share of uses without a sense has them only as a name. One with more is
# grammar too, and one with none, such as a glossary's term, always has its sense.
NAME_SHARE = 0.01
_GRAMMAR_SHARE = 0.02


@dataclass(frozen=True)
class Options:
    """Those of word or phrase `s` are `offsets[s]:offsets[s + 1]`, by synset, "no sense" first."""

    offsets: np.ndarray
    concept: np.ndarray
    # The option's row in the language's `Meanings`.
    meaning: np.ndarray
    # The log of its share of the word's uses.
    prior: np.ndarray
    has_capital: np.ndarray
    # Per word or phrase: its uses, and whether it may lack a sense without a capital and with one.
    uses: np.ndarray
    may_lack_sense: np.ndarray

    @classmethod
    def of(cls, lexicon: Lexicon, senses: WordSenses, dictionary: Dictionary) -> "Options":
        meanings, size = senses.meanings, lexicon.unit_count
        forms = senses.inflections.completed(lexicon.unit_of)
        starts = offsets_of(np.bincount(meanings.unit, minlength=size))
        meaning, row, _ = expand(starts[forms.unit], starts[forms.unit + 1])
        fits = (forms.pos[row] >> dictionary.pos[meanings.concept[meaning]].clip(0)) & 1
        fits = (fits.astype(bool) & (senses.senseless < 1)[forms.word[row]]).nonzero()[0]
        meaning, row = meaning[fits], row[fits]
        surface, weight = forms.word[row], meanings.weight[meaning] * forms.share[row]
        uses = np.bincount(surface, weight, size)
        share = weight * ((1 - senses.senseless) / uses.clip(1e-30))[surface]

        tagged = uses.nonzero()[0]
        surface, share = np.r_[tagged, surface], np.r_[senses.senseless[tagged], share]
        concept = np.r_[0 * tagged, meanings.concept[meaning]]
        order = (surface << 32 | dictionary.synsets[concept]).argsort(kind="stable")
        return cls(
            offsets=offsets_of(np.bincount(surface, minlength=size)),
            concept=concept[order].astype(np.int32),
            meaning=np.r_[0 * tagged, meaning][order].astype(np.int32),
            prior=np.log(share[order].clip(1e-30), dtype=np.float32),
            has_capital=np.r_[tagged < 0, meanings.case[meaning] > 0][order],
            uses=uses.astype(np.float32),
            may_lack_sense=np.c_[senses.senseless > _GRAMMAR_SHARE, senses.senseless > 0],
        )

    def spans(self, surfaces: np.ndarray, capitals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return where the options of some tokens start and end. Each must have some."""
        has_none = self.may_lack_sense.take(2 * surfaces + capitals)
        return self.offsets.take(surfaces) + ~has_none, self.offsets[1:].take(surfaces)

    def mean_vectors(self, surfaces: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """Average each word's concepts by their shares; zeros for a word that has none."""
        options, _, offsets = expand(self.offsets[surfaces], self.offsets[surfaces + 1])
        concepts = self.concept[options]
        rows = vectors.take(concepts, 0).astype(np.float32)
        rows *= (np.exp(self.prior[options]) * (concepts > 0))[:, None]
        means = np.zeros((len(surfaces), vectors.shape[1]), np.float32)
        filled = np.diff(offsets).nonzero()[0]
        means[filled] = np.add.reduceat(rows, offsets[filled])
        return means

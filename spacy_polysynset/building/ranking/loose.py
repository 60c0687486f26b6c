"""Loose translations: too rare or too general to be members, but what a translator may choose."""

from collections.abc import Mapping

import numpy as np

from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, rank_within, shares_within
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.ranking.parameters import TRANSLATION_MODELS
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.table.choices import Choices, stored_logits


def loose_translations(
    sides: Mapping[str, Side], pairs: Mapping[str, Tally], kept: Translations
) -> dict[tuple[str, str], Choices]:
    """Return, per language, each pivot unit's recurring partners that were dropped as noise."""
    models = {}
    for language, tally in pairs.items():
        pivot, unit = key_pairs(tally.keys)
        count, weight = tally.sums.T
        share = shares_within(pivot, weight)
        own = kept.language == kept.languages.index(language)
        is_loose = ~np.isin(tally.keys, pair_keys(kept.pivot[own], kept.unit[own]))
        is_loose &= (count > 1) & (share >= TRANSLATION_MODELS.min_loose_share)
        is_loose &= sides[language].unit_is_content[unit]
        is_loose &= rank_within(pivot, share * is_loose) < TRANSLATION_MODELS.max_loose
        models[kept.languages[0], language] = Choices(
            offsets=pivot[is_loose].searchsorted(np.arange(kept.pivot_units + 1)),
            outcomes=unit[is_loose].astype(np.int32),
            bias=stored_logits(np.log(share[is_loose]), steps=4),
        )
    return models

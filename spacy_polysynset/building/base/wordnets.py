"""Members from the wordnets that a build on a base is given. They need no alignment."""

from collections.abc import Sequence

import numpy as np

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.building.base.draft import Draft, case_of
from spacy_polysynset.building.base.terms import Terms
from spacy_polysynset.building.wordnet.digest import Digest
from spacy_polysynset.corpus.languages import macrolanguage
from spacy_polysynset.table.dictionary import Dictionary, Meanings
from spacy_polysynset.tagging.readers.options import NAME_SHARE

# As much as a sense that SemCor lacks has in English.
_LISTED_WEIGHT = 0.3


def wordnet_language(wordnet: Digest) -> str:
    return macrolanguage(wordnet.about["language"])


def with_wordnets(draft: Draft, wordnets: Sequence[Digest], dictionary: Dictionary) -> Draft:
    for wordnet in wordnets:
        if wordnet_language(wordnet) != base_language(draft.language):
            continue
        lemmas = [forms[0] for forms in wordnet.forms]
        draft, units = Terms(draft.language, lemmas).add_to(draft, NAME_SHARE)
        concepts = np.array([dictionary.numbers.get(ili, 0) for ili in wordnet.ilis], int)
        listed = Meanings(
            units[wordnet.sense_words],
            concepts[wordnet.sense_synsets],
            _LISTED_WEIGHT + wordnet.sense_counts,
            np.array([case_of(lemma) for lemma in lemmas])[wordnet.sense_words],
        )
        listed = listed.take((listed.unit > 1) & (listed.concept > 0))
        draft = draft.with_meanings(listed).with_lemmas(listed.unit, dictionary.pos[listed.concept])
    return draft

"""Giving a dictionary's words and phrases their units."""

from collections.abc import Sequence

import numpy as np

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.words import has_letter, normalise
from spacy_polysynset.building.base.draft import Draft, NewWord
from spacy_polysynset.corpus.tokens import Tokenizer
from spacy_polysynset.table.lexicon import BOUNDARY_ID
from spacy_polysynset.table.phrases import MAX_PHRASE_LENGTH


class Terms:
    """Some texts, divided as a pipeline of their language would divide them."""

    def __init__(self, language: str, texts: Sequence[str]) -> None:
        tokenizer = Tokenizer(language)
        self.texts, self.tokens = texts, tokenizer.encode(texts)
        self.forms = tokenizer.forms
        self.words = list(map(normalise, self.forms))

    def spellings(self) -> dict[str, str]:
        """Return how each word is written: as a term of its own if it is one, and in lower case."""
        is_term = np.zeros(len(self.forms), bool)
        is_term[self.tokens.values[(self.tokens.lengths == 1)[self.tokens.owners]]] = True
        is_lower = np.array([form.islower() for form in self.forms], bool)
        order = np.lexsort((is_lower, is_term)).tolist()
        return {self.words[form]: self.forms[form] for form in order}

    def add_to(
        self, draft: Draft, senseless: float, longest: int = MAX_PHRASE_LENGTH
    ) -> tuple[Draft, np.ndarray]:
        """Return each text's unit, or -1 if it is too long. New phrases are not matched yet."""
        draft = draft.with_words(
            [
                NewWord(word, spelling, word, has_letter(word), senseless)
                for word, spelling in self.spellings().items()
                if word not in draft.lexicon.ids
            ]
        )
        lexicon, tokens = draft.lexicon, self.tokens
        words = np.array([lexicon.ids[word] for word in self.words], int)[tokens.values]
        is_whole = Ragged(1 * (words == BOUNDARY_ID), tokens.offsets).sums() == 0
        units = np.where(is_whole & (tokens.lengths == 1), np.r_[words, 0][tokens.offsets[:-1]], -1)
        longer = np.flatnonzero(is_whole & (tokens.lengths > 1) & (tokens.lengths <= longest))
        lemmas = Ragged(lexicon.lemma_of[words], tokens.offsets).take(longer)
        width = lemmas.lengths.max(initial=lexicon.phrases.shape[1])
        rows = np.zeros((len(longer), width), np.int32)
        rows[np.arange(width) < lemmas.lengths[:, None]] = lemmas.values
        spellings = [self.texts[i] for i in longer.tolist()]
        draft, units[longer] = draft.with_phrases(rows, spellings, 0 * longer, senseless)
        return draft, units

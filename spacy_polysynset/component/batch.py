"""Between spaCy's tokens and the table's word ids."""

from collections.abc import Iterator, Sequence
from itertools import filterfalse, repeat

import numpy as np
from spacy.attrs import IDX, LEMMA, ORTH, POS
from spacy.parts_of_speech import IDS
from spacy.strings import StringStore
from spacy.tokens import Doc, Span

from spacy_polysynset.component.attributes import Tag
from spacy_polysynset.ragged import expand
from spacy_polysynset.table.context import PARTS_OF_SPEECH
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID, Lexicon
from spacy_polysynset.table.tagger import Tagger, Tagging, Text

_SPACE = -1
_MAX_CACHED = 500_000
_COLUMNS = [ORTH, IDX, LEMMA, POS]
_SEPARATOR = np.zeros((1, len(_COLUMNS)), np.uint64)
_POS_PLACES = np.full(max(IDS.values()) + 1, -1)
_POS_PLACES[[IDS[name] for name in PARTS_OF_SPEECH]] = range(len(PARTS_OF_SPEECH))
_POS_PLACES[[IDS["PROPN"], IDS["AUX"]]] = _POS_PLACES[[IDS["NOUN"], IDS["VERB"]]]


class WordIds:
    """Remembers the word id for each of spaCy's string hashes, which hold in any vocabulary."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._known = {0: BOUNDARY_ID}

    def look_up(self, hashes: np.ndarray, stores: Sequence[StringStore]) -> np.ndarray:
        # A full cache is replaced, not emptied, as another thread may be reading it.
        if len(self._known) > _MAX_CACHED:
            self._known = {0: BOUNDARY_ID}
        known, keys = self._known, hashes.tolist()
        for key in set(filterfalse(known.__contains__, keys)):
            for store in stores:
                if key in store:
                    known[key] = self._word_id(store[key])
        return np.fromiter(map(known.get, keys, repeat(UNKNOWN_ID)), np.int32, len(keys))

    def _word_id(self, text: str) -> int:
        if text.isspace():
            return BOUNDARY_ID if text.count("\n") > 1 else _SPACE
        return self._lexicon.word_id(text)


class Batch:
    """Several docs as one text. Whitespace is left out, so that it parts no phrase."""

    def __init__(self, docs: Sequence[Doc | Span], word_ids: WordIds) -> None:
        self.docs = docs
        parts = [_SEPARATOR]
        for doc in docs:
            parts += doc.to_array(_COLUMNS), _SEPARATOR
        self._tokens = np.concatenate(parts)
        stores = [vocab.strings for vocab in {id(doc.vocab): doc.vocab for doc in docs}.values()]
        words = word_ids.look_up(self._tokens[:, 0], stores)
        # Each word's row in `_tokens`; with one doc, that is its token's index plus one.
        self.rows = (words != _SPACE).nonzero()[0]
        lemmas, pos = self._tokens[self.rows, 2:].T
        self.text = Text(
            words[self.rows],
            word_ids.look_up(lemmas, stores).clip(UNKNOWN_ID) if lemmas.any() else None,
            _POS_PLACES[pos] if pos.any() else None,
        )

    def tags(self, tagger: Tagger, tagging: Tagging) -> Iterator[Tag]:
        """Spread each unit's candidates over its tokens."""
        units, senses, _ = tagging
        pairs = tuple(zip(tagger.ids[senses.options].tolist(), senses.scores.tolist(), strict=True))
        first = self.rows[units.start]
        has_candidates = senses.offsets[1:] > senses.offsets[:-1]
        rows, owners, _ = expand(
            first, np.where(has_candidates, self.rows[units.end - 1] + 1, first)
        )
        doc_numbers = (self._tokens[:, 0] == 0).cumsum()[rows] - 1
        stores, ilis = [doc.doc.user_data for doc in self.docs], tagger.ilis(tagging)
        bounds = map(slice, senses.offsets[owners].tolist(), senses.offsets[owners + 1].tolist())
        return zip(
            map(stores.__getitem__, doc_numbers.tolist()),
            self._tokens[rows, 1].tolist(),
            (rows > first[owners]).tolist(),
            map(pairs.__getitem__, bounds),
            map(ilis.__getitem__, owners.tolist()),
            strict=True,
        )

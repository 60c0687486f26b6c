"""The synsets and concepts of a table with a dictionary, while it is being built."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.table.dictionary import Definitions, Dictionary


@dataclass(frozen=True)
class Stock:
    # Per synset; "" for one that has no name yet.
    ids: list[str]
    dictionary: Dictionary
    definitions: Definitions

    def with_concepts(
        self,
        keys: Sequence[str],
        vectors: np.ndarray,
        ids: Sequence[str] = (),
        pos: Sequence[int] = (),
    ) -> "Stock":
        """Add concepts that no dictionary defines, each as a synset of its own."""
        old, defined, count = self.dictionary, self.definitions, len(keys)
        dictionary = Dictionary(
            [*old.keys, *keys],
            np.pad(old.sizes, (0, count), constant_values=1),
            np.r_[old.pos, np.array(pos or [-1] * count, old.pos.dtype)],
            np.concatenate([old.vectors, stored_vectors(vectors)]),
        )
        definitions = replace(
            defined,
            glosses=defined.glosses + [""] * count,
            categories=defined.categories + [""] * count,
            hypernym_sizes=np.pad(defined.hypernym_sizes, (0, count)),
        )
        return Stock([*self.ids, *(ids or [""] * count)], dictionary, definitions)

    def merged(self, leaders: np.ndarray) -> tuple["Stock", np.ndarray]:
        """Put each concept in the synset of its leader. Return the concepts' new numbers too."""
        old, defined, own = self.dictionary, self.definitions, np.arange(len(leaders))
        order = np.lexsort((leaders != own, leaders))
        numbers, listed = order.argsort(), order.tolist()
        sizes = np.unique(leaders, return_counts=True)[1].astype(np.int16)
        hypernyms: Ragged = defined.hypernyms.take(order)
        dictionary = Dictionary(
            [old.keys[i] for i in listed], sizes, old.pos[order], old.vectors[order]
        )
        definitions = Definitions(
            [defined.glosses[i] for i in listed],
            [defined.categories[i] for i in listed],
            hypernyms.lengths.astype(np.int16),
            numbers[hypernyms.values].astype(np.int32),
        )
        return Stock([""] * len(sizes), dictionary, definitions), numbers


def stored_vectors(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors).clip(-127, 127).astype(np.int8)

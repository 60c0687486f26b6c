"""Links as lines in the Pharaoh format, and the tokens that they number."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.align.bitext import Links


def pharaoh_lines(links: Links, scores: bool = False) -> list[str]:
    """A line of `source-target` or `source-target:confidence` items for each sentence pair."""
    size = int(links.target.max(initial=0)) + 1
    # Far fewer distinct links than links, and formatting them is the cost.
    codes, inverse = np.unique(links.source * size + links.target, return_inverse=True)
    items = np.array([f"{code // size}-{code % size}" for code in codes.tolist()], object)[inverse]
    if scores:
        labels = np.array([f":{percent / 100:.2f}" for percent in range(101)], object)
        items += labels[np.rint(links.confidence * 100).astype(int)]
    return _joined(items, links.offsets)


def token_lines(words: Sequence[str], sentences: Ragged) -> list[str]:
    """Each sentence's tokens with spaces between them. A space inside a token becomes `_`."""
    used, inverse = np.unique(sentences.values, return_inverse=True)
    forms = ["_".join(words[index].split()) or "_" for index in used.tolist()]
    return _joined(np.array(forms, object)[inverse], sentences.offsets)


def _joined(items: np.ndarray, offsets: np.ndarray) -> list[str]:
    strings = items.tolist()
    return [" ".join(strings[start:end]) for start, end in pairwise(offsets.tolist())]

"""Tagged docs as arrays, for scikit-learn and the like."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes
from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.features.candidates import FlatCandidates, read_candidates, require_tags
from spacy_polysynset.table import Table

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_REMEDY = "Run it through the pipe; a DocBin keeps tags only with store_user_data=True."
_DOCS_AT_ONCE = 256


def bag_of_synsets(
    docs: Iterable[Doc | Span], table: Table, *, attribute: str = DEFAULT_ATTRIBUTE
) -> "csr_matrix":
    """Return each synset's expected count in each doc, with columns in the order of `list(table)`.

    Every candidate adds its probability, and a phrase counts once.
    """
    from scipy.sparse import csr_matrix, vstack

    attributes = Attributes(attribute)
    blocks = [csr_matrix((0, len(table)), dtype=np.float32)]
    tagged = (require_tags(doc, attributes, _REMEDY) for doc in docs)
    for batch in minibatch(tagged, _DOCS_AT_ONCE):
        found = read_candidates(batch, attributes, once_per_phrase=True)
        entries = found.probabilities, _columns(found, table), found.offsets[found.docs]
        blocks.append(csr_matrix(entries, shape=(len(batch), len(table))))
        blocks[-1].sum_duplicates()
    return vstack(blocks, format="csr")


def token_arrays(
    doc: Doc | Span, table: Table, *, top: int = 1, attribute: str = DEFAULT_ATTRIBUTE
) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's `top` candidates, as places in `list(table)`, and their probabilities.

    Both arrays have a row per token. Where candidates run out, they hold -1 and 0.
    """
    if top < 1:
        raise PolysynsetError(f"top must be at least 1, not {top}.")
    attributes = Attributes(attribute)
    found = read_candidates([require_tags(doc, attributes, _REMEDY)], attributes)
    first = found.offsets[:-1]
    kept, tokens, _ = expand(first, np.minimum(found.offsets[1:], first + top))
    synsets = np.full((len(doc), top), -1, np.int32)
    probabilities = np.zeros((len(doc), top), np.float32)
    synsets[tokens, kept - first[tokens]] = _columns(found, table)[kept]
    probabilities[tokens, kept - first[tokens]] = found.probabilities[kept]
    return synsets, probabilities


def _columns(found: FlatCandidates, table: Table) -> np.ndarray:
    try:
        return np.fromiter(map(table.numbers.__getitem__, found.ids), np.int32, len(found.ids)) - 1
    except KeyError as error:
        raise TableError(
            f"The table has no synset {error}. Pass the table that tagged the docs, pipe.table."
        ) from None

"""The candidates of many tokens as flat lists."""

from collections.abc import Iterable
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset.component.attributes import Attributes
from spacy_polysynset.errors import PolysynsetError


class FlatCandidates(NamedTuple):
    """Token `i` owns `offsets[i]:offsets[i + 1]`, and doc `d` the tokens from `docs[d]`."""

    ids: list[str]
    probabilities: np.ndarray
    offsets: np.ndarray
    docs: np.ndarray


def read_candidates(
    docs: Iterable[Doc | Span], attributes: Attributes, *, once_per_phrase: bool = False
) -> FlatCandidates:
    tokens, lengths = [], []
    for doc in docs:
        column = attributes.column(doc, attributes.candidates)
        if once_per_phrase:
            for i, continues in enumerate(attributes.column(doc, attributes.continues)):
                if continues and i:
                    column[i] = ()
        tokens += column
        lengths.append(len(column))
    pairs = list(chain.from_iterable(tokens))
    return FlatCandidates(
        list(map(itemgetter(0), pairs)),
        np.fromiter(map(itemgetter(1), pairs), np.float32, len(pairs)),
        offsets_of(map(len, tokens)),
        offsets_of(lengths),
    )


def require_tags(doc: Doc | Span, attributes: Attributes, remedy: str) -> Doc | Span:
    """Refuse a doc that no pipe has tagged, whose features would all be zero."""
    if not isinstance(doc, Doc | Span):
        raise PolysynsetError(f"Features come from tagged docs, not from a {type(doc).__name__}.")
    if not attributes.has_tagged(doc):
        raise PolysynsetError(f"A doc has no token._.{attributes.name} tags. {remedy}")
    return doc

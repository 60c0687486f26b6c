"""A Thinc layer that embeds each token's senses."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import HashEmbed, Model
from thinc.types import Floats2d

from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes
from spacy_polysynset.features.candidates import read_candidates, require_tags

_REMEDY = "Put the polysynset pipe first, and list it in [training] annotating_components."


@registry.architectures("polysynset.SynsetEmbed.v1")
def make_synset_embed(
    width: int, rows: int = 10_000, attribute: str = DEFAULT_ATTRIBUTE
) -> Model[list[Doc], list[Floats2d]]:
    """Give each token the sum of its candidates' vectors, weighted by probability.

    IDs are hashed into `rows` trainable rows, so the layer needs no table and suits any language.
    """
    return Model(
        "synset_embed",
        _forward,
        init=_initialize,
        layers=[HashEmbed(width, rows, seed=0)],
        dims={"nO": width},
        attrs={"attribute": attribute},
    )


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize()


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    ops: Any = model.ops
    attributes = Attributes(model.attrs["attribute"])
    # spaCy infers shapes by predicting on untagged docs, so only training can insist on tags.
    for doc in docs if is_train else ():
        require_tags(doc, attributes, _REMEDY)
    found = read_candidates(docs, attributes)
    sizes = np.diff(found.offsets)
    tokens = ops.asarray1i(np.arange(len(sizes)).repeat(sizes))
    weights = ops.asarray2f(found.probabilities[:, None])
    keys = np.fromiter(map(get_string_id, found.ids), np.uint64, len(found.ids))
    vectors, backprop_vectors = model.layers[0](ops.asarray(keys), is_train)
    sums = ops.alloc2f(len(sizes), model.get_dim("nO"))
    if len(keys):
        ops.scatter_add(sums, tokens, vectors * weights)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        if len(keys):
            backprop_vectors(ops.xp.concatenate(gradients)[tokens] * weights)
        return []

    return ops.unflatten(sums, ops.asarray1i(np.diff(found.docs))), backprop

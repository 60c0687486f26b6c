"""The tagged words of a sample, with an encoder's vectors for them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import expand, offsets_of
from spacy_polysynset._shared.tally import PairIndex
from spacy_polysynset.building.encoder.cache import encode_passages
from spacy_polysynset.building.encoder.sample import Sample, partner_units
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.tags import Tags
from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.table.schema import Contents
from spacy_polysynset.tagging.readers.encoder import describe
from spacy_polysynset.tagging.readers.network import WordEncoder


class Examples(NamedTuple):
    vectors: np.ndarray
    members: np.ndarray
    # By target language: the option of the translation model that each took, or -1.
    translations: dict[str, np.ndarray]


def gather_examples(
    contents: Contents,
    side: Side,
    shards: list[Shard],
    sample: Sample,
    encoder: WordEncoder,
    folder: Path,
) -> Examples:
    """Encode the passages of `sample`, and describe each unit there that is a member."""
    targets = [
        name for name in contents.languages if (side.language, name) in contents.translations
    ]
    own = contents.languages[side.language].senses
    senses = PairIndex(own.groups, own.outcomes)
    options = {target: _translation_options(contents, side.language, target) for target in targets}
    passages: list[list[str]] = []
    spans: list[np.ndarray] = []
    answers = [np.zeros((0, 1 + len(targets)), np.int64)]
    for shard in shards:
        starts, ends = (places[sample.shard == shard.number] for places in sample[1:])
        (units, _), synsets = Tags.load(shard, side.language)
        inside, passage, _ = expand(*units.start.searchsorted([starts, ends]))
        members = senses.find(units.unit[inside], synsets[inside])
        inside, passage, members = (a[members >= 0] for a in (inside, passage, members))
        places = np.c_[units.start[inside], units.end[inside]] - starts[passage, None]
        offsets = offsets_of(np.bincount(passage, minlength=len(starts)))
        words = side.words(shard)
        for i in np.unique(passage):
            passages.append(list(map(side.lexicon.spelling, words[starts[i] : ends[i]].tolist())))
            spans.append(places[offsets[i] : offsets[i + 1]])
        chosen = [
            options[target].find(members, _partners(shard, side, target, inside))
            for target in targets
        ]
        answers.append(np.column_stack([members, *chosen]))

    members, *chosen = np.concatenate(answers).T
    read = encode_passages(encoder, passages, folder, "Encoding the sample")
    rows = [describe(v, *span.T).astype(np.float16) for v, span in zip(read, spans, strict=True)]
    vectors = np.concatenate(rows) if rows else np.zeros((0, 0), np.float16)
    return Examples(vectors, members, dict(zip(targets, chosen, strict=True)))


def _translation_options(contents: Contents, source: str, target: str) -> PairIndex:
    """Number the pairs of a member and the unit that translates it."""
    model = contents.translations[source, target]
    return PairIndex(model.groups, contents.languages[target].senses.groups[model.outcomes])


def _partners(shard: Shard, side: Side, target: str, which: np.ndarray) -> np.ndarray:
    """Return the unit of `target` that translates each of some units, or 0."""
    if target not in shard.languages:
        return np.zeros(len(which), np.int64)
    return partner_units(shard, side.language, target)[which]

"""Aligning every shard to the pivot."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, expand
from spacy_polysynset._shared.tally import shares_within
from spacy_polysynset._shared.words import base_language
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.align import Aligner, AlignSettings, Bitext
from spacy_polysynset.align.model import Stems
from spacy_polysynset.building.bundled import bundled_table
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, sentence_starts
from spacy_polysynset.table.language import LanguagePart

_MIN_SEED_WEIGHT = 0.1


class ShardLinks(NamedTuple):
    """Links between positions in the pivot's text (source) and another language's (target)."""

    source: np.ndarray
    target: np.ndarray
    source_posterior: np.ndarray
    target_posterior: np.ndarray

    @classmethod
    def load(cls, shard: Shard, language: str) -> "ShardLinks":
        source, target, *posteriors = shard.load(f"links.{language}", *cls._fields)
        return cls(source, target, *(p.astype(np.float32) for p in posteriors))

    @property
    def confidence(self) -> np.ndarray:
        return (self.source_posterior + self.target_posterior) / 2

    def where(self, keep: np.ndarray) -> "ShardLinks":
        return ShardLinks(*(column[keep] for column in self))

    def confident(self) -> "ShardLinks":
        return self.where(self.confidence > 0.5)

    def grown(self) -> "ShardLinks":
        """Add the links that one direction alone is sure of, which are often many-to-one."""
        return self.where(np.maximum(self.source_posterior, self.target_posterior) > 0.5)


class _Bitexts(Sequence[Bitext]):
    """Loads each shard only when the aligner asks for it."""

    def __init__(self, shards: list[Shard], source: str, target: str) -> None:
        self._shards, self._languages = shards, (source, target)

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, index: Any) -> Any:
        return tuple(map(self._shards[index].sentences, self._languages))


def align_language(
    corpus: ShardedCorpus,
    language: str,
    settings: AlignSettings,
    known: Iterable[tuple[str, str, float]],
    workers: Workers,
) -> dict[str, Any]:
    """Write the links of every shard that has `language`."""
    shards = corpus.shards_with(language)
    words = corpus.forms[corpus.pivot], corpus.forms[language]
    aligner, described = None, []
    if not all(shard.holds(f"given.{language}") for shard in shards):
        bitexts = _Bitexts(shards, corpus.pivot, language)
        aligner = Aligner.train(*words, bitexts, settings, threads=workers.threads, known=known)
        described = [aligner.describe(forms, side) for side, forms in enumerate(words)]
    counts = workers.map(f"Aligning {language}", _align_shard, shards, language, aligner, described)
    return {"links": sum(counts)}


def bundled_translations(corpus: ShardedCorpus, language: str) -> Iterator[tuple[str, str, float]]:
    """Yield the pairs of this corpus's words that share a synset of the bundled table."""
    languages, table = (corpus.pivot, language), bundled_table()
    if not set(map(base_language, languages)) <= set(table.languages):
        return
    forms = [list(dict.fromkeys(map(str.lower, corpus.forms[name]))) for name in languages]
    (source, synsets, forward), (target, theirs, backward) = (
        _members(table.part(base_language(name)), own)
        for name, own in zip(languages, forms, strict=True)
    )
    right, left, _ = expand(*theirs.searchsorted([synsets, synsets + 1]))
    weights = np.sqrt(forward[left] * backward[right])
    pairs = np.c_[source[left], target[right]][weights > _MIN_SEED_WEIGHT].tolist()
    for (i, j), weight in zip(pairs, weights[weights > _MIN_SEED_WEIGHT].tolist(), strict=True):
        yield forms[0][i], forms[1][j], weight


def _members(part: LanguagePart, forms: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a row for each form in each synset, by synset: both, and its share of the word."""
    units, which = part.lemmas(np.array(list(map(part.lexicon.word_id, forms)), int))
    members, owners, _ = expand(*part.units.searchsorted([units, units + 1]))
    synsets, weights = part.synsets[members], part.weights[members]
    order = np.flatnonzero(synsets * weights)
    order = order[synsets[order].argsort(kind="stable")]
    return which[owners][order], synsets[order], shares_within(owners, weights)[order]


def _align_shard(shard: Shard, language: str, aligner: Aligner, described: list[Stems]) -> int:
    if shard.holds(f"given.{language}"):
        source, target = shard.load(f"given.{language}", "source", "target")
        posteriors = [np.ones(len(source))] * 2
    else:
        bitext = shard.sentences(shard.languages[0]), shard.sentences(language)
        links = aligner.link(*(described[side]._replace(sentences=bitext[side]) for side in (0, 1)))
        rows = Ragged(links.source, links.offsets).owners
        source = sentence_starts(bitext[0])[rows] + links.source
        target = sentence_starts(bitext[1])[rows] + links.target
        posteriors = [links.source_posterior, links.target_posterior]
    columns = [
        source.astype(np.int32),
        target.astype(np.int32),
        *(posterior.astype(np.float16) for posterior in posteriors),
    ]
    shard.save(f"links.{language}", **dict(zip(ShardLinks._fields, columns, strict=True)))
    return len(source)

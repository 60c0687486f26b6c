"""The tags that a build carried across word links, as labelled text in the other languages."""

from pathlib import Path

import numpy as np

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset.building.senses.fanout import ProtoSynsets
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, separated
from spacy_polysynset.training.exercises import Pupil
from spacy_polysynset.training.texts import UNLABELLED, TokenisedText

# No one corpus may drown the rest, and short sentences have little context to learn from.
_MAX_SHARDS_PER_CORPUS = 6
_MIN_TOKENS, _MAX_TOKENS = 7, 50
_GRAMMAR_SHARE = 0.75


def carried_text(work: Path, pupil: Pupil, size: int, seed: int) -> TokenisedText:
    """Draw about `size` tokens, favouring rare concepts. `work` is the build's own work folder."""
    corpus = ShardedCorpus.unpack(Archive.open(work / "reading.zip")["all"], work / "shards")
    language, rng = pupil.language, np.random.default_rng(seed)
    shards = corpus.shards_with(language)
    shards = [shards[i] for i in rng.permutation(len(shards))]
    names = [shard.corpus for shard in shards]
    shards = [s for i, s in enumerate(shards) if names[:i].count(s.corpus) < _MAX_SHARDS_PER_CORPUS]
    text = TokenisedText.joined(
        [_text(shard, language, corpus.forms[language]) for shard in shards]
    )
    assert text.concepts is not None
    concepts, edges = text.concepts[:, 0].clip(0), np.flatnonzero(text.tokens == 0)
    lengths = np.diff(edges) - 1
    worth = np.add.reduceat(
        (concepts > 0) / np.sqrt(np.bincount(concepts)[concepts] + 5), edges[:-1]
    )
    worth *= rng.uniform(0.3, 1, len(worth)) / (lengths + _MIN_TOKENS)
    usable = np.flatnonzero((lengths >= _MIN_TOKENS) & (lengths <= _MAX_TOKENS))
    usable = usable[np.argsort(-worth[usable], kind="stable")]
    chosen = usable[lengths[usable].cumsum() <= size]
    return _with_grammar(text.passages(edges[chosen] + 1, edges[chosen + 1]), pupil)


def _with_grammar(text: TokenisedText, pupil: Pupil) -> TokenisedText:
    """Only senses are carried. A word that is mostly grammar, and that got none, has none."""
    assert text.concepts is not None
    assert text.lengths is not None
    sequence, units = text.units(pupil.lexicon)
    is_grammar = pupil.senseless[sequence.surfaces] >= _GRAMMAR_SHARE
    units = units.take(is_grammar & (text.lengths[units.start] == 0))
    text.concepts[units.start], text.lengths[units.start] = 0, units.end - units.start
    return text


def _text(shard: Shard, language: str, forms: list[str]) -> TokenisedText:
    sentences, units = shard.sentences(language), ProtoSynsets.load(shard, language).units
    [tags] = shard.load(f"tags.{language}", "concepts")
    tokens, tagged = separated(sentences, sentences.values + 1), units.take(tags > 0)
    concepts, lengths = np.full((len(tokens), 1), UNLABELLED), np.zeros(len(tokens), np.int8)
    concepts[tagged.start, 0], lengths[tagged.start] = tags[tags > 0], tagged.end - tagged.start
    return TokenisedText(["", *forms], tokens, concepts=concepts, lengths=lengths)

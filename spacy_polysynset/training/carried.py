"""The tags that a build carried across word links, as labelled text in the other languages."""

from pathlib import Path

import numpy as np

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.building.senses.fanout import ProtoSynsets
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, separated
from spacy_polysynset.tagging.readers.runner import PieceCutter
from spacy_polysynset.tagging.readers.teacher import written_units
from spacy_polysynset.training.annotated import CARRIED
from spacy_polysynset.training.exercises import Exercises, Pupil
from spacy_polysynset.training.lessons import Lesson
from spacy_polysynset.training.texts import UNLABELLED, TokenisedText
from spacy_polysynset.training.wordnets import WordNet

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


def foreign_lessons(
    text: TokenisedText, pupil: Pupil, wordnet: WordNet, cutter: PieceCutter
) -> list[Lesson]:
    """Each option has its prior, so that the teacher need not learn a language's frequencies."""
    exercises, units = Exercises(pupil, text, prior_power=1), text.units(pupil.lexicon)[1]
    written = written_units(np.array(text.forms, object)[text.tokens].tolist(), units)
    numbers = {"": 0} | {ili: number for number, ili in enumerate(wordnet.ilis, 1)}
    everything = np.arange(len(exercises.places))
    ranking, concepts = exercises.options(everything)
    is_right = exercises.is_right(everything, ranking)
    # The teacher has no vectors of its own for the concepts that WordNet lacks.
    concepts = np.array([numbers.get(key, -1) for key in pupil.dictionary.keys])[concepts]
    is_usable = np.bincount(ranking.owners, is_right & (concepts >= 0)) > 0
    kept = Ragged(np.arange(len(concepts)), ranking.offsets).where(concepts >= 0)
    edges, lessons = np.flatnonzero(text.tokens[units.start] == 0), []
    for start, end in zip(edges[:-1] + 1, edges[1:], strict=True):
        own = np.arange(*exercises.places.searchsorted([start, end]))
        if len(own := own[is_usable[own]]):
            pieces = cutter.passage(list(map(cutter.word, written[start:end])))
            places, options = exercises.places[own] - start, kept.take(own)
            columns = (column[options.values] for column in (concepts, ranking.scores, is_right))
            spans = pieces.offsets[places], pieces.offsets[places + 1]
            lessons.append(Lesson(CARRIED, pieces.values, *spans, options.lengths, *columns))
    return lessons

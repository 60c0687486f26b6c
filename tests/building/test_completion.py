import numpy as np
import pytest

from spacy_polysynset._shared.words import BOUNDARY
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.completion import Prepositions, complete_phrases
from spacy_polysynset.building.lexicon.function_words import suspects
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus
from spacy_polysynset.table.lexicon import Lexicon
from spacy_polysynset.table.phrases import MAX_PHRASE_LENGTH


def completed(folder, phrase, sentences):
    rows = [sentence.split() for sentence in sentences] * 25
    words = [BOUNDARY, "", *sorted({word for row in rows for word in row})]
    forms = np.array([words.index(word) for row in rows for word in row])
    shard = Shard(folder, 0, "toy", len(rows), ["en"])
    offsets = np.cumsum([0, *map(len, rows)])
    shard.save("text.en", forms=forms, offsets=offsets, private=np.zeros(0, int))
    ids, is_content = np.arange(len(words)), ~suspects("en", words, ())
    lexicon = Lexicon(
        words=words, lemma_of=ids, is_content=is_content, spellings=[""] * len(words), endings={}
    )
    lemmas = [words.index(word) for word in phrase.split()]
    phrases = np.pad([lemmas], ((0, 0), (0, MAX_PHRASE_LENGTH - len(lemmas))))
    side = Side("en", lexicon, ids, ids < 0, ids, ~is_content, 0 * ids).with_phrases(phrases, [])
    corpus = ShardedCorpus("en", {"en": words}, {}, {}, [], [shard], {})
    prepositions = Prepositions.learn(corpus, side, side)
    at_edge = is_content | prepositions.opening
    found = complete_phrases(corpus, side, at_edge, prepositions, Workers(1))
    return {" ".join(words[i] for i in row if i) for row in found}


@pytest.mark.parametrize(
    ("phrase", "sentences", "expected"),
    [
        ("bear in", ["we bear in mind", "bear in mind that"], {"bear in mind"}),
        ("same time", ["at the same time", "go at the same time too"], {"at the same time"}),
        ("opening ceremony", ["at the opening ceremony"], {"opening ceremony"}),
        ("stop shop", ["a one - stop shop"], {"one - stop shop"}),
        ("as well", ["as well as", "it as well as", "as well"], {"as well", "as well as"}),
        ("small and medium", ["small and medium - sized"], set()),
        ("of war", ["prisoner of war", "act of war", "crime of war"], set()),
        ("of course", ["of course", "it is of course late"], {"of course"}),
        ("member state", ["the member state is", "the member state was"], {"member state"}),
    ],
)
def test_pieces_are_completed_or_dropped(tmp_path, phrase, sentences, expected):
    assert completed(tmp_path, phrase, sentences) == expected

"""The English of the base. Annotated text shows which words are grammar, and which phrases real."""

from collections import Counter
from dataclasses import replace

import numpy as np

from spacy_polysynset._shared.words import ENGLISH_AUXILIARIES, normalise
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.lexicon.function_words import ENGLISH_CLOSED_CLASSES
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID
from spacy_polysynset.training.annotated import SEMCOR, Annotated
from spacy_polysynset.training.english import English
from spacy_polysynset.training.lexicons import Morphology

# A closed-class word keeps its senses if SemCor tags more of its uses than this leaves.
_ALWAYS_GRAMMAR = 0.87
_MOSTLY_GRAMMAR = 0.985
# "is" is so often a main verb that SemCor does not show it as grammar.
_AUXILIARY_BE = 0.25
_NEVER_TAGGED = "not", "n't"
# A verb and one of these is a phrase, unless SemCor shows otherwise.
_VERB_PARTICLES = "up down out off away back over around through along apart".split()  # noqa: SIM905
_MIN_PHRASE_SHARE = 0.5


def english_morphology(english: English, annotated: Annotated) -> Morphology:
    def lemmas_of(word: str) -> dict[str, int]:
        found = Counter[str]()
        for lemma, pos in english.inflects(word):
            found[lemma] |= 1 << pos
        return found

    senseless = {word: min(share, _MOSTLY_GRAMMAR) for word, share in annotated.senseless.items()}
    for word in ENGLISH_CLOSED_CLASSES - ENGLISH_AUXILIARIES:
        is_be = word == "be" or (word != "'s" and "be" in lemmas_of(word))
        if not is_be and (senseless.get(word, 1) > _ALWAYS_GRAMMAR or word in _NEVER_TAGGED):
            senseless[word] = 1
        elif is_be:
            senseless.setdefault(word, _AUXILIARY_BE)
    irregular = english.wordnet.irregular
    forms = [(form, own[0][0]) for form, own in irregular.items() if form.isalpha()]
    return Morphology(lemmas_of, forms, senseless, ENGLISH_CLOSED_CLASSES)


def with_real_phrases(draft: Draft, annotated: Annotated) -> Draft:
    """Match a phrase in text only if people mostly tagged it as one: "give up", not "go to"."""
    lexicon = draft.lexicon
    words, tagged = [BOUNDARY_ID], set()
    for passage in annotated.passages:
        # Where few words are tagged, an untagged phrase shows nothing.
        if passage.source == SEMCOR and len(passage.targets) > 0.3 * len(passage.tokens):
            tagged |= {(len(words) + t.start, len(words) + t.end) for t in passage.targets}
            words += [lexicon.ids.get(normalise(token), UNKNOWN_ID) for token in passage.tokens]
            words.append(BOUNDARY_ID)
    uses, hits = np.zeros((2, len(lexicon.phrases)))
    every = replace(lexicon, is_matched=None).finder
    for length, starts, numbers in every.matches(lexicon.lemma_of[words]):
        np.add.at(uses, numbers, 1)
        np.add.at(hits, numbers, [(start, start + length) in tagged for start in starts.tolist()])
    particles = lexicon.lemma_of[[lexicon.ids[w] for w in _VERB_PARTICLES if w in lexicon.ids]]
    first, second, third = lexicon.phrases[:, :3].T
    is_phrasal = lexicon.is_content[first] & np.isin(second, particles) & (third == 0)
    expected = np.where(lexicon.matched | is_phrasal, 0.9, 0.3)
    is_matched = (hits + 1.5 * expected) / (uses + 1.5) >= _MIN_PHRASE_SHARE
    is_matched |= [" " not in text for text in lexicon.spellings[len(lexicon.words) :]]
    return replace(draft, lexicon=replace(lexicon, is_matched=is_matched))

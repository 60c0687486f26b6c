"""Each word's class as one letter, so that a rule of grammar is a regular expression.

A word that is written with a capital has the capital letter.

    .  sentence boundary     ,  end of a clause       "  opening or closing mark
    -  hyphen                0  number or symbol      c  conjunction
    d  determiner            e  article or pronoun    p  other function word
    s  subject pronoun       o  other pronoun         l  clitic
    t  preposition or particle                        j  particle
    i  infinitive marker     k  honorific             m  modal      w  modal or noun
    h, b, f  verbs that may be auxiliaries, like "have", "be" and "do"
    v  verb                  q  participle            g  gerund     x  seldom a verb
    n  noun                  z  noun or surname       a  adjective  r  adverb
    y  first name, or other word without a sense      u  unknown
"""

import re
from itertools import compress

import numpy as np

from spacy_polysynset._shared.words import NUMBER, has_letter, normalise
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID
from spacy_polysynset.tagging.grammar import kinds
from spacy_polysynset.tagging.grammar.kinds import Profile
from spacy_polysynset.tagging.grammar.languages import Language
from spacy_polysynset.tagging.text import TITLE

# By a word's case and its letter.
CASED = np.tile(np.arange(128, dtype=np.uint8), (3, 1))
CASED[TITLE, ord("a") : ord("z") + 1] -= 32

_BY_KIND = np.full(kinds.KINDS, ord("n"), np.uint8)
_BY_KIND[[kinds.VERB, kinds.ADJECTIVE, kinds.ADVERB]] = list(b"var")
_BY_KIND[[kinds.NATURE, kinds.CALLING, kinds.INDIVIDUAL, kinds.NO_SENSE]] = list(b"zzyy")
_BY_KIND[kinds.NAMED_QUALITY] = ord("a")
_MARKS = {",": ", ; – — -- ) ] ... … · ، 、", '"': "\" ' ( [ : ¿ ¡ • * |", "-": "-", "0": NUMBER}


def among(letters: str) -> np.ndarray:
    """Return a table that says of each letter whether it is one of these."""
    table = np.zeros(128, bool)
    table[list(letters.encode())] = True
    return table


def word_letters(profile: Profile, language: Language) -> np.ndarray:
    lexicon, size = profile.lexicon, len(profile.lexicon.words)
    letters = _BY_KIND.take(profile.usual[:size])
    _mark_verbs(letters, profile, language)
    # A name in the genitive has no surname after it.
    letters[(letters == ord("y")) & (lexicon.lemma_of != np.arange(size))] = ord("n")
    grammar = np.flatnonzero(profile.is_grammar[:size]).tolist()
    letters[grammar] = [ord("p" if has_letter(lexicon.words[word]) else "0") for word in grammar]

    def ids(listed: str) -> list[int]:
        return [word for text in listed.split() if (word := lexicon.ids.get(normalise(text)))]

    others = ids(language.not_auxiliaries)
    for letter, lemmas in [
        ("f", language.before_infinitive),
        ("h", language.before_participle),
        ("b", language.copulas),
        ("m", language.modals),
    ]:
        letters[np.setdiff1d(profile.forms(ids(lemmas)), others)] = ord(letter)
    for letter, listed in [
        *_MARKS.items(),
        ("w", language.modal_nouns),
        ("k", language.honorifics),
        ("y", language.first_names),
        ("r", language.adverbs),
        ("c", language.conjunctions),
        ("d", language.determiners),
        ("e", language.articles_or_pronouns),
        ("s", language.subjects),
        ("o", language.pronouns),
        ("l", language.clitics),
        ("i", language.infinitive_markers),
        ("t", language.prepositional_particles),
        ("j", language.particles),
    ]:
        letters[ids(listed)] = ord(letter)
    letters[[BOUNDARY_ID, UNKNOWN_ID]] = list(b".u")
    return letters


def _mark_verbs(letters: np.ndarray, profile: Profile, language: Language) -> None:
    lexicon, may_be_verb = profile.lexicon, profile.may_be_verb[: len(letters)]
    is_verb = letters == ord("v")
    # Where a capital shows a noun, it matters more whether that could be a surname.
    is_seldom = among("nar" if language.capitalises_nouns else "narzy").take(letters)
    letters[may_be_verb & is_seldom] = ord("x")
    is_inflected = lexicon.lemma_of != np.arange(len(letters))
    # A participle may be a lemma too, as "put" is, but "bed" must not pass for one.
    forms = np.flatnonzero(may_be_verb & (is_inflected | is_verb)).tolist()
    words = [lexicon.words[form] for form in forms]
    for letter, pattern in [("q", language.participle), ("g", language.gerund)]:
        letters[list(compress(forms, map(re.compile(pattern).fullmatch, words)))] = ord(letter)

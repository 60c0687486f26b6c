"""The grammar that serves for any language. A few languages refine it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import ClassVar

import numpy as np
from rapidfuzz.distance import Prefix

from spacy_polysynset._shared.words import base_language, normalise
from spacy_polysynset.export.grammars.general import (
    ADJ,
    ADV,
    NOUN,
    VERB,
    GeneralLanguage,
    Reading,
    Readings,
)
from spacy_polysynset.export.terms.spelling import has_code, joined
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.scripts import fitting_script

Phrase = tuple[str, ...]

# The function words that may stand inside a source term.
_LINKS = {
    "en": "of",
    "es": "de del",
    "fr": "de d' du des à",
    "it": "di d' del della dei",
    "ja": "の",
    "nl": "van",
    "pt": "de do da dos das",
}
_NEGATIONS = {
    "de": "nicht kein keine keinen keiner keinem keines nie niemals nichts ohne",
    "el": "δεν μη μην χωρις",
    "en": "not no non never cannot without nothing can't don't doesn't isn't couldn't won't",
    "es": "no sin",
    "fr": "ne n' pas non sans aucun aucune",
    "it": "non senza nessun nessuna",
    "nl": "niet geen zonder",
    "pl": "nie bez",
    "pt": "não sem",
    "ru": "не нет ни без нельзя",
    "zh": "不 未 无 非 没 没有 无法 不能 不是",
}
_HEAD_LAST = {"en", "ja", "zh"}
_UNKNOWN_WORD = {NOUN: 0.6, VERB: 0.2, ADJ: 0.2}
# A form is usual if it has this share of the commonest form's uses.
_USUAL = 0.25
_SHORT = 6
_MIN_STEM, _MAX_ENDING = 4, 2


class Grammar:
    """It cites a phrase only in a form that the corpus has, so the words are sure to agree."""

    # Words that show the next to begin a noun phrase, or to be a verb; and the last to be a verb.
    before_nouns: ClassVar[frozenset[str]] = frozenset()
    before_verbs: ClassVar[frozenset[str]] = frozenset()
    after_verbs: ClassVar[frozenset[str]] = frozenset()
    # Words that show the last to be only a part of a verb.
    after_parts: ClassVar[frozenset[str]] = frozenset()
    # An article is often linked to its noun, and is still no part of the translation.
    has_articles = True

    def __init__(self, part: LanguagePart, general: GeneralLanguage) -> None:
        self.part, self.general = part, general
        self.language = base_language(part.language)
        self.links = frozenset(_LINKS.get(self.language, "").split())
        self.negations = frozenset(_NEGATIONS.get(self.language, "").split())
        self.readings, self.cite = cache(self._word_or_code), cache(self._cite)
        self.key, self.is_plural = cache(self._key), cache(self._is_plural)
        self.parts_of_speech = cache(self._parts_of_speech)
        self._seen: set[str] = set()
        self._lower_case: set[str] = set()

    def learn(self, spellings: list[str], words: np.ndarray) -> None:
        """Take note of how the corpus uses its words, which are places in `spellings`."""
        self._seen = set(spellings)
        self._lower_case = {self.key(word) for word in spellings if word[:1].islower()}

    def word_breaks(self, forms: list[str], tokens: np.ndarray) -> np.ndarray:
        """Mark the tokens that end a word, as far as a dictionary must tell."""
        return np.ones(len(tokens), bool)

    def is_function_word(self, word: str) -> bool:
        """A small corpus may not show that a short word is one, so the bundled table is asked."""
        plain, lexicons = normalise(word), [self.part.lexicon]
        if self.general.part and len(plain) <= _SHORT:
            lexicons.append(self.general.part.lexicon)
        return any(plain in own.ids and not own.is_content[own.ids[plain]] for own in lexicons)

    def is_native(self, term: str) -> bool:
        """Whether general text in this language has a term, and in its own script."""
        is_known = self.general.rate(term) > 0 and not is_acronym(term)
        return is_known and bool(fitting_script(term, [self.language]))

    def _key(self, word: str) -> str:
        """Return what the forms of a word have in common."""
        start, hyphen, last = normalise(word).rpartition("-")
        return start + hyphen + (self.general.lemma(last) or self.part.lexicon.lemma(last))

    def _word_or_code(self, word: str) -> Readings:
        return {NOUN: Reading(word, 1)} if has_code(word) else self._readings(word)

    def _readings(self, word: str) -> Readings:
        if is_acronym(word):
            return {NOUN: Reading(word.removesuffix("s"), 1)}
        if found := self.general.readings(word):
            if VERB in found and self.language != "en" and found[VERB].lemma != word.lower():
                # The dictionary lists some verbs under their participles' senses, or their nouns'.
                found = {
                    k: r for k, r in found.items() if k == VERB or r.lemma != found[VERB].lemma
                }
            return {pos: Reading(self._cased(lemma, word), n) for pos, (lemma, n) in found.items()}
        start, hyphen, last = word.rpartition("-")
        if start and last:
            start = self._cased(start, start)
            found = self.readings(last)
            return {pos: Reading(start + hyphen + lemma, n) for pos, (lemma, n) in found.items()}
        return self._guess(word)

    def _guess(self, word: str) -> Readings:
        lemma = self._cased(self._own_lemma(word), word)
        return {pos: Reading(lemma, weight) for pos, weight in _UNKNOWN_WORD.items()}

    def _own_lemma(self, word: str) -> str:
        """Return the lemma that the corpus's own table has."""
        lemma = self.part.lexicon.lemma(word)
        if lemma == normalise(word):
            return word
        return self.part.lexicon.spelling(self.part.lexicon.ids[lemma])

    def _cased(self, text: str, word: str) -> str:
        """Write a form of `word` with a capital only if both the corpus and a dictionary do."""
        if not text[1:].islower():
            return text
        listed = [lemma for lemma, _ in self.general.readings(word).values()]
        if self.key(word) in self._lower_case or any(map(str.islower, listed)):
            return "i" + text[1:] if text[0] == "İ" else text.lower()
        return text if listed else word[0] + text[1:]

    def share(self, word: str, pos: str) -> float:
        found = self.readings(word).get(pos)
        return found.weight if found else 0.0

    def is_nominal(self, word: str) -> bool:
        """Whether a content word may be part of a source term of several words."""
        return not {NOUN, ADJ}.isdisjoint(self.readings(word))

    def holds_on(self, word: str) -> bool:
        """Whether a content word beside a noun phrase is most likely a part of it."""
        return self.share(word, NOUN) > 0.5

    def is_term(self, phrase: Phrase, as_noun: int, as_verb: int) -> bool:
        """Whether a source word or phrase may be a term, given the uses whose neighbours tell."""
        if len(phrase) > 1:
            return True
        return self.share(phrase[0], ADV) < 0.5 and not any(map(str.isdigit, phrase[0]))

    def _parts_of_speech(self, phrase: Phrase) -> dict[str, float]:
        """Return what a word or phrase may be, with weights."""
        if len(phrase) == 1:
            return {pos: weight for pos, (_, weight) in self.readings(phrase[0]).items()}
        return {NOUN: 1.0}

    def _is_plural(self, phrase: Phrase) -> bool:
        """Whether a source term is known to be a plural, which its citation will not be."""
        head = self._head(phrase)
        return head is not None and not self._is_lemma(phrase[head])

    def _cite(self, phrase: Phrase, pos: str) -> str:
        """Return a phrase as a glossary lists it, or nothing if that cannot be told."""
        if len(phrase) == 1:
            # A guessed lemma may be a bare stem, as Turkish "iş" is for "işleme".
            word = phrase[0]
            return self.readings(word)[pos].lemma if self.general.part else self._cased(word, word)
        return joined(self._cite_phrase(phrase))

    def _cite_phrase(self, phrase: Phrase) -> Sequence[str]:
        if self.general.part:
            head = self._head(phrase)
            is_cited = head is not None and self._is_lemma(phrase[head])
            is_cited &= all(self.is_nominal(w) or self.is_function_word(w) for w in phrase)
        else:
            # A compound may have a short ending of its own, as Turkish "çalışma ağacı" does.
            endings = [len(w) - len(self.key(w)) for w in phrase if not self._is_lemma(w)]
            is_cited = len(endings) < 2 and sum(endings) <= _MAX_ENDING
        return [self._cased(word, word) for word in phrase] if is_cited else ()

    def _head(self, phrase: Phrase) -> int | None:
        """Return the place of the noun that the other words describe."""
        links = [at for at, word in enumerate(phrase) if self.is_function_word(word)]
        places = range(len(phrase) if self.language == "ja" else min(links, default=len(phrase)))
        if self.language in _HEAD_LAST:
            return next((at for at in places[-1:] if self.share(phrase[at], NOUN)), None)
        nouns = [at for at in places if self.share(phrase[at], NOUN)]
        return next((at for at in nouns if self.holds_on(phrase[at])), min(nouns, default=None))

    def _is_lemma(self, word: str) -> bool:
        noun = self.readings(word).get(NOUN)
        return noun is not None and normalise(noun.lemma) == normalise(word)

    def best_citation(self, citations: Mapping[str, int]) -> str:
        """Choose among those that a term's forms gave. The shortest has the fewest endings."""
        if self.general.part:
            return max(citations, key=citations.__getitem__)
        usual = [text for text, n in citations.items() if n >= _USUAL * max(citations.values())]
        return min(usual, key=lambda text: (len(text), -citations[text]))

    def are_forms(self, one: str, other: str, pos: str) -> bool:
        """Whether two citations are of one word, with an ending left on: "MIME-Typ(en)"."""
        short, long = sorted([one.casefold(), other.casefold()], key=len)
        is_ending = long.startswith(short) and len(long) - len(short) <= _MAX_ENDING
        return short == long or (is_ending and len(short) >= _MIN_STEM)

    def differ_in_grammar(self, one: Sequence[str], other: Sequence[str]) -> bool:
        """Whether two wordings have the same stems, whatever their order and function words."""
        ours, theirs = (
            [word for word in words if self._has_meaning(word)] for words in (one, other)
        )
        related = [[self._are_related(a, b) for b in theirs] for a in ours]
        return all(map(any, related)) and all(map(any, zip(*related, strict=True)))

    def _has_meaning(self, word: str) -> bool:
        return normalise(word) in self.negations or not self.is_function_word(word)

    def _are_related(self, one: str, other: str) -> bool:
        """Whether two words share a stem, as "удалить" and "удаление" do."""
        short, long = sorted([normalise(one), normalise(other)], key=len)
        stem = Prefix.similarity(short, long)
        is_derived = stem >= _MIN_STEM and len(short) - stem <= 3 and len(long) - stem <= 5
        return is_derived or self.key(one) == self.key(other)


def is_acronym(word: str) -> bool:
    """Such as "URL", "URLs" and "IPv6"."""
    return len(word) > 1 and word[:2].isupper() and "-" not in word and not word[1].islower()

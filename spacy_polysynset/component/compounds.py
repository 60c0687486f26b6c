"""The known word in one that a table lacks: "Betrag" in "Rechnungsbetrag" and "EU-Betrag"."""

import re
from collections.abc import Iterable

from spacy_polysynset._shared.words import base_language, normalise
from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, possible_lemmas

# These write a compound as one word, with its head last.
_COMPOUNDING = {"af", "da", "de", "lb", "nb", "nl", "nn", "no", "sv"}
# A shorter head is more often an ending, or a piece of a name.
_MIN_HEAD, _MIN_MODIFIER = 4, 3
# Endings that are also words: Dutch "gebruikelijk" is no kind of "lijk", a corpse.
_SUFFIX = re.compile("(?:baar|lijk|loos|loz|los|schap|schappen|haft|schaft)(?:e[mnrs]?)?")
_LINK = re.compile("(?:e?[sn]|e?r?)$")
_HYPHEN = re.compile("[-‐‑]")
# Endings that keep most of a word's meaning, each with what its base ends in.
_DERIVATIONS = {
    "de": {
        **{"ung": ["en", "n"], "ungen": ["en", "n"], "ungs": ["en", "n"]},
        **{ending: [""] for ending in ("heit", "heiten", "keit", "keiten", "innen", "chen")},
    },
    "nl": {"ing": ["en"], "ingen": ["en"], "heid": [""], "heden": [""]},
}


class Compounds:
    def __init__(self, part: DictionaryPart) -> None:
        self._lexicon = lexicon = part.lexicon
        weights, forms = part.unit_weights, part.word_senses.inflections
        has_senses = (weights[: len(lexicon.words)] + weights[lexicon.lemma_of]) > 0
        has_senses[forms.word[(weights[forms.unit] > 0) & (forms.word < len(has_senses))]] = True
        self._is_usable = has_senses & lexicon.is_content
        self._is_lacking = ~has_senses & lexicon.is_content
        self._is_lacking[UNKNOWN_ID] = True
        language = base_language(part.language)
        self._is_compounding = language in _COMPOUNDING
        self._derivations = _DERIVATIONS.get(language, {})

    def stand_in(self, text: str, known: int) -> tuple[int, bool]:
        """Return the word that a token is read as, and whether that is only a part of it."""
        if len(text) < _MIN_MODIFIER + _MIN_HEAD or not self._is_lacking.item(known):
            return known, False
        if known == UNKNOWN_ID and text.isalpha() and not self._is_compounding:
            return known, False
        word = normalise(text)
        # A corpus may have shown a form, and not what it is a form of.
        if text.islower() and (lemma := self._inflected(word)):
            return lemma, False
        part = self._derived(word) or self._head(word)
        return part or known, bool(part)

    def _head(self, text: str) -> int | None:
        """Return the longest word that it ends in."""
        *modifiers, word = _HYPHEN.split(text)
        cuts = range(_MIN_MODIFIER, len(word) - _MIN_HEAD + 1) if self._is_compounding else ()
        heads = [word[cut:] for cut in cuts if not _SUFFIX.fullmatch(word, cut)]
        heads = [word, *heads] if modifiers else heads
        for find in self._content_word, self._inflected, self._derived:
            for head in heads:
                if (found := find(head)) and self._is_modifier(word.removesuffix(head)):
                    return found
        return None

    def _inflected(self, word: str) -> int | None:
        lemmas = (lemma for _, lemma in possible_lemmas(word, self._lexicon.endings))
        return self._first_known(lemmas)

    def _derived(self, word: str) -> int | None:
        return self._first_known(
            word.removesuffix(ending) + base
            for ending, bases in self._derivations.items()
            if word.endswith(ending)
            for base in bases
        )

    def _first_known(self, words: Iterable[str]) -> int | None:
        long_enough = (word for word in words if len(word) > _MIN_HEAD)
        return next(filter(None, map(self._content_word, long_enough)), None)

    def _content_word(self, word: str) -> int | None:
        found = self._lexicon.ids.get(word)
        return found if found and self._is_usable[found] else None

    def _is_modifier(self, text: str) -> bool:
        """It may have gained a linking sound or lost its ending: "Rechnungs-", "Schul-"."""
        stems = text, _LINK.sub("", text), f"{text}e", f"{text}n", f"{text}en"
        if not text or any(stem in self._lexicon.ids for stem in stems):
            return True
        return any(
            self._content_word(stem[cut:])
            for stem in stems[:2]
            for cut in range(_MIN_MODIFIER, len(stem) - _MIN_HEAD + 1)
        )

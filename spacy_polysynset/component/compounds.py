"""The head of a compound that a table lacks: "Betrag" in "Rechnungsbetrag" and "EU-Betrag"."""

import re

from spacy_polysynset._shared.words import base_language, normalise
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID

# These write a compound as one word, with its head last.
_COMPOUNDING = {"af", "da", "de", "lb", "nb", "nl", "nn", "no", "sv"}
# A shorter head is more often an ending, or a piece of a name.
_MIN_HEAD, _MIN_MODIFIER = 4, 3
# Endings that are also words: Dutch "gebruikelijk" is no kind of "lijk", a corpse.
_SUFFIXES = {"baar", "lijk", "lijke", "loos", "loze", "schap", "haft", "hafte", "lose", "schaft"}
_LINK = re.compile("(?:e?[sn]|e?r?)$")
_HYPHEN = re.compile("[-‐‑]")


class Compounds:
    def __init__(self, part: LanguagePart) -> None:
        self._lexicon = lexicon = part.lexicon
        weights = part.unit_weights[: len(lexicon.words)]
        self._has_senses = weights + weights[lexicon.lemma_of] > 0
        self._is_compounding = base_language(part.language) in _COMPOUNDING

    def head(self, text: str, known: int) -> int | None:
        """Return the longest word that a token ends in, unless it is `known` by itself."""
        is_lacking = known == UNKNOWN_ID or (
            self._lexicon.is_content[known] and not self._has_senses[known]
        )
        if len(text) < _MIN_MODIFIER + _MIN_HEAD or not is_lacking:
            return None
        *modifiers, word = _HYPHEN.split(normalise(text))
        if modifiers and (found := self._content_word(word)):
            return found
        cuts = range(_MIN_MODIFIER, len(word) - _MIN_HEAD + 1) if self._is_compounding else ()
        for cut in (cut for cut in cuts if word[cut:] not in _SUFFIXES):
            if (found := self._content_word(word[cut:])) and self._is_modifier(word[:cut]):
                return found
        return None

    def _content_word(self, word: str) -> int | None:
        found = self._lexicon.ids.get(word)
        return (
            found if found and self._has_senses[found] and self._lexicon.is_content[found] else None
        )

    def _is_modifier(self, text: str) -> bool:
        """It may have gained a linking sound or lost its ending: "Rechnungs-", "Schul-"."""
        stems = text, _LINK.sub("", text), f"{text}e", f"{text}n", f"{text}en"
        if any(stem in self._lexicon.ids for stem in stems):
            return True
        return any(
            self._content_word(stem[cut:])
            for stem in stems[:2]
            for cut in range(_MIN_MODIFIER, len(stem) - _MIN_HEAD + 1)
        )

"""The verb in a word that has pronouns written onto it: "dárselo", "farlo", "chama-se"."""

import re

from spacy_polysynset._shared.words import normalise, unaccented
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.tagging.grammar.languages import language_named

_MIN_VERB, _MAX_ENCLITICS = 2, 10
_AFTER_LOST_R = re.compile("-l[oa]")


class Enclitics:
    def __init__(self, part: LanguagePart) -> None:
        language = language_named(part.language)
        self._part, self._ids, self._has_any = part, part.lexicon.ids, bool(language.enclitics)
        self._is_enclitics = re.compile(language.enclitics).fullmatch
        self._is_host = re.compile(language.before_enclitics).fullmatch

    def host(self, text: str) -> int | None:
        """Return the verb's word, unless the token has senses as it stands."""
        if not self._has_any or self._has_senses(word := normalise(text)):
            return None
        for cut in range(max(_MIN_VERB, len(word) - _MAX_ENCLITICS), len(word) - 1):
            if self._is_enclitics(word, cut) and self._is_host(plain := unaccented(word[:cut])):
                # The verb may have gained an accent, or lost the end of its infinitive.
                verbs = [f"{plain}r"] if _AFTER_LOST_R.match(word, cut) else []
                verbs += word[:cut], plain, f"{plain}e", f"{plain}re"
                if found := next(filter(None, map(self._ids.get, verbs)), None):
                    return found
        return None

    def _has_senses(self, word: str) -> bool:
        part, found = self._part, self._ids.get(word)
        if found is None:
            return False
        units = found, part.lexicon.lemma_of.item(found)
        return not part.lexicon.is_content[found] or any(map(part.unit_weights.item, units))

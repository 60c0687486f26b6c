"""Giving a glossary's terms their units, and finding what those mean so far."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from spacy_polysynset._shared.words import NUMBER, has_letter, normalise
from spacy_polysynset.building.base.draft import Draft, NewWord, case_of
from spacy_polysynset.building.base.terms import Terms
from spacy_polysynset.building.glossary.forms import with_forms
from spacy_polysynset.table.lexicon import UNKNOWN_ID
from spacy_polysynset.tagging.readers.options import NAME_SHARE

# In tokens, which in Chinese are characters.
MAX_TERM_LENGTH = 24


@dataclass(frozen=True)
class Vocabulary:
    """One language's terms."""

    # Their units, when the lexicon had `size` words.
    units: dict[str, int]
    size: int
    # Whether some terms lack a capital. In a list where none does, a capital says nothing.
    shows_case: bool
    # Those that can be looked up, but not found in text.
    unmatched: set[str]

    def unit(self, text: str, draft: Draft) -> int:
        return int(draft.moved(self.units[text], self.size))

    def case(self, text: str) -> int:
        case = case_of(text)
        return case if self.shows_case or case == 2 else 0


def with_terms(draft: Draft, texts: Sequence[str], is_new: bool) -> tuple[Draft, Vocabulary]:
    """Add the terms and their forms, with no meaning yet. `is_new`: the base lacks the language."""
    # A mark that ends a sentence can be in no phrase: "Save as...".
    terms = Terms(draft.language, [t.rstrip(".!?…: ") if " " in t else t for t in texts])
    terms.texts, lexicon = texts, draft.lexicon
    # Otherwise all numbers are one word, and "ISO 9001" would be "ISO 14001".
    terms.words = [f if w == NUMBER else w for f, w in zip(terms.forms, terms.words, strict=True)]
    is_single = (terms.tokens.lengths == 1)[terms.tokens.owners]
    single = {terms.words[form] for form in terms.tokens.values[is_single].tolist()}

    def new_word(word: str, spelling: str) -> NewWord:
        """A phrase's word stays a form of the known word that the pipe would take it for."""
        known = UNKNOWN_ID if word in single or not word.isalpha() else lexicon.word_id(word)
        root = word if known == UNKNOWN_ID else lexicon.words[lexicon.lemma_of[known]]
        return NewWord(word, spelling, root, has_letter(word), NAME_SHARE)

    spellings = terms.spellings()
    new = [new_word(*pair) for pair in spellings.items() if pair[0] not in lexicon.ids]
    draft = with_forms(draft.with_words(new), spellings, single, is_new)
    draft, units = terms.add_to(draft, NAME_SHARE, MAX_TERM_LENGTH)

    # What is too long for a phrase, or has a sentence's end inside, is stored as one word.
    size, ids = len(draft.lexicon.words), draft.lexicon.ids
    whole = {text: normalise(text) for text in compress(texts, units <= UNKNOWN_ID)}
    odd = {w: NewWord(w, text, w, True, NAME_SHARE) for text, w in whole.items() if w not in ids}
    if odd:
        draft = draft.with_words(list(odd.values()))
    found = dict(zip(texts, draft.moved(units, size).tolist(), strict=True))
    found |= {text: draft.lexicon.ids[word] for text, word in whole.items()}
    shows_case = not all(text[:1].isupper() for text in texts)
    unmatched = {text for text, word in whole.items() if not word.isalpha()}
    return _respelled(draft, found), Vocabulary(
        found, len(draft.lexicon.words), shows_case, unmatched
    )


def _respelled(draft: Draft, units: dict[str, int]) -> Draft:
    """Write a word that was only a clue so far as the glossary does."""
    lexicon, spellings = draft.lexicon, draft.lexicon.spellings.copy()
    for text, unit in reversed(units.items()):
        if text != lexicon.spelling(unit) and not len(draft.rows_of(unit)):
            spellings[unit] = text
    return replace(draft, lexicon=replace(lexicon, spellings=spellings))

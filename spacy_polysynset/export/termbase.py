"""The entries of a table that are sure enough to export."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset._shared.words import ENGLISH_AUXILIARIES, base_language
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.export.defaults import MIN_CONFIDENCE, MIN_COUNT
from spacy_polysynset.table import Table
from spacy_polysynset.table.language import LanguagePart

# So that a common word's rare sense, such as a river's bank, can still be sure.
_MAX_OTHER_USES = 30


class Term(NamedTuple):
    text: str
    # Its uses in this sense.
    uses: int
    confidence: float


class Entry(NamedTuple):
    """A meaning with the terms that passed the filters: by language, the most frequent first."""

    # Its synset's. It is empty for a term that the table has no synset for.
    id: str
    terms: dict[str, list[Term]]
    # From the likeliest WordNet link; empty in a table built without a wordnet or a base.
    pos: str = ""
    ili: str = ""
    ili_score: float = 0.0
    # An English definition; only a table built on a base has them.
    gloss: str = ""
    # A sentence of the corpus in each language, if that was asked for.
    example: dict[str, str] = {}  # noqa: RUF012


def is_function_word(part: LanguagePart) -> np.ndarray:
    """Mark the members whose translation follows the grammar of their sentence."""
    lexicon = part.lexicon
    marked = ~lexicon.unit_is_content
    if base_language(part.language) == "en":
        marked[[lexicon.ids[word] for word in ENGLISH_AUXILIARIES & lexicon.ids.keys()]] = True
    return marked[part.units]


def rating(own: Any, of_sense: Any, of_word: Any) -> Any:
    """Rate a term's uses by their share of their sense's, and of all the word's own.

    One unseen use in each total marks rare pairs down. It takes numbers or arrays.
    """
    of_word = np.minimum(np.maximum(of_word, own) + 1.0, own + _MAX_OTHER_USES)
    return np.sqrt(own / (of_sense + 1) * own / of_word)


def confidences(part: LanguagePart) -> np.ndarray:
    """Rate each member by the corpus, or else by general frequencies. A glossary's term is sure."""
    counted = rating(part.counts, part.synset_counts[part.synsets], part.uses[part.units])
    general = rating(part.weights, part.synset_weights[part.synsets], part.unit_weights[part.units])
    rated = np.where(part.counts > 0, counted, general) * np.where(is_function_word(part), 0.5, 1)
    return np.where(part.glossary_ranks > 0, 1, rated)


def chosen_languages(table: Table, langs: str | Sequence[str]) -> list[str]:
    """Return the table's names for some languages, in their order; for none, its corpus's."""
    return table.find_languages(langs) or table.corpus_languages or table.languages


class Termbase:
    """Iterates over a table's synsets as entries, the most frequent first.

    Each has a term in the first language and, if there are others, in one of those.
    """

    has_examples = False
    # What a user should know about how the entries were found.
    caveat = ""

    def __init__(
        self,
        table: Table,
        langs: str | Sequence[str] = (),
        min_count: int = MIN_COUNT,
        min_confidence: float = MIN_CONFIDENCE,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise PolysynsetError(f"A confidence lies between 0 and 1, unlike {min_confidence}.")
        self.table = table
        self.languages = chosen_languages(table, langs)
        self.min_count = min_count
        self.min_confidence = min_confidence
        self._terms = cache(self._select)
        # How many entries passed those two, but were left out; by reason.
        self.left_out = Counter[str]()

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Entry]:
        return map(self._entry, self._numbers)

    @cached_property
    def _numbers(self) -> list[int]:
        sides = np.zeros(len(self.table.ids), int)
        for language in self.languages:
            sides[list(self._terms(language))] += 1
        has_source = np.isin(np.arange(len(sides)), list(self._terms(self.languages[0])))
        pivot = self.table.part(self.table.pivot)
        order = np.lexsort((-pivot.synset_weights, -pivot.synset_counts))
        return order[(has_source & (sides >= min(2, len(self.languages))))[order]].tolist()

    def _entry(self, number: int) -> Entry:
        found = ((language, self._terms(language).get(number)) for language in self.languages)
        return self._described(number, {language: terms for language, terms in found if terms})

    def _described(self, number: int, terms: dict[str, list[Term]]) -> Entry:
        synset_id, (ilis, pos) = self.table.ids[number], self.table.concepts_of(number)
        ili, ili_score = ilis[0] if ilis else ("", 0.0)
        return Entry(synset_id, terms, pos, ili, ili_score, self.table.gloss(synset_id))

    @property
    def credits(self) -> str:
        """Say what the table was made from, as far as its sources ask for credit."""
        given = dict.fromkeys(source["credit"] for source in self.table.meta["sources"])
        wordnets = [
            f"{about['label']} ({about['license']})" for about in self.table.meta["wordnets"]
        ]
        return "; ".join(filter(None, [*given, *wordnets]))

    @property
    def licence(self) -> str:
        """A table has that of its base. One from translations alone has none."""
        return self.table.meta.get("license", "")

    @property
    def notes(self) -> list[str]:
        """The credits and the licence, as far as there are any."""
        return list(filter(None, [self.credits, self.licence]))

    def _is_frequent(self, part: LanguagePart) -> np.ndarray:
        """In a language that the corpus lacks, a term has the uses of its synset."""
        table = self.table
        if part.language in table.corpus_languages:
            return (part.counts >= self.min_count) | (part.glossary_ranks > 0)
        uses = table.part(table.pivot).synset_counts[part.synsets]
        is_frequent = uses >= (self.min_count if table.corpus_languages else 0)
        for listing in map(table.part, table.corpus_languages):
            is_frequent |= np.isin(part.synsets, listing.synsets[listing.glossary_ranks > 0])
        return is_frequent

    def _select(self, language: str) -> dict[int, list[Term]]:
        part = self.table.part(language)
        confidence = confidences(part)
        keep = self._is_frequent(part) & (confidence >= self.min_confidence)
        members = part.by_synset.values
        members = members[(keep & (part.synsets > 0))[members]]
        found: dict[int, list[Term]] = {}
        columns = members, part.synsets[members], part.counts[members], confidence[members].round(3)
        for member, synset, count, rating in zip(*(c.tolist() for c in columns), strict=True):
            text, terms = part.name(member), found.setdefault(synset, [])
            # Two lemmas may be written alike.
            if all(text != term.text for term in terms):
                terms.append(Term(text, count, rating))
        return found

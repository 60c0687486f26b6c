"""Which words of a row to highlight: a search's hits, and their translations."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import compress, count

import numpy as np

from spacy_polysynset.concordance.hits import Hits, SplitHits
from spacy_polysynset.concordance.rows import StoredRow, StoredSentence
from spacy_polysynset.concordance.vocabulary import is_punctuation, unit_terms
from spacy_polysynset.table import Table


class Marker:
    """An aligner links nearly every word to something, so a link alone marks no translation.

    A word is marked if it was tagged along with the hit, or if it is linked to the hit and is
    either spelled like it or a member of one of `synsets`.
    """

    def __init__(
        self,
        table: Table,
        form_terms: Mapping[str, np.ndarray],
        hits: Hits,
        synsets: Collection[int],
    ) -> None:
        self._table, self._form_terms, self._hits = table, form_terms, hits
        self._synsets = np.array(list(synsets), int)
        self._language = hits.language or table.pivot
        self._members: dict[str, dict[int, list[list[int]]]] = {}

    def __call__(self, row: StoredRow) -> tuple[dict[str, set[int]], set[int]]:
        """Return the places to mark in each language, and the anchors of the hits with a sense."""
        marked, anchors = defaultdict[str, set[int]](set), set()
        for places in self._found(row, self._hits):
            own = row.sentences[self._language]
            tags = {own.anchors[place] - 1 for place in places} - {-1}
            if len(tags) == 1 and own.anchored_at(*tags) == places:
                anchors |= tags
            for language in row.sentences:
                is_own = language == self._language
                marked[language] |= places if is_own else self._follow(row, places, tags, language)
        return marked, anchors

    def _found(self, row: StoredRow, hits: Hits) -> list[set[int]]:
        if isinstance(hits, SplitHits):
            return self._found(row, hits.whole) + self._found(row, hits.tagged)
        if not (starts := hits.places_in(row.number)):
            return []
        sentence = row.sentences[self._language]
        if not hits.language:
            return list(map(sentence.anchored_at, starts))
        words, last = self._words(sentence, self._language)[0], hits.length - 1
        return [set(range(words[start], words[start + last] + 1)) for start in starts]

    def _follow(self, row: StoredRow, places: set[int], tags: set[int], language: str) -> set[int]:
        own, other = row.sentences[self._language], row.sentences[language]
        # A word of a tagged phrase leads to the whole translation, as links inside one are unsure.
        marked = other.anchored_at(*tags) if tags else set()
        followed = {other.anchors[place] for place in marked}
        if not (rest := {place for place in places if own.anchors[place] not in followed}):
            return marked
        linked = self._linked(row, rest, language)
        spellings = {own.tokens[place].casefold() for place in rest}
        for place in linked:
            if (token := other.tokens[place].casefold()) in spellings and not is_punctuation(token):
                marked.add(place)
        if linked and len(self._synsets):
            marked.update(*(run for run in self._runs(other, language) if linked.intersection(run)))
        return marked

    def _linked(self, row: StoredRow, places: set[int], language: str) -> set[int]:
        """Follow links through the pivot. In a repeated pair, which has none, any word may do."""
        pivot = next(iter(row.sentences))
        own, other = row.sentences[self._language], row.sentences[language]
        if not (self._language == pivot or own.links) or not (language == pivot or other.links):
            return set(range(len(other.tokens)))
        if self._language != pivot:
            places = {source for source, target in own.links if target in places}
        return places if language == pivot else {j for i, j in other.links if i in places}

    def _words(self, sentence: StoredSentence, language: str) -> tuple[list[int], list[int]]:
        """Return the places and the terms of the tokens that are not punctuation."""
        terms = self._form_terms[language].take(sentence.forms).tolist()
        # NO_TERM is 0.
        return list(compress(count(), terms)), list(filter(None, terms))

    def _runs(self, sentence: StoredSentence, language: str) -> Iterator[range]:
        """Yield the places of each member of the synsets that a sentence has."""
        if language not in self._members:
            self._members[language] = self._by_first_term(language)
        if not (members := self._members[language]):
            return
        places, terms = self._words(sentence, language)
        for at in compress(count(), map(members.__contains__, terms)):
            for member in members[terms[at]]:
                if terms[at : at + len(member)] == member:
                    yield range(places[at], places[at + len(member) - 1] + 1)

    def _by_first_term(self, language: str) -> dict[int, list[list[int]]]:
        part, members = self._table.part(language), defaultdict(list)
        for unit in set(part.units[part.by_synset.take(self._synsets).values].tolist()):
            if terms := unit_terms(part.lexicon, unit):
                members[terms[0]].append(terms)
        return members

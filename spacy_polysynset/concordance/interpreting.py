"""Choosing the language and the wording in which to read a query."""

from collections.abc import Callable, Sequence
from functools import cached_property

from spacy_polysynset.concordance.concordance import Concordance
from spacy_polysynset.concordance.readings import (
    Reading,
    likeliest_first,
    read_as_cut,
    read_member,
    read_query,
    wordings,
)
from spacy_polysynset.concordance.vocabulary import Vocabulary
from spacy_polysynset.table import Table
from spacy_polysynset.table.scripts import fitting_script

# In the preferred language, a word without a sense that is this much rarer is only quoted.
_QUOTED = 20


class Interpretation:
    """One query's readings. A language is unpacked only when the likelier ones will not do."""

    def __init__(
        self,
        query: str,
        language: str | None,
        prefer: str | None,
        table: Table,
        concordance: Concordance | None,
        vocabulary: Callable[[str], Vocabulary],
    ) -> None:
        self._query, self._language, self._prefer = query, language, prefer
        self._table, self._concordance, self._vocabulary = table, concordance, vocabulary
        self._readings: dict[tuple[str, str, bool], list[Reading]] = {}
        texts = wordings(query)
        # What is looked for: the query, or a pasted string without its markup.
        self.wording = next(filter(self._is_found, texts), texts[0])
        self.likely = self._read_where_likely(self.wording)

    @cached_property
    def everywhere(self) -> list[Reading]:
        found = self._read(self.wording, self._table.languages)
        both = [*found, *self.likely] if self._language else [*self.likely, *found]
        return list(dict.fromkeys(both))

    def as_member_of(self, synset: int) -> Reading | None:
        """A member's name may read as something else, or as nothing, when it is typed."""
        languages = [self._language] if self._language else self._table.languages
        for part in map(self._table.part, languages):
            for member in part.by_synset[synset].tolist():
                if part.name(member).split() == self._query.split():
                    return read_member(member, self._vocabulary(part.language), self._concordance)
        return None

    def _is_found(self, text: str) -> bool:
        return any(reading.is_found for reading in self._read_where_likely(text))

    def _read_where_likely(self, text: str) -> list[Reading]:
        """Try the corpus's languages, then all that are written like the query, then the rest."""
        if self._language:
            return self._read(text, [self._language])
        table = self._table
        fitting = fitting_script(text, table.languages)
        if not table.is_general:
            first = [*table.corpus_languages, self._prefer]
            found = self._read(text, [name for name in fitting if name in first])
            if any(reading.count and not reading.is_guess for reading in found):
                return found
        found = self._read(text, fitting)
        if any(reading.is_known for reading in found):
            return found
        return self._read(text, table.languages)

    def _read(self, text: str, languages: Sequence[str]) -> list[Reading]:
        """Try harder only if no language has the query as it is."""
        for is_retry in False, True:
            found = [r for language in languages for r in self._read_in(text, language, is_retry)]
            if any(reading.is_found for reading in found):
                break
        found = likeliest_first(found, by_count=not self._table.is_general)
        most = max((reading.count for reading in found), default=0)

        def is_preferred(reading: Reading) -> bool:
            is_own = reading.lemmas or reading.count * _QUOTED >= most
            return reading.language == self._prefer and bool(is_own)

        return sorted(found, key=is_preferred, reverse=True)

    def _read_in(self, text: str, language: str, is_retry: bool) -> list[Reading]:
        if (key := (text, language, is_retry)) not in self._readings:
            vocabulary, concordance = self._vocabulary(language), self._concordance
            if not concordance or not vocabulary.has_sentences:
                found = read_query(text, vocabulary, None, guess=is_retry)
            elif is_retry:
                found = read_as_cut(text, vocabulary, concordance)
                found = found or self._read_in(text, language, False)
            else:
                # The sentences may show that a guess is right.
                found = read_query(text, vocabulary, concordance)
            self._readings[key] = found
        return self._readings[key]

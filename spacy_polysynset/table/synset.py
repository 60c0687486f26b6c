"""One sense, as users see it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy_polysynset.table.table import Table


@dataclass(frozen=True)
class Synset:
    """Words and phrases of several languages that translate each other in one sense.

    Most of it is read from the table on first use, as the members unpack every language.
    """

    id: str
    # Readable, such as "bank | Ufer | rive".
    label: str
    _table: "Table" = field(repr=False, compare=False)

    @cached_property
    def counts(self) -> dict[str, dict[str, int]]:
        """For every language of the table, the most frequent first, with their uses here."""
        table = self._table
        return {language: table.member_counts(self.id, language) for language in table.languages}

    @property
    def members(self) -> dict[str, list[str]]:
        return {language: list(counts) for language, counts in self.counts.items()}

    @cached_property
    def count(self) -> int:
        """Its uses in the corpus, which are those in the pivot language."""
        return sum(self._table.member_counts(self.id, self._table.pivot).values())

    @cached_property
    def _concepts(self) -> tuple[list[tuple[str, float]], str]:
        return self._table.concepts_of(self._table.numbers[self.id])

    @property
    def ilis(self) -> list[tuple[str, float]]:
        """WordNet's interlingual indices with their weights, the best first."""
        return self._concepts[0]

    @property
    def pos(self) -> str:
        """One of NOUN, VERB, ADJ and ADV; "" in a table built without a wordnet or a base."""
        return self._concepts[1]

    @cached_property
    def gloss(self) -> str:
        """An English definition; "" if there is none."""
        return self._table.gloss(self.id)

    @cached_property
    def category(self) -> str:
        """WordNet's class, such as "noun.animal"; "" if there is none."""
        return self._table.category(self.id)

    def __getstate__(self) -> dict[str, Any]:
        """A copy is whole by itself, and leaves the table behind."""
        names = "id", "label", "counts", "count", "_concepts", "gloss", "category"
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        return self.label

"""One sense, as users see it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, eq=True)
class Synset:
    """Words and phrases of several languages that translate each other in one sense."""

    id: str
    # Readable, such as "bank | Ufer | rive".
    label: str
    # For every language of the table, the most frequent first, with their uses in this sense.
    counts: dict[str, dict[str, int]] = field(repr=False, compare=False)
    # WordNet's interlingual indices with their weights, the best first.
    ilis: list[tuple[str, float]] = field(repr=False, compare=False)
    # "NOUN", "VERB", "ADJ" or "ADV"; "" in a table built without a wordnet or a base.
    pos: str = field(repr=False, compare=False)

    # An English definition, and WordNet's class, such as "noun.animal"; "" if there is none.
    gloss: str = field(default="", repr=False, compare=False)
    category: str = field(default="", repr=False, compare=False)

    @property
    def members(self) -> dict[str, list[str]]:
        return {language: list(counts) for language, counts in self.counts.items()}

    @property
    def count(self) -> int:
        """Its uses in the corpus, which are those in the pivot language."""
        return sum(next(iter(self.counts.values())).values())

    def __str__(self) -> str:
        return self.label

"""How particular a term is to a corpus."""

import math
from collections.abc import Mapping

from spacy_polysynset.export.grammars import Grammar, grammars_for
from spacy_polysynset.export.grammars.general import NOUN
from spacy_polysynset.table import Table

# The share of general text that is allowed to any term, listed or not.
_LEAST_RATE = 1e-6
_OTHER_THAN_NOUNS = 0.5


class Ranker:
    def __init__(
        self, table: Table, languages: list[str], grammars: dict[str, Grammar] | None
    ) -> None:
        grammars = grammars or grammars_for(table, languages)
        self._general = {k: own.general for k, own in grammars.items() if own.general.part}
        self._corpus_size = max(float(table.part(table.pivot).uses.sum()), 1)

    def surplus(self, texts: Mapping[str, str], uses: float) -> float:
        """Return how many times more uses a term has than it would in general text.

        The first of its languages that the bundled table knows stands for general text.
        """
        rates = (self._general[k].rate(text) for k, text in texts.items() if k in self._general)
        return uses / self._corpus_size / (next(rates, 0) + _LEAST_RATE)

    def termhood(self, texts: Mapping[str, str], pos: str, uses: float) -> float:
        weight = 1 if pos in (NOUN, "") else _OTHER_THAN_NOUNS
        return weight * math.log1p(uses) * math.log1p(self.surplus(texts, uses))

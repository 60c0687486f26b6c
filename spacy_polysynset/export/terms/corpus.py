"""The terms of a table's corpus, from one language into others."""

from spacy_polysynset.concordance import Concordance
from spacy_polysynset.export.grammars import grammars_for
from spacy_polysynset.export.terms.reading import read_texts
from spacy_polysynset.export.terms.renderings import Translated, translated_terms
from spacy_polysynset.export.terms.sightings import Spotter
from spacy_polysynset.export.terms.variants import variants_of


class CorpusTerms:
    def __init__(
        self, concordance: Concordance, languages: list[str], keep_code: bool = False
    ) -> None:
        """`languages` are the corpus's own, and the first is the source."""
        table = concordance.table
        self.grammars = grammars_for(table, list(dict.fromkeys([table.pivot, *languages])))
        self.texts = read_texts(concordance, self.grammars)
        self.source = self.texts[languages[0]]
        self._spotter = Spotter(self.source, keep_code)

    def into(self, language: str, min_count: int) -> list[Translated]:
        target = self.texts[language]
        variants = variants_of(self.source, target, self._spotter.sightings(target), min_count)
        return translated_terms(self.source.grammar, target.grammar, variants)

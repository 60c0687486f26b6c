"""The tagged rows of a table's corpus, and searching them."""

from spacy_polysynset.concordance.concordance import Concordance
from spacy_polysynset.concordance.rows import Example
from spacy_polysynset.concordance.search import Concordancer

__all__ = ["Concordance", "Concordancer", "Example"]

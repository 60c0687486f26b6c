"""Which of a table's languages a text is in."""

from spacy_polysynset.table.lexicon import UNKNOWN_ID
from spacy_polysynset.table.table import Table

_WORDS = 100


def familiarity(table: Table, text: str) -> dict[str, float]:
    """Rate the start of a text in each language. Prose in that language gets about 1.

    Every corpus quotes other languages, so a word counts for up to 1 by how often the table has
    seen it, and a function word for 1 more.
    """
    chunks, ratings = text.split(maxsplit=_WORDS)[:_WORDS], {}
    for language in table.languages:
        part = table.part(language)
        words = [word for word in map(part.lexicon.word_id, chunks) if word > UNKNOWN_ID]
        uses = part.uses[part.lexicon.lemma_of[words]]
        total = ((uses + 1) / (uses + 5)).sum() + (~part.lexicon.is_content[words]).sum()
        ratings[language] = float(total) / max(len(chunks), 1)
    return ratings

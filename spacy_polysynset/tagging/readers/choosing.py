"""Which reader a pipe's settings ask for."""

from pathlib import Path

from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.tagging.readers.linear import LinearReader
from spacy_polysynset.tagging.readers.protocol import Reader


def choose_reader(part: LanguagePart, context: bool, encoder: bool | str | Path) -> Reader:
    if not (context and encoder):
        return LinearReader(part, context)
    from spacy_polysynset.tagging.readers.encoder import encoder_reader

    return encoder_reader(part, None if encoder is True else str(encoder))

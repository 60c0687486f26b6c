"""The units of input: a line of text, a CoNLL-U sentence, or a row of a parallel corpus."""

from dataclasses import dataclass

from spacy_polysynset.corpus.formats.conllu import Sentence

Side = str | Sentence


@dataclass(slots=True)
class Passage:
    """What becomes one record."""

    sides: dict[str, Side]
    file: str
    line: int
    is_parallel: bool = False

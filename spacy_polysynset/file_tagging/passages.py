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
    # Unique in a run, as a line's number is not.
    name: str = ""

    def sentence_id(self, language: str) -> str:
        return f"{self.name}-{language}" if self.is_parallel else self.name

"""The units of input: a line of text, a CoNLL-U sentence, or a row of a parallel corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from spacy_polysynset.corpus.formats.conllu import MAX_SENTENCE_LINES
from spacy_polysynset.errors import CorpusError

ID, FORM, LEMMA, UPOS, MISC = 0, 1, 2, 3, 9


@dataclass(slots=True)
class Sentence:
    """A CoNLL-U sentence, kept whole so that it can be written back."""

    comments: list[str]
    rows: list[list[str]]

    def __len__(self) -> int:
        return sum(len(row[FORM]) + 1 for row in self.rows)

    def surface(self) -> Iterator[tuple[list[str], bool]]:
        """Yield each word seen in the text (do + n't, but "du" whole), and if a space follows."""
        rows = (row for row in self.rows if "." not in row[ID])
        for row in rows:
            first, _, last = row[ID].partition("-")
            size = int(last) - int(first) + 1 if last.isdecimal() and first.isdecimal() else 0
            parts = [part for _, part in zip(range(size), rows, strict=False)]
            if "".join(part[FORM] for part in parts) != row[FORM]:
                parts = [row]
            for part in parts:
                yield part, part is parts[-1] and "SpaceAfter=No" not in row[MISC]


Side = str | Sentence


@dataclass(slots=True)
class Passage:
    """What becomes one record."""

    sides: dict[str, Side]
    file: str
    line: int
    is_parallel: bool = False


def conllu_sentences(lines: Iterable[str], file: str) -> Iterator[tuple[int, Sentence]]:
    """Yield each sentence with the number of its first line."""
    sentence, start = Sentence([], []), 0
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            if sentence.rows:
                yield start, sentence
                sentence, start = Sentence([], []), 0
            continue
        start = start or number
        if number - start > MAX_SENTENCE_LINES:
            raise CorpusError(f"{file}:{start}: a sentence has over {MAX_SENTENCE_LINES:,} lines.")
        if line[0] == "#":
            sentence.comments.append(line)
            continue
        row = line.rstrip().split("\t")
        if len(row) != MISC + 1 or not row[ID][:1].isdecimal() or not row[FORM]:
            raise CorpusError(f"{file}:{number}: expected CoNLL-U's ten tab-separated columns.")
        if row[ID] == "1" and sentence.rows and sentence.rows[-1][ID].isdecimal():
            raise CorpusError(f"{file}:{number}: a blank line is missing before this sentence.")
        sentence.rows.append(row)

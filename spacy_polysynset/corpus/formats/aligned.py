"""Line-aligned files: one file per language, one sentence a line."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import EMPTY_SIDE, NO_TRANSLATION, Corpus, Row
from spacy_polysynset.errors import CorpusError


def read_aligned(name: str, sides: dict[str, InputFile], options: ReadOptions) -> Corpus:
    """Read the files in `sides`, whose nth lines translate each other."""
    languages, files = list(sides), list(sides.values())

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin, own = str(files[0]), {language: str(file) for language, file in sides.items()}
        streams = [map(str.strip, read_lines(file, options.encoding)) for file in files]
        numbered = enumerate(zip_longest(*streams), 1)
        for number, lines in numbered:
            if all(lines):
                yield Row(dict(zip(languages, lines, strict=False)), origin, number, files=own)
                continue
            if None in lines:
                # Blank lines at the end of a file shift nothing.
                short = files[lines.index(None)]
                for extra, rest in chain([(number, lines)], numbered):
                    for file in (file for file, line in zip(files, rest, strict=True) if line):
                        raise CorpusError(
                            f"{file}:{extra}: this line has no partner, as {short} has only "
                            f"{number - 1:,} lines. The files must have equal line counts."
                        )
                return
            texts = {k: line for k, line in zip(languages, lines, strict=True) if line}
            if len(texts) > 1:
                skipped[EMPTY_SIDE] += len(lines) - len(texts)
                yield Row(texts, origin, number, files=own)
            else:
                skipped[NO_TRANSLATION] += 1

    return Corpus(name, [file.path for file in files], languages, read)

"""Line-aligned files: one file per language, one sentence a line."""

from collections import Counter
from collections.abc import Iterator

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.parallel_lines import Advice, parallel_lines
from spacy_polysynset.corpus.rows import EMPTY_SIDE, NO_TRANSLATION, Corpus, Row

_ADVICE = Advice(
    "Mend the files, or align their sentences with --documents", "--input-format lines"
)


def read_aligned(name: str, sides: dict[str, InputFile], options: ReadOptions) -> Corpus:
    """Read the files in `sides`, whose nth lines translate each other."""
    languages, files = list(sides), list(sides.values())

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin, own = str(files[0]), {language: str(file) for language, file in sides.items()}
        side_by_side = parallel_lines(files, options.encoding, _ADVICE, options.format != "lines")
        for number, lines in enumerate(side_by_side, 1):
            if all(lines):
                yield Row(dict(zip(languages, lines, strict=False)), origin, number, files=own)
                continue
            texts = {k: line for k, line in zip(languages, lines, strict=True) if line}
            if len(texts) > 1:
                skipped[EMPTY_SIDE] += len(lines) - len(texts)
                yield Row(texts, origin, number, files=own)
            else:
                skipped[NO_TRANSLATION] += 1

    return Corpus(name, [file.path for file in files], languages, read)

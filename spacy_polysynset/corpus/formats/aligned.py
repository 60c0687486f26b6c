"""Line-aligned files: one file per language, one sentence a line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from spacy_polysynset.corpus.formats.steps import BORNE_LINES, first_out_of_step
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import EMPTY_SIDE, NO_TRANSLATION, Corpus, Row
from spacy_polysynset.errors import CorpusError

_BLOCK_LINES = 8192
_ADVICE = "Mend the files, or align their sentences with --documents"


def read_aligned(name: str, sides: dict[str, InputFile], options: ReadOptions) -> Corpus:
    """Read the files in `sides`, whose nth lines translate each other."""
    languages, files = list(sides), list(sides.values())

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin, own = str(files[0]), {language: str(file) for language, file in sides.items()}
        for number, lines in enumerate(chain.from_iterable(_blocks(files, options)), 1):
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


def _blocks(files: list[InputFile], options: ReadOptions) -> Iterator[Iterator[tuple[str, ...]]]:
    """Yield the files' lines side by side, each block once it has been checked."""
    streams = [map(str.strip, read_lines(file, options.encoding)) for file in files]
    seen: list[list[str]] = [[] for _ in files]
    count, size = 0, _BLOCK_LINES
    while size == _BLOCK_LINES:
        blocks = [list(islice(stream, _BLOCK_LINES)) for stream in streams]
        size = min(map(len, blocks))
        count += size
        # With the end of the last block, as a stretch may span both.
        seen = [old[-BORNE_LINES:] + new[:size] for old, new in zip(seen, blocks, strict=True)]
        if size < _BLOCK_LINES:
            short = [len(block) for block in blocks].index(size)
            rests = [chain(new[size:], rest) for new, rest in zip(blocks, streams, strict=True)]
            _check_counts(files, short, rests, seen, count)
        if options.format != "lines":
            _check_steps(files, seen, count, ends=size < _BLOCK_LINES)
        yield zip(*blocks, strict=False)


def _check_counts(
    files: list[InputFile],
    short: int,
    rests: Sequence[Iterator[str]],
    seen: list[list[str]],
    count: int,
) -> None:
    for file, rest, own in zip(files, rests, seen, strict=True):
        # Blank lines at the end of a file shift nothing.
        extra = (number for number, line in enumerate(rest, 1) if line)
        if first := next(extra, 0):
            place = first_out_of_step(seen[short], own, True, count, max(extra, default=first))
            start = "" if place is None else f" {_from_line(place, own, count)}."
            raise CorpusError(
                f"{file}:{count + first}: this line has no partner, as {files[short]} has only "
                f"{count:,} lines.{start} {_ADVICE}."
            )


def _check_steps(files: list[InputFile], seen: list[list[str]], count: int, ends: bool) -> None:
    for file, own in zip(files[1:], seen[1:], strict=True):
        if (place := first_out_of_step(seen[0], own, ends, count)) is not None:
            raise CorpusError(
                f"{files[0]} and {file}: {_from_line(place, own, count)}. {_ADVICE}. "
                "To read them as they are, give --input-format lines."
            )


def _from_line(place: int, seen: list[str], count: int) -> str:
    return f"The lines are out of step from about line {count - len(seen) + place + 1:,}"

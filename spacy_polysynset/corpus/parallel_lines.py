"""The lines of several files side by side, refused where they stop translating each other."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.steps import BORNE_LINES, first_out_of_step
from spacy_polysynset.errors import CorpusError

_BLOCK_LINES = 8192

Files = Sequence[Path | InputFile]


class Advice(NamedTuple):
    """What a command's user can do about files that are out of step."""

    mending: str
    # The option that skips the check.
    option: str


def parallel_lines(
    files: Files, encoding: str | None, advice: Advice, check_steps: bool
) -> Iterator[tuple[str, ...]]:
    """Yield each file's nth line, stripped. Without `check_steps`, only their counts must agree."""
    return chain.from_iterable(_blocks(files, encoding, advice, check_steps))


def _blocks(
    files: Files, encoding: str | None, advice: Advice, check_steps: bool
) -> Iterator[Iterator[tuple[str, ...]]]:
    """Yield each block once it has been checked."""
    streams = [map(str.strip, read_lines(file, encoding)) for file in files]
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
            _check_counts(files, short, rests, seen, count, advice)
        if check_steps:
            _check_steps(files, seen, count, size < _BLOCK_LINES, advice)
        yield zip(*blocks, strict=False)


def _check_counts(
    files: Files,
    short: int,
    rests: Sequence[Iterator[str]],
    seen: list[list[str]],
    count: int,
    advice: Advice,
) -> None:
    for file, rest, own in zip(files, rests, seen, strict=True):
        # Blank lines at the end of a file shift nothing.
        extra = (number for number, line in enumerate(rest, 1) if line)
        if first := next(extra, 0):
            place = first_out_of_step(seen[short], own, True, count, max(extra, default=first))
            start = "" if place is None else f" {_from_line(place, own, count)}."
            raise CorpusError(
                f"{file}:{count + first}: this line has no partner, as {files[short]} has only "
                f"{count:,} lines.{start} {advice.mending}."
            )


def _check_steps(
    files: Files, seen: list[list[str]], count: int, ends: bool, advice: Advice
) -> None:
    for file, own in zip(files[1:], seen[1:], strict=True):
        if (place := first_out_of_step(seen[0], own, ends, count)) is not None:
            raise CorpusError(
                f"{files[0]} and {file}: {_from_line(place, own, count)}. {advice.mending}. "
                f"To read them as they are, give {advice.option}."
            )


def _from_line(place: int, seen: list[str], count: int) -> str:
    return f"The lines are out of step from about line {count - len(seen) + place + 1:,}"

"""`polysynset align`: word links between two line-aligned files."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_polysynset._shared.overwriting import check_output
from spacy_polysynset._shared.progress import stderr, track
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.cli import options
from spacy_polysynset.errors import CorpusError, PolysynsetError

if TYPE_CHECKING:
    from spacy_polysynset.align import Aligner
    from spacy_polysynset.align.parallel_files import LineTokenizer, ParallelFiles


def align(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="One sentence per line.")],
    target: Annotated[Path, typer.Argument(metavar="TARGET", help="Their translations.")],
    pretokenized: Annotated[
        bool, typer.Option("--pretokenized", help="Split at whitespace, not with spaCy.")
    ] = False,
    langs: Annotated[
        str | None, typer.Option(metavar="en,de", help="The languages, if the names do not tell.")
    ] = None,
    tokens: Annotated[
        bool, typer.Option("--tokens", help="Print both sides' tokens too, in columns.")
    ] = False,
    scores: Annotated[
        bool, typer.Option("--scores", help="Add each link's confidence: 0-1:0.98.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the trained aligner in this file.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use a saved aligner, and train nothing.")
    ] = None,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, one per core.")] = None,
    max_length: Annotated[
        int, typer.Option(min=1, help="Sentences with more tokens get no links.")
    ] = 250,
    encoding: options.Encoding = None,
    unchecked: Annotated[
        bool, typer.Option("--unchecked", help="Align lines even if they seem out of step.")
    ] = False,
) -> None:
    """Link each word to its translation.

    Prints one line per input line, in Pharaoh format: 0-2 links the first source token to the
    third target token. Tokens are spaCy's unless --pretokenized; --tokens shows them.
    """
    from spacy_polysynset._shared.workers import available_cores
    from spacy_polysynset.align.aligner import Aligner, check_replaceable
    from spacy_polysynset.align.bitext import MAX_LENGTH
    from spacy_polysynset.align.parallel_files import ParallelFiles

    if max_length > MAX_LENGTH:
        raise PolysynsetError(f"--max-length can be at most {MAX_LENGTH}.")
    if save and model:
        raise PolysynsetError("--model trains nothing for --save to keep. Give only one of them.")
    if save:
        check_replaceable(save)
        check_output(save, [source, target])
    paths, threads = (source, target), threads or available_cores()
    aligner = Aligner.load(model) if model else None
    languages = _languages(paths, langs, aligner.languages if aligner else ())
    tokenizers = _tokenizers(paths, languages, pretokenized)
    with tempfile.TemporaryDirectory(prefix="polysynset-") as folder:
        text = ParallelFiles(paths, tokenizers, Path(folder), max_length, encoding, not unchecked)
        aligned = text.lines - text.skipped.total()
        if not aligner:
            if not aligned:
                faults = "".join(f"; {count:,} with {why}" for why, count in text.skipped.items())
                raise CorpusError(f"{source} and {target} have no lines to learn from{faults}.")
            aligner = Aligner.train(text.words[0], text.words[1], text, threads=threads)
        if save:
            replace(aligner, languages=languages).save(save)
        _print_links(aligner, text, threads, tokens, scores)
    stderr.print(f"Aligned {aligned:,} of {text.lines:,} lines.")
    for reason, count in text.skipped.items():
        stderr.print(f"  no links, {reason}: {count:,}")


def _languages(
    paths: tuple[Path, Path], langs: str | None, saved: tuple[str, ...]
) -> tuple[str, ...]:
    """Both languages, from the option, the files' names or the model; otherwise neither."""
    from spacy_polysynset.corpus.languages import language_of_file, require_language

    if langs is not None:
        found = [require_language(name, "--langs") for name in langs.split(",")]
        if len(found) != 2:
            raise CorpusError("--langs takes the source's language and the target's: en,de.")
    else:
        found = list(filter(None, map(language_of_file, paths)))
    if len(found) < 2:
        return saved
    if saved and list(map(base_language, found)) != list(map(base_language, saved)):
        raise CorpusError(
            f"The aligner was trained for {' to '.join(saved)}, but {paths[0]} and {paths[1]} "
            f"are {' to '.join(found)}. Check their order, or give --langs."
        )
    return tuple(found)


def _tokenizers(
    paths: tuple[Path, Path], languages: tuple[str, ...], pretokenized: bool
) -> "list[LineTokenizer]":
    from spacy_polysynset.align.parallel_files import SpaceTokenizer

    if pretokenized:
        return [SpaceTokenizer(), SpaceTokenizer()]
    if not languages:
        raise CorpusError(
            f"The names {paths[0]} and {paths[1]} do not tell both languages. "
            "Give --langs, such as en,de, or --pretokenized to split at spaces."
        )
    from spacy_polysynset.corpus.tokens import Tokenizer

    return [Tokenizer(language) for language in languages]


def _print_links(
    aligner: "Aligner", text: "ParallelFiles", threads: int, tokens: bool, scores: bool
) -> None:
    from spacy_polysynset.align.pharaoh import pharaoh_lines, token_lines

    shards = range(len(text))
    # A bar would be drawn over the lines.
    for index in shards if sys.stdout.isatty() else track(shards, "Aligning"):
        links = aligner.align(text.words[0], text.words[1], text[index], threads=threads).best()
        columns = list(map(token_lines, text.words, text.tokens(index))) if tokens else []
        rows = map("\t".join, zip(*columns, pharaoh_lines(links, scores), strict=True))
        sys.stdout.buffer.write(("\n".join(rows) + "\n").encode(errors="backslashreplace"))
    sys.stdout.flush()

"""Word aligners' files: `source ||| target` lines, and GIZA++'s A3.final with its links."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from spacy_polysynset.corpus.formats.sides import side_languages
from spacy_polysynset.corpus.given_links import split_at_ascii_spaces
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import first_lines, read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import NO_TRANSLATION, Corpus, Row
from spacy_polysynset.errors import CorpusError

_GIZA_WORD = re.compile(r"([^ ]+) +\(\{((?: +\d{1,9})*) +\}\) *")


def read_bitext(file: InputFile, options: ReadOptions) -> Corpus:
    """Read a file with ||| between the sides of each line."""
    sample = [line.split("|||") for line in first_lines(file, options.encoding, 200)]
    columns = side_languages(file, sample, options)
    languages = [language for language in columns if language != "-"]

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for number, line in enumerate(read_lines(file, options.encoding), 1):
            sides = line.split("|||")
            if len(sides) != len(columns) and line.strip():
                raise CorpusError(
                    f"{file}:{number}: expected {len(columns)} sides with ||| between them, found "
                    f"{len(sides)}. --langs names every side in order, with - for one to leave out."
                )
            texts = {
                language: text
                for language, side in zip(columns, sides, strict=False)
                if (text := side.strip()) and language != "-"
            }
            if len(texts) > 1:
                yield Row(texts, origin, number)
            else:
                skipped[NO_TRANSLATION] += 1

    return Corpus(file.stem, [file.path], languages, read)


def read_giza(file: InputFile, options: ReadOptions) -> Corpus:
    """Read GIZA++'s output. The source, which comes first, is the line that carries the links."""
    sample = [
        (" ".join(source), " ".join(target))
        for _, source, target, _ in islice(_giza_pairs(file, options), 200)
    ]
    languages = side_languages(file, sample, options)
    if len(languages) != 2:
        raise CorpusError(f"{file}: GIZA++ files have two languages, but --langs names more.")

    def read(skipped: Counter[str]) -> Iterator[Row]:
        first, second = languages
        for number, source, target, links in _giza_pairs(file, options):
            if source and target:
                tokens = {first: source, second: target}
                texts = {language: " ".join(words) for language, words in tokens.items()}
                yield Row(texts, str(file), number, tokens, links={(first, second): links})
            else:
                skipped[NO_TRANSLATION] += 1

    return Corpus(file.stem.removesuffix(".A3"), [file.path], languages, read)


def _giza_pairs(
    file: InputFile, options: ReadOptions
) -> Iterator[tuple[int, list[str], list[str], list[tuple[int, int]]]]:
    lines = enumerate(read_lines(file, options.encoding), 1)
    for number, header in lines:
        if not header.strip():
            continue
        (_, target_line), (_, source_line) = next(lines, (0, "")), next(lines, (0, ""))
        words, at = [], 0
        while word := _GIZA_WORD.match(source_line, at):
            words.append(word)
            at = word.end()
        if header[0] != "#" or not words or words[0][1] != "NULL" or source_line[at:].strip():
            raise CorpusError(
                f"{file}:{number}: expected GIZA++'s three lines: a # header, a sentence, "
                "and NULL ({ }) with the other sentence."
            )
        target = split_at_ascii_spaces(target_line)
        links = [(i, int(j) - 1) for i, word in enumerate(words[1:]) for j in word[2].split()]
        if not all(0 <= j < len(target) for _, j in links):
            raise CorpusError(
                f"{file}:{number + 2}: a link points outside the {len(target)} words above."
            )
        yield number, [word[1] for word in words[1:]], target, links

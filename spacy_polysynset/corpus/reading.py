"""From the paths that a user gives to corpora."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from spacy_polysynset.corpus.join import join
from spacy_polysynset.corpus.languages import language_of_file, parse_language
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.errors import CorpusError

__all__ = ["Corpus", "read_corpora"]


def read_corpora(paths: Sequence[str | Path], options: ReadOptions | None = None) -> list[Corpus]:
    """Find the corpora in the given files and folders."""
    options = options or ReadOptions()
    wanted = [parse_language(language) for language in options.langs]
    groups: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in map(Path, paths):
        for file in sorted(path.rglob("*.*")) if path.is_dir() else [path]:
            language = language_of_file(file)
            if language and (not wanted or language in wanted):
                stem = re.sub(r"\.[^.]+(\.gz|\.xz)?$", "", file.name)
                groups[file.with_name(stem)][language] = file
            elif not language and file == path:
                raise CorpusError(f"{file}: the name gives no language.")
    families = defaultdict(list)
    for stem, files in groups.items():
        if len(files) > 1:
            name = re.sub(r"\.\w\w-\w\w$", "", stem.name)
            families[stem.parent, name].append(_aligned(name, files))
    return [
        join(name, parts, min(set.intersection(*(set(part.languages) for part in parts))))
        if len(parts) > 1
        else parts[0]
        for (_, name), parts in families.items()
    ]


def _aligned(name: str, files: dict[str, Path]) -> Corpus:
    def read(skipped: Counter[str]) -> Iterator[Row]:
        first = str(next(iter(files.values())))
        for number, lines in enumerate(zip_longest(*map(read_lines, files.values())), 1):
            if None in lines:
                raise CorpusError(f"{first}:{number}: the files have unequal line counts.")
            texts = {
                k: text for k, line in zip(files, lines, strict=True) if (text := line.strip())
            }
            if len(texts) > 1:
                yield Row(texts, first, number)
            else:
                skipped["rows with an empty side"] += 1

    return Corpus(name, list(files.values()), list(files), read)

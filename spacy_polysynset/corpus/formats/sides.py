"""The languages of a file that does not label its sides."""

import re
from collections.abc import Sequence

from spacy_polysynset._shared.pipelines import language_class
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import (
    guess_language,
    language_of_file,
    language_of_folder,
    split_pair,
)
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import UnknownLayoutError


def side_languages(
    file: InputFile, sample: Sequence[Sequence[str]], options: ReadOptions
) -> list[str]:
    """Return the languages of the sides in order, from the options or from a name like x.de-en.

    A name does not give the order: in files called de-en, either language may come first.
    So the order is taken from the stop words in `sample`, where these leave no doubt.
    """
    pair = split_pair(file.path.name)[0]
    if pair and len(options.langs) != 2 and "-" not in options.langs:
        words = [
            re.findall(r"\w+", " ".join(row[side] for row in sample if len(row) > 1).lower())
            for side in (0, 1)
        ]
        (a, b), (c, d) = ([_stop_words(side, k) for k in pair] for side in words)
        if max(a + d, b + c) >= 2 * min(a + d, b + c) + 5:
            return pair if a + d > b + c else pair[::-1]
    if not options.langs:
        raise UnknownLayoutError(
            f"{file}: the file does not name its languages. Give them in order: --langs en,de."
        )
    # Each of deu.txt and fra.txt pairs the first language with its own.
    own = guess_language(file.stem.rpartition(".")[2])
    if own and not pair and "-" not in options.langs:
        named = [
            language for language in options.langs if base_language(language) == base_language(own)
        ]
        if not named:
            raise UnknownLayoutError(f"{file}: the name says {own}, but --langs does not list it.")
        if options.langs[0] not in named:
            return [options.langs[0], own if len(named) > 1 else named[0]]
    return list(options.langs)


def target_language(file: InputFile, source: str, options: ReadOptions) -> str:
    """Return the language of a file of translations from `source`, by its path or the options."""
    for candidates in (
        split_pair(file.path.name)[0],
        [language_of_file(file.path)],
        [language_of_folder(file.path)],
        options.langs,
    ):
        others = [language for language in candidates if language and language != source]
        if len(others) == 1:
            return others[0]
    raise UnknownLayoutError(
        f"{file}: the file does not name its target language. Give both: --langs {source},LANGUAGE."
    )


def _stop_words(words: list[str], language: str) -> int:
    stop_words = language_class(language).Defaults.stop_words
    return sum(word in stop_words for word in words)

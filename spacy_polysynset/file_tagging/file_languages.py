"""The language of a file of text. "news.de" is German, but "notes_it.txt" need not be Italian."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import (
    language_of_file,
    language_of_folder,
    parse_language,
    split_name,
)
from spacy_polysynset.errors import CorpusError, TableError
from spacy_polysynset.file_tagging.streams import Stream
from spacy_polysynset.table import Table
from spacy_polysynset.table.familiarity import familiarity

# As Universal Dependencies names them: fr_gsd-ud-test.conllu.
_TREEBANK = re.compile(r"([a-z]{2,3})_[\w-]+\.conllu\b")
# A text bears a name out if that language's familiarity is this near to the best.
_NEAR = 0.9
# A text is plainly in one language if it is this familiar there, and that much less in any other.
_FAMILIAR, _RUNNER_UP = 0.7, 0.8


class FileLanguages:
    """Text is in `default` unless its file's name says otherwise beyond doubt."""

    def __init__(self, table: Table, default: str) -> None:
        self._table = table
        self._default = default

    def in_table(self, language: str) -> str | None:
        with suppress(TableError):
            return self._table.part(language).language
        return None

    def are_several(self, files: Sequence[InputFile], sample: Callable[[InputFile], str]) -> bool:
        """Whether files are named for several languages, and so translate each other."""
        hints = {file: hint for file in files if (hint := _hint(file))}
        if len(set(hints.values())) < 2:
            return False
        stems = {_stem(file) for file, hint in hints.items() if self._is_default(hint)}
        standing = {
            hint
            for file, hint in hints.items()
            if _stem(file) in stems
            or self._is_unmistakable(file, hint)
            or not self._is_plainly_default(familiarity(self._table, sample(file)))
        }
        return len(standing) > 1

    def of(self, file: InputFile, sample: Callable[[], str]) -> str:
        """Return a file's language. Where its name is doubtful, the start of its text decides."""
        hint = _hint(file)
        named = hint and self.in_table(hint)
        # Extensions such as .srt are also codes of rare languages.
        if not hint or self._is_default(hint) or (not named and len(base_language(hint)) > 2):
            return self._default
        if self._is_unmistakable(file, hint):
            return hint
        text = sample()
        ratings = familiarity(self._table, text)
        if not text.strip() or self._is_plainly_default(ratings):
            return self._default
        least = max(
            _NEAR * max(ratings.values()), ratings.get(self.in_table(self._default) or "", 0)
        )
        if named and ratings[named] >= least:
            return named
        doubt = "its text does not" if named else f"the table has only {', '.join(ratings)}"
        raise CorpusError(
            f"{file}: the name suggests '{hint}', but {doubt}. Give its language with --lang."
        )

    def _is_default(self, language: str) -> bool:
        return (self.in_table(language) or language) == self.in_table(self._default)

    def _is_unmistakable(self, file: InputFile, hint: str) -> bool:
        treebank = _TREEBANK.match(file.path.name)
        codes = [*file.path.name.split(".")[1:], *(treebank.groups() if treebank else ())]
        return bool(self.in_table(hint)) and hint in map(parse_language, codes)

    def _is_plainly_default(self, ratings: dict[str, float]) -> bool:
        best, *others = sorted(ratings, key=ratings.__getitem__, reverse=True)
        is_ahead = all(ratings[other] < _RUNNER_UP * ratings[best] for other in others)
        return self._is_default(best) and ratings[best] >= _FAMILIAR and is_ahead


def _hint(file: InputFile) -> str | None:
    if isinstance(file, Stream):
        return None
    return language_of_file(file.path) or language_of_folder(file.path)


def _stem(file: InputFile) -> str:
    return split_name(file.path.name)[1]

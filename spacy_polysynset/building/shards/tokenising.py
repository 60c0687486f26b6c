"""Tokenising each language of a stream of rows, on several cores where that pays."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from functools import cache
from itertools import cycle
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.pipelines import is_customised, tokenising_class
from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset._shared.subprocesses import process_pool
from spacy_polysynset.building.shards.private import mark_private
from spacy_polysynset.building.shards.repeats import SentenceHasher
from spacy_polysynset.corpus.rows import Row
from spacy_polysynset.corpus.tokens import Tokenizer

# No token is this long on average, so longer texts are skipped without being tokenised.
_MAX_CHARACTERS_PER_TOKEN = 40
# This process goes on for so many batches while another starts, or falls behind.
_BATCHES_AHEAD = 4


class Tokenised(NamedTuple):
    """One language of some rows. Sentences that are too long are counted, and left empty."""

    sentences: Ragged
    # Per token.
    spaces: np.ndarray
    is_private: np.ndarray
    hashes: np.ndarray
    too_long: int
    new_forms: list[str]
    # spaCy's, with a language's first rows: loading them may take another process seconds.
    stop_words: list[str]


class _Tokenizers:
    def __init__(self, max_length: int) -> None:
        self._max_length = max_length
        self._by_language: dict[str, tuple[Tokenizer, SentenceHasher]] = {}

    def __call__(self, language: str, texts: list[str]) -> Tokenised:
        stop_words = []
        if language not in self._by_language:
            self._by_language[language] = Tokenizer(language), SentenceHasher()
            stop_words = sorted(tokenising_class(language).Defaults.stop_words)
        tokenizer, hasher = self._by_language[language]
        known, limit = len(tokenizer.forms), self._max_length * _MAX_CHARACTERS_PER_TOKEN
        sentences, spaces = tokenizer.tokenise(text if len(text) <= limit else "" for text in texts)
        too_long = sentences.lengths > self._max_length
        count = int(too_long.sum()) + sum(len(text) > limit for text in texts)
        keep = (~too_long).repeat(sentences.lengths)
        sentences = Ragged(sentences.values[keep], offsets_of(sentences.lengths * ~too_long))
        hashes = hasher(sentences, tokenizer.forms)
        is_private = mark_private(texts, sentences, spaces[keep], tokenizer.forms)
        return Tokenised(
            sentences, spaces[keep], is_private, hashes, count, tokenizer.forms[known:], stop_words
        )


# Only a second process calls this, and it lasts for one build.
_its_tokenizers = cache(_Tokenizers)


def _tokenise_elsewhere(max_length: int, language: str, texts: list[str]) -> Tokenised:
    return _its_tokenizers(max_length)(language, texts)


class RowTokenizer(ExitStack):
    """Tokenisers hold the GIL and learn as they go, so each language stays with one process."""

    def __init__(self, max_length: int, processes: int) -> None:
        super().__init__()
        # Per language: every token so far, as written.
        self.forms: dict[str, list[str]] = defaultdict(list)
        self.stop_words: dict[str, list[str]] = defaultdict(list)
        self._max_length = max_length
        self._here = _Tokenizers(max_length)
        # Process 0 is this one.
        self._turns = cycle(range(processes))
        self._process_of: dict[str, int] = {}
        self._others: dict[int, Executor] = {}

    def tokenise(
        self, batches: Iterable[list[Row]], languages: list[str], is_large: bool
    ) -> Iterator[tuple[list[Row], dict[str, Tokenised]]]:
        """Yield each batch with its texts. Only a large input is worth starting a process for."""
        for language in languages:
            if language not in self._process_of:
                may_leave = is_large and not is_customised(language)
                self._process_of[language] = next(self._turns) if may_leave else 0
        elsewhere_first = sorted(languages, key=lambda language: not self._process_of[language])
        waiting: deque[tuple[list[Row], dict[str, Callable[[], Tokenised]]]] = deque()
        for rows in batches:
            jobs = {language: self._start(rows, language) for language in elsewhere_first}
            waiting.append((rows, {language: jobs[language] for language in languages}))
            if len(waiting) > _BATCHES_AHEAD * bool(self._others):
                yield self._finish(*waiting.popleft())
        while waiting:
            yield self._finish(*waiting.popleft())

    def _start(self, rows: list[Row], language: str) -> Callable[[], Tokenised]:
        texts = [
            " ".join(row.tokens[language])
            if language in row.tokens
            else row.texts.get(language, "")
            for row in rows
        ]
        number = self._process_of[language]
        if not number:
            text = self._here(language, texts)
            return lambda: text
        if number not in self._others:
            self._others[number] = self.enter_context(process_pool(1, "--threads"))
        arguments = self._max_length, language, texts
        return self._others[number].submit(_tokenise_elsewhere, *arguments).result

    def _finish(
        self, rows: list[Row], jobs: dict[str, Callable[[], Tokenised]]
    ) -> tuple[list[Row], dict[str, Tokenised]]:
        texts = {language: job() for language, job in jobs.items()}
        for language, text in texts.items():
            self.forms[language] += text.new_forms
            self.stop_words[language] += text.stop_words
        return rows, texts

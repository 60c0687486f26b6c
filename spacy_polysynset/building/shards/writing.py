"""Streaming rows into shards: the only time that the build looks at text."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset._shared.tally import scramble
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.building.settings import CorpusSettings
from spacy_polysynset.building.shards.repeats import SeenPairs
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, sentence_starts, separated
from spacy_polysynset.building.shards.shown import Wordings, save_shown
from spacy_polysynset.building.shards.tokenising import RowTokenizer, Tokenised
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.corpus.tokens import unescape
from spacy_polysynset.errors import CorpusError

SHARD_ROWS = 20_000
# A smaller corpus is cut in so many parts, of so many rows at least, for threads to share.
_PARTS, _LEAST_ROWS = 4, 3000
# Each language costs a tokeniser and a dictionary, and senses cost the square of their number.
MAX_LANGUAGES = 40
_PRIVATE = "addresses, long numbers, keys and passwords (not words)"


def check_language_count(corpora: Sequence[Corpus]) -> None:
    languages = sorted({language for corpus in corpora for language in corpus.languages})
    if len(languages) > MAX_LANGUAGES:
        raise CorpusError(
            f"{corpora[0].files[0]}: a table has at most {MAX_LANGUAGES} languages, and the input "
            f"has {len(languages)}. Choose among them with --langs: {','.join(languages)}."
        )


def choose_pivot(corpora: Sequence[Corpus], wanted: str | None) -> str:
    """Return the wanted language, else the files' source language, else English, else the first."""
    languages = list(dict.fromkeys(lang for corpus in corpora for lang in corpus.languages))
    declared = [corpus.source_language for corpus in corpora if corpus.source_language]
    for choice in [wanted] if wanted else [*declared, "en", *languages]:
        if choice in languages:
            return choice
        related = [lang for lang in languages if base_language(lang) == base_language(choice)]
        if len(related) == 1:
            return related[0]
    raise CorpusError(f"The pivot '{wanted}' is not among the languages: {', '.join(languages)}.")


def write_shards(
    corpora: Sequence[Corpus], pivot: str, folder: Path, settings: CorpusSettings, processes: int
) -> ShardedCorpus:
    max_length = settings.max_length
    for corpus in corpora:
        rivals = [lang for lang in corpus.languages if base_language(lang) == base_language(pivot)]
        if rivals and pivot not in rivals:
            raise CorpusError(
                f"{corpus.files[0]}: its {rivals[0]} is not the pivot, {pivot}. To read both as "
                f"one language, use --merge-varieties {base_language(pivot)}."
            )
    # Shards of other input may be left from a build that was cut short.
    shutil.rmtree(folder, ignore_errors=True)
    with RowTokenizer(max_length, processes) as texts:
        writer = _ShardWriter(pivot, folder, max_length, texts)
        # A repeated pair stays in the row that has the most languages.
        for corpus in sorted(corpora, key=lambda corpus: -len(corpus.languages)):
            writer.read(corpus, settings.max_rows.get(corpus.name))
    skipped = dict(+writer.skipped)
    if not writer.shards:
        names = ", ".join(str(file) for corpus in corpora for file in corpus.files[:3])
        reasons = "".join(f"; skipped {count} {reason}" for reason, count in skipped.items())
        raise CorpusError(f"{names}: the corpus has no usable sentence pair{reasons}.")
    used = {language for shard in writer.shards for language in shard.languages}
    return ShardedCorpus(
        pivot=pivot,
        forms={lang: texts.forms[lang] for lang in [pivot, *sorted(used - {pivot})]},
        stop_words=dict(texts.stop_words),
        given_lemmas={
            # The commonest lemma of a form comes last, and so wins.
            language: dict(pair for pair, _ in reversed(votes.most_common()))
            for language, votes in writer.lemma_votes.items()
        },
        files=list(writer.files),
        shards=writer.shards,
        skipped=skipped,
    )


class _ShardWriter:
    def __init__(self, pivot: str, folder: Path, max_length: int, texts: RowTokenizer) -> None:
        self.pivot = pivot
        self.folder = folder
        self.max_length = max_length
        self.texts = texts
        self.seen: dict[str, SeenPairs] = defaultdict(SeenPairs)
        self.wordings = Wordings(pivot)
        self.lemma_votes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.files: dict[str, int] = {}
        self.shards: list[Shard] = []
        self.skipped: Counter[str] = Counter()

    def read(self, corpus: Corpus, max_rows: int | None) -> None:
        languages = [self.pivot, *sorted(set(corpus.languages) - {self.pivot})]
        all_rows = iter(corpus.rows())
        rows: Iterator[Row] = islice(all_rows, max_rows)
        first = list(islice(rows, SHARD_ROWS))
        is_large = len(first) * len(languages) >= 2 * SHARD_ROWS
        size = (
            SHARD_ROWS if len(first) == SHARD_ROWS else max(_LEAST_ROWS, -(-len(first) // _PARTS))
        )
        rows = chain(iter(first), rows)
        del first
        batches = map(self._with_pivot, iter(lambda: list(islice(rows, size)), []))
        tokenised = self.texts.tokenise(batches, languages, is_large)
        for batch, sides in track(tokenised, f"Reading {corpus.name}"):
            self._add(batch, sides, corpus)
        self.skipped["rows past corpus.max_rows"] += sum(1 for _ in all_rows)
        self.skipped.update(corpus.skipped)

    def _with_pivot(self, rows: list[Row]) -> list[Row]:
        complete = [row for row in rows if self.pivot in row.texts]
        self.skipped[f"rows without the pivot ({self.pivot})"] += len(rows) - len(complete)
        return complete

    def _add(self, rows: list[Row], sides: dict[str, Tokenised], corpus: Corpus) -> None:
        too_long = sum(side.too_long for side in sides.values())
        self.skipped[f"sentences of over {self.max_length} tokens"] += too_long
        kept, repeated = self._new_pairs(sides)
        is_new_wording = self.wordings.admit(rows, repeated, kept)
        if not kept:
            return
        kept = {self.pivot: np.logical_or.reduce(list(kept.values())), **kept}
        numbers = np.flatnonzero(kept[self.pivot])
        number = len(self.shards)
        shard = Shard(self.folder / f"{number:06}", number, corpus.name, len(numbers), list(kept))
        for language, keep in kept.items():
            sentences, spaces, is_private, *_ = sides[language]
            wanted = keep.repeat(sentences.lengths)
            shard.save(
                f"text.{language}",
                forms=sentences.values[wanted],
                offsets=offsets_of((sentences.lengths * keep)[numbers]),
                spaces=spaces[wanted],
                private=np.flatnonzero(is_private[wanted]),
            )
            marks = separated(sentences, is_private & wanted)
            self.skipped[_PRIVATE] += int((marks[1:] & ~marks[:-1]).sum())
        save_shown(shard, rows, sides, kept[self.pivot], repeated, is_new_wording, self.files)
        self._keep_analyses([rows[number] for number in numbers], shard)
        self.shards.append(shard)

    def _new_pairs(self, sides: dict[str, Tokenised]) -> tuple[dict[str, np.ndarray], ...]:
        """Mark, by language but the pivot, the rows that add a pair and those that repeat one."""
        hashes = {language: side.hashes for language, side in sides.items()}
        lengths = {language: side.sentences.lengths for language, side in sides.items()}
        kept, repeated = {}, {}
        for language in list(sides)[1:]:
            present = (lengths[self.pivot] > 0) & (lengths[language] > 0)
            # Tools fill untranslated segments with the source. A word or two may truly be the same.
            is_copy = present & (hashes[self.pivot] == hashes[language]) & (lengths[language] > 2)
            self.skipped["pairs whose sides are the same text"] += int(is_copy.sum())
            present &= ~is_copy
            is_new = self.seen[language].admit(
                scramble(hashes[self.pivot][present], hashes[language][present])
            )
            self.skipped["repeated sentence pairs"] += int((~is_new).sum())
            repeated[language] = present.copy()
            present[present] = is_new
            repeated[language] &= ~present
            if present.any():
                kept[language] = present
        return kept, repeated

    def _keep_analyses(self, rows: list[Row], shard: Shard) -> None:
        """Keep the lemmas and links that came with the rows."""
        for row in rows:
            for language, lemmas in row.lemmas.items():
                self.lemma_votes[language].update(zip(row.tokens[language], lemmas, strict=True))
        for language in shard.languages[1:]:
            if any(_given_links(row, self.pivot, language) is not None for row in rows):
                self._save_links(rows, shard, language)

    def _save_links(self, rows: list[Row], shard: Shard, language: str) -> None:
        sources, targets = (self._pieces(rows, shard, lang) for lang in (self.pivot, language))
        links = {
            (source, target)
            for row, source_pieces, target_pieces in zip(rows, sources, targets, strict=True)
            if target_pieces
            for i, j in _given_links(row, self.pivot, language) or ()
            for source in source_pieces[i]
            for target in target_pieces[j]
        }
        source, target = np.array(sorted(links), np.int32).reshape(-1, 2).T
        shard.save(f"given.{language}", source=source, target=target)

    def _pieces(self, rows: list[Row], shard: Shard, language: str) -> list[list[range]]:
        """Find, for each token that a row gave, the positions of our tokens that overlap it."""
        forms = self.texts.forms[language]
        sentences = shard.sentences(language)
        pieces = []
        for number, (row, start) in enumerate(zip(rows, sentence_starts(sentences), strict=True)):
            ours = np.cumsum([len(forms[i]) for i in sentences[number]])
            given = row.tokens.get(language, []) if len(ours) else []
            edges = np.cumsum([0, *(len("".join(unescape(token).split())) for token in given)])
            firsts = start + ours.searchsorted(edges[:-1], side="right")
            lasts = start + ours.searchsorted(edges[1:]).clip(max=len(ours) - 1)
            pieces.append([range(a, b + 1) for a, b in zip(firsts, lasts, strict=True)])
        return pieces


def _given_links(row: Row, source: str, target: str) -> list[tuple[int, int]] | None:
    if (target, source) in row.links:
        return [(i, j) for j, i in row.links[target, source]]
    return row.links.get((source, target))

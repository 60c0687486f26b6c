"""Writing a concordance from a build's shards."""

import glob
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset._shared.tally import Tally, pair_keys, rank_within
from spacy_polysynset._shared.words import NUMBER, normalise
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.tags import Tags
from spacy_polysynset.building.shards.links import ShardLinks
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, separated
from spacy_polysynset.building.shards.shown import Shown
from spacy_polysynset.concordance import postings
from spacy_polysynset.concordance.phrases import COMMONEST_TERMS, NEIGHBOUR_BITS
from spacy_polysynset.concordance.postings import Postings
from spacy_polysynset.concordance.rows import Columns, pack_rows
from spacy_polysynset.concordance.storage import SCHEMA, is_concordance, pack
from spacy_polysynset.concordance.vocabulary import NO_TERM, is_punctuation, search_key
from spacy_polysynset.errors import TableError
from spacy_polysynset.table import Table
from spacy_polysynset.table.lexicon import UNKNOWN_ID

# An index is held in memory until it has this many postings.
_SEGMENT_POSTINGS = 2_000_000


class _Words(NamedTuple):
    """A language's words: the table's, then the rare ones that it lacks."""

    # Per form.
    form_words: np.ndarray
    form_terms: np.ndarray
    # The rare words, with their terms.
    rare: dict[str, int]
    # Per word: its number among the corpus's words of its term.
    variants: np.ndarray

    def packed(self, form_counts: np.ndarray) -> bytes:
        """Return the forms' terms, then the arrays of `CorpusWords`."""
        counts = [
            np.bincount(of_form, form_counts, len(self.variants)).astype(np.int64)
            for of_form in (self.form_terms, self.form_words)
        ]
        counts[0][NO_TERM] = counts[1][NO_TERM] = 0
        rare_terms = np.array(list(self.rare.values()), np.int64)
        return pack([self.form_terms, rare_terms, *counts, self.variants])


class _Numbering(NamedTuple):
    """What the index calls one language's forms and members."""

    language: int
    words: _Words
    # See `phrases`.
    commonest: list[int]
    # By unit and synset; see `stored_members`.
    members: Tally


class _ShardIndex(NamedTuple):
    blocks: list[tuple[int, bytes]]
    postings: dict[str, Postings]
    form_counts: dict[str, np.ndarray]
    rows: int
    longest: int


def check_concordance_replaceable(table_folder: Path) -> None:
    path = concordance_path(table_folder)
    if path.exists() and not is_concordance(path):
        raise TableError(
            f"{path} is where the concordance goes, but is something else. Move it, or choose "
            "another output."
        )


@contextmanager
def replacing_concordance(
    table_folder: Path,
    table_content: Callable[[], bytes],
    corpus: ShardedCorpus,
    sides: dict[str, Side],
    members: dict[str, tuple[np.ndarray, np.ndarray]],
    workers: Workers,
) -> Iterator[None]:
    """Write the concordance in full, and put it in place once the block has written the table.

    `table_content` is not called until the end, so it may wait for work that is still going on.
    """
    check_concordance_replaceable(table_folder)
    path = concordance_path(table_folder)
    _remove_leftovers(path)
    with replacing(path) as scratch:
        # It holds the corpus, which may be confidential.
        scratch.touch(0o600)
        try:
            with closing(sqlite3.connect(scratch)) as database:
                _write(database, table_content, corpus, sides, members, workers)
        except sqlite3.OperationalError as error:
            raise TableError(f"{path} could not be written: {error}.") from error
        yield


def remove_concordance(table_folder: Path) -> None:
    """Leave no sentences of an earlier build beside a table that is to have none."""
    path = concordance_path(table_folder)
    _remove_leftovers(path)
    if is_concordance(path):
        path.unlink()


def _remove_leftovers(path: Path) -> None:
    """A build that is killed leaves its scratch file. The table's lock rules out a live one."""
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.{'?' * 8}.partial"):
        leftover.unlink()


def _write(
    database: sqlite3.Connection,
    table_content: Callable[[], bytes],
    corpus: ShardedCorpus,
    sides: dict[str, Side],
    members: dict[str, tuple[np.ndarray, np.ndarray]],
    workers: Workers,
) -> None:
    def put(name: str, value: object) -> None:
        content = value if isinstance(value, bytes) else json.dumps(value).encode()
        database.execute("INSERT INTO entries VALUES (?, ?)", (name, content))

    database.executescript(SCHEMA)
    numberings, counts = {}, {}
    for number, language in enumerate(corpus.languages):
        words = _assign_terms(corpus.forms[language], sides[language])
        commonest = _commonest(corpus.shards_with(language)[0].sentences(language), words)
        own_members = _number_members(*members[language])
        numberings[language] = _Numbering(number, words, commonest, own_members)
        counts[language] = np.zeros(len(words.form_terms), np.int64)
        put(f"{language}/forms", corpus.forms[language])
        put(f"{language}/rare_words", list(words.rare))

    indexes = {name: _IndexWriter(database, name) for name in [*counts, postings.SENSES]}
    first_row = longest = 0
    results = workers.map("Writing the concordance", _index_shard, corpus.shards, numberings)
    for found in results:
        blocks = ((first_row + start, content) for start, content in found.blocks)
        database.executemany("INSERT INTO sentences VALUES (?, ?)", blocks)
        for name, (keys, rows, *details) in found.postings.items():
            indexes[name].add([keys, rows + first_row, *details])
        for name, own in found.form_counts.items():
            counts[name][: len(own)] += own
        first_row, longest = first_row + found.rows, max(longest, found.longest)
    for index in indexes.values():
        index.flush()

    for name, numbering in numberings.items():
        put(f"{name}/terms", numbering.words.packed(counts[name]))
    segments = {name: index.segments for name, index in indexes.items()}
    meta = {"rows": first_row, "longest": longest, "files": corpus.files, "segments": segments}
    meta["commonest"] = {name: numbering.commonest for name, numbering in numberings.items()}
    put("meta", {"fingerprint": Table.from_bytes(table_content()).fingerprint, **meta})
    # This also waits for the disk, so a full one shows before the table is replaced.
    database.commit()


class _IndexWriter:
    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._database, self._name = database, name
        self._runs: list[Postings] = []
        self.segments = 0

    def add(self, run: Postings) -> None:
        self._runs.append(run)
        if sum(len(run[0]) for run in self._runs) >= _SEGMENT_POSTINGS:
            self.flush()

    def flush(self) -> None:
        if self._runs:
            records = ((self._name, self.segments, *block) for block in postings.blocks(self._runs))
            self._database.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", records)
            self._runs, self.segments = [], self.segments + 1


def _assign_terms(forms: list[str], side: Side) -> _Words:
    lexicon, terms = side.lexicon, side.lexicon.lemma_of[side.word_of_form].tolist()
    words, size = [NO_TERM] * len(forms), len(lexicon.words)
    rare_words: dict[str, int] = {}
    rare: dict[str, int] = {}
    for number, form in enumerate(forms):
        key = search_key(form)
        if is_punctuation(key):
            terms[number] = NO_TERM
        elif (word := lexicon.ids.get(key, UNKNOWN_ID)) != UNKNOWN_ID:
            words[number] = word
        else:
            has_lemma = terms[number] > UNKNOWN_ID and normalise(form) != NUMBER
            words[number] = word = rare_words.setdefault(key, size + len(rare))
            terms[number] = rare.setdefault(key, terms[number] if has_lemma else word)
    form_words, form_terms = np.array(words, np.int32), np.array(terms, np.int32)
    used, first = np.unique(form_words, return_index=True)
    variants = np.zeros(size + len(rare), np.int64)
    variants[used] = rank_within(form_terms[first], np.zeros(len(used)))
    return _Words(form_words, form_terms, rare, _narrow(variants))


def _commonest(sample: Ragged, words: _Words) -> list[int]:
    counts = np.bincount(words.form_terms[sample.values])
    terms = np.argsort(-counts, kind="stable")[: COMMONEST_TERMS + 1]
    return terms[terms != NO_TERM][:COMMONEST_TERMS].tolist()


def _number_members(units: np.ndarray, synsets: np.ndarray) -> Tally:
    numbers = rank_within(synsets, np.zeros(len(synsets))) + 1
    return Tally.of(pair_keys(units, synsets), _narrow(numbers))


def _index_shard(shard: Shard, numberings: dict[str, _Numbering]) -> _ShardIndex:
    pivot = _ShardText(shard, shard.languages[0])
    tagged = np.flatnonzero(pivot.tags.synsets)
    synsets, starts = pivot.tags.synsets[tagged], pivot.units.start[tagged]
    anchors = pivot.places[pivot.units.start]
    indexes, sides, form_counts = {}, {}, {}
    every = {name: shown for name in numberings if (shown := Shown.load(shard, name))}
    # Where the shard's own rows are among those that are shown.
    is_own = every[pivot.language].repeat_lengths == 0
    own_rows = np.flatnonzero(is_own)
    members = dict.fromkeys(numberings, np.zeros(len(tagged), np.uint8))
    for language, shown in every.items():
        numbering, columns = numberings[language], _without_sentences(shown)
        if language in shard.languages:
            text = pivot if language == pivot.language else _ShardText(shard, language)
            own = np.flatnonzero(text.tags.synsets)
            partners = own if text is pivot else text.tags.protos.partner[own]
            column = np.zeros(len(anchors), numbering.members.sums.dtype)
            keys = pair_keys(text.units.unit[own], text.tags.synsets[own])
            column[partners] = numbers = numbering.members.get(keys)
            members[language] = column[tagged]
            unit_anchors = np.zeros(len(text.units.unit), np.int32)
            # A word that was linked to a sense, but too seldom to be its member, has no anchor.
            unit_anchors[own] = (anchors[partners] + 1) * ((numbers > 0) | (text is pivot))
            columns = text.added_to(columns, own_rows, unit_anchors, pivot)
        sides[numbering.language] = columns = _with_repeats(columns, shown)
        indexes[language] = _term_postings(columns, numbering)
        form_counts[language] = np.bincount(columns.forms)
    rows = own_rows[pivot.rows[starts]].astype(np.int32)
    senses = [synsets, rows, _narrow(pivot.places[starts]), *members.values()]
    indexes[postings.SENSES] = postings.by_key(senses)
    longest = max(int(side.lengths.max()) for side in sides.values())
    return _ShardIndex(list(pack_rows(sides)), indexes, form_counts, len(is_own), longest)


class _ShardText:
    """One language of a shard, with the row and place of each `separated` position."""

    def __init__(self, shard: Shard, language: str) -> None:
        self.shard, self.language = shard, language
        self.sentences = sentences = shard.sentences(language)
        self.tags = Tags.load(shard, language)
        self.units = self.tags.protos.units
        self.rows = separated(sentences, sentences.owners)
        self.places = separated(sentences, sentences.places)

    def added_to(
        self, columns: Columns, rows: np.ndarray, unit_anchors: np.ndarray, pivot: "_ShardText"
    ) -> Columns:
        sentences = self.sentences
        is_token = separated(sentences, np.ones(len(sentences.values), bool))
        anchors = unit_anchors.repeat(self.units.end - self.units.start)
        verbs, particles = self.shard.load(f"splits.{self.language}", "verbs", "particles")
        anchors[particles] = np.where(anchors[verbs], anchors[verbs], anchors[particles])
        lengths = np.zeros_like(columns.lengths)
        lengths[rows] = sentences.lengths
        columns = columns._replace(
            lengths=lengths,
            forms=sentences.values,
            spaces=self.shard.spaces(self.language).astype(np.uint8),
            anchors=anchors[is_token],
        )
        if self is pivot:
            return columns
        links = ShardLinks.load(self.shard, self.language).grown()
        order = links.source.argsort(kind="stable")
        source, target = links.source[order], links.target[order]
        return columns._replace(
            link_counts=np.bincount(rows[pivot.rows[source]], minlength=len(lengths)),
            pivot_places=pivot.places[source],
            own_places=self.places[target],
        )


def _without_sentences(shown: Shown) -> Columns:
    zeros, none = np.zeros(len(shown.lines), np.int64), np.zeros(0, np.int32)
    return Columns(
        *(zeros, none, none, none, zeros, none, none),
        *(shown.files, shown.lines, shown.written_lengths, shown.written),
    )


def _with_repeats(columns: Columns, shown: Shown) -> Columns:
    """Fill in the sentences that the build left out as repeats. They have no tags or links."""
    if not len(shown.repeat_forms):
        return columns
    places = offsets_of(columns.lengths)[:-1].repeat(shown.repeat_lengths)
    return columns._replace(
        lengths=columns.lengths + shown.repeat_lengths,
        forms=np.insert(columns.forms, places, shown.repeat_forms),
        spaces=np.insert(columns.spaces, places, shown.repeat_spaces),
        anchors=np.insert(columns.anchors, places, 0),
    )


def _term_postings(columns: Columns, numbering: _Numbering) -> Postings:
    words = numbering.words
    is_word = (words.form_terms != NO_TERM)[columns.forms]
    forms = Ragged(columns.forms, offsets_of(columns.lengths)).where(is_word)
    terms, variants = words.form_terms[forms.values], words.variants[words.form_words][forms.values]
    places = _narrow(forms.places)
    codes = np.zeros(len(words.variants), np.uint8)
    codes[numbering.commonest] = np.arange(len(numbering.commonest)) + 1
    own, follows, neighbours = codes[terms], places[1:] > 0, np.zeros(len(terms), np.uint8)
    neighbours[1:] = (own[:-1] * follows) << NEIGHBOUR_BITS
    neighbours[:-1] |= own[1:] * follows
    return postings.by_key([terms, forms.owners, places, neighbours, variants])


def _narrow(numbers: np.ndarray) -> np.ndarray:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))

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
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset._shared.tally import Tally, pair_keys, rank_within
from spacy_polysynset._shared.words import NUMBER, normalise
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.tags import Tags
from spacy_polysynset.building.shards.links import ShardLinks
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, separated
from spacy_polysynset.concordance import postings
from spacy_polysynset.concordance.postings import Postings
from spacy_polysynset.concordance.rows import Columns, pack_rows
from spacy_polysynset.concordance.storage import SCHEMA, is_concordance, pack
from spacy_polysynset.concordance.vocabulary import NO_TERM, is_punctuation, search_key
from spacy_polysynset.errors import TableError
from spacy_polysynset.table import Table
from spacy_polysynset.table.lexicon import UNKNOWN_ID

# An index is held in memory until it has this many postings.
_SEGMENT_POSTINGS = 2_000_000


class _Numbering(NamedTuple):
    """What the index calls one language's forms and members."""

    language: int
    form_terms: np.ndarray
    # By unit and synset; see `stored_members`.
    members: Tally


class _ShardIndex(NamedTuple):
    blocks: list[tuple[int, bytes]]
    postings: dict[str, Postings]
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
    numberings, rare_terms, counts = {}, {}, {}
    for number, language in enumerate(corpus.languages):
        form_terms, rare = _assign_terms(corpus.forms[language], sides[language])
        numberings[language] = _Numbering(number, form_terms, _number_members(*members[language]))
        rare_terms[language] = np.array(list(rare.values()), np.int64)
        counts[language] = np.zeros(len(sides[language].lexicon.words) + len(rare), np.int64)
        put(f"{language}/forms", corpus.forms[language])
        put(f"{language}/rare_words", list(rare))

    indexes = {name: _IndexWriter(database, name) for name in [*counts, postings.SENSES]}
    first_row = longest = 0
    results = workers.map("Writing the concordance", _index_shard, corpus.shards, numberings)
    for shard, found in zip(corpus.shards, results, strict=True):
        blocks = ((first_row + start, content) for start, content in found.blocks)
        database.executemany("INSERT INTO sentences VALUES (?, ?)", blocks)
        for name, (keys, rows, *details) in found.postings.items():
            indexes[name].add([keys, rows + first_row, *details])
            if name in counts:
                counts[name] += np.bincount(keys, minlength=len(counts[name]))
        first_row, longest = first_row + shard.rows, max(longest, found.longest)
    for index in indexes.values():
        index.flush()

    for name, numbering in numberings.items():
        put(f"{name}/terms", pack([numbering.form_terms, rare_terms[name], counts[name]]))
    segments = {name: index.segments for name, index in indexes.items()}
    meta = {"rows": first_row, "longest": longest, "files": corpus.files, "segments": segments}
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


def _assign_terms(forms: list[str], side: Side) -> tuple[np.ndarray, dict[str, int]]:
    """Return each form's term, and the terms of the words that the table lacks."""
    lexicon, terms = side.lexicon, side.lexicon.lemma_of[side.word_of_form].tolist()
    rare: dict[str, int] = {}
    for number, form in enumerate(forms):
        key = search_key(form)
        if is_punctuation(key):
            terms[number] = NO_TERM
        elif lexicon.ids.get(key, UNKNOWN_ID) == UNKNOWN_ID:
            has_lemma = terms[number] > UNKNOWN_ID and normalise(form) != NUMBER
            own = len(lexicon.words) + len(rare)
            terms[number] = rare.setdefault(key, terms[number] if has_lemma else own)
    return np.array(terms, np.int32), rare


def _number_members(units: np.ndarray, synsets: np.ndarray) -> Tally:
    numbers = rank_within(synsets, np.zeros(len(synsets))) + 1
    return Tally.of(pair_keys(units, synsets), _narrow(numbers))


def _index_shard(shard: Shard, numberings: dict[str, _Numbering]) -> _ShardIndex:
    pivot = _ShardText(shard, shard.languages[0])
    tagged = np.flatnonzero(pivot.tags.synsets)
    synsets, starts = pivot.tags.synsets[tagged], pivot.units.start[tagged]
    anchors = pivot.places[pivot.units.start]
    indexes, sides = {}, {}
    members = dict.fromkeys(numberings, np.zeros(len(tagged), np.uint8))
    for language in shard.languages:
        text = pivot if language == pivot.language else _ShardText(shard, language)
        numbering = numberings[language]
        own = np.flatnonzero(text.tags.synsets)
        partners = own if text is pivot else text.tags.protos.partner[own]
        column = np.zeros(len(anchors), numbering.members.sums.dtype)
        keys = pair_keys(text.units.unit[own], text.tags.synsets[own])
        column[partners] = numbering.members.get(keys)
        members[language] = column[tagged]
        unit_anchors = np.zeros(len(text.units.unit), np.int32)
        unit_anchors[own] = anchors[partners] + 1
        sides[numbering.language] = text.columns(unit_anchors, pivot)
        indexes[language] = text.term_postings(numbering.form_terms)
    senses = [synsets, pivot.rows[starts], _narrow(pivot.places[starts]), *members.values()]
    indexes[postings.SENSES] = postings.by_key(senses)
    longest = max(int(side.lengths.max()) for side in sides.values())
    return _ShardIndex(list(pack_rows(sides, *shard.origins())), indexes, longest)


class _ShardText:
    """One language of a shard, with the row and place of each `separated` position."""

    def __init__(self, shard: Shard, language: str) -> None:
        self.shard, self.language = shard, language
        self.sentences = sentences = shard.sentences(language)
        self.tags = Tags.load(shard, language)
        self.units = self.tags.protos.units
        self.rows = separated(sentences, sentences.owners)
        self.places = separated(sentences, _places(sentences))

    def columns(self, unit_anchors: np.ndarray, pivot: "_ShardText") -> Columns:
        sentences = self.sentences
        is_token = separated(sentences, np.ones(len(sentences.values), bool))
        anchors = unit_anchors.repeat(self.units.end - self.units.start)[is_token]
        source = target = np.zeros(0, np.int32)
        if self is not pivot:
            links = ShardLinks.load(self.shard, self.language).grown()
            order = links.source.argsort(kind="stable")
            source, target = links.source[order], links.target[order]
        return Columns(
            lengths=sentences.lengths,
            forms=sentences.values,
            spaces=self.shard.spaces(self.language).astype(np.uint8),
            anchors=anchors,
            link_counts=np.bincount(pivot.rows[source], minlength=len(sentences)),
            pivot_places=pivot.places[source],
            own_places=self.places[target],
        )

    def term_postings(self, form_terms: np.ndarray) -> Postings:
        terms = form_terms[self.sentences.values]
        words = Ragged(terms, self.sentences.offsets).where(terms != NO_TERM)
        return postings.by_key([words.values, words.owners, _narrow(_places(words))])


def _places(lists: Ragged) -> np.ndarray:
    return np.arange(len(lists.values)) - lists.offsets[:-1].repeat(lists.lengths)


def _narrow(numbers: np.ndarray) -> np.ndarray:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))

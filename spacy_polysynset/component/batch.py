"""Between spaCy's docs and the table's arrays."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, pairwise

import numpy as np
from spacy.attrs import IDX, LEMMA, ORTH, POS, SENT_START
from spacy.parts_of_speech import IDS
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span

from spacy_polysynset.component.attributes import Tag, token_columns
from spacy_polysynset.component.spelling import IRREGULAR, Speller
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID
from spacy_polysynset.tagging.tagger import Tagger, Tagging
from spacy_polysynset.tagging.text import AUXILIARY, FUNCTION, NAME, RunningText

# Words to tag at once: enough to spread numpy's overhead, few enough for the processor's cache.
BATCH_WORDS = 4096

_COLUMNS = list(map(int, [ORTH, IDX, LEMMA, POS, SENT_START]))
_FULL_STOP = get_string_id(".")
_WIDTH = len(_COLUMNS)
_EMPTY_ROW = [0] * _WIDTH
_POS_PLACES = np.full(max(IDS.values()) + 1, -1)
_POS_PLACES[[IDS[name] for name in PARTS_OF_SPEECH]] = range(len(PARTS_OF_SPEECH))
_POS_PLACES[[IDS["PROPN"], IDS["AUX"]]] = NAME, AUXILIARY
_POS_PLACES[[IDS[name] for name in ("ADP", "CCONJ", "DET", "PART", "PRON", "SCONJ")]] = FUNCTION
# As in "PEUT", "-", "ÊTRE".
_MAX_JOINED_TOKENS = 7
_JOINERS = tuple("-‐‑'’")


class Batch:
    """Several docs as one text.

    Each token has a row, and each doc has an empty row before and after it. Mostly, row `i` becomes
    word `i` of `text`, and an empty row a boundary. `starts` and `ends` cover the exceptions.
    """

    def __init__(
        self,
        docs: Sequence[Doc | Span],
        speller: Speller,
        keep_text: bool = False,
        numbers: Sequence[int] | None = None,
    ) -> None:
        """The docs' `numbers` match them to their translations. By default they count from 0."""
        # Lists, since on a short doc each call of NumPy would cost more than it saves.
        cells, sizes, self._docs = list[int](), list[int](), list[Doc]()
        for doc in docs:
            cells += _EMPTY_ROW
            cells += token_columns(doc, _COLUMNS).ravel().tolist()
            cells += _EMPTY_ROW
            sizes.append(len(doc) + 2)
            self._docs += [doc.doc] * sizes[-1]
        self._orths, self._characters, lemmas, pos, marks = [
            cells[i::_WIDTH] for i in range(_WIDTH)
        ]
        words = speller.words(self._orths, self._token)
        self.text = RunningText(
            np.fromiter(words, np.int64, len(words)),
            (np.array(numbers) if numbers else np.arange(len(docs))).repeat(sizes),
            speller.cases(self._orths),
            self._lemmas(lemmas, speller) if any(lemmas) else None,
            _POS_PLACES[pos] if any(pos) else None,
        )
        # The rows where a doc starts a sentence with no boundary before it, as after a heading.
        marked = compress(count(), marks)
        self._breaks = {row for row in marked if marks[row] == 1 and words[row - 1] != BOUNDARY_ID}
        self._spaces: set[int] = set()
        self._rows_are_words = IRREGULAR not in words and not self._breaks
        if not self._rows_are_words:
            self._end_sentences(self._respell(speller))
        if keep_text:
            self.text = self.text._replace(written=self._written(words, speller))

    @cached_property
    def starts(self) -> np.ndarray:
        """A unit of the words `i` to `j` tags the rows from `starts[i]` up to `ends[j]`."""
        return np.arange(len(self._orths))

    @cached_property
    def ends(self) -> np.ndarray:
        return self.starts + 1

    def _token(self, row: int) -> str:
        return self._docs[row].vocab.strings[self._orths[row]]

    def _written(self, row_words: list[int], speller: Speller) -> np.ndarray:
        """Return each word's token; or, if that was irregular, the word as it is usually spelt."""
        written = np.full(len(self.text.words), "", object)
        columns = self.text.words.tolist(), self.starts.tolist(), self.ends.tolist()
        for i, (word, start, end) in enumerate(zip(*columns, strict=True)):
            if word == UNKNOWN_ID or word == row_words[start]:
                written[i] = " ".join(map(self._token, range(start, end)))
            else:
                written[i] = speller.lexicon.spelling(word)
        return written

    def _lemmas(self, hashes: list[int], speller: Speller) -> np.ndarray:
        def lemma(row: int) -> str:
            return self._docs[row].vocab.strings[hashes[row]]

        words = np.array(speller.words(hashes, lemma))
        for row in (words == IRREGULAR).nonzero()[0].tolist():
            words[row] = speller.lexicon.word_id(lemma(row))
        return words.clip(UNKNOWN_ID)

    def _end_sentences(self, first_rows: np.ndarray) -> None:
        """Put a boundary at each break that still has none. `first_rows` has one per word."""
        if not self._breaks:
            return
        words, rows = self.text.words, np.array(sorted(self._breaks))
        places, distinct = np.unique(first_rows.searchsorted(rows), return_index=True)
        is_open = (words[places - 1] != BOUNDARY_ID) & (words[places] != BOUNDARY_ID)
        places, rows = places[is_open], rows[distinct][is_open]
        text = self.text.take(np.insert(np.arange(len(words)), places, places))
        self.text = text._replace(words=np.insert(words, places, BOUNDARY_ID))
        self.starts, self.ends = (np.insert(own, places, rows) for own in (self.starts, self.ends))

    def _respell(self, speller: Speller) -> np.ndarray:
        """Divide and join irregular tokens, and return each word's first row.

        Whitespace is left out, so that it parts no phrase.
        """
        words, lemmas = self.text.words, self.text.lemmas
        sizes = np.ones(len(words), np.int64)
        divided, done = {}, 0
        for row in (words == IRREGULAR).nonzero()[0].tolist():
            if row < done:
                continue
            if joined := self._joined(row, done, speller) or self._abbreviated(row, speller):
                start, done, words[start] = joined
                sizes[start + 1 : done], self.ends[start] = 0, done
                continue
            pieces = speller.pieces(self._token(row))
            sizes[row] = len(pieces.words)
            if len(pieces.words) == 1:
                words[row] = pieces.words[0]
            elif pieces.words:
                divided[row] = pieces
            else:
                self._spaces.add(row)
        if lemmas is not None:
            lemmas[(sizes > 1) | (self.ends - self.starts > 1)] = UNKNOWN_ID
        rows = self.starts.repeat(sizes)
        self.text = self.text.take(rows)
        self.starts, self.ends = rows.copy(), self.ends[rows]
        for row, (parts, first, last) in divided.items():
            at = rows.searchsorted(row)
            self.text.words[at : at + len(parts)] = parts
            self.starts[at + first + 1 : at + len(parts)] += 1
            self.ends[at : at + last] -= 1
        return rows

    def _joined(self, row: int, limit: int, speller: Speller) -> tuple[int, int, int] | None:
        """Return the rows and id of a known word that the tokeniser split at `row`."""
        start, end = row, row + 1
        while start > max(limit, row - _MAX_JOINED_TOKENS) and self._is_joined(start):
            start -= 1
        while end < row + _MAX_JOINED_TOKENS and self._is_joined(end):
            end += 1
        for first in range(start, row + 1):
            for last in range(end, max(row, first + 1), -1):
                word = speller.whole_word("".join(map(self._token, range(first, last))))
                if word is not None and self._token(first).strip() and self._is_whole(first, last):
                    return first, last, word
        return None

    def _abbreviated(self, row: int, speller: Speller) -> tuple[int, int, int] | None:
        """Likewise for an abbreviation whose full stop was split off only in capitals: "MR."."""
        if self._orths[row + 1] != _FULL_STOP or row + 1 in self._breaks:
            return None
        token = self._token(row)
        if token.isupper() and self._touches_previous(row + 1) and speller.is_abbreviation(token):
            return row, row + 2, speller.lexicon.word_id(token)
        return None

    def _touches_previous(self, row: int) -> bool:
        return self._characters[row - 1] + len(self._token(row - 1)) == self._characters[row]

    def _is_joined(self, row: int) -> bool:
        """Return whether a hyphen or an elision ties a token to the one before."""
        if not (self._orths[row - 1] and self._orths[row]) or row in self._breaks:
            return False
        return self._touches_previous(row) and (
            self._token(row - 1).endswith(_JOINERS) or self._token(row).startswith(_JOINERS[:3])
        )

    def _is_whole(self, first: int, last: int) -> bool:
        return self._token(first)[0].isalnum() and not self._token(last - 1).endswith(_JOINERS)

    def stretches(self) -> Iterator[tuple[int, RunningText]]:
        """Cut a long text between sentences, to bound memory. Yield each part with its offset.

        Cuts are counted from each doc's own start, so that its tags do not depend on its batch.
        """
        words, docs = self.text.words, self.text.docs
        if len(words) < 2 * BATCH_WORDS:
            yield 0, self.text
            return
        boundaries = (words == BOUNDARY_ID).nonzero()[0]
        firsts = np.flatnonzero(np.diff(docs, prepend=-1, append=-1)).tolist()
        wanted = [
            0,
            *(at for a, b in pairwise(firsts) for at in range(a, b - BATCH_WORDS, BATCH_WORDS)),
        ]
        cuts = boundaries[boundaries.searchsorted(wanted)]
        for start, end in pairwise(sorted({*cuts.tolist(), len(words) - 1})):
            yield start, self.text.take(slice(start, end + 1))

    def tokens_among(self, hashes: set[int]) -> Iterator[tuple[dict, int]]:
        """Yield the user data and the first character of each token that has one of `hashes`."""
        if not hashes.isdisjoint(self._orths):
            for row in compress(count(), map(hashes.__contains__, self._orths)):
                yield self._docs[row].user_data, self._characters[row]

    def tags(self, tagger: Tagger, tagging: Tagging, offset: int) -> Iterator[Tag]:
        """Spread each unit's candidates over its tokens."""
        units, senses = tagging.units, tagging.senses
        pairs = tuple(zip(tagger.ids[senses.options].tolist(), senses.scores.tolist(), strict=True))
        docs, characters = self._docs, self._characters
        starts, ends = units.start, units.end
        if offset or not self._rows_are_words:
            starts, ends = self.starts[starts + offset], self.ends[ends + (offset - 1)]
        for start, end, (first, last), concept in zip(
            starts.tolist(),
            ends.tolist(),
            pairwise(senses.offsets.tolist()),
            zip(*tagger.concepts(tagging), strict=True),
            strict=True,
        ):
            if first < last and start < end:
                store, candidates = docs[start].user_data, pairs[first:last]
                if start + 1 == end:
                    yield store, characters[start], False, candidates, concept
                    continue
                rows = [row for row in range(start, end) if row not in self._spaces]
                for row in rows:
                    yield store, characters[row], row > rows[0], candidates, concept

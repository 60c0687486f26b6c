"""Between spaCy's docs and the table's arrays."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset.component.annotations import Columns, entities, parts_of_speech, to_verbs
from spacy_polysynset.component.attributes import Tags
from spacy_polysynset.component.spelling import IRREGULAR, Speller
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID
from spacy_polysynset.tagging.tagger import Tagger, Tagging
from spacy_polysynset.tagging.text import RunningText

# Words to tag at once: enough to spread numpy's overhead, few enough for the processor's cache.
BATCH_WORDS = 8192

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
        self._docs, columns = docs, Columns.of(docs)
        self._owners, self._orths, self._characters = columns.owners, columns.orths, columns.idx
        words, cases, self._is_partial = speller.spell(self._orths, self._token)
        self.text = RunningText(
            words.copy(), np.array(numbers).take(self._owners) if numbers else self._owners, cases
        )
        if columns.has_annotations:
            self.text = self.text._replace(
                lemmas=self._lemmas(columns.lemmas, speller),
                pos=parts_of_speech(columns),
                entities=entities(columns),
                to_verb=to_verbs(docs, columns),
            )
        # The rows where a doc starts a sentence with no boundary before it, as after a heading.
        marked = (columns.starts_sentence == 1).nonzero()[0]
        self._breaks = set(marked[words.take(marked - 1) != BOUNDARY_ID].tolist())
        self._spaces: list[int] = []
        self._rows_are_words = not (self._breaks or np.count_nonzero(words == IRREGULAR))
        if not self._rows_are_words:
            self._end_sentences(self._respell(speller))
            self._follow_rows()
        if keep_text:
            self.text = self.text._replace(written=self._written(words.tolist(), speller))

    @cached_property
    def starts(self) -> np.ndarray:
        """A unit of the words `i` to `j` tags the rows from `starts[i]` up to `ends[j]`."""
        return np.arange(len(self._orths))

    @cached_property
    def ends(self) -> np.ndarray:
        return self.starts + 1

    def _token(self, row: int) -> str:
        return self._string(self._orths, row)

    def _string(self, hashes: np.ndarray, row: int) -> str:
        return self._docs[self._owners.item(row)].vocab.strings[hashes.item(row) % 2**64]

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

    def _lemmas(self, hashes: np.ndarray, speller: Speller) -> np.ndarray | None:
        if not hashes.any():
            return None
        words = speller.spell(hashes, lambda row: self._string(hashes, row)).words
        for row in (words == IRREGULAR).nonzero()[0].tolist():
            words[row] = speller.lexicon.word_id(self._string(hashes, row))
        return words.clip(UNKNOWN_ID)

    def _follow_rows(self) -> None:
        """Turn what is known of rows into what holds for words, now that the two differ."""
        size, to_verb = len(self.text.words), self.text.to_verb
        if to_verb is not None:
            particles = to_verb.nonzero()[0]
            verbs = self.ends.searchsorted(self.starts[particles] + to_verb[particles], "right")
            to_verb[particles] = verbs - particles
        if lines := [row for row in self._spaces if "\n" in self._token(row)]:
            starts_line = np.zeros(size, bool)
            starts_line[self.starts.searchsorted(lines)] = True
            self.text = self.text._replace(starts_line=starts_line)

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
                self._spaces.append(row)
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
        if self._token(row + 1) != "." or row + 1 in self._breaks:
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

    def tags(self, tagger: Tagger, tagging: Tagging, offset: int) -> Tags:
        """Spread each unit's candidates over its tokens."""
        rows, units, continues = self._tagged_rows(tagging, offset)
        senses, (ilis, ili_scores) = tagging.senses, tagger.concepts(tagging)
        ids, firsts = tagger.ids.take(senses.options), senses.offsets.take(units)
        pairs = tuple(zip(ids.tolist(), senses.scores.tolist(), strict=True))
        bounds = zip(firsts.tolist(), senses.offsets[1:].take(units).tolist(), strict=True)
        return Tags(
            self._owners.take(rows),
            self._characters.take(rows),
            [pairs[first:last] for first, last in bounds],
            ilis.take(units).tolist(),
            ili_scores.take(units).tolist(),
            continues,
            self._is_partial.take(rows),
        )

    def _tagged_rows(self, tagging: Tagging, offset: int) -> tuple[np.ndarray, ...]:
        """Return the rows that get a tag, the unit of each, and whether it continues that."""
        offsets = tagging.senses.offsets
        units = (offsets[1:] > offsets[:-1]).nonzero()[0]
        starts, ends = tagging.units.start.take(units), tagging.units.end.take(units)
        firsts = starts
        if tagging.particles:
            verbs, particles = np.array([*tagging.particles.items()]).T
            own = np.isin(starts, verbs, kind="sort").nonzero()[0]
            particles = particles[verbs.argsort()][np.sort(verbs).searchsorted(starts[own])]
            units = np.concatenate([units, units[own]])
            starts, ends = (
                np.concatenate([starts, particles]),
                np.concatenate([ends, particles + 1]),
            )
            firsts = np.concatenate([firsts, np.minimum(firsts[own], particles)])
            firsts[own] = firsts[len(firsts) - len(own) :]
        if offset or not self._rows_are_words:
            starts, firsts = self.starts[starts + offset], self.starts[firsts + offset]
            ends = np.maximum(self.ends[ends + (offset - 1)], starts)
        rows, which, _ = expand(starts, ends)
        if self._spaces:
            kept = np.isin(rows, self._spaces, invert=True)
            rows, which = rows[kept], which[kept]
        return rows, units.take(which), rows > firsts.take(which)

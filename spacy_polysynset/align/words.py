"""Words as the aligner sees them: a stem, and the letter pairs that reveal names and cognates."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset._shared.tally import find

# Wide vocabularies are cheaper to scan than to sort, unless the text is a few sentences.
_SCAN_RATIO = 20
_STRAIGHT = str.maketrans("‘’“”„‐–—", '\'\'"""---')
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Spellings(NamedTuple):
    """For each word, a hash of its stem and the set of its letter pairs as 2 x 64 bits."""

    stems: np.ndarray
    letter_pairs: np.ndarray


def spell(words: Sequence[str], stem_length: int) -> Spellings:
    """Describe words without regard to case, accents or the style of quotes and dashes."""
    folded = [unicodedata.normalize("NFKD", word).casefold() for word in words]
    letters = np.frombuffer(
        "".join(folded).translate(_STRAIGHT).encode("utf-32-le", "surrogatepass"), np.uint32
    )
    return Spellings(*_spell(letters, offsets_of(map(len, folded)), stem_length))


def used_words(words: Sequence[str], ids: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return the words that occur in `ids`, and `ids` renumbered to match."""
    if len(ids) * _SCAN_RATIO < len(words):
        used, renumbered = np.unique(ids, return_inverse=True)
    else:
        occurs = np.bincount(ids) > 0
        used, renumbered = np.flatnonzero(occurs), (occurs.cumsum(dtype=np.int32) - 1)[ids]
    return [words[n] for n in used.tolist()], renumbered.astype(np.int32)


def find_stems(vocabulary: np.ndarray, stems: np.ndarray) -> np.ndarray:
    """Where stems stand in a sorted vocabulary. Unknown ones get the index after its last."""
    places = find(vocabulary, stems)
    return np.where(places < 0, len(vocabulary), places).astype(np.int32)


@kernel
def _spell(
    letters: np.ndarray, offsets: np.ndarray, stem_length: int
) -> tuple[np.ndarray, np.ndarray]:
    stems = np.zeros(len(offsets) - 1, np.uint64)
    pairs = np.zeros((len(stems), 2), np.uint64)
    for word in range(len(stems)):
        previous, length = 32, 0
        for at in range(offsets[word], offsets[word + 1] + 1):
            letter = letters[at] if at < offsets[word + 1] else 32
            if 0x300 <= letter < 0x370:  # Accents; other scripts' marks are vowels, and stay.
                continue
            if length < stem_length:
                stems[word] = (stems[word] + np.uint64(letter)) * _MIXER
            # A letter fits 21 bits. The top 7 bits of a pair's hash pick one of the 128.
            mixed = np.uint64(previous << 21 | letter) * _MIXER
            bit = np.int64((mixed ^ mixed >> np.uint64(32)) * _MIXER >> np.uint64(57))
            pairs[word, bit >> 6] |= np.uint64(1) << np.uint64(bit & 63)
            previous, length = letter, length + 1
    return stems, pairs

"""The weights of a linear model, as a hash table of int16.

A pair of a feature and an option has a 32-bit hash, whose top bits name its slot. The slot's high
byte is the weight, in `LOGIT_STEP`s. Its low byte is the hash's, which tells the pair from all but
one in 256 of the others that fall there.
"""

import numpy as np

from spacy_polysynset.table.choices import LOGIT_STEP

# As arrays, since NumPy converts a Python number anew in each call.
_BYTE = np.array(8, np.int16)
_OPTION_FACTOR = np.array(0x9E3779B1, np.uint32)
# With more slots, fewer weights are lost to collisions, and the table takes more memory.
_MIN_SLOTS_PER_WEIGHT = 2.5


def option_hashes(options: np.ndarray) -> np.ndarray:
    """Return what to add to a feature's hash, to get that of the pair."""
    return options.astype(np.uint32) * _OPTION_FACTOR


def pack_weights(hashes: np.ndarray, values: np.ndarray, worth: np.ndarray) -> np.ndarray | None:
    """Store the weights of some pairs. Of two for one slot, that with more `worth` stays."""
    if not len(hashes):
        return None
    size = 1 << max(8, int(_MIN_SLOTS_PER_WEIGHT * len(hashes)).bit_length())
    slots = _slots(hashes, size)
    steps = np.rint(values / LOGIT_STEP).clip(-127, 127).astype(np.int16)
    entries = (steps << _BYTE | hashes.astype(np.uint8)).view(np.uint16)
    highest, table = np.zeros(size, worth.dtype), np.zeros(size, np.uint16)
    np.maximum.at(highest, slots, worth)
    wins = worth == highest[slots]
    np.maximum.at(table, slots[wins], entries[wins])
    return table.view(np.int16)


def sum_weights(table: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """Return the log-odds that the weights of each row of pairs add up to."""
    stored = table.take(_slots(hashes, len(table)))
    is_ours = stored.astype(np.uint8) == hashes.astype(np.uint8)
    return np.vecdot(stored >> _BYTE, is_ours.astype(np.int16)) * LOGIT_STEP


def _slots(hashes: np.ndarray, size: int) -> np.ndarray:
    """`size` is a power of two."""
    return hashes >> (33 - size.bit_length())

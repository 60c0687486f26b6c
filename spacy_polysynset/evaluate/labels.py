"""Samples that are labelled right or wrong: drawing them, and their files of labels."""

import hashlib
import heapq
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, numbered_rows, write_tsv

ANSWERS = dict.fromkeys(["yes", "y", "true", "1"], True) | dict.fromkeys(
    ["no", "n", "false", "0"], False
)
_DIGITS = 12


def short_hash(*parts: str) -> str:
    return hashlib.sha256("\t".join(parts).encode()).hexdigest()[:_DIGITS]


def draw(weights: Iterable[tuple[str, float]], size: int) -> list[str]:
    """Draw keys by their weights, without replacement. Each key ends in a `short_hash`.

    That hash is the key's luck. So a rebuilt table draws much the same sample, and most labels
    carry over.
    """
    waits = (
        (-math.log((int(key[-_DIGITS:], 16) + 1) / 16**_DIGITS) / weight, key)
        for key, weight in weights
        if weight
    )
    return [key for _, key in heapq.nsmallest(size, waits)]


class Labels(dict[str, bool]):
    """Whether each item is right, by its ID: from the user's files, or else from the package's."""

    def __init__(self, run: Run, sample: str, files: Sequence[Path], unlabelled: Path | None):
        if unlabelled and unlabelled.exists():
            raise PolysynsetError(f"{unlabelled} exists, and may hold labels. Name a new file.")
        self._unlabelled = unlabelled
        self._is_bundled = not files
        for file in files or [PACKAGE_DATA / f"{sample}.tsv"]:
            path = run.file(file.resolve())
            for line, (key, label) in numbered_rows(path, "id", "right").items():
                if label.lower() in ANSWERS:
                    self[key.lower()] = ANSWERS[label.lower()]
                elif label:
                    raise PolysynsetError(
                        f"{path}:{line}: the label is {label!r}; write yes or no."
                    )

    def ask_for_rest(self, columns: Sequence[str], items: Iterable[Sequence[str]]) -> list[str]:
        """Write the items that need a label, if that was asked for, and return notes to show.

        An item is its ID, then its `columns`.
        """
        rest = {item[0]: (*item, "") for item in items if item[0] not in self}
        if self._unlabelled:
            write_tsv(self._unlabelled, ["id", *columns, "right"], rest.values())
        missing = f"{len(rest):,} have no label and are not judged; --unlabelled FILE lists them."
        credit = ["The sample is model-labelled."] if self and self._is_bundled else []
        return [*credit, missing] if rest else credit

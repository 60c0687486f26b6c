"""A table for a process that asks a few questions and ends."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from spacy_polysynset._shared.archive import SkimmedArchive
from spacy_polysynset._shared.strings import Places, Strings
from spacy_polysynset.table.storage import BUNDLED, read_table
from spacy_polysynset.table.table import Table


class SkimmedTable(Table):
    """Opens sooner and answers more slowly. It serves a search, but no pipeline or build."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(read_table(folder or BUNDLED, SkimmedArchive))

    @cached_property
    def ids(self) -> Any:
        ids = self.stored.ids()
        return ids if isinstance(ids, Strings) else np.array(ids, object)

    @cached_property
    def numbers(self) -> Any:
        return Places(self.ids) if isinstance(self.ids, Strings) else super().numbers

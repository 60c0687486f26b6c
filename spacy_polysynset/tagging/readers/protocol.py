"""What the tagger asks of whatever scores options in context.

Every answer is a `Ranking` of log-odds, in any order. Only the differences between one owner's
scores count, so log-probabilities will do. The tagger adds what translations say, and normalises.
"""

from typing import Protocol

import numpy as np

from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.grammar.kinds import Profile
from spacy_polysynset.tagging.grammar.parser import Parse
from spacy_polysynset.tagging.text import RunningText


class Reading(Protocol):
    """What a reader made of some units. It keeps whatever its answers share."""

    def members(self) -> Ranking:
        """Score some of each unit's members, at least one. A member of synset 0 is "no sense"."""

    def concepts(self, members: np.ndarray) -> Ranking:
        """Score each unit's concepts, if any, given that it is the one of `members` in its place.

        The options are places in `table.ilis`. A table without concepts is never asked.
        """


class TranslatingReading(Reading, Protocol):
    """A table without a dictionary also chooses translations in context."""

    def translations(self, unit: int, members: np.ndarray, target: LanguagePart) -> Ranking | None:
        """Score the members of `target` that translate each of some members of one unit.

        `unit` is a place among the units read. None means no knowledge of this pair of languages.
        """


class Reader(Protocol):
    """Reads the texts of one language of one table. Threads may share it."""

    profile: Profile
    # Whether it needs `RunningText.written`, which takes time to fill.
    reads_text: bool
    # The probabilities below which a sense is not worth listing; a word, such as an auxiliary,
    # is taken to have none; and the pipe abstains by default.
    min_probability: float
    min_sense_probability: float
    threshold: float
    # How far the words of a translation are believed beside this reader, and what the log-odds
    # of the two together are divided by.
    translation_weight: float
    translation_temperature: float

    def read(
        self, text: RunningText, parse: Parse, wanted: np.ndarray | np.bool_
    ) -> tuple[Units, Reading]:
        """Read the `wanted` units of `parse` that may have a sense."""

"""The headline figures that open the page of results."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from spacy_polysynset.evaluate.figures import Figure, Result


class Headline(NamedTuple):
    benchmark: str
    # Matches the name of one figure, or of one for each language. Those are averaged.
    pattern: str
    label: str
    # The name of a figure that stands in for the baseline. It starts with the peer's.
    peer: str = ""
    # The name of the encoder's figure, if the same result holds it.
    encoded: str = ""

    def cells(self, result: Result, encoder: Result | None) -> list[str] | None:
        """Return the label, both readers' scores and the baseline, if the result has the figure."""
        if not (ours := self._figures(result)):
            return None
        theirs = self._figures(encoder) if encoder else []
        if [figure.name for figure in theirs] != [figure.name for figure in ours]:
            theirs = [figure for figure in result.figures if figure.name == self.encoded]
        label = self.label + f", mean of {len(ours)} languages" * (len(ours) > 1)
        scores = (_mean([figure.value for figure in run]) for run in (ours, theirs))
        return [label, *scores, self._baseline(result, ours)]

    def _figures(self, result: Result) -> list[Figure]:
        return [figure for figure in result.figures if re.fullmatch(self.pattern, figure.name)]

    def _baseline(self, result: Result, figures: list[Figure]) -> str:
        name, values = figures[0].baseline_name, [figure.baseline for figure in figures]
        if self.peer:
            name = self.peer.partition(",")[0]
            values = [figure.value for figure in result.figures if figure.name == self.peer]
        return f"{mean} {name}" if (mean := _mean(values)) else ""


HEADLINES = (
    Headline("all-words", "F1", "English WordNet senses (ALL), given the lemma: F1"),
    Headline("all-words", "F1, blank", "The same from the tokens alone"),
    Headline("elexis", "accuracy, alone", "English WordNet senses (ELEXIS), given the lemma"),
    Headline("mucow", "mean", "Homonyms translated rightly (MuCoW)"),
    Headline("mcl-wic", ".. by ID", "Same sense or not (MCL-WiC, also tuned on)"),
    Headline("running-text", ".. right", "Words tagged rightly (model-labelled)"),
    Headline("flores", ".. coverage", "Content words that have senses"),
    Headline("flores", "mean agreement.*", "Words that get the same ID as their English"),
    Headline("names", ".. names with .*", "Names taken for common words (lower is better)"),
    Headline("split-verbs", "whole verb on both parts", "Split verbs found (model-written)"),
    Headline("sentences", "Strict F1", "Sentence alignment: F1"),
    Headline(
        "alignment",
        "wpt03-en-fr: AER( against eflomal)?",
        "Word alignment, English and French: errors (lower is better)",
    ),
    Headline(
        "speed",
        "pipe, first pass, 1,000 words/s",
        "Tagging speed without the tokeniser: 1,000 words a second",
        peer="spacy-wordnet, repeated, 1,000 words/s",
        encoded="encoder, first pass, 1,000 words/s",
    ),
)


def _mean(values: Sequence[float | None]) -> str:
    """A mean of only some would not compare with the others in its row."""
    known = [value for value in values if value is not None]
    return f"{fmean(known):.1f}" if known and len(known) == len(values) else ""

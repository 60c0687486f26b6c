"""Choosing the passages that are worth the teacher's time, and having it read them."""

from dataclasses import replace

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.table.lexicon import Lexicon
from spacy_polysynset.tagging.readers.scoring import ConceptScorer, Network
from spacy_polysynset.tagging.readers.student import stretches
from spacy_polysynset.tagging.readers.teacher import CONTEXT_LENGTH, passage_spans, written_units
from spacy_polysynset.training.texts import CONTEXT_STEP, TokenisedText

# A use is worth less the more often the text has its sense, but no rarity is worth all.
_RARITY_POWER, _RARE_USES = 0.6, 12
_MIN_PASSAGE = 8


def choose_passages(
    text: TokenisedText, lexicon: Lexicon, scorer: ConceptScorer, size: int
) -> TokenisedText:
    """Return about `size` tokens, rich in the senses that `scorer` finds seldom.

    It need only guess: what matters is that a word's passages are of many kinds.
    """
    sequence, units = text.units(lexicon)
    first, last = scorer.options.spans(sequence.surfaces, np.zeros(len(units.start), bool))
    places = np.flatnonzero(last - first > 1)
    parts = track(stretches(sequence, places), "Choosing passages")
    best = np.concatenate([scorer.score(part, own).best()[0] for part, own, _ in parts])
    meanings = scorer.options.meaning[best]
    worth = np.zeros(len(units.start))
    worth[places] = (np.bincount(meanings)[meanings] + _RARE_USES) ** -_RARITY_POWER
    # Most capitals are names, unless the language gives one to every noun.
    worth *= ~sequence.capitals | scorer.options.has_capital[last - 1]
    starts, ends = np.array(list(passage_spans(sequence))).T
    totals = np.add.reduceat(worth, starts)
    starts, ends = units.start[starts], units.end[ends - 1]
    order = np.argsort(-totals / (ends - starts + _MIN_PASSAGE), kind="stable")
    chosen = np.sort(order[(ends - starts)[order].cumsum() <= size])
    return text.passages(starts[chosen], ends[chosen])


def label(text: TokenisedText, lexicon: Lexicon, teacher: Network) -> TokenisedText:
    sequence, units = text.units(lexicon)
    tokens = np.array(text.forms, object)[text.tokens].tolist()
    sequence = sequence._replace(written=written_units(tokens, units))
    contexts = [
        np.rint(CONTEXT_LENGTH * unit_rows(teacher.read(part, own)) / CONTEXT_STEP)
        .clip(-127, 127)
        .astype("i1")
        for part, own, _ in track(stretches(sequence, np.arange(1, len(units.start))), "Labelling")
    ]
    found = np.concatenate([0 * contexts[0][:1], *contexts])
    return replace(text, contexts=found.repeat(units.end - units.start, 0))

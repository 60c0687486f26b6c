"""How many of a table's WordNet links a wordnet confirms that the build never saw."""

from functools import cache

import numpy as np
import wn

from spacy_polysynset.building.wordnet.lexicons import open_wordnet
from spacy_polysynset.errors import TableError
from spacy_polysynset.evaluate.figures import Figure, Result, measure
from spacy_polysynset.evaluate.first_sense import PRINCETON, first_sense
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.variants import Variants
from spacy_polysynset.table import Table

JUDGES = {"fr": "omw-fr:1.4", "es": "omw-es:1.4"}
BANDS = ((0.75, 1), (0.5, 0.75), (0.25, 0.5), (0, 0.25))
NOTE = (
    "A link joins a member to an ILI of its synset, and counts if the wordnet has that member. "
    "The baseline links it to the first sense of the synset's commonest English member. "
    "The wordnets are incomplete, so a link that they do not confirm may still be right."
)


def evaluate(run: Run) -> Result:
    """Score a table in each language whose wordnet was left out of its build."""
    used = run.table.meta["settings"]["wordnet"]["lexicons"]
    unseen = [lang for lang, judge in JUDGES.items() if judge.split(":")[0] not in str(used)]
    if not unseen or not set(run.langs) <= set(unseen):
        raise TableError(
            f"Only {' or '.join(JUDGES.values())} can judge, and only a table built without it. "
            "Leave out --table to build one."
        )
    figures = [figure for lang in run.languages(unseen) for figure in _confirmed(run.table, lang)]
    return run.result("links", figures, [NOTE], split=None, pipeline=None, data=None)


def evaluate_left_out(run: Run, variants: Variants) -> Result:
    """Build and score a table for each language, with all the wordnets but its own."""
    langs = [lang for lang in JUDGES if lang in run.langs or not run.langs]
    if not langs:
        raise TableError(f"Links can be scored in: {', '.join(JUDGES)}.")
    for specifier in (PRINCETON, *(JUDGES[lang] for lang in langs)):
        open_wordnet(specifier)
    figures, tables = [], []
    for lang in langs:
        others = [name for name, language in variants.wordnets.items() if language != lang]
        lexicons = list(dict.fromkeys([PRINCETON, *others]))
        table = variants.built(run, {"wordnet.lexicons": lexicons}).table
        figures += _confirmed(table, table.part(lang).language)
        tables.append(table.fingerprint[:12])
    notes = [NOTE, variants.note, "Each language's own wordnet is left out in turn."]
    return run.result(
        "links", figures, notes, table=",".join(tables), split=None, pipeline=None, data=None
    )


def _confirmed(table: Table, lang: str) -> list[Figure]:
    judge, english = open_wordnet(JUDGES[lang]), open_wordnet(PRINCETON)
    ilis_of = cache(lambda word: {synset.ili for synset in judge.synsets(word)})
    first_ili = cache(lambda word, pos: _ili(first_sense(english, word, pos or None)))
    # Per synset and band: confirmed links, all links, and those the baseline gets confirmed.
    tallies = []
    for synset in table.values():
        known = [ilis for word in synset.counts[lang] if (ilis := ilis_of(word))]
        if known and synset.ilis:
            first = first_ili(next(iter(synset.counts.get("en", "")), ""), synset.pos)
            theirs = sum(first in ilis for ilis in known)
            tally = np.zeros((len(BANDS), 3))
            for ili, weight in synset.ilis:
                band = next(place for place, (low, _) in enumerate(BANDS) if weight >= low)
                tally[band] += sum(ili in ilis for ilis in known), len(known), theirs
            tallies.append(tally)
    by_band = np.reshape(tallies, (-1, len(BANDS), 3)).swapaxes(0, 1)
    return [
        measure(
            f"{lang}, weight {low} to {high}",
            (rows := band[band[:, 1] > 0])[:, [0, 1]],
            rows[:, [2, 1]],
            "first sense",
            size=int(rows[:, 1].sum()),
        )
        for (low, high), band in zip(BANDS, by_band, strict=True)
    ]


def _ili(sense: wn.Sense | None) -> str:
    return (sense.synset().ili or "") if sense else ""

"""The consistency report: source terms that have rival translations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from spacy_polysynset._shared.output import json_line, printable
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.concordance.concordance import Concordance, Uses, stored_members
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.export.spreadsheet import csv_chunks
from spacy_polysynset.export.termbase import chosen_languages, is_function_word
from spacy_polysynset.table import Table
from spacy_polysynset.table.language import LanguagePart

# A translation that spends less of its own uses on a term is most likely an alignment error.
_MIN_OWN_SHARE = 0.1
_MIN_STEM, _MAX_ENDING = 4, 2

# A source member, and the language of its translations.
_Pair = tuple[int, LanguagePart]


@dataclass(frozen=True, eq=False)
class Rival:
    text: str
    uses: int
    synset: str
    # Such as "menu.po:12". Empty without a concordance.
    locations: list[str]
    gloss: str = ""


@dataclass(frozen=True)
class Finding:
    """A source term with its translations into one language, grouped by sense."""

    term: str
    language: str
    rivals: list[Rival]

    @property
    def verdict(self) -> str:
        """Rivals in "one sense" may need unifying; those in "several senses" seldom do."""
        senses = Counter(rival.synset for rival in self.rivals)
        if len(senses) == 1:
            return "one sense"
        return "several senses" if len(senses) == len(self.rivals) else "mixed"

    @property
    def deviations(self) -> int:
        """The uses that depart from the commonest translation of their sense."""
        commonest = {rival.synset: rival.uses for rival in reversed(self.rivals)}
        return sum(rival.uses for rival in self.rivals) - sum(commonest.values())


def find_rivals(
    table: Table,
    concordance: Concordance | None = None,
    *,
    langs: str | Sequence[str] = (),
    min_count: int = 2,
    examples: int = 2,
) -> list[Finding]:
    """Return the first language's terms that have several translations, most deviations first.

    Without a concordance, a synset's translations are shared out among its source terms.
    """
    languages = chosen_languages(table, langs)
    if len(languages) < 2:
        raise PolysynsetError("Give the source language and at least one other: --langs en,de.")
    if lacking := [name for name in languages if name not in table.corpus_languages]:
        has = ", ".join(table.corpus_languages) or "none"
        raise PolysynsetError(f"The table's own corpus has no '{lacking[0]}'. It has: {has}.")
    source, *targets = map(table.part, languages)
    by_term: dict[str, list[int]] = defaultdict(list)
    is_term = ~is_function_word(source) & (source.counts >= max(min_count, 1))
    for member in np.flatnonzero(is_term).tolist():
        by_term[source.name(member)].append(member)
    # Most terms are ruled out by the table alone, without reading the concordance.
    options = {t: np.bincount(t.synsets, t.counts >= min_count, len(table.ids)) for t in targets}
    doubtful = [
        (term, members, target)
        for term, members in by_term.items()
        for target in targets
        if options[target][source.synsets[members]].sum() > 1
    ]
    pairs = _Pairs(source, concordance, min_count, examples)
    counted = pairs.count((m, target) for _, members, target in doubtful for m in members)
    found = []
    for term, members, target in doubtful:
        rivals = [rival for member in members for rival in counted[member, target]]
        rivals = [r for r in rivals if not any(_extends(r, other) for other in rivals)]
        if len({rival.text.casefold() for rival in rivals}) > 1:
            found.append(Finding(term, target.language, rivals))
    pairs.locate(rival for finding in found for rival in finding.rivals)
    return sorted(found, key=lambda f: (-f.deviations, -sum(r.uses for r in f.rivals), f.term))


def _extends(rival: Rival, other: Rival) -> bool:
    """Whether a rival is only a commoner one inside a phrase or compound: "Seitennummer"."""
    long, short = rival.text.casefold(), other.text.casefold()
    holds_it = long.startswith(short) or long.endswith(f" {short}")
    return holds_it and len(long) >= len(short) + 3 and other.uses >= rival.uses


def _are_forms(one: str, other: str, language: str) -> bool:
    """Whether two translations differ by an ending that the build left on: "MIME-Typ(en)"."""
    short, long = sorted([one, other], key=len)
    ending = long.removeprefix(short)
    if base_language(language) == "en":
        # "Dialog" and "dialogue" are true rivals.
        return ending != long and ending in ("s", "es", "d", "ed")
    return len(short) >= _MIN_STEM and len(ending) <= _MAX_ENDING and ending.islower()


class _Pairs:
    """Counts and locates the translations of one language's members."""

    def __init__(
        self, source: LanguagePart, concordance: Concordance | None, min_count: int, examples: int
    ) -> None:
        self._source, self._concordance = source, concordance
        self._min_count, self._examples = max(min_count, 1), examples
        self._rows: dict[Rival, list[int]] = {}

    def count(self, pairs: Iterable[_Pair]) -> dict[_Pair, list[Rival]]:
        """Return the rivals of each member in each language, in one pass over the index."""
        by_synset = defaultdict(list)
        for pair in sorted(pairs, key=lambda pair: self._source.synsets[pair[0]]):
            by_synset[self._source.table.ids[self._source.synsets[pair[0]]]].append(pair)
        every = self._concordance.uses_of(by_synset) if self._concordance else repeat(None)
        return {
            pair: self._rivals(*pair, uses)
            for own, uses in zip(by_synset.values(), every, strict=False)
            for pair in own
        }

    def _rivals(self, member: int, target: LanguagePart, uses: Uses | None) -> list[Rival]:
        source = self._source
        synset = source.synsets[member]
        options = stored_members(target, synset)
        if uses:
            own = int(stored_members(source, synset).searchsorted(member)) + 1
            has_term = uses.members[source.language] == own
            rows, numbers = uses.hits.rows[has_term], uses.members[target.language][has_term]
            counts = np.bincount(numbers, minlength=len(options) + 1)[1:]
        else:
            share = source.counts[member] / source.synset_counts[synset]
            counts = np.rint(target.counts[options] * share).astype(int)
        enough = np.maximum(self._min_count, _MIN_OWN_SHARE * target.uses[target.units[options]])
        # The commonest form of each word -> the options that are its forms.
        words: dict[str, list[int]] = defaultdict(list)
        for i in sorted((counts >= enough).nonzero()[0].tolist(), key=lambda i: -counts[i]):
            text = target.name(options[i])
            same = (word for word in words if _are_forms(word, text, target.language))
            words[next(same, text)].append(i)
        rivals, synset_id = [], source.table.ids[synset]
        gloss = source.table.gloss(synset_id)
        for text, forms in sorted(words.items(), key=lambda word: -counts[word[1]].sum()):
            rival = Rival(text, int(counts[forms].sum()), synset_id, [], gloss)
            if uses:
                # The two rows of a plural entry share a location, so some are spare.
                self._rows[rival] = rows[numbers == forms[0] + 1][: 4 * self._examples].tolist()
            rivals.append(rival)
        return rivals

    def locate(self, rivals: Iterable[Rival]) -> None:
        """Fill in the locations of rivals, in one pass over the concordance."""
        if not self._concordance:
            return
        rows = [(rival, self._rows[rival]) for rival in rivals]
        wanted = sorted({number for _, numbers in rows for number in numbers})
        origins = zip(wanted, self._concordance.origins(wanted), strict=True)
        places = {number: f"{file}:{line}" for number, (file, line) in origins}
        for rival, numbers in rows:
            rival.locations.extend(
                list(dict.fromkeys(map(places.__getitem__, numbers)))[: self._examples]
            )


def as_text(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        senses = list(dict.fromkeys(rival.synset for rival in finding.rivals))
        width = max(len(rival.text) for rival in finding.rivals)
        lines = [f"{finding.term} -> {finding.language}: {finding.verdict}"]
        for rival in finding.rivals:
            sense = f"sense {senses.index(rival.synset) + 1}"
            places = ", ".join(rival.locations)
            lines.append(f"  {sense}  {rival.text:{width}}  {rival.uses:5,}  {places}".rstrip())
        glosses = {rival.synset: rival.gloss for rival in finding.rivals}.values()
        lines += [f"  sense {n}: {gloss}" for n, gloss in enumerate(glosses, 1) if gloss]
        yield "\n".join(map(printable, lines)) + "\n\n"


def as_csv(findings: list[Finding]) -> Iterator[str]:
    header = ["term", "language", "verdict", "translation", "uses", "synset", "locations", "gloss"]
    width = len(header) - (not any(r.gloss for f in findings for r in f.rivals))
    rows: list[Sequence[object]] = [
        [f.term, f.language, f.verdict, r.text, r.uses, r.synset, " | ".join(r.locations), r.gloss]
        for f in findings
        for r in f.rivals
    ]
    return csv_chunks(row[:width] for row in [header, *rows])


def as_jsonl(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        rivals = list(map(vars, finding.rivals))
        yield json_line(vars(finding) | {"rivals": rivals, "verdict": finding.verdict})


WRITERS = {"text": as_text, "csv": as_csv, "jsonl": as_jsonl}

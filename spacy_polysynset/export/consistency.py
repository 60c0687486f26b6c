"""The consistency report: source terms that have rival translations."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache

import numpy as np

from spacy_polysynset.concordance.concordance import Concordance, stored_members
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.export.output import json_line, printable
from spacy_polysynset.export.spreadsheet import csv_chunks
from spacy_polysynset.export.termbase import chosen_languages, is_function_word
from spacy_polysynset.table import Table
from spacy_polysynset.table.language import LanguagePart

# A translation that spends less of its own uses on a term is most likely an alignment error.
_MIN_OWN_SHARE = 0.1


@dataclass(frozen=True)
class Rival:
    text: str
    uses: int
    synset: str
    # Such as "menu.po:12". Empty without a concordance.
    locations: list[str]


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
    source, *targets = map(table.part, languages)
    pairs = _Pairs(source, concordance, examples)
    by_term: dict[str, list[int]] = defaultdict(list)
    is_term = ~is_function_word(source) & (source.counts >= max(min_count, 1))
    for member in np.flatnonzero(is_term).tolist():
        by_term[source.name(member)].append(member)
    found = []
    for term, members in by_term.items():
        for target in targets:
            # Most terms are ruled out by the table alone, without reading the concordance.
            options = [target.by_synset[source.synsets[member]] for member in members]
            if sum(np.count_nonzero(target.counts[some] >= min_count) for some in options) < 2:
                continue
            rivals = [r for member in members for r in pairs.rivals(member, target, min_count)]
            rivals = [r for r in rivals if not any(_extends(r, other) for other in rivals)]
            if len({rival.text.casefold() for rival in rivals}) > 1:
                found.append(Finding(term, target.language, rivals))
    pairs.locate()
    return sorted(found, key=lambda f: (-f.deviations, -sum(r.uses for r in f.rivals), f.term))


def _extends(rival: Rival, other: Rival) -> bool:
    """Whether a rival is only a commoner one inside a phrase or compound: "Seitennummer"."""
    long, short = rival.text.casefold(), other.text.casefold()
    holds_it = long.startswith(short) or long.endswith(f" {short}")
    return holds_it and len(long) >= len(short) + 3 and other.uses >= rival.uses


class _Pairs:
    """Counts and locates the translations of one language's members."""

    def __init__(
        self, source: LanguagePart, concordance: Concordance | None, examples: int
    ) -> None:
        self._source, self._concordance, self._examples = source, concordance, examples
        self._unlocated: list[tuple[list[str], list[int]]] = []
        if concordance:
            self._uses = lru_cache(maxsize=32)(concordance.uses)

    def rivals(self, member: int, target: LanguagePart, min_count: int) -> list[Rival]:
        source = self._source
        synset = source.synsets[member]
        name, options = source.table.ids[synset], stored_members(target, synset)
        rows = numbers = np.zeros(0, int)
        if self._concordance:
            uses = self._uses(name)
            own = stored_members(source, synset).searchsorted(member) + 1
            has_term = uses.members[source.language] == own
            rows, numbers = uses.hits.rows[has_term], uses.members[target.language][has_term]
            counts = np.bincount(numbers, minlength=len(options) + 1)[1:]
        else:
            counts = np.rint(target.counts[options] * source.shares[member]).astype(int)
        enough = np.maximum(max(min_count, 1), _MIN_OWN_SHARE * target.uses[target.units[options]])
        return [
            Rival(target.name(options[i]), int(counts[i]), name, self._some(rows[numbers == i + 1]))
            for i in np.argsort(-counts, kind="stable").tolist()
            if counts[i] >= enough[i]
        ]

    def _some(self, rows: np.ndarray) -> list[str]:
        """Return a list for `locate` to fill."""
        locations: list[str] = []
        # The two rows of a plural entry share a location, so some are spare.
        self._unlocated.append((locations, rows[: 4 * self._examples].tolist()))
        return locations

    def locate(self) -> None:
        """Fill in every rival's locations, in one pass over the concordance."""
        if not self._concordance:
            return
        wanted = sorted({number for _, numbers in self._unlocated for number in numbers})
        places = {row.number: f"{row.file}:{row.line}" for row in self._concordance.rows(wanted)}
        for locations, numbers in self._unlocated:
            locations += list(dict.fromkeys(map(places.__getitem__, numbers)))[: self._examples]


def as_text(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        senses = list(dict.fromkeys(rival.synset for rival in finding.rivals))
        width = max(len(rival.text) for rival in finding.rivals)
        lines = [f"{finding.term} -> {finding.language}: {finding.verdict}"]
        for rival in finding.rivals:
            sense = f"sense {senses.index(rival.synset) + 1}"
            places = ", ".join(rival.locations)
            lines.append(f"  {sense}  {rival.text:{width}}  {rival.uses:5,}  {places}".rstrip())
        yield "\n".join(map(printable, lines)) + "\n\n"


def as_csv(findings: list[Finding]) -> Iterator[str]:
    header = ["term", "language", "verdict", "translation", "uses", "synset", "locations"]
    rows = [
        [f.term, f.language, f.verdict, r.text, r.uses, r.synset, " | ".join(r.locations)]
        for f in findings
        for r in f.rivals
    ]
    return csv_chunks([header, *rows])


def as_jsonl(findings: list[Finding]) -> Iterator[str]:
    return (json_line(asdict(finding) | {"verdict": finding.verdict}) for finding in findings)


WRITERS = {"text": as_text, "csv": as_csv, "jsonl": as_jsonl}

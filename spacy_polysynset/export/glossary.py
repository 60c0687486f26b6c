"""A corpus's own terms, as a terminologist would list them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.collector import collecting_rarely
from spacy_polysynset.concordance import Concordance
from spacy_polysynset.export.defaults import MIN_CONFIDENCE, MIN_COUNT
from spacy_polysynset.export.termbase import Entry, Term, Termbase, rating
from spacy_polysynset.export.terms.corpus import CorpusTerms
from spacy_polysynset.export.terms.ranking import Ranker
from spacy_polysynset.export.terms.renderings import Rendering, Translated
from spacy_polysynset.export.terms.spelling import has_code, is_copy
from spacy_polysynset.table import Table

# The length in words that an example should have.
_EXAMPLE_WORDS = 9
# A translation of a minor sense may be a stray link, so the other senses' uses count a little.
_OTHER_SENSES, _MAX_OTHER_SENSES = 0.1, 3


class _Draft(NamedTuple):
    entry: Entry
    # The commonest translation in each language that the concordance gave.
    shown: dict[str, Rendering]


@dataclass
class _Sense:
    """The uses of a source term that translate alike."""

    synset: int
    uses: dict[str, Counter[Rendering]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def size(self) -> int:
        return max(counts.total() for counts in self.uses.values())

    def agrees(self, other: "_Sense") -> bool:
        return all(
            _commonest(self.uses[language]) is _commonest(other.uses[language])
            for language in self.uses.keys() & other.uses.keys()
        )


def _commonest(counts: Counter[Rendering]) -> Rendering:
    return max(counts, key=counts.__getitem__)


def _senses(by_language: dict[str, Translated]) -> list[_Sense]:
    """Join a term's synsets that have the same commonest translations, as a dictionary's may."""
    tagged: dict[int, _Sense] = {}
    for language, term in by_language.items():
        for rendering in term.renderings:
            for synset, count in rendering.uses.items():
                tagged.setdefault(synset, _Sense(synset)).uses[language][rendering] += count
    senses: list[_Sense] = []
    for sense in sorted(tagged.values(), key=lambda sense: (not sense.synset, -sense.size)):
        if same := next(filter(sense.agrees, senses), None):
            for language, counts in sense.uses.items():
                same.uses[language].update(counts)
        else:
            senses.append(sense)
    return senses


class Glossary(Termbase):
    """Iterates over entries, those most particular to the corpus first.

    With a concordance, they are found in its sentences. Without one, they are the table's synsets.
    """

    def __init__(
        self,
        table: Table,
        concordance: Concordance | None,
        langs: str | Sequence[str] = (),
        min_count: int = MIN_COUNT,
        min_confidence: float = MIN_CONFIDENCE,
        *,
        untranslated: bool = False,
        examples: bool = False,
    ) -> None:
        super().__init__(table, langs, min_count, min_confidence)
        self._keeps_untranslated, self.has_examples = untranslated, examples
        self._listed = self._listed_synsets()
        # Terms are found between two of the corpus's languages. A base adds any others.
        self._read = [name for name in self.languages if name in table.corpus_languages]
        if self._read[:1] != self.languages[:1] or len(self._read) < 2:
            self._read = []
        if not concordance and len(self._read) > 1:
            self.caveat = (
                "The table has no concordance beside it, so these are only its own words and "
                "phrases. `polysynset build` writes one, unless --no-concordance."
            )
        corpus = None
        with collecting_rarely():
            if concordance and self._read:
                corpus = CorpusTerms(concordance, self._read, keep_code=untranslated)
                own = [n for n in self._numbers if n in self._listed] if self._listed else []
            else:
                own = self._numbers
            drafts = [_Draft(self._entry(number), {}) for number in own]
            drafts += self._extracted(corpus) if corpus else []
            drafts = self._ranked(filter(None, map(self._translated, drafts)), corpus)
        self._entries = [draft.entry for draft in drafts]
        if examples and concordance:
            self._entries = list(self._with_examples(drafts, concordance, corpus))

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def _listed_synsets(self) -> set[int]:
        """Those of the glossaries that the table was built with. They have the last word."""
        parts = map(self.table.part, self.table.corpus_languages)
        return {n for part in parts for n in part.synsets[part.glossary_ranks > 0].tolist()}

    def _extracted(self, corpus: CorpusTerms) -> Iterator[_Draft]:
        terms: dict[tuple[str, str], dict[str, Translated]] = defaultdict(dict)
        for language in self._read[1:]:
            for term in corpus.into(language, self.min_count):
                terms[term.text.casefold(), term.pos][language] = term
        for by_language in terms.values():
            for sense in _senses(by_language):
                if sense.synset not in self._listed and (draft := self._draft(by_language, sense)):
                    yield draft

    def _draft(self, by_language: dict[str, Translated], sense: _Sense) -> _Draft | None:
        terms: dict[str, list[Term]] = defaultdict(list)
        shown: dict[str, Rendering] = {}
        for language, counts in sense.uses.items():
            term, own = by_language[language], counts.total()
            listed = sum(rendering.count for rendering in term.renderings)
            total = own + term.other_uses * own / listed
            total += min(_OTHER_SENSES * (listed - own), _MAX_OTHER_SENSES)
            for rendering, count in counts.most_common():
                sureness = round(float(rating(count, total, rendering.own_uses)), 3)
                if count >= self.min_count and sureness >= self.min_confidence:
                    terms[language].append(Term(rendering.text, count, sureness))
                    shown.setdefault(language, rendering)
        if not terms:
            return None
        source = by_language[next(iter(terms))]
        sureness = max(own[0].confidence for own in terms.values())
        terms[self.languages[0]] = [Term(source.text, sense.size, sureness)]
        # A tag of another part of speech is a wrong one.
        is_tagged = sense.synset and self.table.concepts_of(sense.synset)[1] in ("", source.pos)
        for language in self.languages if is_tagged else ():
            if language not in self._read:
                terms[language] = self._terms(language).get(sense.synset, [])
        ordered = {language: terms[language] for language in self.languages if terms[language]}
        entry = self._described(sense.synset, ordered) if is_tagged else Entry("", ordered)
        return _Draft(entry._replace(pos=source.pos), shown)

    def _translated(self, draft: _Draft) -> _Draft | None:
        """Leave out code, and an entry that is the same text in all its languages."""
        entry = draft.entry
        if self._keeps_untranslated or self.table.numbers.get(entry.id) in self._listed:
            return draft
        plain = {k: [t for t in terms if not has_code(t.text)] for k, terms in entry.terms.items()}
        source, *others = plain.values()
        texts = [terms[0].text for terms in others if terms]
        copies = [rendering.is_untranslated for rendering in draft.shown.values()]
        if not source or (others and not texts):
            self.left_out["code"] += 1
        elif texts and all(copies or [is_copy(source[0].text, text) for text in texts]):
            self.left_out["the same on both sides"] += 1
        else:
            return draft._replace(entry=entry._replace(terms={k: v for k, v in plain.items() if v}))
        return None

    def _ranked(self, drafts: Iterable[_Draft], corpus: CorpusTerms | None) -> list[_Draft]:
        ranker = Ranker(self.table, self.languages, corpus.grammars if corpus else None)

        def termhood(draft: _Draft) -> float:
            entry = draft.entry
            texts = {language: terms[0].text for language, terms in entry.terms.items()}
            uses = max(terms[0].uses for terms in entry.terms.values())
            return ranker.termhood(texts, entry.pos, uses or self.table[entry.id].count)

        # A noun and a verb may be written alike on both sides.
        distinct: dict[tuple[object, ...], _Draft] = {}
        for draft in sorted(drafts, key=termhood, reverse=True):
            texts = ((k, terms[0].text.casefold()) for k, terms in draft.entry.terms.items())
            distinct.setdefault(tuple(texts) if draft.shown else (draft.entry.id,), draft)
        return list(distinct.values())

    def _with_examples(
        self, drafts: list[_Draft], concordance: Concordance, corpus: CorpusTerms | None
    ) -> Iterator[Entry]:
        chosen = [self._example_row(draft, concordance, corpus) for draft in drafts]
        rows = concordance.rows(sorted({row for row in chosen if row is not None}))
        texts = {row.number: row.texts for row in rows}
        for (entry, _), row in zip(drafts, chosen, strict=True):
            own = {} if row is None else texts[row]
            example = {k: " ".join(own[k].split()) for k in entry.terms if k in own}
            yield entry._replace(example=example)

    def _example_row(
        self, draft: _Draft, concordance: Concordance, corpus: CorpusTerms | None
    ) -> int | None:
        """Choose a row that has the commonest term in as many languages as can be."""
        if draft.shown:
            options = [rendering.distinct_rows() for rendering in draft.shown.values()]
        else:
            uses, terms = concordance.uses(draft.entry.id), draft.entry.terms
            own = (language for language in terms if language in concordance.languages)
            found = (concordance.with_member(uses, k, terms[k][0].text) for k in own)
            options = [uses.hits.distinct_rows() for uses in found]
        rows, languages = np.unique(
            np.concatenate([np.zeros(0, int), *options]), return_counts=True
        )
        if not len(rows):
            return None
        rows = rows[languages == languages.max()]
        best = abs(corpus.source.row_lengths[rows] - _EXAMPLE_WORDS).argmin() if corpus else 0
        return int(rows[best])

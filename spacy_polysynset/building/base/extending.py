"""The stages of a build on a base, in their order."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spacy_polysynset._shared.tally import Tally, pair_keys, totals_by_name
from spacy_polysynset.building.assembly import Built, table_meta
from spacy_polysynset.building.base.carrying import Verdicts, guess_shard, tag_shard
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.base.grammar import with_grammar, without_plain_phrases
from spacy_polysynset.building.base.members import Carried, carry, use_weight, with_form_shares
from spacy_polysynset.building.base.merging import choose_leaders
from spacy_polysynset.building.base.naming import name_synsets
from spacy_polysynset.building.base.new_senses import add_induced, lacking, with_contexts
from spacy_polysynset.building.base.stock import Stock
from spacy_polysynset.building.base.storing import stored_language, word_pairs
from spacy_polysynset.building.base.vocabulary import join_vocabulary
from spacy_polysynset.building.base.wordnets import with_wordnets
from spacy_polysynset.building.senses.translations import Translations, keep_translations
from spacy_polysynset.building.stages import AlignedCorpus, Job, fan_out, induce, learn_sides
from spacy_polysynset.corpus.rows import Corpus
from spacy_polysynset.table import Table
from spacy_polysynset.table.dictionary_schema import DictionaryContents
from spacy_polysynset.tagging.readers.options import Options
from spacy_polysynset.tagging.readers.scoring import ConceptScorer
from spacy_polysynset.tagging.readers.student import Student


@dataclass
class Extension:
    """A base, and what one corpus has added to it so far."""

    job: Job
    base: Table

    def __post_init__(self) -> None:
        assert self.base.dictionary
        self.settings = self.job.settings.base
        self.stock = Stock(self.base.ids.tolist(), self.base.dictionary, self.base.definitions)
        self.drafts: dict[str, Draft] = {}
        self.report: dict[str, Any] = {}

    def run(self, corpora: list[Corpus], pivot: str, previous: Table | None) -> Built:
        timing = self.job.workspace.timing
        aligned = self._align(corpora, pivot)
        translations = keep_translations(aligned.sides, aligned.units, aligned.pairs, None)
        self._induce(aligned, translations)
        with timing("carrying"):
            scorer, before = self._scorer(pivot), self.drafts[pivot].meanings
            carried = self._carry(aligned, scorer, translations)
        with timing("merging"):
            numbers = self._merge()
        with timing("tagging"):
            verdicts = Verdicts(
                units=np.r_[0, before.unit],
                concepts=numbers[np.r_[0, before.concept]],
                is_new=np.r_[0, before.concept] >= len(self.base.definitions.glosses),
                support={language: own.support for language, own in carried.items()},
                synset_of=self.stock.dictionary.synsets,
            )
            counts = self._map("Tagging the corpus", tag_shard, aligned, scorer, verdicts)
            self.stock = with_contexts(self.stock, counts["contexts"])
        with timing("naming"):
            for language, own in carried.items():
                synsets = self.stock.dictionary.synsets[numbers[own.concept]]
                arguments = self.drafts[pivot], before.unit[own.meaning], synsets, own
                self.drafts[language] = word_pairs(self.drafts[language], *arguments)
            entries = self.base.archive.reusing(self._contents(aligned, counts, previous).pack())
        dictionary = self.stock.dictionary
        members = {k: draft.meanings.member_keys(dictionary) for k, draft in self.drafts.items()}
        return Built(entries, self._meta(aligned), aligned.corpus, aligned.sides, members)

    def _meta(self, aligned: AlignedCorpus) -> dict[str, Any]:
        """The corpus's languages come first. The base's credits and licence go with its senses."""
        own, base = table_meta(self.job, aligned, self.report), self.base.meta
        return own | {
            "languages": list(dict.fromkeys([*self.drafts, *self.base.languages])),
            "label_languages": [language for language in self.drafts if language in aligned.sides],
            "base": self.base.fingerprint,
            "sources": own["sources"] + base["sources"],
            "wordnets": own["wordnets"] + base["wordnets"],
            "license": base["license"],
            "space": base["space"],
        }

    def _align(self, corpora: list[Corpus], pivot: str) -> AlignedCorpus:
        corpus, sides, report = learn_sides(self.job, corpora, pivot)
        # Merging concepts renumbers them, in the languages that the corpus lacks too.
        others = [k for k in self.base.languages if k in sides or self.settings.revise]
        with self.job.workspace.timing("joining"):
            for language in dict.fromkeys([pivot, *others, *sides]):
                draft = Draft.of(self.base, language)
                draft = with_wordnets(draft, self.job.wordnets, self.stock.dictionary)
                if language in sides:
                    arguments = sides[language], corpus.forms[language], self.settings
                    draft, sides[language] = join_vocabulary(draft, *arguments)
                self.drafts[language] = draft
        inputs = (
            self.base.fingerprint,
            self.settings,
            [each.fingerprint for each in self.job.wordnets],
        )
        return fan_out(self.job, corpus, sides, report, inputs)

    def _induce(self, aligned: AlignedCorpus, translations: Translations) -> None:
        pivot = self.drafts[aligned.corpus.pivot]
        options = Options.of(pivot.lexicon, pivot.senses, self.stock.dictionary)
        uses = aligned.units[pivot.language]
        wanted = lacking(translations, pivot, options, uses, self.settings.min_new_count)
        self.report = {"translations": len(translations), "new_synsets": 0}
        if len(wanted):
            synsets = induce(self.job, aligned, wanted, None, translations).synsets
            self.stock, self.drafts = add_induced(self.stock, self.drafts, wanted, synsets)
            self.report["new_synsets"] = len(synsets.cores) - 1

    def _scorer(self, language: str) -> ConceptScorer:
        draft, dictionary = self.drafts[language], self.stock.dictionary
        options = Options.of(draft.lexicon, draft.senses, dictionary)
        student = Student(*self.base.stored.student(language), draft.lexicon, options, dictionary)
        return ConceptScorer(options, student)

    def _map(
        self, label: str, function: Any, aligned: AlignedCorpus, *shared: Any
    ) -> dict[str, Tally]:
        shards, weights = aligned.corpus.shards, self.job.settings.corpus.weights
        return totals_by_name(
            self.job.workers.map(label, function, shards, aligned.sides, *shared, weights)
        )

    def _carry(
        self, aligned: AlignedCorpus, scorer: ConceptScorer, translations: Translations
    ) -> dict[str, Carried]:
        tallies = self._map("Carrying senses", guess_shard, aligned, scorer)
        pivot, settings, carried = self.drafts[aligned.corpus.pivot], self.settings, {}
        for number, language in enumerate(aligned.corpus.others, 1):
            draft, links = self.drafts[language], tallies[f"links/{language}"]
            pairs = pair_keys(translations.pivot, translations.unit)[
                translations.language == number
            ]
            own = carried[language] = carry(
                links, pivot, draft, self.stock.dictionary, pairs, settings
            )
            uses = own.weight * use_weight(draft, own.weight, settings.corpus_share, settings)
            draft = with_form_shares(draft.with_uses(own.unit, own.concept, uses), own)
            is_open = _unsettled(draft, self.base) | settings.revise
            side = aligned.sides[language]
            self.drafts[language] = with_grammar(
                draft, side, links, tallies[f"uses/{language}"], is_open
            )
        meanings = np.concatenate([own.meaning for own in carried.values()])
        uses = np.concatenate([own.weight for own in carried.values()])
        uses *= use_weight(pivot, uses, settings.pivot_share, settings)
        found = pivot.meanings.take(meanings)
        self.drafts[pivot.language] = pivot.with_meanings(replace(found, weight=uses))
        return carried

    def _merge(self) -> np.ndarray:
        """Drop the meanings that nothing confirmed, and return each concept's new number."""
        for language, draft in self.drafts.items():
            self.drafts[language] = draft.with_only(draft.meanings.take(draft.meanings.weight > 0))
        if not self.settings.revise:
            return np.arange(len(self.stock.dictionary.keys))
        drafts = [*self.drafts.values()]
        self.drafts[drafts[0].language] = without_plain_phrases(
            drafts, self.stock.definitions.hypernyms
        )
        categories = self.stock.definitions.categories
        leaders = choose_leaders(drafts, self.stock.dictionary, categories)
        self.stock, numbers = self.stock.merged(leaders)
        for language, draft in self.drafts.items():
            meanings = replace(draft.meanings, concept=numbers[draft.meanings.concept])
            self.drafts[language] = replace(draft.with_only(meanings), pairs={})
        return numbers

    def _contents(
        self, aligned: AlignedCorpus, counts: dict[str, Tally], previous: Table | None
    ) -> DictionaryContents:
        dictionary = self.stock.dictionary
        languages = {
            language: stored_language(
                draft, dictionary, counts.get(language), aligned.units.get(language)
            )
            for language, draft in self.drafts.items()
        }
        untouched = [language for language in self.base.languages if language not in languages]
        ids = name_synsets(self.stock, self.drafts, previous)
        self.report["synsets"] = len(ids) - 1
        kept = self.base.stored.kept_entries(untouched)
        return DictionaryContents(ids, dictionary, self.stock.definitions, languages, kept)


def _unsettled(draft: Draft, base: Table) -> np.ndarray:
    """Mark the words and phrases that the base lacks."""
    units, words = np.arange(draft.lexicon.unit_count), len(draft.lexicon.words)
    if draft.language not in base.languages:
        return units > 1
    old = base.part(draft.language).lexicon
    return np.where(units < words, units >= len(old.words), units - words >= len(old.phrases))

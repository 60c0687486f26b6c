"""The stages of a build on a base, in their order."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from spacy_polysynset._shared.archive import compressed_quickly
from spacy_polysynset._shared.tally import Tally, pair_keys, totals_by_name
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.building.assembly import Built, plain_meta, table_meta
from spacy_polysynset.building.base.carrying import Verdicts, count_tags, guess_shard, tag_shard
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.base.grammar import with_grammar, without_plain_phrases
from spacy_polysynset.building.base.members import (
    CARRY,
    Carried,
    carry,
    use_weight,
    with_form_shares,
)
from spacy_polysynset.building.base.merging import choose_leaders
from spacy_polysynset.building.base.naming import name_synsets
from spacy_polysynset.building.base.new_senses import (
    add_induced,
    lacking,
    with_contexts,
    without_copies,
)
from spacy_polysynset.building.base.stock import Stock
from spacy_polysynset.building.base.storing import (
    earlier_uses,
    expected_uses,
    stored_language,
    word_pairs,
)
from spacy_polysynset.building.base.unlisted_senses import add_unlisted, as_rivals, with_contrasts
from spacy_polysynset.building.base.unseen_forms import with_unseen_forms
from spacy_polysynset.building.base.vocabulary import join_vocabulary
from spacy_polysynset.building.base.wordnets import with_wordnets, wordnet_language
from spacy_polysynset.building.glossary.applying import GlossaryWork
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.translations import Translations, keep_translations
from spacy_polysynset.building.stages import AlignedCorpus, Job, fan_out, induce, learn_sides
from spacy_polysynset.corpus.rows import Corpus
from spacy_polysynset.table import Table
from spacy_polysynset.table.dictionary import Meanings
from spacy_polysynset.table.dictionary_schema import DictionaryContents
from spacy_polysynset.tagging.grammar.kinds import Profile, option_kinds
from spacy_polysynset.tagging.readers.options import Options
from spacy_polysynset.tagging.readers.scoring import ConceptScorer
from spacy_polysynset.tagging.readers.student import Student

# By language; see `stored_language`.
_Uses = dict[str, tuple[Tally, Tally]]


@dataclass
class Extension:
    """A base, and what a corpus and a glossary have added to it so far."""

    job: Job
    base: Table
    glossary: GlossaryWork
    # The table that the build replaces.
    previous: Table | None

    def __post_init__(self) -> None:
        assert self.base.dictionary
        self.settings = self.job.settings.base
        self.stock = Stock(self.base.ids.tolist(), self.base.dictionary, self.base.definitions)
        self.drafts: dict[str, Draft] = {}
        self.report: dict[str, Any] = {}
        self.first_new = len(self.base.dictionary.keys)

    def run_without_corpus(self) -> Built:
        """The counts of a user's base stay, as they still tell what that user's text has."""
        with self.job.workspace.timing("glossary"):
            for language in self._listed_languages([]):
                self.drafts[language] = self._with_dictionaries(Draft.of(self.base, language))
            self.stock = self.glossary.finish(self.stock, self.drafts)
            counted = None if self.base.is_general else self.base
            entries = self._entries(self._uses(None, counted), keeps_counts=counted is not None)
        meta = plain_meta(self.job, self.base.languages, {}, self.report)
        is_labelled = counted is None and len(self.drafts) > 1
        labels = list(self.drafts) if is_labelled else self.base.label_languages
        return Built(entries, self._meta(meta, self.base.languages, labels), None, {}, {})

    def run(self, corpora: list[Corpus], pivot: str) -> Built:
        timing = self.job.workspace.timing
        aligned = self._align(corpora, pivot)
        translations = keep_translations(aligned.sides, aligned.units, aligned.pairs, None)
        self._induce(aligned, translations)
        with timing("carrying"):
            scorer, guessed = self._guess(aligned)
            before = self.drafts[pivot].meanings
            carried = self._carry(aligned, guessed, translations)
        with timing("merging"):
            numbers = self._merge()
        with timing("tagging"):
            verdicts = Verdicts(
                units=np.r_[0, before.unit],
                concepts=numbers[np.r_[0, before.concept]],
                is_new=np.r_[0, before.concept] >= self.first_new,
                support={language: own.support for language, own in carried.items()},
                synset_of=self.stock.dictionary.synsets,
            )
            shared = aligned.corpus.shards, aligned.sides, scorer, verdicts
            contexts = Tally.total(self.job.workers.map("Tagging the corpus", tag_shard, *shared))
            if not self.settings.revise:
                rivals = self.drafts[pivot], self.first_new
                self.stock, contexts = with_contrasts(self.stock, contexts, *rivals)
            self.stock = with_contexts(self.stock, contexts)
        with timing("naming"):
            for language, own in carried.items():
                synsets = self.stock.dictionary.synsets[numbers[own.concept]]
                # The base's links come from far more text, and would drown those of a field.
                scale = 1 if self.settings.revise else self.settings.max_use_weight
                links = own._replace(weight=own.weight * scale)
                arguments = self.drafts[pivot], before.unit[own.meaning], synsets, links
                self.drafts[language] = word_pairs(self.drafts[language], *arguments)
            ids = name_synsets(self.stock, self.drafts, self.previous)
            self.stock = self.glossary.finish(replace(self.stock, ids=ids), self.drafts)
            entries = self._entries(self._uses(aligned), keeps_counts=False)
        dictionary = self.stock.dictionary
        members = {k: draft.meanings.member_keys(dictionary) for k, draft in self.drafts.items()}
        labels = [language for language in self.drafts if language in aligned.sides]
        meta = self._meta(table_meta(self.job, aligned, self.report), list(self.drafts), labels)
        return Built(entries, meta, aligned.corpus, aligned.sides, members)

    def _meta(self, own: dict[str, Any], first: list[str], labels: list[str]) -> dict[str, Any]:
        """The base's credits and licence go with its senses."""
        base, listed = self.base.meta, plain_meta(self.job, [], self.glossary.sources, {})
        return own | {
            "languages": list(dict.fromkeys([*first, *self.base.languages, *self.drafts])),
            "label_languages": labels,
            "base": self.base.fingerprint,
            "sources": own["sources"] + listed["sources"] + base["sources"],
            "wordnets": own["wordnets"] + base["wordnets"],
            "license": base["license"],
            "space": base["space"],
        }

    def _align(self, corpora: list[Corpus], pivot: str) -> AlignedCorpus:
        corpus, sides, report = learn_sides(self.job, corpora, pivot, self.base)
        # Merging concepts renumbers them, in the languages that the corpus lacks too.
        others = [k for k in self.base.languages if k in sides or self.settings.revise]
        with self.job.workspace.timing("joining"):
            listed = self._listed_languages(list(sides))
            for language in dict.fromkeys([pivot, *others, *sides, *listed]):
                draft = Draft.of(self.base, language)
                if language in sides:
                    arguments = sides[language], corpus.forms[language]
                    self.drafts[language], sides[language] = self._joined(draft, *arguments)
                else:
                    self.drafts[language] = self._with_dictionaries(draft)
            # Revising renumbers the synsets, so then the whole glossary waits.
            if not self.settings.revise:
                self.stock = self.glossary.place_before_corpus(self.stock, self.drafts)
            for language, side in sides.items():
                draft = self.drafts[language]
                profile = Profile.of(side.lexicon, draft.senses, *self._options(draft))
                sides[language] = replace(side, profile=profile)
        inputs = (
            self.base.fingerprint,
            self.settings,
            [each.fingerprint for each in self.job.wordnets],
            self.glossary.fingerprint,
        )
        return fan_out(self.job, corpus, sides, report, inputs)

    def _listed_languages(self, others: list[str]) -> list[str]:
        """Return the languages to which the glossary or a wordnet adds."""
        known = [*self.base.languages, *others]
        listed = self.glossary.languages.copy()
        for language in map(wordnet_language, self.job.wordnets):
            listed += [name for name in known if base_language(name) == language] or [language]
        return list(dict.fromkeys(listed))

    def _with_dictionaries(self, draft: Draft) -> Draft:
        draft = with_wordnets(draft, self.job.wordnets, self.stock.dictionary)
        return self.glossary.with_terms(draft)

    def _joined(self, draft: Draft, side: Side, forms: list[str]) -> tuple[Draft, Side]:
        if draft.language not in self.base.languages:
            # The corpus is all that a new language has, so a word that it shows once counts too.
            # It comes first, as a list of words cannot tell which are grammar or forms of others.
            settings = self.settings.model_copy(update={"min_new_count": 1})
            draft, joined = join_vocabulary(draft, side, forms, settings)
            if self.job.settings.merge.inflections:
                draft = with_unseen_forms(draft, joined)
        return join_vocabulary(self._with_dictionaries(draft), side, forms, self.settings)

    def _induce(self, aligned: AlignedCorpus, translations: Translations) -> None:
        pivot = self.drafts[aligned.corpus.pivot]
        options = Options.of(pivot.lexicon, pivot.senses, self.stock.dictionary)
        uses = aligned.units[pivot.language]
        wanted = lacking(translations, pivot, options, uses, self.settings)
        if self.settings.revise:
            wanted = without_copies(wanted, self.drafts)
        self.report = {"translations": len(translations), "new_synsets": 0}
        if len(wanted):
            synsets = induce(self.job, aligned, wanted, None, translations).synsets
            self.stock, self.drafts = add_induced(self.stock, self.drafts, wanted, synsets)
            self.report["new_synsets"] = len(synsets.cores) - 1

    def _guess(self, aligned: AlignedCorpus) -> tuple[ConceptScorer, dict[str, Tally]]:
        """Tag the pivot's side; and once more, if its links show senses that the base lacks."""
        scorer, guessed = self._guess_once("Carrying senses", aligned)
        if self.settings.revise:
            return scorer, guessed
        links = {language: guessed[f"links/{language}"] for language in aligned.corpus.others}
        old = self.previous.dictionary if self.previous else None
        earlier = set(old.keys if old else ()) - self.stock.dictionary.numbers.keys()
        size = len(self.stock.ids)
        self.stock = add_unlisted(self.stock, self.drafts, links, self.base.languages, earlier)
        if len(self.stock.ids) == size:
            return scorer, guessed
        self.report["new_synsets"] += len(self.stock.ids) - size
        return self._guess_once("Carrying new senses", aligned)

    def _scorer(self, language: str) -> ConceptScorer:
        draft, dictionary = self.drafts[language], self.stock.dictionary
        if not self.settings.revise:
            draft = as_rivals(draft, self.first_new)
        options, kinds = self._options(draft)
        student = Student(*self.base.stored.student(language), draft.lexicon, options, dictionary)
        student.prior_power = CARRY.prior_power
        return ConceptScorer(options, kinds, student)

    def _options(self, draft: Draft) -> tuple[Options, np.ndarray]:
        dictionary, categories = self.stock.dictionary, self.stock.definitions.categories
        options = Options.of(draft.lexicon, draft.senses, dictionary)
        return options, option_kinds(options, dictionary, categories, self._english, draft.language)

    @cached_property
    def _english(self) -> Meanings:
        return self.base.stored.word_senses("en").meanings

    def _guess_once(
        self, label: str, aligned: AlignedCorpus
    ) -> tuple[ConceptScorer, dict[str, Tally]]:
        scorer, weights = self._scorer(aligned.corpus.pivot), self.job.settings.corpus.weights
        arguments = aligned.corpus.shards, aligned.sides, scorer, weights
        return scorer, totals_by_name(self.job.workers.map(label, guess_shard, *arguments))

    def _carry(
        self, aligned: AlignedCorpus, tallies: dict[str, Tally], translations: Translations
    ) -> dict[str, Carried]:
        pivot, settings, carried = self.drafts[aligned.corpus.pivot], self.settings, {}
        for number, language in enumerate(aligned.corpus.others, 1):
            draft, links = self.drafts[language], tallies[f"links/{language}"]
            pairs = pair_keys(translations.pivot, translations.unit)[
                translations.language == number
            ]
            side = aligned.sides[language]
            own = carried[language] = carry(
                links, pivot, draft, side.insisted, self.stock.dictionary, pairs, settings
            )
            uses = own.weight * use_weight(draft, own.weight, settings.corpus_share, settings)
            draft = with_form_shares(draft.with_uses(own.unit, own.concept, uses), own)
            is_open = _unsettled(draft, self.base) | settings.revise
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

    def _uses(self, aligned: AlignedCorpus | None, counted: Table | None = None) -> _Uses:
        """Return the corpus's counts; without one, those of a base that is `counted`."""
        if self.settings.revise:
            return {k: expected_uses(own, self.stock.dictionary) for k, own in self.drafts.items()}
        if not aligned:
            return {k: earlier_uses(own, counted) for k, own in self.drafts.items()}
        shards, weights = aligned.corpus.shards, self.job.settings.corpus.weights
        tags = totals_by_name(self.job.workers.stream(count_tags, shards, weights))
        uses = {k: earlier_uses(self.drafts[k], None) for k in self.glossary.languages}
        return uses | {k: (tags[k], own) for k, own in aligned.units.items()}

    def _entries(self, uses: _Uses, keeps_counts: bool) -> dict[str, Any]:
        ids, dictionary = self.stock.ids, self.stock.dictionary
        languages = {
            language: stored_language(draft, dictionary, *uses.get(language, ()))
            for language, draft in self.drafts.items()
        }
        untouched = [language for language in self.base.languages if language not in languages]
        self.report |= {"synsets": len(ids) - 1} | self.glossary.report
        kept = self.base.stored.kept_entries(untouched, keeps_counts)
        contents = DictionaryContents(ids, dictionary, self.stock.definitions, languages, kept)
        entries = self.base.archive.reusing(contents.pack())
        # A general table is built once and sent far, so there size counts for more than time.
        if self.settings.revise:
            return entries
        return {name: compressed_quickly(entry) for name, entry in entries.items()}


def _unsettled(draft: Draft, base: Table) -> np.ndarray:
    """Mark the words and phrases that the base lacks."""
    units, words = np.arange(draft.lexicon.unit_count), len(draft.lexicon.words)
    if draft.language not in base.languages:
        return units > 1
    old = base.part(draft.language).lexicon
    return np.where(units < words, units >= len(old.words), units - words >= len(old.phrases))

"""The three steps from parallel text to trained models, each of which can be called alone."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.tally import Tally
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.context.describers import pivot_describer, translated_describer
from spacy_polysynset.building.context.parameters import VECTORS
from spacy_polysynset.building.context.vectors import learn_vectors, with_pretrained
from spacy_polysynset.building.fingerprints import reading_fingerprint
from spacy_polysynset.building.lexicon.chinese import chinese_dictionary
from spacy_polysynset.building.lexicon.parameters import FUNCTION_WORDS, LEMMAS, PHRASES
from spacy_polysynset.building.lexicon.phrases import learn_phrases
from spacy_polysynset.building.lexicon.vocabulary import Side, learn_vocabulary, look_up_words
from spacy_polysynset.building.ranking.concepts import concept_models
from spacy_polysynset.building.ranking.loose import loose_translations
from spacy_polysynset.building.ranking.models import SenseModels, Trainer
from spacy_polysynset.building.senses.evidence import Evidence, gather_evidence
from spacy_polysynset.building.senses.fanout import count_proto_synsets
from spacy_polysynset.building.senses.members import Members, count_members
from spacy_polysynset.building.senses.parameters import TRANSLATIONS
from spacy_polysynset.building.senses.synsets import Synsets, induce_synsets
from spacy_polysynset.building.senses.tags import tag_corpus
from spacy_polysynset.building.senses.translations import Translations, keep_translations
from spacy_polysynset.building.settings import Settings
from spacy_polysynset.building.shards.links import align_language, bundled_translations
from spacy_polysynset.building.shards.shard import ShardedCorpus
from spacy_polysynset.building.shards.writing import write_shards
from spacy_polysynset.building.wordnet.digest import Digest
from spacy_polysynset.building.wordnet.inventory import Inventory, take_inventory
from spacy_polysynset.building.workspace import Workspace
from spacy_polysynset.corpus.rows import Corpus
from spacy_polysynset.errors import CorpusError
from spacy_polysynset.table import Table
from spacy_polysynset.table.choices import Choices
from spacy_polysynset.table.lexicon import Lexicon
from spacy_polysynset.table.schema import Concepts
from spacy_polysynset.tagging.context import ContextDescriber

# Smaller corpora need every row for training, and help from the bundled table to align.
_SMALL_CORPUS_ROWS = 10_000


@dataclass(frozen=True)
class Job:
    """What every step of one build works with."""

    settings: Settings
    wordnets: list[Digest]
    workspace: Workspace
    workers: Workers


@dataclass(frozen=True)
class AlignedCorpus:
    """A corpus whose shards hold its words, their links and its proto-synsets."""

    corpus: ShardedCorpus
    sides: dict[str, Side]
    # By language: its units; and, but for the pivot, their pairs with the pivot's units.
    units: dict[str, Tally]
    pairs: dict[str, Tally]
    report: dict[str, Any]

    @property
    def holds_out(self) -> bool:
        """Whether some rows are kept from training, to calibrate on."""
        return self.corpus.rows > _SMALL_CORPUS_ROWS


@dataclass(frozen=True)
class FoundSenses:
    """The synsets of a corpus. Its shards now hold their tags."""

    translations: Translations
    synsets: Synsets
    members: dict[str, Members]
    # Counts each synset with each translation.
    translation_uses: Tally
    pivot_describer: ContextDescriber
    # With a wordnet: its concepts, and each translation's parts of speech.
    inventory: Inventory | None
    pos: np.ndarray | None


@dataclass(frozen=True)
class LinearModels:
    """What the linear reader needs; see `Contents`."""

    describers: dict[str, ContextDescriber]
    senses: SenseModels
    translations: dict[tuple[str, str], Choices]
    loose_translations: dict[tuple[str, str], Choices]
    concepts: Concepts | None
    listed_concepts: dict[str, Ragged]


def align_corpus(job: Job, corpora: list[Corpus], pivot: str) -> AlignedCorpus:
    return fan_out(job, *learn_sides(job, corpora, pivot))


def learn_sides(
    job: Job, corpora: list[Corpus], pivot: str, base: Table | None = None
) -> tuple[ShardedCorpus, dict[str, Side], dict[str, Any]]:
    """Read and align the text, and learn its lemmas and phrases. Return a report too."""
    settings, corpus = job.settings.phrases, _read(job, corpora, pivot)
    chinese = chinese_dictionary(corpus, base)
    lemmas = _align_and_learn_lemmas(job, corpus, chinese, chinese and base and base.fingerprint)
    arguments = corpus, _sides(corpus, lemmas), chinese, settings, job.workers
    found = job.workspace.stage("phrases", (settings, PHRASES), learn_phrases, *arguments)
    return corpus, _sides(corpus, found), {"lemmas": lemmas["report"]}


def fan_out(
    job: Job,
    corpus: ShardedCorpus,
    sides: dict[str, Side],
    report: dict[str, Any],
    inputs: object = (),
) -> AlignedCorpus:
    """Count what translates what. `inputs` names whatever else has shaped the sides."""
    weights = job.settings.corpus.weights
    arguments = corpus, sides, weights, job.workers
    inputs = weights, TRANSLATIONS, inputs
    counted = job.workspace.stage("fanout", inputs, count_proto_synsets, *arguments)
    return AlignedCorpus(
        corpus,
        sides,
        units={lang: Tally(**counted.section(f"units/{lang}/")) for lang in corpus.languages},
        pairs={lang: Tally(**counted.section(f"pairs/{lang}/")) for lang in corpus.others},
        report=report | counted["report"],
    )


def _read(job: Job, corpora: list[Corpus], pivot: str) -> ShardedCorpus:
    settings, folder = job.settings, job.workspace.folder / "shards"
    limits = settings.corpus.max_length, settings.corpus.max_rows
    inputs = reading_fingerprint(corpora, settings.read), pivot, limits

    def write() -> dict[str, Any]:
        arguments = corpora, pivot, folder, settings.corpus, job.workers.threads
        return {"all": write_shards(*arguments).pack()}

    return ShardedCorpus.unpack(job.workspace.stage("reading", inputs, write)["all"], folder)


def _align_and_learn_lemmas(
    job: Job, corpus: ShardedCorpus, chinese: Lexicon | None, origin: object
) -> Archive:
    """`origin` names the source of the `chinese` dictionary."""
    settings, stage, workers = job.settings, job.workspace.stage, job.workers
    # Dictionaries are consulted while the aligner runs, and not at all on resuming after both.
    start_looking_up = cache(
        partial(workers.aside, look_up_words, corpus, settings.merge.inflections, chinese, workers)
    )

    def align(language: str) -> dict[str, Any]:
        start_looking_up()
        rows = sum(shard.rows for shard in corpus.shards_with(language))
        is_seeded = settings.corpus.seed_alignment and rows < _SMALL_CORPUS_ROWS
        known = bundled_translations(corpus, language) if is_seeded else ()
        return align_language(corpus, language, settings.align, known, workers)

    def learn_lemmas() -> dict[str, Any]:
        looked_up = start_looking_up()
        return learn_vocabulary(corpus, looked_up(), settings.merge, workers)

    for language in corpus.others:
        seeding = settings.align, settings.corpus.seed_alignment
        stage(f"aligning-{language}", seeding, align, language)
    inputs = settings.merge.inflections, settings.merge.paradigms, LEMMAS, FUNCTION_WORDS, origin
    return stage("lemmas", inputs, learn_lemmas)


def _sides(corpus: ShardedCorpus, archive: Archive) -> dict[str, Side]:
    return {lang: Side.unpack(lang, archive.section(f"{lang}/")) for lang in corpus.languages}


class Induced(NamedTuple):
    synsets: Synsets
    evidence: Evidence
    describer: ContextDescriber


def induce(
    job: Job,
    aligned: AlignedCorpus,
    wanted: Translations,
    inventory: Inventory | None,
    translations: Translations,
) -> Induced:
    """Group the `wanted` ones among a corpus's `translations` into synsets."""
    settings, workers, corpus = job.settings, job.workers, aligned.corpus
    pivot, weights = aligned.sides[corpus.pivot], settings.corpus.weights
    word_pos = inventory.word_pos if inventory else None
    wordnets = [(wordnet.about, wordnet.fingerprint) for wordnet in job.wordnets]
    inputs = wordnets, settings.rank.dimensions, VECTORS
    arguments = corpus, pivot, inventory, translations.matrix, settings.rank.dimensions, workers
    found = job.workspace.stage("vectors", inputs, learn_vectors, *arguments)
    with job.workspace.timing("senses"):
        lemmas, model = found["lemmas"], settings.rank.pretrained_vectors
        vectors = with_pretrained(pivot, lemmas, found["vectors"], model, workers)
        describer = pivot_describer(corpus, pivot, lemmas, vectors, word_pos, workers)
        evidence = gather_evidence(corpus, pivot, describer, wanted, word_pos, weights, workers)
        synsets = induce_synsets(wanted, evidence, describer, inventory, settings.merge)
    return Induced(synsets, evidence, describer)


def find_senses(job: Job, aligned: AlignedCorpus) -> FoundSenses:
    """Group the translations into synsets, tag the corpus with those, and count their members."""
    settings, workers, timing = job.settings, job.workers, job.workspace.timing
    corpus, sides = aligned.corpus, aligned.sides
    pivot, weights = sides[corpus.pivot], settings.corpus.weights
    with timing("wordnets"):
        inventory = None
        if job.wordnets:
            lexicons = {language: side.lexicon for language, side in sides.items()}
            inventory = take_inventory(job.wordnets, lexicons, pivot.word_counts)
        translations = keep_translations(sides, aligned.units, aligned.pairs, inventory)
    if not len(translations):
        raise CorpusError(f"No translation recurs in these {corpus.rows} rows. Add more text.")

    synsets, evidence, describer = induce(job, aligned, translations, inventory, translations)
    with timing("tagging"):
        holds_out = aligned.holds_out
        tallies = tag_corpus(corpus, sides, translations, synsets, weights, holds_out, workers)
        listed = inventory.lemmas if inventory else {}
        members = {
            lang: count_members(
                side,
                translations,
                synsets,
                forms=tallies[lang],
                uses=aligned.units[lang],
                pos=evidence.pos,
                listed=listed.get(lang),
            )
            for lang, side in sides.items()
        }
    uses, pos = tallies["translations"], evidence.pos if inventory else None
    return FoundSenses(translations, synsets, members, uses, describer, inventory, pos)


def train_linear_models(job: Job, aligned: AlignedCorpus, found: FoundSenses) -> LinearModels:
    """Learn from the corpus's tags to choose senses, translations and concepts."""
    corpus, sides, workers = aligned.corpus, aligned.sides, job.workers
    pivot, translations, members = found.pivot_describer, found.translations, found.members
    with job.workspace.timing("training"):
        describers = {corpus.pivot: pivot} | {
            lang: translated_describer(corpus, sides[lang], pivot, translations, found.pos, workers)
            for lang in corpus.others
        }
        holds_out = aligned.holds_out
        trainer = Trainer(corpus, sides, describers, members, job.settings, holds_out, workers)
        senses = trainer.sense_models(found.synsets)
        into = trainer.translation_models(translations, found.translation_uses)
        loose = loose_translations(sides, aligned.pairs, translations)
        concepts, listed = None, dict[str, Ragged]()
        if found.inventory:
            arguments = found.inventory, found.synsets, members[corpus.pivot], sides
            concepts, listed = concept_models(*arguments)
    return LinearModels(describers, senses, into, loose, concepts, listed)

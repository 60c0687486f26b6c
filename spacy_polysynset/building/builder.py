"""The whole build, stage by stage. No other module knows their order."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from spacy_polysynset._shared.archive import Archive, prefixed
from spacy_polysynset._shared.files import check_writable
from spacy_polysynset._shared.scheduling import open_workers
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset._shared.tally import Tally
from spacy_polysynset._shared.workers import Workers, tuned_interpreter
from spacy_polysynset.building.concordance import (
    check_concordance_replaceable,
    remove_concordance,
    replacing_concordance,
)
from spacy_polysynset.building.context.readers import pivot_reader, translated_reader
from spacy_polysynset.building.context.vectors import learn_vectors
from spacy_polysynset.building.encoder.part import add_encoder
from spacy_polysynset.building.lexicon.phrases import learn_phrases
from spacy_polysynset.building.lexicon.vocabulary import Side, learn_vocabulary, look_up_words
from spacy_polysynset.building.ranking.concepts import link_models
from spacy_polysynset.building.ranking.loose import loose_translations
from spacy_polysynset.building.ranking.models import Trainer
from spacy_polysynset.building.senses.evidence import gather_evidence
from spacy_polysynset.building.senses.fanout import count_proto_synsets
from spacy_polysynset.building.senses.ids import name_synsets
from spacy_polysynset.building.senses.members import Members, count_members
from spacy_polysynset.building.senses.synsets import induce_synsets
from spacy_polysynset.building.senses.tags import tag_corpus
from spacy_polysynset.building.senses.translations import keep_translations
from spacy_polysynset.building.settings import Settings
from spacy_polysynset.building.shards.links import align_language, bundled_translations
from spacy_polysynset.building.shards.shard import ShardedCorpus
from spacy_polysynset.building.shards.writing import choose_pivot, write_shards
from spacy_polysynset.building.wordnet.digest import Digest, read_wordnet
from spacy_polysynset.building.wordnet.inventory import pivot_wordnet, take_inventory
from spacy_polysynset.building.workspace import Workspace, file_stamp, open_workspace
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.corpus.rows import Corpus
from spacy_polysynset.errors import CorpusError
from spacy_polysynset.table import Table
from spacy_polysynset.table.context import ContextReader
from spacy_polysynset.table.storage import TABLE_FILE, check_replaceable, table_bytes, write_table
from spacy_polysynset.tagging.readers.network import WordEncoder

# Smaller corpora need every row for training, and help from the bundled table to align.
_SMALL_CORPUS_ROWS = 10_000


def build(
    files: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    pivot: str | None = None,
    langs: str | Sequence[str] | None = None,
    wordnets: str | Sequence[str] | None = None,
    encoder: str | Path | None = None,
    settings: Settings | None = None,
    concordance: bool = True,
    threads: int | None = None,
    scheduler: str | None = None,
    work: str | Path | None = None,
    log: Callable[[str], None] = lambda message: None,
) -> Table:
    """Learn a table from parallel text, write it to the folder `output`, and return it.

    `pivot`, `langs`, `wordnets` and `encoder` override `settings`. `scheduler` is a Dask address.
    Intermediate files go beside `output` and are removed. In a `work` folder they are kept, so
    that a later build with other settings repeats only the stages that those affect.
    """
    given = {
        "corpus.pivot": pivot,
        "read.langs": langs,
        "wordnet.lexicons": wordnets,
        "encoder.model": encoder and str(encoder),
    }
    settings, output = (settings or Settings()).updated(given), Path(output).expanduser().resolve()
    check_replaceable(output)
    # A build without a concordance removes the old one.
    check_writable(concordance_path(output))
    if concordance:
        check_concordance_replaceable(output)
    corpora = read_corpora([files] if isinstance(files, str | Path) else files, settings.read)
    pivot = choose_pivot(corpora, settings.corpus.pivot)
    digests = [read_wordnet(specifier) for specifier in settings.wordnet.lexicons]
    if digests:
        pivot_wordnet(digests, pivot)
    network = WordEncoder(settings.encoder.model) if settings.encoder.model else None
    with (
        tuned_interpreter(),
        open_workers(threads, scheduler) as workers,
        open_workspace(output, Path(work).expanduser().resolve() if work else None) as workspace,
    ):
        workers.share(workspace.folder)
        previous = Table(output) if (output / TABLE_FILE).exists() else None
        run = _Build(settings, digests, workspace, workers)
        corpus = run.read(corpora, pivot)
        sides = run.find_units(corpus)
        entries, members = run.learn(corpus, sides, previous)
        # The table is compressed while the concordance is written.
        content = workers.aside(table_bytes, entries, run.meta(corpus))
        if network:
            wordnet = pivot_wordnet(digests, pivot) if digests else None
            with workspace.timing("encoder"):
                table, folder = Table.from_bytes(content()), workspace.folder
                extended = add_encoder(
                    table, corpus, sides, wordnet, network, settings, folder, workers
                )
            content = partial(bytes, extended)
        workspace.wait()
        with workspace.timing("writing"):
            if concordance:
                with replacing_concordance(output, content, corpus, sides, members, workers):
                    write_table(output, content())
            else:
                write_table(output, content())
                remove_concordance(output)
        if workspace.resumed:
            log(f"Resumed after: {', '.join(workspace.resumed)}")
        log("CPU seconds: " + ", ".join(f"{k} {v:.1f}" for k, v in workspace.seconds.items()))
    return Table.from_bytes(content())


@dataclass
class _Build:
    settings: Settings
    wordnets: list[Digest]
    workspace: Workspace
    workers: Workers

    def __post_init__(self) -> None:
        self.report: dict[str, Any] = {}

    def read(self, corpora: list[Corpus], pivot: str) -> ShardedCorpus:
        settings, folder = self.settings, self.workspace.folder / "shards"
        files = [file for corpus in corpora for file in corpus.files]
        files += [settings.read.links] if settings.read.links else []
        stamps = [file_stamp(file) for file in files]
        inputs = (
            version("spacy-polysynset"),
            stamps,
            settings.read,
            pivot,
            settings.corpus.max_length,
        )

        def write() -> dict[str, Any]:
            arguments = corpora, pivot, folder, settings.corpus.max_length, self.workers.threads
            return {"all": write_shards(*arguments).pack()}

        return ShardedCorpus.unpack(self.workspace.stage("reading", inputs, write)["all"], folder)

    def find_units(self, corpus: ShardedCorpus) -> dict[str, Side]:
        """Align the corpus, and learn its lemmas and phrases."""
        settings, stage, workers = self.settings, self.workspace.stage, self.workers
        # Dictionaries are consulted while the aligner runs, and not at all on resuming after both.
        start_looking_up = cache(
            partial(workers.aside, look_up_words, corpus, settings.merge.inflections, workers)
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
        found = stage(
            "lemmas", (settings.merge.inflections, settings.merge.paradigms), learn_lemmas
        )
        self.report["lemmas"] = found["report"]
        sides = _sides(corpus, found)
        found = stage(
            "phrases", settings.phrases, learn_phrases, corpus, sides, settings.phrases, workers
        )
        return _sides(corpus, found)

    def learn(
        self, corpus: ShardedCorpus, sides: dict[str, Side], previous: Table | None
    ) -> tuple[dict[str, Any], dict[str, Members]]:
        """Induce the synsets and train their models. Return the table's entries and members."""
        settings, workers = self.settings, self.workers
        stage, timing = self.workspace.stage, self.workspace.timing
        pivot, weights = sides[corpus.pivot], settings.corpus.weights
        lexicons = {language: side.lexicon for language, side in sides.items()}
        counted = stage("fanout", weights, count_proto_synsets, corpus, sides, weights, workers)
        units = {lang: Tally(**counted.section(f"units/{lang}/")) for lang in corpus.languages}
        pairs = {lang: Tally(**counted.section(f"pairs/{lang}/")) for lang in corpus.others}
        with timing("wordnets"):
            inventory = None
            if self.wordnets:
                inventory = take_inventory(self.wordnets, lexicons, pivot.word_counts)
            word_pos = inventory.word_pos if inventory else None
            translations = keep_translations(sides, units, pairs, inventory)
        if not len(translations):
            raise CorpusError(f"No translation recurs in these {corpus.rows} rows. Add more text.")

        inputs = settings.wordnet, settings.rank.dimensions, settings.rank.pretrained_vectors
        arguments = corpus, pivot, inventory, translations.matrix, settings.rank, workers
        found = stage("vectors", inputs, learn_vectors, *arguments)
        with timing("senses"):
            reader = pivot_reader(
                corpus, pivot, found["lemmas"], found["vectors"], word_pos, workers
            )
            evidence = gather_evidence(
                corpus, pivot, reader, translations, word_pos, weights, workers
            )
            synsets = induce_synsets(translations, evidence, reader, inventory, settings.merge)
        with timing("tagging"):
            holds_out = corpus.rows > _SMALL_CORPUS_ROWS
            tallies = tag_corpus(corpus, sides, translations, synsets, weights, holds_out, workers)
            listed = inventory.lemmas if inventory else {}
            members = {
                lang: count_members(
                    side,
                    translations,
                    synsets,
                    forms=tallies[lang],
                    uses=units[lang],
                    pos=evidence.pos,
                    listed=listed.get(lang),
                )
                for lang, side in sides.items()
            }
        with timing("training"):
            pos = evidence.pos if inventory else None
            readers = {corpus.pivot: reader} | {
                lang: translated_reader(corpus, sides[lang], reader, translations, pos, workers)
                for lang in corpus.others
            }
            trainer = Trainer(corpus, sides, readers, members, settings, holds_out, workers)
            entries = trainer.sense_models(synsets)
            entries |= trainer.translation_models(translations, tallies["translations"])
            entries |= loose_translations(sides, pairs, translations)
            if inventory:
                entries |= link_models(inventory, synsets, members[corpus.pivot], lexicons)
        with timing("naming"):
            self.report |= counted["report"] | synsets.report
            self.report["noise"] += sum(len(t.keys) for t in pairs.values()) - len(translations)
            self.report["calibration"] = entries.pop("calibration")
            entries["synsets/ids"] = name_synsets(
                synsets, translations, lexicons, members, previous
            )
            entries["word_vectors"] = reader.vectors
            for language in corpus.languages:
                packed = _pack_language(readers[language], members[language], units[language])
                entries |= prefixed(language, packed)
        return entries, members

    def meta(self, corpus: ShardedCorpus) -> dict[str, Any]:
        rows: Counter[str] = Counter()
        for shard in corpus.shards:
            rows[shard.corpus] += shard.rows
        credits = self.settings.credits
        return {
            "version": version("spacy-polysynset"),
            "languages": corpus.languages,
            "sources": [
                {"name": n, "rows": r, "credit": credits.get(n, "")} for n, r in rows.items()
            ],
            "wordnets": [wordnet.about for wordnet in self.wordnets],
            # A table is passed around; the path of a links file is no one else's business.
            "settings": self.settings.model_dump(
                mode="json", exclude={"credits": True, "read": {"links"}}
            ),
            "report": {"rows": corpus.rows, "skipped": corpus.skipped, **self.report},
        }


def _sides(corpus: ShardedCorpus, archive: Archive) -> dict[str, Side]:
    return {lang: Side.unpack(lang, archive.section(f"{lang}/")) for lang in corpus.languages}


def _pack_language(reader: ContextReader, members: Members, uses: Tally) -> dict[str, Any]:
    size = reader.lexicon.unit_count
    has_members = np.bincount(members.unit, minlength=size) > 0
    return prefixed("lexicon", reader.lexicon.pack()) | {
        "vector_rows": reader.vector_rows,
        "pos_after": reader.pos_after,
        "pos_before": reader.pos_before,
        "counts": members.count.astype(np.int32),
        "uses": (uses.get(np.arange(size))[:, 0] * has_members).astype(np.int32),
        "shown": (members.shown - members.unit).astype(np.int32),
        "case": np.sign(members.case).astype(np.int8),
    }

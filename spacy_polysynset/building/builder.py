"""A whole build: its checks, its steps in order, and writing its outputs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset._shared.files import check_writable
from spacy_polysynset._shared.scheduling import open_workers
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset._shared.workers import tuned_interpreter
from spacy_polysynset.building.assembly import Built, linear_report, table_contents, table_meta
from spacy_polysynset.building.base.extending import Extension
from spacy_polysynset.building.base.opening import (
    check_inputs,
    open_base,
    pivot_in_base,
    with_base_varieties,
)
from spacy_polysynset.building.concordance import (
    check_concordance_replaceable,
    remove_concordance,
    replacing_concordance,
)
from spacy_polysynset.building.encoder.part import encoder_parts
from spacy_polysynset.building.glossary.applying import GlossaryWork
from spacy_polysynset.building.settings import Settings
from spacy_polysynset.building.shards.writing import check_language_count, choose_pivot
from spacy_polysynset.building.stages import Job, align_corpus, find_senses, train_linear_models
from spacy_polysynset.building.wordnet.digest import read_wordnet
from spacy_polysynset.building.wordnet.inventory import pivot_wordnet
from spacy_polysynset.building.workspace import open_workspace
from spacy_polysynset.corpus.glossary import read_glossary
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.corpus.rows import Corpus
from spacy_polysynset.table import Table
from spacy_polysynset.table.schema import pack
from spacy_polysynset.table.storage import TABLE_FILE, check_replaceable, table_bytes, write_table
from spacy_polysynset.tagging.readers.network import WordEncoder

Paths = str | Path | Sequence[str | Path] | None


def build(
    files: Paths,
    output: str | Path,
    *,
    base: str | Path | None = None,
    glossary: Paths = None,
    pivot: str | None = None,
    langs: str | Sequence[str] | None = None,
    documents: bool | None = None,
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

    With a `base`, "bundled" or a table's folder, the result has all of that table's senses too.
    A `glossary` adds terms and corrections to the base; `files` may then be empty.
    With `documents`, plain texts are aligned by sentence, and need not match line by line.
    That, `pivot`, `langs`, `wordnets` and `encoder` override `settings`.
    `scheduler` is a Dask address.
    Intermediate files go beside `output` and are removed. In a `work` folder they are kept, so
    that a later build with other settings repeats only the stages that those affect.
    """
    given = {
        "corpus.pivot": pivot,
        "read.langs": langs,
        "read.documents": documents,
        "wordnet.lexicons": wordnets,
        "encoder.model": encoder and str(encoder),
    }
    settings, output = (settings or Settings()).updated(given), Path(output).expanduser().resolve()
    files, glossary = _listed(files), _listed(glossary)
    check_inputs(files, base is not None, bool(glossary), bool(settings.wordnet.lexicons))
    check_replaceable(output)
    # A build without a concordance removes the old one.
    check_writable(concordance_path(output))
    if concordance:
        check_concordance_replaceable(output)
    base_table = None if base is None else open_base(base, output, settings)
    if base_table:
        settings = with_base_varieties(settings, base_table)
    terms = read_glossary(glossary, settings.read)
    corpora, pivot = _corpora_and_pivot(files, settings, base_table) if files else ([], "")
    digests = [read_wordnet(specifier) for specifier in settings.wordnet.lexicons]
    if digests and not base_table:
        pivot_wordnet(digests, pivot)
    network = WordEncoder(settings.encoder.model) if settings.encoder.model else None
    with (
        tuned_interpreter(),
        open_workers(threads, scheduler) as workers,
        open_workspace(output, Path(work).expanduser().resolve() if work else None) as workspace,
    ):
        workers.share(workspace.folder)
        previous = Table(output) if (output / TABLE_FILE).exists() else None
        job = Job(settings, digests, workspace, workers)
        if base_table:
            languages = [language for corpus in corpora for language in corpus.languages]
            work_on_terms = GlossaryWork(terms, base_table, previous, languages)
            extension = Extension(job, base_table, work_on_terms, previous)
            built = extension.run(corpora, pivot) if corpora else extension.run_without_corpus()
        else:
            built = _from_translations(job, corpora, pivot, previous, network)
        # The table is compressed while the concordance is written, which needs only the members.
        content = workers.aside(table_bytes, built.entries, built.meta)
        workspace.wait()
        with workspace.timing("writing"):
            if concordance and built.corpus:
                with replacing_concordance(
                    output, content, built.corpus, built.sides, built.members, workers
                ):
                    write_table(output, content())
            else:
                write_table(output, content())
                remove_concordance(output)
        if workspace.resumed:
            log(f"Resumed after: {', '.join(workspace.resumed)}")
        log("CPU seconds: " + ", ".join(f"{k} {v:.1f}" for k, v in workspace.seconds.items()))
    return Table(Archive(content(), str(output.resolve() / TABLE_FILE)))


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths or ())


def _corpora_and_pivot(
    files: list[str | Path], settings: Settings, base: Table | None
) -> tuple[list[Corpus], str]:
    corpora = read_corpora(files, settings.read)
    check_language_count(corpora)
    pivot = choose_pivot(corpora, settings.corpus.pivot)
    return corpora, pivot_in_base(corpora, pivot, base, settings.corpus.pivot) if base else pivot


def _from_translations(
    job: Job, corpora: list[Corpus], pivot: str, previous: Table | None, network: WordEncoder | None
) -> Built:
    aligned = align_corpus(job, corpora, pivot)
    found = find_senses(job, aligned)
    models = train_linear_models(job, aligned, found)
    with job.workspace.timing("naming"):
        contents = table_contents(aligned, found, models, previous)
    meta = table_meta(job, aligned, linear_report(aligned, found, models))
    if network:
        with job.workspace.timing("encoder"):
            contents = replace(contents, encoder=encoder_parts(job, aligned, contents, network))
        meta["encoder"] = network.about | {"languages": list(contents.encoder)}
    members = {language: (own.unit, own.synset) for language, own in found.members.items()}
    return Built(pack(contents), meta, aligned.corpus, aligned.sides, members)

"""A whole build: its checks, its steps in order, and writing its outputs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_polysynset._shared.files import check_writable
from spacy_polysynset._shared.scheduling import open_workers
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset._shared.workers import tuned_interpreter
from spacy_polysynset.building.assembly import table_contents, table_meta
from spacy_polysynset.building.concordance import (
    check_concordance_replaceable,
    remove_concordance,
    replacing_concordance,
)
from spacy_polysynset.building.encoder.part import encoder_parts
from spacy_polysynset.building.settings import Settings
from spacy_polysynset.building.shards.writing import check_language_count, choose_pivot
from spacy_polysynset.building.stages import Job, align_corpus, find_senses, train_linear_models
from spacy_polysynset.building.wordnet.digest import read_wordnet
from spacy_polysynset.building.wordnet.inventory import pivot_wordnet
from spacy_polysynset.building.workspace import open_workspace
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.table import Table
from spacy_polysynset.table.storage import TABLE_FILE, check_replaceable, table_bytes, write_table
from spacy_polysynset.tagging.readers.network import WordEncoder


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
    check_language_count(corpora)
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
        job = Job(settings, digests, workspace, workers)
        aligned = align_corpus(job, corpora, pivot)
        found = find_senses(job, aligned)
        models = train_linear_models(job, aligned, found)
        with workspace.timing("naming"):
            contents = table_contents(aligned, found, models, previous)
        meta = table_meta(job, aligned, found, models)
        if network:
            with workspace.timing("encoder"):
                contents = replace(contents, encoder=encoder_parts(job, aligned, contents, network))
            meta["encoder"] = network.about | {"languages": list(contents.encoder)}
        # The table is compressed while the concordance is written, which needs only the members.
        content = workers.aside(table_bytes, contents, meta)
        corpus, sides, members = aligned.corpus, aligned.sides, found.members
        del aligned, found, models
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

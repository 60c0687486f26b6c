"""Adding a language to a base, and scoring it on FLORES-200."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_polysynset.building.builder import build
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate import flores, retrieval
from spacy_polysynset.evaluate.figures import Result
from spacy_polysynset.evaluate.flores_corpus import content_word_note
from spacy_polysynset.evaluate.run import Run

CORPORA = "tatoeba", "ntrex", "pud", "gnomedocs", "handbook"


def evaluate(run: Run, lang: str, corpus: Sequence[Path] = ()) -> Result:
    """Build English and `lang` on the run's table. English is tagged by that table as it was."""
    if lang in run.table.languages:
        raise PolysynsetError(f"The table has {lang} already. Name another with --lang.")
    usual = (run.data / "corpora" / name for name in CORPORA)
    corpus = corpus or [path for folder in usual for path in _files(folder, lang)]
    if not corpus:
        raise PolysynsetError(f"{run.data} holds no corpus in {lang}. Pass --corpus.")
    with TemporaryDirectory(prefix="polysynset-") as scratch:
        base, output = run.table_path or "bundled", Path(scratch, "table")
        extended, start = replace(run, table_path=output), time.process_time()
        table = build(corpus, output, base=base, langs=["en", lang], concordance=False)
        seconds = time.process_time() - start
        found, misses = retrieval.retrieve(extended, retrieval.tagged(run, "en"), lang)
        figures = [*flores.coverage(extended, lang), found]
    names = ", ".join(dict.fromkeys(path.name.partition(".")[0] for path in corpus))
    notes = [
        f"Built from {table.meta['report']['rows']:,} rows of {names}, in {seconds:.0f} s of CPU.",
        content_word_note([lang]),
    ]
    return run.result("new-language", figures, notes, misses, lang=lang)


def _files(folder: Path, lang: str) -> list[Path]:
    """Return a corpus's English and `lang`, whether it is made of bitexts or has one English."""
    sides = sorted(folder.glob(f"*.{lang}.xz"))
    return [*sides, *(side.with_suffix("").with_suffix(".en.xz") for side in sides)]

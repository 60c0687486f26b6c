"""Adapting a base to a field: how often the first translation is the translator's."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.builder import build
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.figures import SEED, Figure, Result, measure
from spacy_polysynset.evaluate.flores_corpus import AnalysedWord, analyse, content_word_note
from spacy_polysynset.evaluate.flores_links import Links, content_links
from spacy_polysynset.evaluate.run import Run, token_at

LANGUAGES = "de", "ru"

Rows = list[dict[str, str]]


def evaluate(run: Run, corpus: Path | None, size: int) -> Result:
    """Compare the run's table, a table of the corpus alone, and the corpus on that table."""
    langs = run.langs or LANGUAGES
    figures = [figure for lang in langs for figure in _figures(run, corpus, lang, size)]
    notes = [
        f"From {corpus.name if corpus else 'lohelp'}, with {size:,} rows held out. A translation "
        "fits an aligned English content word if the translator's sentence has all its words, "
        "and one of them is linked to that word.",
        content_word_note(langs),
    ]
    return run.result("new-field", figures, notes)


def _figures(run: Run, corpus: Path | None, lang: str, size: int) -> Iterator[Figure]:
    sides = "en", lang
    usual = (f"corpora/lohelp/lohelp.en-{lang}.{side}.xz" for side in sides)
    held_out, rest = _split(run, [corpus] if corpus else list(map(run.file, usual)), lang, size)
    words = {side: analyse(side, [row[side] for row in held_out]) for side in sides}
    with TemporaryDirectory(prefix="polysynset-") as scratch:
        files = {side: Path(scratch, f"field.{side}") for side in sides}
        for side, file in files.items():
            file.write_text("".join(f"{row[side]}\n" for row in rest), "utf-8")
        links = content_links(run, words, lang, {side: (file,) for side, file in files.items()})
        tallies = [_fits(run, held_out, words, links, lang)]
        for base in (None, run.table_path or "bundled"):
            # The two builds share their alignment.
            table, work = Path(scratch, str(len(tallies)), "table"), Path(scratch, "work")
            build(list(files.values()), table, base=base, concordance=False, work=work)
            tallies.append(_fits(replace(run, table_path=table), held_out, words, links, lang))
    general, alone, adapted = tallies
    total = sum(count for _, count in adapted)
    for name, baseline in {"the base": general, "the corpus alone": alone}.items():
        yield measure(f"en-{lang} on the base, beside {name}", adapted, baseline, name, size=total)


def _split(run: Run, paths: list[Path], lang: str, size: int) -> tuple[Rows, Rows]:
    """Return the held-out rows and the rest. No English sentence is in both."""
    corpora = read_corpora(paths, ReadOptions(langs=("en", lang)))
    texts = (row.texts for corpus in corpora for row in corpus.rows())
    distinct = {
        "".join(filter(str.isalnum, row["en"].lower())): row
        for row in ({k: " ".join(text.split()) for k, text in row.items()} for row in texts)
        if row["en"] != row[lang]
    }
    rows = list(distinct.values())
    if len(rows) <= 2 * size:
        raise PolysynsetError(f"{paths[0]} has {len(rows):,} rows: too few to hold out {size:,}.")
    random.Random(SEED).shuffle(rows)
    # Tuning never sees the rows for testing.
    rows = rows[size * (run.split == "dev") :]
    return rows[:size], rows[size:]


def _fits(
    run: Run, rows: Rows, words: dict[str, list[list[AnalysedWord]]], links: Links, lang: str
) -> list[tuple[int, int]]:
    """Count each row's linked English words whose first translation fits, and all of them."""
    tagger, tally = run.tagger("en"), []
    docs = tagger.nlp.pipe(row["en"] for row in rows)
    for doc, english, other, pairs in zip(docs, words["en"], words[lang], links, strict=True):
        spellings = [{normalise(word.text), normalise(word.lemma)} for word in other]
        present, hits = set[str]().union(*spellings), 0
        partners: dict[int, set[str]] = defaultdict(set)
        for i, j in pairs:
            partners[i] |= spellings[j]
        for i, linked in partners.items():
            for first, _ in tagger.pipe.translate(token_at(doc, english[i].offset), lang)[:1]:
                pieces = set(map(normalise, first.split()))
                hits += pieces <= present and not pieces.isdisjoint(linked)
        tally.append((hits, len(partners)))
    return tally

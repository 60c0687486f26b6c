"""Glossaries in TBX."""

from collections import Counter
from collections.abc import Iterator

from spacy_polysynset.corpus.formats.tbx import category, concepts
from spacy_polysynset.corpus.glossary.entries import NO_TERMS, Entry, terms_by_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.options import ReadOptions


def tbx_entries(file: InputFile, options: ReadOptions, skipped: Counter[str]) -> Iterator[Entry]:
    for line, unit, found in concepts(file, options, skipped):
        if terms := terms_by_language(found):
            gloss, pos = category(unit, "definition"), category(unit, "partOfSpeech")
            yield Entry(terms, f"{file}:{line}", gloss=gloss, pos=pos, name=unit.get("id", ""))
        else:
            skipped[NO_TERMS] += 1

"""Which reader a pipe's settings ask for."""

from pathlib import Path

from spacy_polysynset.errors import TableError
from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.storage import BUNDLED
from spacy_polysynset.tagging.grammar.kinds import option_kinds
from spacy_polysynset.tagging.readers.concepts import ConceptReader
from spacy_polysynset.tagging.readers.linear import LinearReader
from spacy_polysynset.tagging.readers.options import Options
from spacy_polysynset.tagging.readers.protocol import Reader
from spacy_polysynset.tagging.readers.scoring import ConceptScorer
from spacy_polysynset.tagging.readers.student import Student
from spacy_polysynset.tagging.readers.teacher import ENCODER_FILE, TeacherNetwork, Together


def choose_reader(
    part: LanguagePart, context: bool, encoder: bool | str | Path, threads: int = 1
) -> Reader:
    if isinstance(part, DictionaryPart):
        return ConceptReader(part, concept_scorer(part, context, encoder, threads))
    if not (context and encoder):
        return LinearReader(part, context)
    from spacy_polysynset.tagging.readers.encoder import encoder_reader

    return encoder_reader(part, None if encoder is True else str(encoder))


def concept_scorer(
    part: DictionaryPart, context: bool = True, encoder: bool | str | Path = False, threads: int = 1
) -> ConceptScorer:
    table, dictionary = part.table, part.dictionary
    options = Options.of(part.lexicon, part.word_senses, dictionary)
    english = table.stored.word_senses("en") if part.language != "en" else part.word_senses
    categories = table.definitions.categories
    kinds = option_kinds(options, dictionary, categories, english.meanings, part.language)
    if not context:
        return ConceptScorer(options, kinds, None)
    student = Student(*table.stored.student(part.language), part.lexicon, options, dictionary)
    if not encoder:
        return ConceptScorer(options, kinds, student)
    file = (BUNDLED if encoder is True else Path(encoder)) / ENCODER_FILE
    if not file.is_file():
        raise TableError(
            f'{file} does not exist. The encoder in the package is {{"encoder": True}}.'
        )
    teacher = TeacherNetwork(file, dictionary.vectors, threads)
    if teacher.space != table.meta["space"]:
        raise TableError(
            f"{file} was not trained with this table's base. Build the table again on the present "
            'base, or give the folder of its own encoder, as config={"encoder": "folder"}.'
        )
    return ConceptScorer(options, kinds, Together(teacher, student))

"""Java's .properties files."""

import re
from collections.abc import Iterator

import javaproperties

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import whole_text
from spacy_polysynset.corpus.resources.messages import Message
from spacy_polysynset.errors import CorpusError

# As an ICU plural does, {0,choice,0#no files|1<{0} files} stands for its general case.
_CASE = r"(?:[^{}|]|\{[^{}]*\})*"
_CHOICE = re.compile(rf"\{{\d+\s*,\s*choice\s*,(?:{_CASE}\|)*[^#<≤{{}}|]*[#<≤]({_CASE})\}}")


def properties_messages(file: InputFile, encoding: str | None) -> Iterator[Message]:
    """Yield the entries, without the doubled apostrophes and choices of MessageFormat."""
    line = 1
    try:
        for part in javaproperties.parse(whole_text(file, encoding)):
            if isinstance(part, javaproperties.KeyValue):
                yield Message((part.key,), _CHOICE.sub(r"\1", part.value).replace("''", "'"), line)
            line += part.source.count("\n")
    except javaproperties.InvalidUEscapeError:
        raise CorpusError(
            rf"{file}:{line}: \u needs four hexadecimal digits. Write a backslash as \\."
        ) from None

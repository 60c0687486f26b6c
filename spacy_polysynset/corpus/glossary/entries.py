"""What every reader of glossaries yields."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy_polysynset.corpus.tokens import unescape

ADD, PREFER, REMOVE = ACTIONS = "add", "prefer", "remove"
NO_TERMS = "entries without a term"


@dataclass(frozen=True)
class Entry:
    # By language, the main term first.
    terms: dict[str, list[str]]
    # The file and row, for messages.
    place: str
    synset: str = ""
    action: str = ADD
    gloss: str = ""
    pos: str = ""
    # The file's own name for the entry, which is a synset's ID if the file was exported.
    name: str = ""


@dataclass
class Glossary:
    entries: list[Entry] = field(default_factory=list)
    # The entries of each file, by its name; and what was left out, by the reason.
    sizes: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)


def terms_by_language(found: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Tidy pairs of a language and a term. A dash or a question mark stands for no term."""
    terms: dict[str, dict[str, None]] = {}
    for language, text in found:
        if any(map(str.isalnum, text)):
            terms.setdefault(language, {})[" ".join(unescape(text).split())] = None
    return {language: list(texts) for language, texts in terms.items()}

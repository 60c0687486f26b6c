"""The files that hold one set of messages, each in its language."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cache

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.resources.android import android_messages
from spacy_polysynset.corpus.resources.apple import apple_messages
from spacy_polysynset.corpus.resources.catalogues import catalogue_messages
from spacy_polysynset.corpus.resources.json_messages import json_messages
from spacy_polysynset.corpus.resources.messages import Message
from spacy_polysynset.corpus.resources.pairing import Found, Side
from spacy_polysynset.corpus.resources.paths import Family, language_in_path
from spacy_polysynset.corpus.resources.properties import properties_messages

_PARSERS: dict[str, Callable[[InputFile, str | None], Iterator[Message]]] = {
    "android": android_messages,
    "messages": json_messages,
    "po": catalogue_messages,
    "properties": properties_messages,
    "strings": apple_messages,
}


def read_messages(file: InputFile, kind: str, encoding: str | None) -> list[Message]:
    """Parse a file. Escapes may spell a character in two halves, which are made one here."""
    return [
        message
        if message.text.isprintable()
        else message._replace(
            text=message.text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        )
        for message in _PARSERS[kind](file, encoding)
    ]


@dataclass
class Bundle:
    family: Family
    # The language of the files that name none.
    default: str
    # By language. Under None are the files that name none.
    files: dict[str | None, list[InputFile]] = field(default_factory=dict)

    def add(self, language: str | None, file: InputFile) -> None:
        self.files.setdefault(language, []).append(file)

    @property
    def all_files(self) -> list[InputFile]:
        return list(dict.fromkeys(file for files in self.files.values() for file in files))

    @property
    def source(self) -> str:
        """The source language as the files name it: en-US may stand for English."""
        if None in self.files or self.default in self.files:
            return self.default
        kin = [k for k in self.files if k and base_language(k) == base_language(self.default)]
        return min(kin, key=lambda k: (k != "en-US", k), default=self.default)

    @property
    def has_source(self) -> bool:
        return None in self.files or self.source in self.files

    def sides(
        self, encoding: str | None, wanted: Collection[str], skipped: Counter[str]
    ) -> dict[str | None, Side]:
        """Read the source's messages, and those of the wanted languages, or else of all."""
        kept = set(map(base_language, [*wanted, self.default]))
        # One file may hold all the languages.
        read = cache(lambda file: read_messages(file, self.family.kind, encoding))
        sides: dict[str | None, Side] = {}
        for language, files in self.files.items():
            if wanted and language and base_language(language) not in kept:
                continue
            side = sides[language] = {}
            for file in files:
                origin = str(file)
                for message in _own(read(file), language):
                    key = ".".join(message.key)
                    if key in side:
                        skipped["messages whose key comes again"] += 1
                    side[key] = Found(message, origin)
        return sides


def sections(messages: list[Message]) -> dict[str, str]:
    """Return the language of each top key, if the file is laid out as {"de": {…}, "fr": {…}}."""
    found = {}
    for top in dict.fromkeys(m.key[0] if len(m.key) > 1 else "" for m in messages):
        if not (language := language_in_path(top)):
            return {}
        found[top] = language
    return found


def _own(messages: list[Message], language: str | None) -> list[Message]:
    """Return a file's messages, or those of its section in the language."""
    found = sections(messages)
    tops = [top for top in found if found[top] == language] or [
        top for top in found if language and found[top] == base_language(language)
    ]
    return [m._replace(key=m.key[1:]) for m in messages if m.key[0] in tops] if tops else messages

"""The language in a resource file's path, and what its translations' paths share."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import langcodes

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import guess_language, parse_language

_ANDROID_FOLDER = re.compile(
    # "car" is a kind of device here.
    r"values(?P<network>(?:-m[cn]c\d+)*)"
    r"(?:-(?P<locale>b\+[\w+]+|(?!car\b)[a-z]{2,3}(?:-r[A-Z\d]{2,3})?))?(?P<rest>(?:-\w+)*)"
)
_SOURCE_FOLDERS = {"base", "default", "source", "root", "templates"}
# The accented, mirrored and padded English that tests a layout.
_PSEUDO_LOCALE = re.compile(r"-X[ABC]\b")
_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_@.]|$)")
# A tag cannot tell en@shaw or en@quot from en.
_MODIFIER = re.compile("@(?!latin$|cyrillic$|euro$)")
_MAX_TAG_PARTS = 3


class Family(NamedTuple):
    """A file's format and its path without the language."""

    kind: str
    folder: Path
    name: str


class Place(NamedTuple):
    family: Family
    language: str | None


def is_pseudo(language: str | None) -> bool:
    """Whether a tag is that of a made-up locale, such as en-XA."""
    return bool(_PSEUDO_LOCALE.search(language or ""))


def language_in_path(text: str) -> str | None:
    """Parse a code, or a language's whole name in English or in itself. "Indicators" is neither."""
    language = None if _MODIFIER.search(text) else guess_language(text)
    if not language or _CODE.match(text):
        return language
    plain = langcodes.get(base_language(language))
    names = plain.display_name("en").lower(), plain.autonym().lower()
    return language if text.lower().startswith(names) else None


def place_files(kinds: Mapping[InputFile, str], source: str) -> dict[InputFile, Place]:
    """Return each file's family and language.

    A path alone is ambiguous: de/sign_in.json may be German or Indonesian. So of the ways to read
    it, the one is taken that other files bear out best.
    """
    readings = {file: list(_readings(file, kind)) for file, kind in kinds.items()}
    languages = defaultdict(set)
    for places in readings.values():
        for family, language in places:
            languages[family].add(language)
    support = {k: _support(found, source) for k, found in languages.items() if len(found) > 1}
    chosen = {
        file: max(places, key=lambda place: support.get(place.family, ()))
        if any(place.family in support for place in places)
        else _likeliest_alone(file, places)
        for file, places in readings.items()
    }
    # Beside messages_de, messages is the source, even in a folder that is named like a language.
    translated = {family for family, language in chosen.values() if language}
    return chosen | {
        file: first
        for file, (first, *_) in readings.items()
        if first.family in translated and chosen[file].family.folder != first.family.folder
    }


def _support(languages: set[str | None], source: str) -> tuple[int, ...]:
    plain = {base_language(language or "") for language in languages}
    return base_language(source) in plain, len(plain), len(languages)


def _likeliest_alone(file: InputFile, places: list[Place]) -> Place:
    """Believe a file's name and its own folder, but not a folder further up."""
    folder = _folder(file)
    near = (p for p in places if p.language and p.family.folder in (folder, folder.parent))
    return next(near, places[0])


def _folder(file: InputFile) -> Path:
    # Unlike `resolve`, this keeps the names of links, which may be those of languages.
    folder = Path(os.path.normpath(file.path.absolute())).parent
    return folder.parent if folder.name == "LC_MESSAGES" else folder


def _readings(file: InputFile, kind: str) -> Iterator[Place]:
    folder, stem = _folder(file), file.stem
    if kind == "android" and (values := _ANDROID_FOLDER.fullmatch(folder.name)):
        locale = (values["locale"] or "").removeprefix("b+").replace("+", "-").replace("-r", "-")
        if (language := parse_language(locale)) or not locale:
            # A folder's strings may be spread over its files in any way.
            yield Place(Family(kind, folder.parent, values["network"] + values["rest"]), language)
            return
    if folder.suffix == ".lproj" and (
        (named := parse_language(folder.stem)) or folder.stem == "Base"
    ):
        yield Place(Family(kind, folder.parent, stem), named)
        return
    yield Place(Family(kind, folder, stem), None)
    in_name = list(_languages_in_name(stem))
    for language, rest in in_name:
        yield Place(Family(kind, folder, rest), language)
    for above in (folder, *folder.parents):
        language = language_in_path(above.name)
        if language or above.name.lower() in _SOURCE_FOLDERS:
            shared = above.parent / folder.relative_to(above)
            yield Place(Family(kind, shared, stem), language)
            for again, rest in in_name:
                if language and base_language(again) == base_language(language):
                    yield Place(Family(kind, shared, rest), language)


def _languages_in_name(stem: str) -> Iterator[tuple[str, str]]:
    """Yield each language that a name may hold, the last and longest first, and what is left."""
    words = re.split("[-_. ]", stem)
    for stop in range(len(words), 0, -1):
        for start in range(max(stop - _MAX_TAG_PARTS, 0), stop):
            # The end of de_CH is no language of its own.
            before = words[start - 1] if start else ""
            is_region = len(before) == 2 and language_in_path(f"{before}-{words[start]}")
            if not is_region and (language := language_in_path("-".join(words[start:stop]))):
                yield language, "-".join(words[:start] + words[stop:])

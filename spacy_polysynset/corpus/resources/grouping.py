"""Which resource files translate each other."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus import formats
from spacy_polysynset.corpus.formats.po import Catalogue
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import parse_language
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.resources.bundles import Bundle, read_messages, sections
from spacy_polysynset.corpus.resources.catalogues import has_keys
from spacy_polysynset.corpus.resources.messages import Message
from spacy_polysynset.corpus.resources.paths import Family, is_pseudo, place_files
from spacy_polysynset.corpus.rows import OTHER_LANGUAGES
from spacy_polysynset.errors import CorpusError

# If this many catalogues show no keys, their many translations need not be opened.
_CATALOGUES_ASKED = 3
# How ARB and Android files name their own language.
_DECLARED = re.compile(r'(?:"@@locale"\s*:|tools:locale\s*=)\s*"([\w-]+)"')
_FIRST_SECTION = re.compile(r'\s*\{\s*"[A-Za-z]{2,3}(?:[-_]\w+)*"\s*:\s*\{')


def find_bundles(
    kinds: Mapping[InputFile, str], options: ReadOptions, passed_over: Counter[str]
) -> tuple[list[Bundle], list[InputFile]]:
    """Return the bundles, and the catalogues that are in none since their msgids are text."""
    default = options.source_lang or "en"
    families: dict[Family, Bundle] = {}
    places = place_files(kinds, default)
    unwanted = _unwanted({language for _, language in places.values()}, default, options)
    for file, (family, language) in places.items():
        if is_pseudo(language):
            passed_over["files of a pseudo-locale"] += 1
            continue
        # A system has thousands of these, and each must be parsed whole to see its header.
        if language in unwanted and file.suffix == "mo":
            passed_over[OTHER_LANGUAGES] += 1
            continue
        bundle = families.setdefault(family, Bundle(family, default))
        if not language and family.kind == "po":
            language = parse_language(Catalogue(file, options.encoding).header.get("language", ""))
        elif not language and not options.source_lang:
            declared = _DECLARED.search(formats.head(file, options))
            if language := declared and parse_language(declared[1]):
                bundle.default = language
        bundle.add(language, file)
    bundles = list(families.values())
    for bundle in bundles:
        _adopt_source(bundle, bundles, options)
    bundles = [_by_sections(bundle, options) for bundle in bundles if bundle.files]
    bundles = _with_named_strays_joined(bundles, options)
    plain = [b for b in bundles if b.family.kind == "po" and not _is_keyed(b, options)]
    ordinary = {bundle.family for bundle in plain}
    keyed = [bundle for bundle in bundles if bundle.family not in ordinary]
    return keyed, [file for bundle in plain for file in bundle.all_files]


def _unwanted(languages: set[str | None], source: str, options: ReadOptions) -> set[str]:
    """Return the languages that the options leave out, unless they name one that is missing."""
    plain = {language: base_language(language) for language in languages if language}
    wanted = set(map(base_language, options.langs)) - {base_language(source)}
    if not wanted or not wanted <= set(plain.values()):
        return set()
    return {k for k in plain if plain[k] not in (*wanted, base_language(source))}


def _is_keyed(bundle: Bundle, options: ReadOptions) -> bool:
    # A catalogue in en-GB translates English msgids.
    sources = {bundle.default, "en-US" if bundle.default == "en" else ""}
    asked = sorted(bundle.files, key=lambda language: language not in sources)
    return len(asked) > 1 and any(
        has_keys(bundle.files[language][0], language in sources, options)
        for language in asked[:_CATALOGUES_ASKED]
    )


def _adopt_source(bundle: Bundle, bundles: list[Bundle], options: ReadOptions) -> None:
    """Give de.json and fr.json the file beside or above them that has most of their keys."""
    kind, folder, _ = bundle.family
    # Alone, ace.json or car.json is seldom in that language.
    is_translated = any(len(base_language(language or "")) == 2 for language in bundle.files)
    if bundle.has_source or not is_translated or kind == "po":
        return
    near = [
        b for b in bundles if b.family.kind == kind and b.family.folder in (folder, folder.parent)
    ]
    if any(other.source in other.files for other in near):
        return
    if near := [other for other in near if list(other.files) == [None]]:
        keys = {message.key for message in _messages(bundle, options)}
        shared = [sum(m.key in keys for m in _messages(other, options)) for other in near]
        if max(shared) * 2 > len(keys):
            bundle.files[None] = near[shared.index(max(shared))].files.pop(None)


def _messages(bundle: Bundle, options: ReadOptions) -> list[Message]:
    """Return the messages of a bundle's first file. It may be a stray, so a fault is no error."""
    with suppress(CorpusError):
        return read_messages(bundle.all_files[0], bundle.family.kind, options.encoding)
    return []


def _by_sections(bundle: Bundle, options: ReadOptions) -> Bundle:
    """Give a lone JSON file the languages of its sections, if it has several."""
    files = bundle.files.get(None, [])
    is_lone = bundle.family.kind == "messages" and list(bundle.files) == [None]
    if is_lone and _FIRST_SECTION.match(formats.head(files[0], options)):
        languages = sections(_messages(bundle, options)).values()
        if len(languages) > 1:
            bundle.files = dict.fromkeys(languages, files)
    return bundle


def _with_named_strays_joined(bundles: list[Bundle], options: ReadOptions) -> list[Bundle]:
    """Take files that were given one by one to belong together, whatever their names."""
    files = [file for bundle in bundles for file in bundle.all_files]
    are_strays = all(len(bundle.files) == 1 for bundle in bundles) and len(files) == len(bundles)
    if not are_strays or len({bundle.family.kind for bundle in bundles}) != 1 or len(files) < 2:
        return bundles
    languages = [language for bundle in bundles for language in bundle.files]
    if languages.count(None) > 1 and len(options.langs) == len(files):
        languages = list(options.langs)
    if len(set(languages)) < len(files) or not all(file.named for file in files):
        return bundles
    sides = {k: [file] for k, file in zip(languages, files, strict=True) if k != "-"}
    return [Bundle(bundles[0].family, bundles[0].default, sides)]

"""Languages as people write them, in tags, headers and file names, turned into BCP 47."""

import re
from functools import lru_cache
from pathlib import Path, PurePath

import langcodes
from language_data.names import name_to_code

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.errors import CorpusError

# Valid language codes that mean something else in a file's name.
_NOT_LANGUAGES = re.compile(
    "bak|bin|bpe|dev|doc|ids?x|log|min|g?mo|new|old|out|raw|ref|sh|src|tgt|tmp|tok|trg|tsv|txt"
    "|und|mul|zxx"
)
# At the start of a name these are English words: my-corpus, to_translate.
_FIRST_WORDS = re.compile("am|an|as|be|id|is|my|no|or|so|to|cat|may|per|run", re.IGNORECASE)
_GETTEXT_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}
_PAIR = re.compile(
    r"(?<![^\W_])([a-z]{2,3}(?:_[A-Z]{2})?)[-_2]([a-z]{2,3}(?:_[A-Z]{2})?)(?![^\W_])"
)
_BEYOND_LATIN = re.compile("[\u0370-\u1dff\u2c00-\ud7ff]")
_COMPRESSION = re.compile(r"\.(gz|xz|bz2)$", re.IGNORECASE)


@lru_cache(maxsize=4096)
def parse_language(text: str) -> str | None:
    """Return the tag that `text` stands for: "en-US" for "EN_us", "de" for "deu" or "German"."""
    text = text.strip()
    return _from_tag(text) or _from_name(text) if 1 < len(text) < 60 else None


def require_language(text: str, place: str) -> str:
    """Return the tag that `text` stands for, or raise an error that starts with `place`."""
    language = parse_language(text)
    if not language:
        raise CorpusError(f"{place}: {text!r} is not a language. Use a code such as en or pt-BR.")
    return language


@lru_cache(maxsize=4096)
def guess_language(text: str) -> str | None:
    """Parse a word that need not be a language at all: "key" and "url" are ISO 639 codes too."""
    language = parse_language(text)
    if not language or _NOT_LANGUAGES.fullmatch(text.lower()):
        return None
    plain = base_language(language)
    return language if len(plain) == 2 or langcodes.get(plain).speaking_population() else None


def macrolanguage(tag: str) -> str:
    """Return the plain code that corpora use for a wordnet's language: "zh" for "cmn-Hans"."""
    return base_language(
        langcodes.get(parse_language(tag) or "und").prefer_macrolanguage().to_tag()
    )


def _from_tag(text: str) -> str | None:
    text, _, modifier = text.partition("@")
    # The EU's memories write BG-01, and POSIX locales de_DE.UTF-8.
    text = re.sub(r"(?i)-0\d$|\.utf-?8$", "", text)
    try:
        language = langcodes.get(text)
    except ValueError:
        return None
    if not (language.language or "").isalpha() or language.extlangs or not language.is_valid():
        return None
    if modifier in _GETTEXT_SCRIPTS:
        language = language.update_dict({"script": _GETTEXT_SCRIPTS[modifier]})
    return language.simplify_script().to_tag()


def _from_name(text: str) -> str | None:
    name, *details = (part.strip() for part in re.split(r"[(),]| - ", text))
    # The library also accepts a name with anything after it, such as "English notes".
    code = _named("language", name)
    if not code or (re.search(r"[\W_\d]", name) and code == _named("language", name[:-1])):
        return None
    language = langcodes.get(code)
    for detail in filter(None, details):
        if script := _named("script", detail):
            language = language.update_dict({"script": script})
        elif (
            (tag := _from_tag(detail))
            and base_language(tag) == language.language
            and not detail.isupper()
        ):
            language = langcodes.get(tag)
        elif region := _named("territory", detail) or (detail if len(detail) == 2 else None):
            language = language.update_dict({"territory": region.upper()})
        else:
            return None
    return _from_tag(language.to_tag())


def _named(category: str, name: str) -> str | None:
    # The library's lookup crashes on a null character.
    if "\0" in name:
        return None
    return name_to_code(category, name, "en") or name_to_code(category, name, "und")


def is_beyond_latin(text: str) -> bool:
    """Whether a text has characters of another script than Latin."""
    return bool(_BEYOND_LATIN.search(text))


def uncompressed(name: str) -> str:
    """Return a file's name without .gz and the like."""
    return _COMPRESSION.sub("", name)


def language_of_file(path: str | Path) -> str | None:
    """Return the language in a file's name: corpus.de.gz, messages_pt_BR.po, German.txt."""
    return split_name(PurePath(path).name)[0]


@lru_cache(maxsize=4096)
def split_name(name: str) -> tuple[str | None, str]:
    """Return the language in a file's name, and the name without it."""
    parts = uncompressed(name).split(".")
    last = parts[-1]
    if len(parts) > 1 and not _NOT_LANGUAGES.fullmatch(last.lower()):
        # Only here may a language be a rare one, since nothing else is expected in this place.
        is_format = last.lower() in {"csv", "tab", "tmx", "xlf", "pot", "xml", "zip", "pdf", "png"}
        if not is_format and (language := _from_tag(last)):
            return language, ".".join(parts[:-1])
    for place in reversed(range(max(len(parts) - 1, 1))):
        words = re.split("[-_ ]", parts[place])
        count = len(words)
        spans = [(start, count) for start in range(count)]
        if not _FIRST_WORDS.fullmatch(words[0]):
            spans += [(0, stop) for stop in range(count - 1, 0, -1)]
        for start, stop in spans:
            if language := guess_language("-".join(words[start:stop])):
                parts[place] = "-".join(words[:start] + words[stop:])
                return language, ".".join(filter(None, parts))
    return None, ".".join(parts)


def language_of_folder(path: PurePath) -> str | None:
    """Return the language of the folder that holds a file: de/, de.lproj/, de/LC_MESSAGES/."""
    folder = path.parent.parent if path.parent.name == "LC_MESSAGES" else path.parent
    return guess_language(folder.name.removesuffix(".lproj"))


def split_pair(name: str) -> tuple[list[str], str]:
    """Return the two languages in a name such as europarl.de-en, and the name without them."""
    for match in reversed(list(_PAIR.finditer(name))):
        pair = [language for code in match.groups() if (language := guess_language(code))]
        if len(set(pair)) == 2:
            return pair, (name[: match.start()].rstrip("._-") + name[match.end() :]).lstrip("._-")
    return [], name

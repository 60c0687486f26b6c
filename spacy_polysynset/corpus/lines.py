"""Files as streams of text and of lines."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import langcodes

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.inputs import BLOCK, InputFile
from spacy_polysynset.corpus.languages import language_of_file
from spacy_polysynset.errors import CorpusError

MAX_LINE_CHARS = 1_000_000

# The code page that Windows saves a language in, by language or script; otherwise cp1252.
# Left to choose among all code pages, the detector misreads more short files.
_CODE_PAGES = {
    **dict.fromkeys(["bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq"], "cp1250"),
    **dict.fromkeys(["et", "lt", "lv"], "cp1257"),
    **{"az": "cp1254", "tr": "cp1254", "vi": "cp1258", "Cyrl": "cp1251", "Grek": "cp1253"},
    **{"Hebr": "cp1255", "Arab": "cp1256", "Thai": "cp874", "Jpan": "cp932", "Kore": "cp949"},
    **{"Hans": "gb18030", "Hant": "cp950"},
}
_WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Mac Roman is rare, so it must fit better by this much: one accent may fit both.
_MAC_LEAD = 0.025
# Unless it has one of these accented letters, which in cp1252 would give "fermŽ" or "spŠt".
_MAC_LETTER = re.compile(rb"[a-z][\x88\x8a\x8d-\x90\x9f]|[a-z]\x87[a-z]")
_DECLARED = re.compile(
    rb"""(?:<\?xml[^>]*encoding=["']|Content-Type:.*charset=)(?!(?i:utf|charset))([\w-]+)"""
)


def read_lines(
    path: str | Path | InputFile, encoding: str | None = None, languages: Sequence[str] = ()
) -> Iterator[str]:
    """Yield the lines of a plain or compressed text file, without their line ends.

    `languages`, by default the one in the file's name, help to tell a legacy encoding.
    """
    file = path if isinstance(path, InputFile) else InputFile(Path(path), Path(path))
    return chain.from_iterable(_split(read_text(file, encoding, languages), file))


def first_lines(file: InputFile, encoding: str | None, count: int) -> list[str]:
    """Return the start of each of a file's first lines: enough to tell its layout."""
    return [line[:20_000] for line in islice(read_lines(file, encoding), count)]


def _split(blocks: Iterable[str], file: InputFile) -> Iterator[list[str]]:
    rest, count, line_end = "", 0, ""
    for block in blocks:
        text = rest + block
        # Beside line feeds, a lone carriage return is a stray that must not shift the lines.
        line_end = line_end or ("\n" if "\n" in text else "\r" if "\r" in text[:-1] else "")
        lines = (text.replace("\r\n", "\n") if "\r" in text else text).split(line_end or "\n")
        # Blocks are shorter than the limit, so only a line that spans blocks can pass it.
        if len(lines[0]) > MAX_LINE_CHARS:
            raise CorpusError(
                f"{file}:{count + 1}: the line is longer than {MAX_LINE_CHARS:,} characters."
            )
        rest = lines.pop()
        count += len(lines)
        yield lines
    if rest:
        yield [rest.removesuffix("\r")]


def read_text(
    file: InputFile, encoding: str | None = None, languages: Sequence[str] = ()
) -> Iterator[str]:
    """Yield a file's text in blocks."""
    decoder, declared, line = None, None, 1
    for number, block in enumerate(chain(file.blocks(), [b""])):
        if number == 0:
            declared = _DECLARED.search(block[:4096])
        # ASCII says nothing of the encoding, so the choice waits for the first other byte.
        if decoder is None and (encoding or not block.isascii() or b"\0" in block):
            languages = languages or list(filter(None, [language_of_file(file.path)]))
            encoding = encoding or _detect(block, declared and declared[1].decode(), languages)
            decoder = _decoder(file, encoding)
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode()
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise CorpusError(
                f"{file}:{line}: this is not {encoding} text. "
                "Mend the line, or name the file's encoding with --encoding."
            ) from None
        line += block.count(b"\n")
        yield text.removeprefix("\ufeff") if number == 0 else text


def _decoder(file: InputFile, encoding: str | None) -> codecs.IncrementalDecoder:
    if not encoding:
        raise CorpusError(f"{file}: not text in a known encoding. Name one with --encoding.")
    try:
        "a".encode(encoding)
    except LookupError:
        raise CorpusError(
            f"{file}: the encoding {encoding!r} is unknown. Try --encoding cp1252."
        ) from None
    return codecs.getincrementaldecoder(encoding)()


def _detect(sample: bytes, declared: str | None, languages: Sequence[str]) -> str | None:
    # Text that is mostly UTF-8 is UTF-8, and a bad byte in it an error. A detector would take
    # that byte as proof of a code page, and garble every other accent.
    sound, size = codecs.utf_8_decode(sample, "ignore", len(sample) != BLOCK)
    beyond_ascii = len(sound) - len(sound.encode("ascii", "ignore"))
    if size - len(sound.encode()) <= beyond_ascii and sample.count(0) * 50 < len(sample):
        return "utf-8"
    if declared:
        # As in browsers, Latin-1 means its Windows superset.
        return "cp1252" if declared.lower() in ("iso-8859-1", "latin1") else declared
    import chardet

    others = [language for language in languages if base_language(language) != "en"]
    pages = set(map(_code_page, others or languages)) or {"cp1252", *_CODE_PAGES.values()}
    is_western = pages == {"cp1252"} and b"\0" not in sample
    allowed = [*_WIDE, *pages, *["mac-roman"] * ("cp1252" in pages)]
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample),
        include_encodings=allowed,
        no_match_encoding=pages.pop() if len(pages) == 1 else None,
    )
    lead = -1 if is_western and _MAC_LETTER.search(sample) else _MAC_LEAD
    best = max(guesses, key=lambda g: g["confidence"] - lead * (g["encoding"] == "MacRoman"))
    return best["encoding"]


def _code_page(language: str) -> str:
    script = langcodes.get(language).maximize().script or ""
    return _CODE_PAGES.get(script) or _CODE_PAGES.get(base_language(language), "cp1252")

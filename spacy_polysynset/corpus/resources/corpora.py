"""From resource files to corpora."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus import formats
from spacy_polysynset.corpus.formats.english import is_not_english
from spacy_polysynset.corpus.inputs import BLOCK, InputFile, left_out
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.resources.bundles import Bundle
from spacy_polysynset.corpus.resources.grouping import find_bundles
from spacy_polysynset.corpus.resources.json_messages import holds_messages
from spacy_polysynset.corpus.resources.pairing import Side, keys_as_source, paired_rows
from spacy_polysynset.corpus.rows import Corpus, Row, UnknownLayoutError
from spacy_polysynset.errors import CorpusError

_SAMPLE_MESSAGES = 200
_WORD = re.compile(r"[^\W\d_]{2,}")


class Resources:
    """Makes corpora of the resource files among `files`, which maps each file to its format."""

    def __init__(self, files: Mapping[InputFile, str | None], options: ReadOptions) -> None:
        self.options = options
        self.passed_over: Counter[str] = Counter()
        # Why files were passed over, in case no corpus is found.
        self.doubts: list[CorpusError] = []
        # Texts that are taken for English because nothing names their language, with their files.
        self._assumed: dict[str, str] = {}
        kinds = {
            file: kind for file in files if (kind := _resource_kind(file, files[file], options))
        }
        bundles, catalogues = find_bundles(kinds, options, self.passed_over)
        claimed = kinds.keys() - set(catalogues)
        self.other_files = [file for file in files if file not in claimed]
        groups, unused = defaultdict(list), list[InputFile]()
        for bundle in bundles:
            given, languages = bundle.all_files, self._languages(bundle)
            used = bundle.all_files if len(languages) > 1 else []
            unused += [file for file in given if file not in used]
            if used:
                groups[bundle.family.kind, languages[0]].append((bundle, languages))
        self._pass_over(unused)
        if not options.source_lang and is_not_english(list(self._assumed)):
            raise _not_english(Counter(self._assumed.values()).most_common(1)[0][0])
        self.corpora = [self._corpus(group) for group in groups.values()]

    def _languages(self, bundle: Bundle) -> list[str]:
        """Return a bundle's languages, the source first, and drop the files that add nothing."""
        source = bundle.source
        if list(bundle.files) in ([None], [source]):
            if bundle.all_files[0].named:
                # A fault in the file says more than that it has no translation.
                bundle.sides(self.options.encoding, (), Counter())
            return [source]
        sides, assumed = self._sides(bundle, Counter())
        for message, file in islice(assumed.values(), _SAMPLE_MESSAGES):
            self._assumed[message.text] = file
        counts = Counter(
            key for side in sides.values() for key, v in side.items() if v.message.text
        )
        shared = {key for key in sides.get(source, counts) if counts[key] > 1}
        for language, side in sides.items():
            if language != source and not any(side[k].message.text for k in side.keys() & shared):
                del bundle.files[language]
        return [source] * (source in sides) + [k for k in bundle.files if k and k != source]

    def _pass_over(self, files: list[InputFile]) -> None:
        self.passed_over += left_out("files with no message in two languages", files)
        for file in files:
            self.doubts.append(
                UnknownLayoutError(
                    f"{file}: found no file in another language with the same keys. Give the "
                    "folder that holds all the languages, or the files' languages with --langs."
                )
            )

    def _sides(self, bundle: Bundle, skipped: Counter[str]) -> tuple[dict[str, Side], Side]:
        """Return each language's messages, and those of the source whose language is assumed."""
        source = bundle.source
        found = bundle.sides(self.options.encoding, self.options.langs, skipped)
        unnamed, named = found.pop(None, {}), found.pop(source, {})
        if not self.options.source_lang and _are_translations(unnamed, named):
            raise _not_english(str(bundle.files[None][0]))
        # As at run time, messages_en overrides messages.
        sides = {
            source: unnamed | {k: v for k, v in named.items() if v.message.text or k not in unnamed}
        }
        sides |= {language: side for language, side in found.items() if language}
        keys = keys_as_source(sides, source)
        sides[source] |= keys
        if not sides[source]:
            del sides[source]
        return sides, unnamed | keys

    def _corpus(self, group: list[tuple[Bundle, list[str]]]) -> Corpus:
        def read(skipped: Counter[str]) -> Iterator[Row]:
            for bundle in bundles:
                yield from paired_rows(self._sides(bundle, skipped)[0], bundle.source, skipped)

        bundles = [bundle for bundle, _ in group]
        languages = list(dict.fromkeys(language for _, own in group for language in own))
        files = [file.path for bundle in bundles for file in bundle.all_files]
        shared = os.path.commonpath([b.family.folder / b.family.name for b in bundles])
        name = Path(shared).name or "messages"
        is_source = base_language(languages[0]) == base_language(bundles[0].default)
        return Corpus(name, files, languages, read, languages[0] if is_source else None)


def _resource_kind(file: InputFile, kind: str | None, options: ReadOptions) -> str | None:
    """Return the parser for a file that may be one language of a bundle."""
    if kind == "jsonl" and file.suffix == "json" and not options.format:
        return "messages" if holds_messages(file, formats.head(file, options, BLOCK)) else None
    if kind in ("po", "mo"):
        return "po"
    return kind if kind and formats.is_resource_format(kind) else None


def _are_translations(unnamed: Side, named: Side) -> bool:
    """Whether an English file says in other words what the file without a language says."""
    pairs = [
        [set(_WORD.findall(side[key].message.text.lower())) for side in (unnamed, named)]
        for key in unnamed.keys() & named.keys()
        if named[key].message.text and unnamed[key].message.text != unnamed[key].message.key[-1]
    ]
    same = sum(len(ours & theirs) for ours, theirs in pairs)
    return len(pairs) * 2 > len(unnamed) and same * 4 < sum(min(map(len, pair)) for pair in pairs)


def _not_english(file: str) -> CorpusError:
    return CorpusError(
        f"{file}: the source texts do not look English. Name their language with --source-lang."
    )

"""Gettext catalogues whose msgids are keys."""

from collections.abc import Iterator

from spacy_polysynset.corpus.formats.keys import are_keyed, is_key
from spacy_polysynset.corpus.formats.po import Catalogue
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.resources.messages import Message


def catalogue_messages(file: InputFile, encoding: str | None) -> Iterator[Message]:
    """Yield each msgstr under its context and msgid."""
    catalogue = Catalogue(file, encoding)
    for entry, pairs, flaw in catalogue.translations():
        context = entry.strings.get("msgctxt", "")
        msgid = entry.strings.get("msgid", "")
        # A singular and its plural often have one key.
        for form, (key, text) in enumerate(pairs or [(msgid, "")] * bool(msgid)):
            is_plural = form or key != msgid
            yield Message((context, "plural" if is_plural else "", key), text, entry.line, flaw)


def has_keys(file: InputFile, is_source: bool, options: ReadOptions) -> bool:
    """Whether a catalogue shows that the msgids, its own and its translations', are keys."""
    catalogue = Catalogue(file, options.encoding)
    if catalogue.has_keys(options):
        return True
    if not is_source or "x-source-language" in catalogue.header:
        return False
    # Beside their own language, even plain words show as keys: "title" for "Your basket".
    pairs = catalogue.sample
    renamed = [key for key, text in pairs if " " not in key and key != text]
    return len(renamed) * 2 > len(pairs) or any(
        is_key(*pair) or are_keyed([pair]) for pair in pairs
    )

"""Tagged passages as text for people, JSON Lines, CoNLL-U and DocBin."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from rich.cells import cell_len
from spacy.tokens import Doc, DocBin
from srsly.msgpack import Packer

from spacy_polysynset._shared.long_runs import composed
from spacy_polysynset._shared.output import json_line, printable
from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes
from spacy_polysynset.file_tagging.conllu_records import conllu_lines
from spacy_polysynset.file_tagging.passages import Passage, Side

Tagged = Iterable[tuple[Passage, dict[str, Doc]]]

_attributes = Attributes(DEFAULT_ATTRIBUTE)
_units = _attributes.units


class Describe(NamedTuple):
    """Each takes a synset's ID."""

    label: Callable[[str], str]
    gloss: Callable[[str], str]


def _text_of(side: Side, doc: Doc) -> str:
    return side if isinstance(side, str) else doc.text.rstrip()


def _text(tagged: Tagged, describe: Describe) -> bytes:
    def sense(synset: str) -> str:
        gloss = describe.gloss(synset)
        return f"{synset}  {describe.label(synset)}{gloss and ': '}{gloss}"

    lines = []
    for passage, docs in tagged:
        for language, doc in docs.items():
            whole = _text_of(passage.sides[language], doc)
            lines.append(f"{language}: {whole}" if passage.is_parallel else whole)
            units = _units(doc)
            words = [whole[start:end] for _, _, start, end, _, _, _ in units]
            widths = list(map(len if whole.isascii() and whole.isprintable() else cell_len, words))
            widest = max(widths, default=0)
            lines += [
                f"  {word}{' ' * (widest - width)}  {score:.2f}  {sense(synset)}"
                for word, width, (*_, synset, score, _) in zip(words, widths, units, strict=True)
            ]
        lines.append("")
    return _joined(map(printable, lines))


def _jsonl(tagged: Tagged, describe: Describe) -> bytes:
    def described(text: str, doc: Doc) -> dict[str, Any]:
        spans = [
            {
                "start": start,
                "end": end,
                "text": text[start:end],
                "synset": synset,
                "label": describe.label(synset),
                "gloss": describe.gloss(synset),
                "score": round(score, 3),
                "ili": ili,
                "ili_score": round(_attributes.get(doc[i], _attributes.ili_score), 3)
                if ili
                else 0.0,
            }
            | ({"partial": True} if _attributes.get(doc[i], _attributes.partial) else {})
            for i, _, start, end, synset, score, ili in _units(doc)
        ]
        return {"text": text, "spans": spans}

    lines = []
    for passage, docs in tagged:
        record: dict[str, Any] = {"file": passage.file, "line": passage.line}
        for language, doc in docs.items():
            side = described(_text_of(passage.sides[language], doc), doc)
            record |= {language: side} if passage.is_parallel else {"lang": language, **side}
        lines.append(json_line(record))
    return "".join(lines).encode(errors="backslashreplace")


def _conllu(tagged: Tagged, describe: Describe) -> bytes:
    lines: list[str] = []
    for passage, docs in tagged:
        for language, doc in docs.items():
            lines += conllu_lines(passage, language, doc, describe.gloss)
    return _joined([composed("\n".join(lines))] if lines else [])


def _docbin(tagged: Tagged, describe: Describe) -> bytes:
    # DocBin would make a packer for each doc's user data, which costs more than tagging the doc.
    docs, pack = DocBin(), Packer(use_bin_type=True).pack
    for passage, sides in tagged:
        for language, doc in sides.items():
            docs.add(doc)
            origin = {"file": passage.file, "line": passage.line, "lang": language}
            docs.user_data.append(pack(doc.user_data | origin))
    docs.store_user_data = True
    return docs.to_bytes()


def merged_docbin(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Join the batches' DocBins, as this format cannot be appended to."""
    docs = DocBin(store_user_data=True)
    for part in parts:
        docs.merge(DocBin(store_user_data=True).from_bytes(part))
    yield docs.to_bytes()


def _joined(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="backslashreplace")


WRITERS: dict[str, Callable[[Tagged, Describe], bytes]] = {
    "text": _text,
    "jsonl": _jsonl,
    "conllu": _conllu,
    "docbin": _docbin,
}

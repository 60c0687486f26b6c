"""Tagged passages as text for people, JSON Lines, CoNLL-U and DocBin."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rich.cells import cell_len
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH
from spacy.tokens import Doc, DocBin, Token
from srsly.msgpack import Packer

from spacy_polysynset._shared.output import json_line, printable
from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes, token_columns
from spacy_polysynset.corpus.formats.conllu import MISC, Sentence
from spacy_polysynset.file_tagging.passages import Passage, Side

Tagged = Iterable[tuple[Passage, dict[str, Doc]]]
Label = Callable[[str], str]

_units = Attributes(DEFAULT_ATTRIBUTE).units


def _text_of(side: Side, doc: Doc) -> str:
    return side if isinstance(side, str) else doc.text.rstrip()


def _text(tagged: Tagged, label: Label) -> bytes:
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
                f"  {word}{' ' * (widest - width)}  {score:.2f}  {synset}  {label(synset)}"
                for word, width, (*_, synset, score, _) in zip(words, widths, units, strict=True)
            ]
        lines.append("")
    return _joined(map(printable, lines))


def _jsonl(tagged: Tagged, label: Label) -> bytes:
    def described(text: str, doc: Doc) -> dict[str, Any]:
        spans = [
            {
                "start": start,
                "end": end,
                "text": text[start:end],
                "synset": synset,
                "label": label(synset),
                "score": round(score, 3),
                "ili": ili,
            }
            for _, _, start, end, synset, score, ili in _units(doc)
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


def _conllu(tagged: Tagged, label: Label) -> bytes:
    lines = []
    for passage, docs in tagged:
        for language, doc in docs.items():
            given = passage.sides[language]
            if isinstance(given, Sentence):
                comments, rows = given.comments, given.rows
                by_token = dict(enumerate(given.words()))
            else:
                name = f"{passage.line}/{language}" if passage.is_parallel else passage.line
                comments = [f"# sent_id = {name}", f"# text = {' '.join(given.split())}"]
                by_token = _conllu_rows(doc)
                rows = list(by_token.values())
            _add_tags(doc, by_token)
            lines += comments + [f"# lang = {language}"] * passage.is_parallel
            lines += [*map("\t".join, rows), ""]
    return _joined(lines)


def _conllu_rows(doc: Doc) -> dict[int, list[str]]:
    """Return a row for each token, by its index. CoNLL-U has no place for whitespace tokens."""
    columns = enumerate(token_columns(doc, [IS_SPACE, ORTH, IDX, LENGTH]).tolist())
    words = {i: word for i, (is_space, *word) in columns if not is_space}
    starts = {start for _, start, _ in words.values()}
    numbers = {i: number for number, i in enumerate(words, 1)}
    is_analysed = any(map(doc.has_annotation, ("LEMMA", "POS", "TAG", "DEP")))
    rows, strings = {}, doc.vocab.strings
    for i, (orth, start, length) in words.items():
        analysis = _analysis(doc[i], numbers) if is_analysed else "______"
        misc = "SpaceAfter=No" if start + length in starts else "_"
        rows[i] = [str(numbers[i]), " ".join(strings[orth].split()), *analysis, "_", misc]
    return rows


def _analysis(token: Token, numbers: dict[int, int]) -> list[str]:
    head = next((numbers[above.i] for above in token.ancestors if above.i in numbers), 0)
    syntax = [str(head), token.dep_ if head else "root"] if token.dep else ["", ""]
    columns = [token.lemma_, token.pos_, token.tag_, str(token.morph), *syntax]
    return [" ".join(column.split()) or "_" for column in columns]


def _add_tags(doc: Doc, rows: dict[int, list[str]]) -> None:
    added: dict[int, list[str]] = {}
    for start, end, _, _, synset, score, ili in _units(doc):
        items = [f"Polysynset={synset}", f"PolysynsetScore={score:.3f}"]
        items += [f"PolysynsetILI={ili}"] if ili else []
        added[start] = items
        for i in range(start + 1, end):
            added[i] = [*items, "PolysynsetContinues=Yes"]
    for i, row in rows.items():
        if i in added or "Polysynset" in row[MISC]:
            kept = [x for x in row[MISC].split("|") if x != "_" and not x.startswith("Polysynset")]
            row[MISC] = "|".join(kept + added.get(i, [])) or "_"


def _docbin(tagged: Tagged, label: Label) -> bytes:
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


WRITERS: dict[str, Callable[[Tagged, Label], bytes]] = {
    "text": _text,
    "jsonl": _jsonl,
    "conllu": _conllu,
    "docbin": _docbin,
}

"""Tagged passages as text for people, JSON Lines, CoNLL-U and DocBin."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rich.cells import cell_len
from spacy.tokens import Doc, DocBin, Span, Token

from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes
from spacy_polysynset.export.output import json_line, printable
from spacy_polysynset.export.tagged.passages import MISC, Passage, Sentence, Side

Tagged = Iterable[tuple[Passage, dict[str, Doc]]]
Label = Callable[[str], str]

_STORED = Attributes(DEFAULT_ATTRIBUTE)


def _tags(doc: Doc) -> Iterator[tuple[Span, str, float, str]]:
    """Yield each tagged word or phrase with its synset, score and ILI."""
    scores, ilis = (_STORED.column(doc, name) for name in (_STORED.score, _STORED.ili))
    for span in _STORED.spans(doc):
        yield span, span.label_, scores[span.start], ilis[span.start]


def _text_of(side: Side, doc: Doc) -> str:
    return side if isinstance(side, str) else doc.text.rstrip()


def _text(tagged: Tagged, label: Label) -> bytes:
    lines = []
    for passage, docs in tagged:
        for language, doc in docs.items():
            whole = _text_of(passage.sides[language], doc)
            lines.append(f"{language}: {whole}" if passage.is_parallel else whole)
            tags = [
                (whole[span.start_char : span.end_char], synset, score)
                for span, synset, score, _ in _tags(doc)
            ]
            width = max((cell_len(text) for text, _, _ in tags), default=0)
            lines += [
                f"  {text}{' ' * (width - cell_len(text))}  {score:.2f}  {synset}  {label(synset)}"
                for text, synset, score in tags
            ]
        lines.append("")
    return _joined(map(printable, lines))


def _jsonl(tagged: Tagged, label: Label) -> bytes:
    def described(text: str, doc: Doc) -> dict[str, Any]:
        spans = [
            {
                "start": span.start_char,
                "end": span.end_char,
                "text": text[span.start_char : span.end_char],
                "synset": synset,
                "label": label(synset),
                "score": round(score, 3),
                "ili": ili,
            }
            for span, synset, score, ili in _tags(doc)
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
                by_token = dict(enumerate(row for row, _ in given.surface()))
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
    tokens = [token for token in doc if not token.is_space]
    numbers = {token.i: number for number, token in enumerate(tokens, 1)}
    is_analysed = any(map(doc.has_annotation, ("LEMMA", "POS", "TAG", "DEP")))
    rows = {}
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_glued = following is not None and token.idx + len(token) == following.idx
        analysis = _analysis(token, numbers) if is_analysed else "______"
        form = " ".join(token.text.split())
        misc = "SpaceAfter=No" if is_glued else "_"
        rows[token.i] = [str(numbers[token.i]), form, *analysis, "_", misc]
    return rows


def _analysis(token: Token, numbers: dict[int, int]) -> list[str]:
    head = next((numbers[above.i] for above in token.ancestors if above.i in numbers), 0)
    syntax = [str(head), token.dep_ if head else "root"] if token.dep else ["", ""]
    columns = [token.lemma_, token.pos_, token.tag_, str(token.morph), *syntax]
    return [" ".join(column.split()) or "_" for column in columns]


def _add_tags(doc: Doc, rows: dict[int, list[str]]) -> None:
    added: dict[int, list[str]] = {}
    for span, synset, score, ili in _tags(doc):
        items = [f"Polysynset={synset}", f"PolysynsetScore={score:.3f}"]
        items += [f"PolysynsetILI={ili}"] if ili else []
        added[span.start] = items
        for i in range(span.start + 1, span.end):
            added[i] = [*items, "PolysynsetContinues=Yes"]
    for i, row in rows.items():
        if i in added or "Polysynset" in row[MISC]:
            kept = [x for x in row[MISC].split("|") if x != "_" and not x.startswith("Polysynset")]
            row[MISC] = "|".join(kept + added.get(i, [])) or "_"


def _docbin(tagged: Tagged, label: Label) -> bytes:
    docs = DocBin(store_user_data=True)
    for passage, sides in tagged:
        for language, doc in sides.items():
            doc.user_data.update(file=passage.file, line=passage.line, lang=language)
            docs.add(doc)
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

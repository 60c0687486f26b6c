"""Tagged passages as CoNLL-U that the Universal Dependencies validator accepts at level 2."""

import re
from collections.abc import Callable, Iterator

from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH
from spacy.tokens import Doc, Token

from spacy_polysynset._shared.output import printable
from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes, token_columns
from spacy_polysynset.corpus.formats.conllu import FORM, MISC, Sentence
from spacy_polysynset.file_tagging.passages import Passage

# The columns of each word, by the index of its token.
Rows = dict[int, list[str]]

# These are spaCy's alone.
_NOT_UPOS = {"", "CONJ", "EOL", "SPACE"}
_RELATION = re.compile(
    "(acl|advcl|advmod|amod|appos|aux|case|cc|ccomp|clf|compound|conj|cop|csubj|dep|det|discourse"
    "|dislocated|expl|fixed|flat|goeswith|iobj|list|mark|nmod|nsubj|nummod|obj|obl|orphan"
    "|parataxis|punct|reparandum|vocative|xcomp)(:[a-z]+)?"
)
_VALUE = "[A-Z0-9][A-Za-z0-9]*"
_FEATURE = re.compile(rf"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?={_VALUE}(,{_VALUE})*")
_LEMMA_TO_FEATS, _HEAD_AND_RELATION = slice(2, 6), slice(6, 8)
_NO_SPACE = "SpaceAfter=No"

_units = Attributes(DEFAULT_ATTRIBUTE).units


def conllu_lines(
    passage: Passage, language: str, doc: Doc, gloss: Callable[[str], str]
) -> Iterator[str]:
    """Yield the sentences of one side. CoNLL-U has no place for a blank one."""
    side, tags = passage.sides[language], _tags(doc, gloss)
    name = passage.sentence_id(language)
    is_labelled = False
    if isinstance(side, Sentence):
        _add_tags(dict(enumerate(side.words())), tags)
        required = {"sent_id": name, "text": doc.text.strip()}
        missing = [] if side.comment("sent_id") else [k for k in required if not side.comment(k)]
        added = [f"# {key} = {required[key]}" for key in missing]
        is_labelled = bool(side.comment("lang"))
        sentences = [(side.comments + added, side.rows)]
    else:
        parts = list(filter(None, _sentences(doc)))
        origin = [f"# file = {printable(passage.file)}", f"# line = {passage.line}"]
        sentences = []
        for number, rows in enumerate(parts, 1):
            text = "".join([row[FORM] + " " * (row[MISC] != _NO_SPACE) for row in rows.values()])
            _add_tags(rows, tags)
            own_name = f"{name}-s{number}" if len(parts) > 1 else name
            comments = [f"# sent_id = {own_name}", f"# text = {text.rstrip()}", *origin]
            sentences.append((comments, list(rows.values())))
    for comments, columns in sentences:
        yield from comments
        if passage.is_parallel and not is_labelled:
            yield f"# lang = {language}"
        yield from map("\t".join, columns)
        yield ""


def _sentences(doc: Doc) -> Iterator[Rows]:
    """Yield the sentences that a trained pipeline has marked, or else the whole line as one."""
    columns = token_columns(doc, [IS_SPACE, ORTH, IDX, LENGTH]).tolist()
    starts = {start for is_space, _, start, _ in columns if not is_space}
    is_analysed = any(map(doc.has_annotation, ("LEMMA", "POS", "TAG", "MORPH", "DEP")))
    spans = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    strings = doc.vocab.strings
    for span in spans:
        rows: Rows = {}
        for i in range(span.start, span.end):
            is_space, orth, start, length = columns[i]
            if not is_space:
                form = " ".join(strings[orth].split())
                misc = _NO_SPACE if start + length in starts else "_"
                # The validator wants a part of speech and a tree. These say that neither is known.
                head, relation = ("1", "dep") if rows else ("0", "root")
                rows[i] = [str(len(rows) + 1), form, "_", "X", "_", "_", head, relation, "_", misc]
        if is_analysed:
            _add_analysis(rows, doc)
        yield rows


def _add_analysis(rows: Rows, doc: Doc) -> None:
    # A parser may hang words on whitespace, and so leave several without a head.
    heads = {i: next((t.i for t in doc[i].ancestors if t.i in rows), None) for i in rows}
    root = next((i for i, head in heads.items() if head is None), None)
    for i, row in rows.items():
        row[_LEMMA_TO_FEATS] = _morphology(doc[i])
        if (head := heads[i]) is not None:
            row[_HEAD_AND_RELATION] = rows[head][0], _relation(doc[i].dep_)
        elif root is not None:
            row[_HEAD_AND_RELATION] = ("0", "root") if i == root else (rows[root][0], "dep")


def _morphology(token: Token) -> list[str]:
    features = [
        f"{name}={','.join(sorted(values.split(','), key=str.lower))}"
        for name, values in token.morph.to_dict().items()
    ]
    return [
        " ".join(token.lemma_.split()) or "_",
        "X" if token.pos_ in _NOT_UPOS else token.pos_,
        "_".join(token.tag_.split()) or "_",
        "|".join(sorted(filter(_FEATURE.fullmatch, features), key=str.lower)) or "_",
    ]


def _relation(label: str) -> str:
    """A label of another scheme, such as "dobj" or "sb", becomes a subtype of "dep"."""
    if _RELATION.fullmatch(label):
        return label
    return f"dep:{re.sub('[^a-z]', '', label.lower())}".removesuffix(":")


def _tags(doc: Doc, gloss: Callable[[str], str]) -> dict[int, list[str]]:
    tags: dict[int, list[str]] = {}
    for start, end, _, _, synset, score, ili in _units(doc):
        items = [f"Polysynset={synset}", f"PolysynsetScore={score:.3f}"]
        items += [f"PolysynsetILI={ili}"] if ili else []
        # A bar would end the value, and some readers cut it at an equals sign.
        text = " ".join(gloss(synset).replace("|", "/").replace("=", "＝").split())
        tags[start] = [*items, f"PolysynsetGloss={text}"] if text else items
        for i in range(start + 1, end):
            tags[i] = [*items, "PolysynsetContinues=Yes"]
    return tags


def _add_tags(rows: Rows, tags: dict[int, list[str]]) -> None:
    for i, row in rows.items():
        if i in tags or "Polysynset" in row[MISC]:
            kept = [x for x in row[MISC].split("|") if x != "_" and not x.startswith("Polysynset")]
            row[MISC] = "|".join(kept + tags.get(i, [])) or "_"

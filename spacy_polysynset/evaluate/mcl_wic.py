"""Whether a word means the same in two sentences: MCL-WiC (Martelli et al. 2021)."""

import json
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Token

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.run import Run, best_candidate, token_at

LANGUAGES = ("en", "fr", "ru", "zh")
TAGS = {"ID": best_candidate, "ILI": lambda token: token._.polysynset_ili}


class Pair(NamedTuple):
    # Each sentence, with the offset of its word.
    uses: list[tuple[str, int]]
    is_same: bool


def evaluate(run: Run) -> Result:
    """Answer "same" when both words have one best candidate; and again, when they have one ILI."""
    figures, misses = [], []
    for lang in run.languages(LANGUAGES):
        stem = f"wsd/mcl-wic/dev.{lang}-{lang}"
        pairs = _read_pairs(run.file(f"{stem}.data"), run.file(f"{stem}.gold"))
        texts = dict.fromkeys(text for pair in pairs for text, _ in pair.uses)
        docs = dict(zip(texts, run.tagger(lang).nlp.pipe(texts), strict=True))
        tokens = [[token_at(docs[text], offset) for text, offset in pair.uses] for pair in pairs]
        gold = [pair.is_same for pair in pairs]
        for name, tag_of in TAGS.items():
            tags = [(tag_of(first), tag_of(second)) for first, second in tokens]
            answers = [bool(first) and first == second for first, second in tags]
            right = [answer == is_same for answer, is_same in zip(answers, gold, strict=True)]
            figures += [
                measure(f"{lang} by {name}", right, gold, "always the same"),
                measure(f"{lang} pairs with two {name}s", list(map(all, tags))),
            ]
            misses += [
                f"{lang} by {name}, should be {'the same' if is_same else 'different'}\n"
                + "\n".join(f"   {tag_of(token) or '-'}  {_marked(token)}" for token in both)
                for both, is_same, is_right in zip(tokens, gold, right, strict=True)
                if not is_right
            ]
    notes = [
        "These pairs also serve for tuning, so they give development figures.",
        'A pair in which a word has no tag is answered "different".',
        "On the test pairs, XLM-R base with a classifier trained on such pairs has a published "
        "86.6 in English and 77.9 in French.",
    ]
    return run.result("mcl-wic", figures, notes, misses, split="dev")


def _read_pairs(data: Path, gold: Path) -> list[Pair]:
    texts = ["\n".join(read_lines(path)) for path in (data, gold)]
    try:
        items, labels = map(json.loads, texts)
        is_same = {label["id"]: label["tag"] == "T" for label in labels}
        return [
            Pair(
                [(item[f"sentence{n}"], int(item[f"start{n}"])) for n in "12"], is_same[item["id"]]
            )
            for item in items
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise PolysynsetError(
            f"{data} or {gold} is damaged ({error}). Run: polysynset evaluate fetch"
        ) from None


def _marked(token: Token) -> str:
    text = token.doc.text
    return f"{text[: token.idx]}*{text[token.idx :]}"

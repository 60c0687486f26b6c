"""Parallel CoNLL-U: one file per language, with the sentences in the same order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.errors import CorpusError

MAX_SENTENCE_LINES = 100_000


@dataclass
class _Sentence:
    line: int
    comments: dict[str, str] = field(default_factory=dict)
    tokens: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)

    @property
    def id(self) -> str | None:
        return self.comments.get("parallel_id") or self.comments.get("sent_id")


def read_conllu(name: str, sides: dict[str, InputFile], options: ReadOptions) -> Corpus:
    """Read treebanks of the same sentences, with their tokens and lemmas."""
    files = list(sides.values())

    def streams() -> list[Iterator[_Sentence]]:
        return [_sentences(file, language, options) for language, file in sides.items()]

    def read(skipped: Counter[str]) -> Iterator[Row]:
        # Some treebanks number each language in its own way; then only the order counts.
        ids = [{sentence.id for sentence in islice(stream, 200)} for stream in streams()]
        share_ids = set.intersection(*ids) - {None}
        for sentences in zip_longest(*streams()):
            first, origin = next(pair for pair in zip(sentences, files, strict=True) if pair[0])
            row = Row({}, str(origin), first.line)
            for (language, file), sentence in zip(sides.items(), sentences, strict=True):
                if not sentence or (share_ids and sentence.id != first.id):
                    found = f"has {sentence.id} there" if sentence else "has ended"
                    raise CorpusError(
                        f"{origin}:{first.line}: this sentence has no partner, as {file} {found}."
                    )
                row.texts[language] = sentence.comments.get("text") or " ".join(sentence.tokens)
                row.tokens[language], row.lemmas[language] = sentence.tokens, sentence.lemmas
            yield row

    return Corpus(name, [file.path for file in files], list(sides), read)


def _sentences(file: InputFile, language: str, options: ReadOptions) -> Iterator[_Sentence]:
    comments: dict[str, str] = {}
    words: list[list[str]] = []
    start = 0
    for number, line in enumerate(chain(read_lines(file, options.encoding, [language]), [""]), 1):
        if not line.strip():
            if words:
                yield _Sentence(start, comments, *_surface_words(words))
            comments, words, start = {}, [], 0
            continue
        start = start or number
        if number - start > MAX_SENTENCE_LINES:
            raise CorpusError(f"{file}:{start}: a sentence has over {MAX_SENTENCE_LINES:,} lines.")
        if line[0] == "#":
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
            continue
        columns = line.split("\t", 3)
        if len(columns) < 4 or not columns[0][:1].isdigit():
            raise CorpusError(f"{file}:{number}: expected CoNLL-U's tab-separated columns.")
        if columns[0] == "1" and words and "-" not in words[-1][0] and "." not in words[-1][0]:
            raise CorpusError(f"{file}:{number}: a blank line is missing before this sentence.")
        words.append(columns)


def _surface_words(words: list[list[str]]) -> tuple[list[str], list[str]]:
    """Return forms and lemmas of words that can be seen in the text: do + n't, but "du" whole."""
    tokens, lemmas = [], []
    real = (word for word in words if "." not in word[0])
    for word in real:
        parts = [word]
        if "-" in word[0]:
            last = word[0].partition("-")[2]
            inner = []
            for part in real:
                inner.append(part)
                if part[0] == last:
                    break
            if "".join(part[1] for part in inner) == word[1]:
                parts = inner
        for _, form, lemma, _ in parts:
            tokens.append(form)
            lemmas.append(form if lemma in ("_", "") else lemma)
    return tokens, lemmas

"""Parallel CoNLL-U: one file per language, with the sentences in the same order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.errors import CorpusError

MAX_SENTENCE_LINES = 100_000
ID, FORM, LEMMA, UPOS, MISC = 0, 1, 2, 3, 9


@dataclass(slots=True)
class Sentence:
    """A sentence's comment lines, and the columns of its other lines."""

    comments: list[str]
    rows: list[list[str]]

    def __len__(self) -> int:
        return sum(len(row[FORM]) + 1 for row in self.rows)

    def comment(self, key: str) -> str:
        """Return the value in a comment such as `# text = Hello`."""
        pairs = (comment[1:].partition("=") for comment in reversed(self.comments))
        return next((value.strip() for name, _, value in pairs if name.strip() == key), "")

    @property
    def id(self) -> str | None:
        return self.comment("parallel_id") or self.comment("sent_id") or None

    def words(self) -> list[list[str]]:
        """Return the rows of `surface`."""
        is_simple = "".join([row[ID] for row in self.rows]).isdecimal()
        return self.rows if is_simple else [row for row, _ in self.surface()]

    def surface(self) -> Iterator[tuple[list[str], bool]]:
        """Yield each word seen in the text (do + n't, but "du" whole), and if a space follows."""
        rows = (row for row in self.rows if "." not in row[ID])
        for row in rows:
            if "-" in row[ID]:
                first, _, last = row[ID].partition("-")
                size = int(last) - int(first) + 1 if last.isdecimal() and first.isdecimal() else 0
                parts = [part for _, part in zip(range(size), rows, strict=False)]
                if "".join(part[FORM] for part in parts) == row[FORM]:
                    yield from ((part, False) for part in parts[:-1])
                    yield parts[-1], "SpaceAfter=No" not in row[-1]
                    continue
            yield row, "SpaceAfter=No" not in row[-1]


def read_conllu(name: str, sides: dict[str, InputFile], options: ReadOptions) -> Corpus:
    """Read treebanks of the same sentences, with their tokens and lemmas."""
    files = list(sides.values())

    def streams() -> list[Iterator[tuple[int, Sentence]]]:
        return [
            sentences(read_lines(file, options.encoding), str(file), whole=False) for file in files
        ]

    def read(skipped: Counter[str]) -> Iterator[Row]:
        # Some treebanks number each language in its own way; then only the order counts.
        ids = [{sentence.id for _, sentence in islice(stream, 200)} for stream in streams()]
        share_ids = set.intersection(*ids) - {None}
        for found in zip_longest(*streams()):
            (line, first), origin = next(pair for pair in zip(found, files, strict=True) if pair[0])
            row = Row({}, str(origin), line)
            for (language, file), side in zip(sides.items(), found, strict=True):
                if not side or (share_ids and side[1].id != first.id):
                    state = f"has {side[1].id} there" if side else "has ended"
                    raise CorpusError(
                        f"{origin}:{line}: this sentence has no partner, as {file} {state}."
                    )
                row.files[language], row.lines[language] = str(file), side[0]
                words = side[1].words()
                row.tokens[language] = [word[FORM] for word in words]
                row.lemmas[language] = [w[FORM if w[LEMMA] in ("_", "") else LEMMA] for w in words]
                row.texts[language] = side[1].comment("text") or " ".join(row.tokens[language])
            yield row

    return Corpus(name, [file.path for file in files], list(sides), read)


def sentences(
    lines: Iterable[str], file: str, *, whole: bool = True
) -> Iterator[tuple[int, Sentence]]:
    """Yield each sentence after its first line's number. Unless `whole`, columns end at UPOS."""
    sentence, start, width = Sentence([], []), 0, (MISC if whole else UPOS) + 1
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            if sentence.rows:
                yield start, sentence
                sentence, start = Sentence([], []), 0
            continue
        start = start or number
        if number - start > MAX_SENTENCE_LINES:
            raise CorpusError(f"{file}:{start}: a sentence has over {MAX_SENTENCE_LINES:,} lines.")
        if line[0] == "#":
            sentence.comments.append(line)
            continue
        row = line.rstrip().split("\t") if whole else line.split("\t", UPOS)
        if len(row) != width or not row[ID][:1].isdecimal() or not row[FORM]:
            raise CorpusError(f"{file}:{number}: expected CoNLL-U's ten tab-separated columns.")
        if row[ID] == "1" and sentence.rows and sentence.rows[-1][ID].isdecimal():
            raise CorpusError(f"{file}:{number}: a blank line is missing before this sentence.")
        sentence.rows.append(row)

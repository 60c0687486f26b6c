"""The aligner, and a table from translations alone, scored against people's annotations.

Both learn from 12,931 rows of Europarl. Each bound lies a little short of the measured score.
"""

import pytest

from spacy_polysynset import build
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.align import Aligner
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate import clwsd
from spacy_polysynset.evaluate.alignment import count_matches, error_rate, parse_links
from spacy_polysynset.evaluate.run import Run


@pytest.mark.parametrize(("name", "most"), [("wpt03-en-fr", 0.067), ("rwth-de-en", 0.235)])
def test_the_alignment_error_rate(data, name, most):
    folder = data / "alignment" / name
    gold = [parse_links(line, first=1) for line in read_lines(folder / "test.gold")]
    tested = zip(
        *(line.split(" ||| ") for line in read_lines(folder / "test.src-tgt")), strict=True
    )
    words, bitext = {}, []
    for language, lines in zip(name.split("-")[1:], tested, strict=True):
        lines += (*read_lines(data / "corpora" / "europarl7" / f"europarl7.{language}.xz"),)
        ids = [[words.setdefault(word, len(words)) for word in line.split()] for line in lines]
        bitext.append(Ragged.from_lists(ids))
    words = list(words)
    links = Aligner.train(words, words, [bitext]).align(words, words, bitext).best()
    matches = count_matches([links[pair] for pair in range(len(gold))], gold)
    assert error_rate(matches.sum(axis=0)) <= most


def test_translating_nouns_in_context(data, tmp_path):
    corpus = data / "corpora" / "europarl7"
    build(corpus, tmp_path / "table", langs="en,fr,es", concordance=False)
    scores = {f.name: f.value for f in clwsd.evaluate(Run(tmp_path / "table", data)).figures}
    floors = {"fr best": 14.8, "fr out-of-five": 22.5, "es best": 13, "es out-of-five": 20}
    assert all(scores[name] >= floor for name, floor in floors.items()), scores

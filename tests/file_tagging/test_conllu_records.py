"""CoNLL-U output, as the Universal Dependencies validator and spaCy's converter read it."""

import io
import random
import unicodedata
from pathlib import Path

import conllu
import pytest
import spacy
from spacy.training.converters import conllu_to_docs
from typer.testing import CliRunner
from udtools import Validator

from spacy_polysynset.cli import app

TREEBANK = """\
# sent_id = 1
# parallel_id = own/a
# text = Cafe\u0301
1\tCafe\u0301\tcafé\tNOUN\t_\t_\t0\troot\t_\t_

1\tbank\tbank\tNOUN\t_\t_\t0\troot\t_\t_
"""


@pytest.fixture
def valid(example_table, tmp_path, monkeypatch):
    """Tags files, checks the output with both tools, and returns its sentences and the report."""
    monkeypatch.chdir(tmp_path)

    def valid(files, *options):
        for name, text in files.items():
            Path(name).write_text(text, "utf-8", newline="")
        arguments = ["tag", *files, *options, "--table", str(example_table), "-o", "out.conllu"]
        report = CliRunner().invoke(app, arguments, catch_exceptions=False).stderr
        complaints = io.StringIO()
        state = Validator("en", 2, output=complaints).validate_files(["out.conllu"])
        assert (complaints.getvalue(), state.passed()) == ("", True)
        output = Path("out.conllu").read_text("utf-8")
        sentences = conllu.parse(output)
        assert len(list(conllu_to_docs(output, n_sents=1, no_print=True))) == len(sentences)
        return sentences, report

    return valid


def comments(sentences, *keys):
    return [tuple(map(sentence.metadata.get, keys)) for sentence in sentences]


def test_text_in_several_files(valid):
    french = unicodedata.normalize("NFD", "Un café. Déjà fermé?")
    sentences, report = valid({"a.txt": "The bank.\n\n \t\n  # Hm\n", "b c.txt": french})
    assert comments(sentences, "sent_id", "file", "line", "text") == [
        ("1", "a.txt", "1", "The bank."),
        ("4", "a.txt", "4", "# Hm"),
        ("5", "b c.txt", "1", "Un café. Déjà fermé?"),
    ]
    assert "blank lines, which CoNLL-U cannot hold: 2" in report


def test_any_characters(valid):
    rng = random.Random(0)
    pieces = [*"e_#|=.!'\t\xa0\x0c\x1c\x1b\x85\u2028\u200b\u0301\u0338\u212b😀", " ", " ", "bank"]
    lines = ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(300)]
    sentences, _ = valid({"a.txt": "\n".join(lines)}, "--input-format", "lines")
    assert len(sentences) == sum(bool(line.strip()) for line in lines)


def test_parallel_rows_that_share_a_line_or_lack_a_side(valid):
    valid({"c.json": '[{"en": "The bank.", "fr": "La rive."}, {"en": "A bank.", "fr": "Là."}]'})
    sentences, _ = valid({"c.en": "The bank.\nA bank.\n", "c.fr": "La rive.\n\n"})
    assert comments(sentences, "sent_id", "lang") == [
        ("1-en", "en"),
        ("1-fr", "fr"),
        ("2-en", "en"),
    ]


def test_treebanks_with_the_same_ids(valid):
    sentences, _ = valid({"a.txt": "One.", "a.conllu": TREEBANK, "b.conllu": TREEBANK})
    assert comments(sentences, "given_sent_id") == [(None,), ("1",), (None,), ("1",), (None,)]
    sentences, _ = valid({"c.en.conllu": TREEBANK, "c.fr.conllu": TREEBANK})
    assert comments(sentences[:2], "sent_id", "parallel_id") == [("1", "own/a"), ("1-fr", None)]


@spacy.Language.component("parse_in_another_scheme")
def parse_in_another_scheme(doc):
    """Hangs each sentence on its first token, which may be whitespace."""
    root = 0
    for token in doc:
        token.dep_ = "ROOT" if token.i == root else "punct" if token.is_punct else "pobj"
        token.head = doc[root]
        token.pos_ = "NOUN" if token.is_alpha else "CONJ"
        token.set_morph("NumType=Card|Number=Sing|own_feature=x")
        root = token.i + 1 if token.text == "." else root
    return doc


@pytest.mark.parametrize("pipe", ["sentencizer", "parse_in_another_scheme"])
def test_a_trained_pipeline_splits_a_line_into_sentences(valid, pipe):
    nlp = spacy.blank("en")
    nlp.add_pipe(pipe)
    nlp.to_disk(pipe)
    sentences, _ = valid({"a.txt": "The bank lends.  It is big.\t"}, "--model", pipe)
    assert comments(sentences, "sent_id", "text") == [
        ("1-s1", "The bank lends."),
        ("1-s2", "It is big."),
    ]
    assert "Polysynset" in sentences[0][1]["misc"]
    assert sentences[0][1]["deprel"] == ("dep" if pipe == "sentencizer" else "dep:pobj")

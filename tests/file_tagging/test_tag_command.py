import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import conllu
import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError, Table
from spacy_polysynset.cli import app
from spacy_polysynset.file_tagging import inputs, tagging
from spacy_polysynset.file_tagging.passages import Passage

MONEY = "The bank lends money."
TREEBANK = """\
# sent_id = own-7
1-2\tAu\t_\t_\t_\t_\t_\t_\t_\t_
1\tÀ\tà\tADP\t_\t_\t3\tcase\t_\t_
2\tle\tle\tDET\t_\t_\t3\tdet\t_\t_
3\tbnq\tbanque\tNOUN\t_\tGender=Fem\t0\troot\t_\tNote=1|SpaceAfter=No
4\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_

"""


@pytest.fixture
def tag(example_table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None):
        arguments = ["tag", "--table", str(example_table), *arguments]
        return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def records(tag):
    def run(*arguments, stdin=None):
        lines = tag("--format", "jsonl", *arguments, stdin=stdin).stdout.splitlines()
        return list(map(json.loads, lines))

    return run


@pytest.fixture
def write(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return name

    return save


def synset_of(side, word):
    return next(span["synset"] for span in side["spans"] if span["text"] == word)


def test_records_agree_with_the_pipe(records, example_table):
    nlp = spacy.blank("en")
    nlp.add_pipe("polysynset", config={"table": str(example_table)})
    text = "  They walked along the  bank of the river."
    (record,) = records(stdin=text)
    assert record["text"] == text
    assert "bank" in [span["text"] for span in record["spans"]]
    assert [(s["start"], s["end"], s["synset"], s["score"]) for s in record["spans"]] == [
        (s.start_char, s.end_char, s._.polysynset, round(s._.polysynset_score, 3))
        for s in nlp(text)._.polysynsets
    ]


def test_text_is_readable_and_cannot_steer_the_terminal(tag):
    output = tag(stdin=f"{MONEY} \x1b[2J\n").stdout
    assert output.startswith(MONEY)
    assert "bank | Bank | banque" in output
    assert "\x1b" not in output


def test_one_record_for_each_line(records, tag):
    lines = [MONEY, "", " \t", "a\u2028b\x85c\x0cd", "tab\tbank", *[MONEY] * 1200]
    found = records(stdin="\n".join(lines))
    assert [(record["line"], record["text"]) for record in found] == list(enumerate(lines, 1))
    assert len(conllu.parse(tag("--format", "conllu", stdin="\n".join(lines[:6])).stdout)) == 4


def test_empty_input_gives_no_records(records, write):
    assert records(stdin="") == records(write("empty.txt", "")) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_and_pipes_as_windows_saves_them(records, write, encoding):
    text = "Die Bank öffnet am Morgen.\r\nDie Bank schließt.\r\n"
    from_file = records(write("notes.de", text, encoding))
    from_pipe = records("--lang", "German", stdin=text.encode(encoding))
    for found in (from_file, from_pipe):
        assert [(r["lang"], r["text"]) for r in found] == [("de", t) for t in text.splitlines()]


def test_files_of_one_language_are_not_translations(records, write):
    found = records(write("a.txt", MONEY), write("b.txt", "One.\nTwo.\n"))
    assert [(r["file"], r["line"]) for r in found] == [("a.txt", 1), ("b.txt", 1), ("b.txt", 2)]


def test_translations_decide_the_sense(records, write, example_table):
    english = write("c.en", "The bank.\nUntranslated bank.\n\nThe bank.\n")
    files = english, write("c.fr", "La rive.\n\n\nLa banque.\n")
    found = records(*files)
    assert [record["line"] for record in found] == [1, 2, 3, 4]
    assert found[1]["en"]["text"] == "Untranslated bank."
    for record, word in ((found[0], "rive"), (found[3], "banque")):
        (wanted,) = Table(example_table).lookup(word, "fr")
        assert synset_of(record["en"], "bank") == synset_of(record["fr"], word) == wanted.id
    assert records(*files, "--lang", "en")[0] == {"file": "c.en", "line": 1, "en": found[0]["en"]}


def test_a_corpus_in_a_pipe_with_a_language_that_the_table_lacks(tag):
    row = json.dumps({"en": "The bank.", "de": "Das Ufer.", "fi": "Ranta."})
    result = tag(stdin=row)
    assert "en: The bank." in result.stdout
    assert "de: Das Ufer." in result.stdout
    assert "sides in fi, which the table lacks: 1" in result.stderr


def test_conllu_keeps_its_analysis_and_its_lemmas_are_used(tag, write, example_table):
    output = tag(write("fr_own.conllu", TREEBANK), "--format", "conllu").stdout
    (sentence,), (given,) = conllu.parse(output), conllu.parse(TREEBANK)
    assert tag("--lang", "fr", "--format", "conllu", stdin=output).stdout == output
    misc = sentence[3]["misc"]
    assert misc.pop("Polysynset") == Table(example_table).lookup("banque", "fr")[0].id
    assert float(misc.pop("PolysynsetScore")) > 0.5
    assert (sentence.metadata, list(sentence)) == (given.metadata, list(given))


def test_parallel_conllu_keeps_its_columns(tag, write):
    english = "# sent_id = own-7\n1\tbank\tbank\tNOUN\t_\t_\t0\troot\t_\t_\n"
    files = write("en_own.conllu", english), write("fr_own.conllu", TREEBANK)
    first, second = conllu.parse(tag(*files, "--format", "conllu").stdout)
    assert (first.metadata["lang"], second[3]["deprel"]) == ("en", "root")
    assert first[0]["misc"]["Polysynset"] == second[3]["misc"]["Polysynset"]


def test_conllu_from_text(tag, records):
    (sentence,) = conllu.parse(tag("--format", "conllu", stdin="The  bank.").stdout)
    assert [(word["id"], word["form"]) for word in sentence] == [(1, "The"), (2, "bank"), (3, ".")]
    assert sentence[1]["misc"]["SpaceAfter"] == "No"
    assert sentence[1]["misc"]["Polysynset"] == synset_of(records(stdin="The  bank.")[0], "bank")


def test_docbin_holds_the_tags(tag, records):
    tag("-o", "out.spacy", stdin=f"\n{MONEY}\n")
    empty, doc = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    assert (len(empty), doc.text, doc.user_data["line"]) == (0, MONEY, 2)
    assert doc[1]._.polysynset == synset_of(records(stdin=MONEY)[0], "bank")


def test_a_trained_pipeline_brings_its_lemmas_and_its_table(tag, example_table):
    nlp = spacy.blank("fr")
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "bnq"}]], {"LEMMA": "banque", "POS": "NOUN"})
    nlp.add_pipe("polysynset", config={"table": str(example_table)})
    nlp.to_disk("model")
    result = CliRunner().invoke(app, ["tag", "--model", "model", "--format", "conllu"], "La bnq")
    word = conllu.parse(result.stdout)[0][1]
    assert (word["lemma"], word["upos"]) == ("banque", "NOUN")
    assert word["misc"]["Polysynset"] == Table(example_table).lookup("banque", "fr")[0].id
    with pytest.raises(PolysynsetError, match="is for fr"):
        tag("--model", "model", "--lang", "de", stdin="Bank")


def test_threshold(records):
    assert synset_of(records("--threshold", "0", stdin="bank")[0], "bank")
    assert records("--threshold", "1", stdin="bank")[0]["spans"] == []


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, ["missing.txt"], "no such file"),
        ({"a.txt": MONEY}, ["a.txt", "--lang", "ja"], "The table has no 'ja'"),
        ({"a.txt": MONEY}, ["a.txt", "--model", "nowhere"], "--model: nowhere"),
        ({"a.txt": "x" * 1_100_000}, ["a.txt"], "a.txt:1: the line is longer"),
        ({"a.conllu": "1\tbank\n"}, ["a.conllu"], "a.conllu:1: expected"),
        ({"c.en": "a\nb\nc\n", "c.fr": "a\n"}, ["c.en", "c.fr"], "c.en:2: .* no partner"),
        ({"c.en": "a\n\n\nb\n", "c.fr": "a\n\n"}, ["c.en", "c.fr"], "c.en:4: .* no partner"),
        ({}, ["old.jsonl"], "old.jsonl is the input"),
    ],
)
def test_a_mistake_leaves_the_old_output(tag, write, tmp_path, files, arguments, message):
    for name, text in (files | {"old.jsonl": "old"}).items():
        write(name, text)
    with pytest.raises(PolysynsetError, match=message):
        tag(*arguments, "-o", "old.jsonl")
    assert (tmp_path / "old.jsonl").read_text() == "old"


def test_each_line_is_answered_before_the_next_arrives(example_table):
    command = [sys.executable, "-m", "spacy_polysynset", "tag", "--format", "jsonl", "--table"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with ThreadPoolExecutor(1) as pool, subprocess.Popen([*command, example_table], **pipes) as run:
        for sent, answered in ((b"The bank.\nCaf\xc3", "The bank."), (b"\xa9\n", "Café")):
            run.stdin.write(sent)
            try:
                line = pool.submit(run.stdout.readline).result(timeout=120)
            except TimeoutError:
                run.kill()
                raise
            assert json.loads(line)["text"] == answered


def test_renewed_pipelines_give_the_same_records(example_table, monkeypatch):
    batches = [[Passage({"en": f"{MONEY} word{n}"}, "a.txt", n)] for n in range(3)]
    job = tagging.Job(str(example_table), "jsonl")
    expected = [tagging.tag_batch(batch, job) for batch in batches]
    monkeypatch.setattr(tagging, "_MAX_NEW_WORDS", 0)
    tagging.load_tagger.cache_clear()
    assert [tagging.tag_batch(batch, job) for batch in batches] == expected
    tagging.load_tagger.cache_clear()


@pytest.mark.parametrize("format", ["jsonl", "docbin"])
def test_several_processes_write_what_one_does(tag, write, tmp_path, monkeypatch, format):
    monkeypatch.setattr(inputs, "BATCH_PASSAGES", 3)
    name = write("a.txt", "".join(f"{MONEY} {n}\n" for n in range(40)))
    for processes in "13":
        tag(name, "--format", format, "--processes", processes, "-o", processes)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("victim", ["main", "worker"])
def test_a_kill_leaves_no_process_behind(example_table, write, tmp_path, victim):
    command = [sys.executable, "-m", "spacy_polysynset", "tag", "--processes", "2"]
    command += [tmp_path / write("a.txt", f"{MONEY}\n" * 100_000), "--table", example_table]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children")
        while len(workers := children.read_text().split()) < 2:
            assert run.stdout.read1()
        os.kill(run.pid if victim == "main" else int(workers[-1]), signal.SIGKILL)
        # The pipes close only once every process that holds them has ended.
        _, errors = run.communicate(timeout=60)
    assert (b"--processes 1" in errors) == (victim == "worker")

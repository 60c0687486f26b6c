"""MuCoW, MCL-WiC and the labelled samples, on a toy table whose answers are known."""

import json
import lzma
from itertools import product

import pytest
import spacy

from spacy_polysynset import PolysynsetError, Table, build
from spacy_polysynset.evaluate.elexis import calibration_error
from spacy_polysynset.evaluate.flores_corpus import analyse
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, read_tsv

LANGUAGES = "en", "de", "zh"
SUBJECTS = [("Anna", "Anna", "她"), ("Paul", "Paul", "他"), ("Peter", "Peter", "你")]
VERBS = [("sees", "sieht", "看见"), ("likes", "mag", "喜欢"), ("finds", "findet", "找到")]
OBJECTS = [
    ("the bank with the money", "die Kasse mit dem Geld", "钱的银行"),
    ("the bank with the loan", "die Kasse mit dem Kredit", "贷款的银行"),
    ("the bank with the account", "die Kasse mit dem Konto", "账户的银行"),
    ("the bank of the river", "das Ufer von dem Fluss", "河的岸"),
    ("the bank of the lake", "das Ufer von dem See", "湖的岸"),
    ("the river", "den Fluss", "河"),
    ("the money", "das Geld", "钱"),
    ("the lake", "den See", "湖"),
    ("the ice cream", "das Eis", "雪糕"),
]
TIMES = [("today", "heute", "今天"), ("now", "jetzt", "现在"), ("here", "hier", "这里")]
MONEY, RIVER = "Anna sees the bank with the money", "Paul likes the bank of the river"


def needs(*pipelines):
    installed = all(map(spacy.util.is_package, pipelines))
    return pytest.mark.skipif(not installed, reason="needs trained pipelines")


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    for name in "corpora/flores", "wsd/mucow", "wsd/mcl-wic":
        (folder / name).mkdir(parents=True)
    rows = list(product(SUBJECTS, VERBS, OBJECTS, TIMES))
    for side, lang in enumerate(LANGUAGES):
        space = "" if lang == "zh" else " "
        lines = [space.join(part[side] for part in row) for row in rows]
        (folder / f"toy.{lang}").write_text("\n".join(lines), "utf-8")
        # The table lacks the words that these add.
        unseen = "\n".join(line + ("河水散步" if lang == "zh" else " quietly") for line in lines)
        (folder / f"corpora/flores/flores.{lang}.xz").write_bytes(lzma.compress(unseen.encode()))
    build(sorted(folder.glob("toy.*")), folder / "table", concordance=False)
    return folder


@pytest.fixture(autouse=True)
def _own_cache(toy, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(toy / "cache"))


def test_mucow_goes_down_to_the_first_listed_word(evaluate, toy):
    directions = {
        "en-de": [
            ("bank", "kasse", "ufer", f'"{MONEY}'),
            ("bank", "ufer böschung", "kasse", RIVER),
            ("bank", "ufer", "sparkasse", MONEY),
            ("bank", "ufer", "kasse", MONEY),
            ("lake", "lack", "weiher", "Anna sees the lakes"),
            ("bank", "kasse", "ufer", "Anna sees the river"),
        ],
        "de-en": [("ufer", "bank", "shore", "Paul mag das Ufer von dem Fluss")],
    }
    for name, rows in directions.items():
        lines = ["\t".join(row) for row in [("word", "right", "wrong", "sentence"), *rows]]
        text = "".join(f"corpus\t{line}\n" for line in lines)
        (toy / f"wsd/mucow/{name}.dev.tsv").write_text(text, "utf-8")
    result = evaluate("mucow", "--split", "dev", "--errors")
    figure = result["en-de"]
    # The two senses are equally common, so either may be the answer without context.
    nlp = spacy.blank("en")
    plain = nlp.add_pipe("polysynset", config={"table": str(toy / "table"), "context": False})
    usual = plain.translate(nlp("bank")[0], "de")[0][0].lower()
    assert (figure.size, figure.value) == (5, 60)
    assert figure.baseline == {"kasse": 40, "ufer": 60}[usual]
    assert list(figure.references.values()) == [60]
    assert (result["mean"].value, result["no listed word"].value) == (80, 16.667)
    assert "en-de 1, de-en 0" in result.notes[1]
    assert f"en-de bank: kasse, not ufer  {MONEY}" in result.misses
    assert evaluate("mucow", "--split", "dev", "--langs", "de")["mean"].size == 1


def test_mcl_wic_takes_two_missing_tags_for_different(evaluate, toy):
    pairs = [
        (MONEY, MONEY.replace("Anna sees", "Paul finds"), "bank", "T"),
        (MONEY, RIVER, "bank", "F"),
        ("A zebra", "The zebra", "zebra", "T"),
        (RIVER, RIVER.replace("river", "lake"), "bank", "T"),
    ]
    items = [
        {"id": str(number), "sentence1": first, "sentence2": second}
        | {"start1": str(first.index(word)), "start2": str(second.index(word))}
        for number, (first, second, word, _) in enumerate(pairs)
    ]
    gold = [{"id": str(number), "tag": pair[-1]} for number, pair in enumerate(pairs)]
    (toy / "wsd/mcl-wic/dev.en-en.data").write_text(json.dumps(items))
    (toy / "wsd/mcl-wic/dev.en-en.gold").write_text(json.dumps(gold[::-1]))
    result = evaluate("mcl-wic", "--langs", "en", "--errors")
    assert [figure.value for figure in result.figures] == [75, 75, 25, 0]
    assert result.signature["split"] == "dev"
    assert "   -  The *zebra" in result.misses

    (toy / "wsd/mcl-wic/dev.en-en.gold").write_text("[]")
    with pytest.raises(PolysynsetError, match="is damaged"):
        evaluate("mcl-wic", "--langs", "en")


def test_calibration_errors_do_not_cancel_between_bins():
    figure = calibration_error("", [1, 1, 0.25, 0.25], [True, False, True, False])
    assert (figure.value, figure.baseline) == (37.5, 50)


def labelled(path, answers):
    """Write a file of labels for the first items of a sample."""
    lines = [
        f"{key}\t{answer}" for [key], answer in zip(read_tsv(path, "id"), answers, strict=False)
    ]
    path.with_suffix(".labels").write_text("\n".join(["id\tright", *lines]))
    return path.with_suffix(".labels")


def test_members_are_scored_only_where_labelled(evaluate, toy, tmp_path):
    sample, rest = tmp_path / "sample.tsv", tmp_path / "rest.tsv"
    result = evaluate("members", "--langs", "de", "--unlabelled", sample, data=False)
    assert [(figure.value, figure.size) for figure in result.figures] == [(None, 0)] * 2
    members = [text for synset in Table(toy / "table").values() for text in synset.counts["de"]]
    assert sorted(text for [text] in read_tsv(sample, "member")) == sorted(members)

    options = "--labels", labelled(sample, ["yes", "no", "yes", "yes"]), "--unlabelled", rest
    result = evaluate("members", "--langs", "de", *options, "--errors", data=False)
    assert [(figure.value, figure.size) for figure in result.figures] == [(75, 4)] * 2
    assert read_tsv(rest, "id") == read_tsv(sample, "id")[4:]
    assert f"{len(members) - 4} have no label" in result.notes[-1]


@needs("en_core_web_md")
def test_running_text_counts_every_word_and_guesses_none(evaluate, toy, tmp_path):
    sample = tmp_path / "sample.tsv"
    result = evaluate("running-text", "--langs", "en", "--unlabelled", sample)
    rows = read_tsv(sample, "id", "sentence", "tagged_as")
    assert result["en right"].value is None
    assert result["en untagged"].size == 300
    assert result["en untagged"].value == pytest.approx((300 - len(rows)) / 3, abs=0.001)
    lines = lzma.decompress((toy / "corpora/flores/flores.en.xz").read_bytes()).decode().split("\n")
    for key, sentence, _ in rows:
        _, line, offset, _ = key.split(":")
        assert sentence.replace("[[", "").replace("]]", "") == lines[int(line) - 1]
        assert sentence.index("[[") == int(offset)
    assert {unit for _, sentence, unit in rows if "[[ice]]" in sentence} == {"ice cream"}

    labels = labelled(sample, ["yes"] * 6 + ["no"] * 3)
    # A label that was given to another synset no longer counts.
    labels.write_text(f"{labels.read_text()}\n{rows[9][0][:-6]}000000\tyes")
    result = evaluate("running-text", "--langs", "en", "--labels", labels)
    assert (result["en right"].value, result["en wrong"].value) == (2, 1)
    assert result["en unlabelled"].value == pytest.approx((len(rows) - 9) / 3, abs=0.001)


def test_the_packages_labels_hold_no_sentence():
    lines = (PACKAGE_DATA / "running-text.tsv").read_text("utf-8").splitlines()
    assert {len(line.split()) for line in lines} == {2}


@needs("en_core_web_md", "zh_core_web_md")
def test_chinese_words_are_matched_to_their_characters(evaluate):
    result = evaluate("flores", "--langs", "zh", "--errors")
    assert "zh no candidates: 散步" in result.misses
    assert "zh no candidates: 雪糕" not in result.misses
    # The table has only one of this word's characters.
    assert "zh no candidates: 河水" in result.misses
    assert result["en-zh links with both ends tagged"].value > 0


def test_russian_content_words_leave_out_names_and_the_copula():
    pytest.importorskip("pymorphy3")
    [words] = analyse("ru", ["Вчера Брумвальд был у старого моста."])
    assert [word.text for word in words if word.is_content] == ["Вчера", "старого", "моста"]


def test_retrieval_takes_every_language_of_the_table(evaluate):
    result = evaluate("retrieval")
    assert [figure.name for figure in result.figures] == ["en-de at rank one", "en-zh at rank one"]
    assert all(figure.value > figure.baseline for figure in result.figures)

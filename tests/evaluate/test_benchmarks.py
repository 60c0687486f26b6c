"""Each benchmark through its command, on a toy table and toy data whose answers are known."""

import json
import lzma
import shutil
import zipfile
from itertools import product
from types import SimpleNamespace

import pytest
import spacy
import wn
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError, Table, build
from spacy_polysynset.building.wordnet.lexicons import open_wordnet
from spacy_polysynset.cli import app
from spacy_polysynset.evaluate import calibration, semeval, wordnet_links
from spacy_polysynset.evaluate.first_sense import PRINCETON
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, read_tsv

INSTALLED = {lexicon.specifier() for lexicon in wn.lexicons()}
needs_wordnet = pytest.mark.skipif(PRINCETON not in INSTALLED, reason=f"needs {PRINCETON}")

SUBJECTS = [("Anna", "Anna", "Anna"), ("Paul", "Paul", "Pablo"), ("Peter", "Pierre", "Pedro")]
VERBS = [("sees", "voit", "ve"), ("likes", "aime", "ama"), ("finds", "trouve", "encuentra")]
OBJECTS = [
    ("the bank with the money", "la banque avec la monnaie", "el banco con el dinero"),
    ("the bank with the loan", "la banque avec le prêt", "el banco con el préstamo"),
    ("the bank with the account", "la banque avec le compte", "el banco con la cuenta"),
    ("the bank of the river", "la rive de la rivière", "la orilla de el río"),
    ("the bank of the lake", "la rive de le lac", "la orilla de el lago"),
    ("the river", "la rivière", "el río"),
    ("the money", "la monnaie", "el dinero"),
    ("the lake", "le lac", "el lago"),
    ("the ice cream", "la glace", "el helado"),
    ("the West Bank", "la Cisjordanie", "la Cisjordania"),
]
TIMES = [("today", "aujourd'hui", "hoy"), ("now", "maintenant", "ahora"), ("here", "ici", "aquí")]
MONEY, RIVER = "Anna sees the bank with the money", "Paul likes the bank of the river"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress(text.encode()) if path.suffix == ".xz" else text.encode())


def write_trial(folder):
    folder.mkdir(parents=True)
    instances = "".join(
        f'<instance id="{number}">\r\n<context>R & D: {text}</context></instance>'
        for number, text in enumerate([MONEY, RIVER], 1)
    )
    with zipfile.ZipFile(folder / "Trial1_input.zip", "w") as archive:
        archive.writestr("bank.data", "\ufeff" + instances.replace("bank", "<head>bank</head>"))
    gold = "bank.n.{0} 1 :: Banque 3;caisse 1;\r\nbank.n.{0} 2 :: berge 2;rive 2;\r\n"
    with zipfile.ZipFile(folder / "Trial1_gold.zip", "w") as archive:
        archive.writestr("bank.gold", "".join(map(gold.format, semeval.LANGUAGES)))


def write_elexis(folder, sides):
    for lang, sentences in sides.items():
        blocks = []
        for number, text in zip((1, 5, 9), sentences, strict=True):
            lines = [f"# text = {text}", f"# sent_id = {number}.{lang}"]
            for place, word in enumerate(text.split(), 1):
                pos, sense = ("NOUN", "shore" if number == 9 else "firm") if place == 4 else "X_"
                lemma = "like" if word in ("likes", "liked") else word
                lines.append(f"{place}\t{word}\t{lemma}\t{pos}\t_\t_\t_\t_\t_\tWSD={sense}")
            blocks.append("\n".join(lines))
        write(folder / f"elexis-wsd-{lang}_corpus.conllu", "\n\n".join(blocks))
    write(
        folder / "elexis-wsd-en_sense-inventory.tsv",
        "lemma\tupos\tsense_id\tdefinition\n"
        "bank\tNOUN\tshore\tSloping land, especially the slope beside a body of water.\n"
        "bank\tNOUN\tfirm\ta financial institution that accepts deposits and channels the money "
        "into lending activities\n",
    )


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """A data folder, with a table built from its one corpus."""
    folder = tmp_path_factory.mktemp("toy")
    rows = list(product(SUBJECTS, VERBS, OBJECTS, TIMES))
    for side, lang in enumerate(("en", "fr", "es")):
        text = "".join(" ".join(part[side] for part in row) + "\n" for row in rows)
        for corpus in ("ntrex", "flores"):
            write(folder / "corpora" / corpus / f"{corpus}.{lang}.xz", text)
    build(folder / "corpora" / "ntrex", folder / "table")
    write_trial(folder / semeval.FOLDER)
    spanish = "Anna ve el banco con el dinero", "Paul ama la orilla de el río"
    sides = {
        "en": [MONEY, MONEY.replace("sees", "liked"), RIVER],
        "es": [spanish[0], *spanish],
        "fr": [""] * 3,
    }
    write_elexis(folder / "wsd" / "elexis", sides)
    return folder


def test_contrasts_pass_only_for_the_word_the_table_knows(evaluate):
    result = evaluate("contrasts", "--split", "dev", "--errors")
    assert result["pairs"].size == 300
    assert result["pairs"].value <= 1
    assert result["translation fits"].value >= 0.5
    assert sum("[plant]" in miss for miss in result.misses) == 2


def test_clwsd_scores_translations_in_context(evaluate):
    result = evaluate("clwsd", "--split", "dev", "--langs", "fr")
    # banque earns 3/4 and rive 2/4; without context, banque answers both.
    assert (result["fr best"].value, result["fr best"].baseline) == (62.5, 37.5)
    assert {"split", "data", "table", "seed", "version"} <= set(result.signature)


def test_mistakes_get_the_way_to_mend_them(evaluate):
    with pytest.raises(PolysynsetError, match=r"input\.zip is missing\. Run: polysynset evaluate"):
        evaluate("clwsd")
    with pytest.raises(PolysynsetError, match="scored here in: es, fr"):
        evaluate("clwsd", "--split", "dev", "--langs", "de")


@pytest.mark.skipif(
    not all(map(spacy.util.is_package, ["en_core_web_md", "es_core_news_md"])),
    reason="needs trained pipelines",
)
def test_flores_agrees_on_the_tables_own_corpus(evaluate, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first, cached = (evaluate("flores", "--langs", "es") for _ in range(2))
    assert first["es coverage"].value > 60
    assert first["en-es agreement"].value > max(90, first["en-es agreement"].baseline)
    assert first == cached


@needs_wordnet
def test_elexis_falls_back_to_the_first_sense_and_tells_senses_apart(evaluate):
    result = evaluate("elexis", "--split", "dev", "--langs", "en")
    accuracy = result["accuracy, with translations"]
    assert (accuracy.size, accuracy.value, accuracy.baseline) == (3, 33.333, 33.333)
    assert result["coverage, alone"].value == 0
    assert result["en same sense, with translations"].value == 100
    assert result["calibration error, alone"].size == 0


@needs_wordnet
def test_elexis_scores_portuguese_but_keeps_it_from_the_translations(evaluate, toy, tmp_path):
    sides = {"en": [MONEY, MONEY, RIVER], "pt": ["Ana vê o banco novo"] * 2 + ["Ana vê o banco"]}
    write_elexis(tmp_path / "wsd" / "elexis", sides)
    for lang, source in ("en", "en"), ("pt", "es"):
        shutil.copy(toy / "corpora" / "ntrex" / f"ntrex.{source}.xz", tmp_path / f"toy.{lang}.xz")
    build(sorted(tmp_path.glob("toy.*")), tmp_path / "table", concordance=False)
    options = "--split", "dev", "--table", tmp_path / "table", "--data", tmp_path
    names = {
        figure.name for figure in evaluate("elexis", *options, table=False, data=False).figures
    }
    assert {"en same sense, alone", "pt same sense, with translations"} <= names
    assert "accuracy, with translations" not in names


@needs_wordnet
def test_all_words_takes_the_bundled_tables_links(evaluate, toy):
    text = "She paid the money into her savings account at the"
    words = "".join(f'<wf lemma="{word.lower()}" pos="X">{word}</wf>' for word in text.split())
    words += '<instance id="t0" lemma="bank" pos="NOUN">bank</instance>'
    words += '<instance id="t1" lemma="change_ringing" pos="NOUN">change ringing</instance>'
    folder = toy / "wsd" / "all-words"
    write(folder / "semeval2007.data.xml", f"<corpus><sentence>{words}</sentence></corpus>")
    write(folder / "semeval2007.gold.key.txt", "t0 bank%1:14:00::\nt1 change_ringing%1:04:00::\n")
    result = evaluate("all-words", "--split", "dev", table=False)
    assert (result["F1"].value, result["F1"].baseline) == (100, 50)

    # With no wordnet behind it, a table answers nothing, and only the analysed words fall back.
    result = evaluate("all-words", "--split", "dev")
    assert [result[name].value for name in ("F1", "F1, blank", "answered, blank")] == [50, 0, 0]


@needs_wordnet
def test_an_unanswered_word_lowers_only_the_blank_pipelines_recall(evaluate, toy):
    words = '<instance id="t0" lemma="parliament" pos="NOUN">parliament</instance>'
    words += '<instance id="t1" lemma="zymurgy" pos="NOUN">zzqx</instance>'
    folder = toy / "wsd" / "all-words"
    write(folder / "semeval2007.data.xml", f"<corpus><sentence>{words}</sentence></corpus>")
    write(folder / "semeval2007.gold.key.txt", "t0 parliament%1:14:00::\nt1 zymurgy%1:09:00::\n")
    result = evaluate("all-words", "--split", "dev", table=False)
    assert (result["F1"].value, result["F1, blank"].value) == (100, 66.667)


@pytest.fixture
def inventory(tmp_path):
    folder = tmp_path / "inventory"
    shutil.copytree(PACKAGE_DATA / "trial-senses", folder)
    rows = ["word instance label_a label_b label_c", "bank 1 institution institution stock"]
    write(
        folder / "labels.tsv", "\r\n".join([*rows, "bank 2 shore shore shore"]).replace(" ", "\t")
    )
    rows = ["word lang translation senses"]
    for lang in semeval.LANGUAGES:
        rows += [f"bank {lang} banque institution,stock", f"bank {lang} caisse institution"]
        rows += [f"bank {lang} rive shore"]
    write(folder / "inventory.tsv", "\n".join(rows).replace(" ", "\t"))
    return folder


@needs_wordnet
def test_artificial_corpus_from_a_users_inventory(evaluate, inventory, tmp_path):
    corpus = tmp_path / "corpus.tsv"
    options = "--inventory", inventory, "--write-corpus", corpus
    result = evaluate("paper-artificial", *options, table=False)
    # Only the combination of five "banque" keeps two senses of the five.
    after = (1 + 0.75**5 + 1) / 2
    assert result["polysemy reduction"].value == pytest.approx(100 * (1 - after / 5), abs=0.001)
    assert [result[name].value for name in ("accuracy", "GS-MFS", "PWN-MFS")] == [100, 50, 50]
    weights = [float(weight) for [weight] in read_tsv(corpus, "weight")]
    assert (len(weights), sum(weights)) == (2 * 2**5, pytest.approx(2, abs=0.001))


def test_a_tie_between_senses_is_wrong(evaluate, inventory):
    # "banque" shares its probability equally between institution and stock.
    assert evaluate("paper-real", "--inventory", inventory)["accuracy"].value == 50


def test_phrases_are_drawn_labelled_and_scored(evaluate, tmp_path):
    sample = tmp_path / "sample.tsv"
    evaluate("phrases", "--unlabelled", sample, data=False)
    heading, first, *rest = sample.read_text().splitlines()
    assert all(" " in phrase for [phrase] in read_tsv(sample, "phrase"))
    sample.write_text(
        "\r\n".join([heading, first + "No", *(row + "yes " for row in rest)]), "utf-16"
    )
    figure = evaluate("phrases", "--labels", sample, data=False)["phrases right"]
    assert figure.value == pytest.approx(100 * len(rest) / (len(rest) + 1), abs=0.001)
    with pytest.raises(PolysynsetError, match="may hold labels"):
        evaluate("phrases", "--unlabelled", sample, data=False)


def test_paradigms_come_from_a_build_without_a_lemmatiser(evaluate):
    result = evaluate("paradigms", "--split", "dev", "--langs", "en", table=False)
    assert result["en pairwise F1"].baseline == 100
    assert "Built from ntrex, with no lemmatiser" in result.notes[-1]


class OneSynset(dict):
    languages, fingerprint = ("en", "fr"), "toy"


def test_calibration_needs_a_builds_held_out_figures():
    run = Run()
    run.table = OneSynset()
    english = {"size": 2000, "error": 0.031, "accuracy": 0.8, "most_frequent": 0.7}
    run.table.meta = {"report": {"calibration": {"en": english, "fr": None}}}
    result = calibration.evaluate(run)
    assert [(f.value, f.baseline) for f in result.figures] == [(3.1, None), (80, 70)]

    run.table.meta = {"report": {}}
    with pytest.raises(PolysynsetError, match="only a build without a base"):
        calibration.evaluate(run)


@pytest.mark.skipif(not {PRINCETON, "omw-fr:1.4"} <= INSTALLED, reason="needs two wordnets")
def test_links_are_confirmed_per_band_by_an_unseen_wordnet():
    english = open_wordnet(PRINCETON)
    ilis = [(english.synset("omw-en-08420278-n").ili, 0.9), (english.synsets("cat")[0].ili, 0.1)]
    counts = {"en": {"bank": 9}, "fr": {"banque": 8, "notaword": 1}}
    run = Run()
    run.table = OneSynset(x=SimpleNamespace(counts=counts, ilis=ilis, pos="NOUN", count=9))
    run.table.meta = {"settings": {"wordnet": {"lexicons": [PRINCETON]}}}
    assert [(f.value, f.size) for f in wordnet_links.evaluate(run).figures] == [
        (100, 1),
        (None, 0),
        (None, 0),
        (0, 1),
    ]

    run.table.meta["settings"]["wordnet"]["lexicons"] += ["omw-fr:1.4", "omw-es:1.4"]
    with pytest.raises(PolysynsetError, match="only a table built without it"):
        wordnet_links.evaluate(run)


@needs_wordnet
def test_translations_alone_is_one_row_and_keeps_its_table(evaluate, toy, tmp_path):
    uses = {f"{key}{n}": value for n in "12" for key, value in [("sentence", MONEY), ("start", 14)]}
    write(toy / "wsd/mcl-wic/dev.en-en.data", json.dumps([{"id": "a", **uses}]))
    write(toy / "wsd/mcl-wic/dev.en-en.gold", json.dumps([{"id": "a", "tag": "T"}]))
    result = evaluate("translations-alone", "--split", "dev", "--save", tmp_path / "t", table=False)
    assert result["translations alone: French best"].value == 62.5
    assert result["translations alone: MCL-WiC"].value == 100
    assert Table(tmp_path / "t").fingerprint.startswith(result.signature["table"])

    CliRunner().invoke(app, ["evaluate", "report", str(tmp_path / "metrics")])
    assert (tmp_path / "metrics" / "report.md").read_text().count("| translations alone") == 1


@needs_wordnet
def test_ablation_and_its_report(evaluate, tmp_path):
    result = evaluate("ablation", "--split", "dev", table=False)
    assert result["no context model: French best"].value == 37.5
    assert result["only en fr: French best"].baseline == 62.5

    metrics = tmp_path / "metrics"
    evaluate("calibration", data=False)
    (metrics / "other.json").write_text(json.dumps([1]))
    rendered = CliRunner().invoke(app, ["evaluate", "report", str(metrics)])
    page = (metrics / "report.md").read_text()
    assert rendered.exit_code == 0
    assert "| no context model | " in page
    assert "Too few held-out rows" in page
    assert result.signature_line in page
    assert "no context model" in (metrics / "plots" / "ablation.svg").read_text()

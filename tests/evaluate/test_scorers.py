"""The measures, against published figures and against their definitions."""

from itertools import combinations

import numpy as np
import pytest
import wn
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset.building.wordnet.lexicons import open_wordnet
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate import all_words, elexis, elexis_corpus, paper, paradigms, semeval
from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.first_sense import PRINCETON, first_sense
from spacy_polysynset.evaluate.inventory import WordNetSenses
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, read_tsv

needs_wordnet = pytest.mark.skipif(
    PRINCETON not in [lexicon.specifier() for lexicon in wn.lexicons()], reason=f"needs {PRINCETON}"
)


def test_interval_matches_the_binomial():
    figure = measure("heads", [1] * 500 + [0] * 500)
    assert (figure.value, figure.size) == (50, 1000)
    assert figure.interval == pytest.approx([46.9, 53.1], abs=0.4)


def test_gain_is_paired():
    scores = np.linspace(0.1, 1, 30)
    figure = measure("steady lead", scores, scores - 0.1, "other")
    assert figure.gain == pytest.approx([10, 10])
    assert figure.interval[1] - figure.interval[0] > 10


@pytest.mark.parametrize("tally", [[], [(0, 0), (0, 0)]])
def test_nothing_to_score_is_not_zero(tally):
    assert measure("empty", tally).value is None


def test_saved_result_keeps_figures_but_not_the_benchmarks_text(tmp_path):
    result = Result("x", [measure("a", [1, 0], [0, 0], "b")], {"seed": 0}, misses=["a sentence"])
    result.save(tmp_path / "x.json")
    assert Result.load(tmp_path / "x.json").figures == result.figures
    assert "a sentence" not in (tmp_path / "x.json").read_text()


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 3), max_size=14))
def test_same_sense_follows_its_definition(uses):
    right, total = {True: 0, False: 0}, {True: 0, False: 0}
    for (lemma, gold, tag), (other, other_gold, other_tag) in combinations(uses, 2):
        if lemma == other:
            weight = 2 / (sum(use[0] == lemma for use in uses) - 1)
            total[gold == other_gold] += weight
            right[gold == other_gold] += weight * ((gold == other_gold) == (tag == other_tag))
    figure = elexis.same_sense("", uses)
    if all(total.values()):
        expected = 50 * sum(right[same] / total[same] for same in total)
        assert (figure.value, figure.baseline) == pytest.approx((expected, 50), abs=0.001)
    else:
        assert figure.value is None


def test_paradigm_f1_counts_pairs():
    gold = [["walk", "walks", "walked"], ["wall"], ["go", "went"]]
    # Three letters propose six pairs, of which three are among the four right ones.
    counts = paradigms.pair_counts(gold, lambda form: form[:3])
    assert paradigms.f1(counts.sum(axis=0)) == pytest.approx(2 * 3 / (6 + 4))


def test_part_of_a_compound_earns_one_outside_the_sum():
    gold = {"atomtest": 3, "atomversuch": 1, "test": 0}
    assert semeval.best(["test"], gold) == 1 / 4
    assert semeval.best(["atomtest", "probe"], gold) == 3 / 4 / 2
    assert semeval.best([], gold) == 0
    assert semeval.out_of_five(["test", "atomtest", "a", "b", "c", "atomversuch"], gold) == 1


@pytest.mark.parametrize(
    ("kind", "score", "published"),
    [
        ("best", semeval.best, [19.65, 21.23, 15.17, 15.75, 13.16]),
        ("oof", semeval.out_of_five, [48.34, 45.99, 34.51, 38.59, 32.90]),
    ],
)
def test_scorer_reproduces_the_organisers_baselines(data, kind, score, published):
    folder = data / semeval.FOLDER
    gold = semeval.read_gold(folder / "Trial2_gold.zip")
    answers = semeval.read_answers(folder / "Trial2_baselines.zip", kind)
    sentences = semeval.read_sentences(folder / "Trial2_input.zip")
    assert len(sentences) == 1000
    assert all(s.text[s.head :].lower().startswith(noun) for (noun, _), s in sentences.items())
    scores = [
        100 * np.mean([score(answers[lang].get(item, []), gold[lang][item]) for item in sentences])
        for lang in semeval.LANGUAGES
    ]
    assert scores == pytest.approx(published, abs=0.005)


def test_contrast_sets_are_whole_and_share_no_word():
    words = []
    for split in ("dev", "test"):
        rows = read_tsv(PACKAGE_DATA / "contrasts" / f"{split}.tsv", "word", "sentence", "french")
        assert [row[0] for row in rows[::2]] == [row[0] for row in rows[1::2]]
        assert all(sentence.count("[") == 1 and french for _, sentence, french in rows)
        words += [row[0] for row in rows[::2]]
    assert len(words) == len(set(words)) == 400


def test_missing_wordnet_names_the_command():
    with pytest.raises(PolysynsetError, match=r"Run: python -m wn download omw-sq:1\.4"):
        open_wordnet("omw-sq:1.4")


@needs_wordnet
@pytest.mark.parametrize(
    ("lemma", "pos", "key"),
    [
        ("ice", "NOUN", "ice%1:27:00::"),
        ("great", "ADJ", "great%5:00:01:large:00"),
        ("old_age", "NOUN", "old_age%1:28:00::"),
        ("found", "VERB", "found%2:41:00::"),
    ],
)
def test_first_sense(lemma, pos, key):
    assert first_sense(open_wordnet(PRINCETON), lemma, pos).metadata()["identifier"] == key


@needs_wordnet
def test_first_sense_scores_as_published_on_all(data):
    folder, inventory = data / "wsd" / "all-words", WordNetSenses()
    lines = map(str.split, (folder / "ALL.gold.key.txt").read_text().splitlines())
    keys = {name: rest for name, *rest in lines}
    right = [
        inventory[instance.lemma, instance.pos][0].key in keys[instance.id]
        for _, instances in all_words.read_sentences(folder / "ALL.data.xml")
        for instance in instances
    ]
    assert (len(right), round(100 * np.mean(right), 1)) == (7253, 65.2)


def test_elexis_splits_are_disjoint_and_keep_contractions_as_written(data):
    dev, test = (elexis_corpus.read_split(Run(data=data, split=s), "it") for s in ("dev", "test"))
    assert len(dev) == len(test) == 506
    assert not set(dev) & set(test)
    assert [word[0] for word in dev[1].words[2:5]] == ["edizione", "del", "programma"]
    assert all(dev[1].words[word.position][1] == word.lemma for word in dev[1].annotations)


@needs_wordnet
def test_the_papers_experiment(data):
    result = paper.evaluate_artificial(Run(data=data))
    names = "polysemy reduction", "accuracy", "GS-MFS", "PWN-MFS"
    assert [result[name].value for name in names] == pytest.approx([72.5, 100, 60, 34], abs=0.05)
    assert "model-labelled" in str(result)

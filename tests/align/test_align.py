"""The word aligner, on a made-up language pair whose true links are known."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.align import Aligner, AlignSettings
from spacy_polysynset.align.hmm import fill_moves, hmm_posteriors
from spacy_polysynset.align.parallel_files import SpaceTokenizer
from spacy_polysynset.align.simd import padded
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.alignment import count_matches, error_rate, parse_links

# Two alphabets, so that spelling gives nothing away.
SOURCE = ["".join(letters) for letters in product("bdgkmp", "aeiou", "lnrst")]
TARGET = ["".join(letters) for letters in product("бдгкмп", "аеиоу", "лнрст")]
WORDS = SOURCE, TARGET


def invent(count, seed=0, longest=14):
    """Sentence pairs in which word n translates word n, and some neighbours change places."""
    random = np.random.default_rng(seed)
    source, target, links = [], [], []
    for length in random.integers(2, longest, count):
        words = random.choice(len(SOURCE), length, replace=False)
        order = np.argsort(np.arange(length) + 2 * random.random(length))
        source.append(words)
        target.append(words[order])
        links.append(sorted(zip(order.tolist(), range(length), strict=True)))
    return (Ragged.from_lists(source), Ragged.from_lists(target)), links


def encode(pairs):
    encoders = SpaceTokenizer(), SpaceTokenizer()
    bitext = tuple(map(SpaceTokenizer.encode, encoders, zip(*pairs, strict=True)))
    return encoders[0].forms, encoders[1].forms, bitext


def say(words, *numbers):
    return " ".join(words[number] for number in numbers)


def invented_pairs(count):
    (source, target), _ = invent(count)
    return [(say(SOURCE, *source[n]), say(TARGET, *target[n])) for n in range(count)]


def train_on(pairs, **options):
    source_words, target_words, bitext = encode(pairs)
    return Aligner.train(source_words, target_words, [bitext], **options)


def best(aligner, source, target):
    return aligner.align(*encode([(source, target)])).best()[0]


def exactly(links):
    return [array.tobytes() for array in vars(links).values()]


@pytest.fixture(scope="module")
def aligner():
    return Aligner.train(*WORDS, [invent(1000)[0]])


def test_new_sentences_get_their_true_links(aligner):
    bitext, truth = invent(200, seed=1, longest=40)
    links = aligner.align(*WORDS, bitext).best()
    assert [links[pair] for pair in range(200)] == truth


def test_case_accents_and_the_order_of_the_word_list_do_not_matter(aligner):
    assert best(aligner, "BAL Kîn pos", "пос Кин ба́л") == [(0, 2), (1, 1), (2, 0)]


def test_curly_and_straight_quotes_are_one():
    aligner = train_on([("the idea", "l' idée"), *invented_pairs(20)])
    straight, curly = (aligner.align(*encode([("the idea", f"l{mark} idée")])) for mark in "'’")
    assert exactly(straight) == exactly(curly)


def test_unseen_words_are_linked_by_spelling(aligner):
    links = best(aligner, "bal Fitzwilliam kin Oxford", "бал Oxford кин Fitzwilliams")
    assert links == [(0, 0), (1, 3), (2, 2), (3, 1)]


def test_both_parts_of_a_compound_pick_it():
    pairs = [(f"{s} west bank", f"{t} cisjordanie") for s, t in invented_pairs(30)]
    pairs += [(f"west {s} bank", f"ouest {t} banque") for s, t in invented_pairs(30)]
    aligner = train_on(pairs + invented_pairs(500))
    links = aligner.align(*encode([("bal west bank kin", "бал cisjordanie кин")]))
    assert links.where(links.source_posterior > 0.5)[0] == [(0, 0), (1, 1), (2, 1), (3, 2)]


def test_known_translations_guide_a_tiny_corpus():
    pairs = [("red wine", "vin rouge"), *invented_pairs(20)]
    known = [("Red", "rouge", 1.0), ("wine", "vin", 0.8), ("absent", "vin", 1.0)]
    assert best(train_on(pairs), *pairs[0]) == [(0, 0), (1, 1)]
    assert best(train_on(pairs, known=known), *pairs[0]) == [(0, 1), (1, 0)]


def test_a_sample_keeps_the_rows_with_rare_words():
    pairs = invented_pairs(10_000)
    for place in range(3):
        for rare in ("walrus", "морж"), ("puffin", "тупик"):
            pairs.insert(3000 * place, (f"{SOURCE[place]} {rare[0]}", f"{TARGET[place]} {rare[1]}"))
    source_words, target_words, bitext = encode(pairs)
    shards = [
        tuple(side.take(rows) for side in bitext) for rows in np.array_split(range(len(pairs)), 9)
    ]
    aligner = Aligner.train(source_words, target_words, shards, AlignSettings(sample_tokens=8000))
    assert 8000 <= aligner.model.source.counts.sum() + aligner.model.target.counts.sum() < 8030
    assert best(aligner, "walrus puffin", "тупик морж") == [(0, 1), (1, 0)]


def test_threads_and_shards_change_nothing():
    bitext, _ = invent(4000, longest=70)
    halves = [tuple(side.take(rows) for side in bitext) for rows in np.split(np.arange(4000), 2)]
    alone = Aligner.train(*WORDS, [bitext])
    expected = exactly(alone.align(*WORDS, bitext))
    together = Aligner.train(*WORDS, halves, threads=3)
    assert exactly(together.align(*WORDS, bitext, threads=3)) == expected
    with ThreadPoolExecutor(2) as pool:
        parts = pool.map(lambda half: alone.align(*WORDS, half).target_posterior.tobytes(), halves)
    assert b"".join(parts) == expected[-1]


sentences = st.lists(st.sampled_from(SOURCE[:9] + TARGET[:9]) | st.text(max_size=9), max_size=20)


@given(st.lists(st.tuples(sentences, sentences), max_size=5))
def test_any_text_gives_sound_links_that_ignore_its_neighbours(pairs):
    words = list(dict.fromkeys(word for pair in pairs for side in pair for word in side))
    bitext = tuple(
        Ragged.from_lists([list(map(words.index, pair[side])) for pair in pairs]) for side in (0, 1)
    )
    aligner = Aligner.train(words, words, [bitext])
    links = aligner.align(words, words, bitext)
    assert len(links) == len(pairs)
    assert (np.maximum(links.source_posterior, links.target_posterior) > 0.25).all()
    assert (links.confidence <= 1).all()
    for number, (source, target) in enumerate(pairs):
        assert all(0 <= i < len(source) and 0 <= j < len(target) for i, j in links[number])
        alone = aligner.align(words, words, tuple(side.take(np.array([number])) for side in bitext))
        assert alone[0] == links[number] == sorted(set(links[number]))


@pytest.mark.parametrize(("steps", "states"), [(1, 1), (3, 2), (2, 8), (3, 9), (2, 23)])
def test_posteriors_equal_a_sum_over_all_paths(steps, states):
    random = np.random.default_rng(0)
    width = padded(states)
    scores = random.random((steps, width), np.float32) * (np.arange(width) < states)
    nulls, edges = random.random(steps, np.float32), random.random(width, np.float32)
    jumps, classes = random.random((2, 81), np.float32), random.integers(2, size=states)
    moves, found, work = np.zeros((3, 2000), np.float32)
    fill_moves(jumps, classes.astype(np.int32), moves)
    hmm_posteriors(scores.ravel(), nulls, states, moves, edges, found, work)

    expected = np.zeros((steps, states + 1))
    for start, *picks in product(range(states), *[range(-1, states)] * steps):
        weight, state = edges[start], start
        for step, pick in enumerate(picks):
            row = jumps[classes[state], 40 - state : 40 - state + states]
            if pick < 0:
                weight *= nulls[step]
            else:
                weight *= scores[step, pick] * (row[pick] / row.sum() if step else pick == start)
                state = pick
        expected[range(steps), picks] += weight * edges[states - 1 - state]
    expected /= expected.sum(axis=1, keepdims=True)
    found = found[: steps * width].reshape(steps, width)
    assert found[:, :states] == pytest.approx(expected[:, :states], abs=1e-5)


def test_the_longest_sentence_is_aligned_and_a_longer_one_refused(aligner):
    longest = Ragged.from_lists([np.arange(1000) % len(SOURCE)])
    assert aligner.align(*WORDS, (longest, longest)).best()[0] == [(n, n) for n in range(1000)]
    with pytest.raises(PolysynsetError, match="1,001 tokens"):
        aligner.align(*WORDS, (longest, Ragged.from_lists([[0] * 1001])))
    with pytest.raises(PolysynsetError, match="1 source sentences face 2"):
        Aligner.train(*WORDS, [(longest, Ragged.from_lists([[0], [1]]))])


def test_links_are_identical_after_a_reload(aligner, tmp_path):
    bitext, _ = invent(100, seed=2)
    aligner.save(tmp_path / "model")
    for copy in Aligner.load(tmp_path / "model"), pickle.loads(pickle.dumps(aligner)):
        assert exactly(copy.align(*WORDS, bitext)) == exactly(aligner.align(*WORDS, bitext))


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped", "newer", "out of range"])
def test_a_damaged_file_is_refused(aligner, tmp_path, damage):
    path = tmp_path / "model.npz"
    aligner.save(path)
    data = path.read_bytes()
    with np.load(path) as stored:
        arrays = dict(stored)
    if damage == "newer":
        np.savez(path, **arrays | {"aligner_format": 2})
    elif damage == "out of range":
        np.savez(path, **arrays | {"arr_11": arrays["arr_11"] + 1000})
    else:
        flipped = data[:9000] + bytes([data[9000] ^ 1]) + data[9001:]
        path.write_bytes({"empty": b"", "cut": data[:9000], "flipped": flipped}[damage])
    with pytest.raises(PolysynsetError, match=r"model\.npz is damaged"):
        Aligner.load(path)


def test_settings_import_without_numba():
    code = "import sys, spacy_polysynset.align.settings; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_error_rate_by_hand():
    matches = count_matches([[(0, 0), (1, 1), (2, 0)]], [parse_links("1-1 2p2 3-3", first=1)])
    assert error_rate(matches.sum(axis=0)) == pytest.approx(1 - (1 + 2) / (3 + 2))


@pytest.mark.parametrize("name", ["wpt03-en-fr", "rwth-de-en"])
@pytest.mark.parametrize("system", ["fastalign", "giza"])
def test_error_rate_matches_published_scores(data, name, system):
    folder = data / "alignment" / name
    gold = [parse_links(line, first=1) for line in read_lines(folder / "test.gold")]
    lines = read_lines(folder / f"sys/{system}.grow-diagonal.talp")
    sums = count_matches([parse_links(line).sure for line in lines], gold).sum(axis=0)
    label = f"test.{name[-5:].replace('-', '')}.grow-diagonal.talp: {error_rate(sums):.1%}"
    published = read_lines(folder / f"sys/{system}.results.txt")
    assert any(line.startswith(label) for line in published)

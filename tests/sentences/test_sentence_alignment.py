import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset import PolysynsetError, Table
from spacy_polysynset.sentences import align_documents, align_sentences, split_sentences

ENGLISH = [
    "The dog sleeps in the garden.",
    "My sister buys bread.",
    "Then she drinks coffee.",
    "The government raised the tax on petrol last winter.",
    "The train leaves the station at night.",
    "The doctor reads a book.",
]
# Each joins the second and third sentences, and lacks the fourth.
TRANSLATIONS = {
    "de": "Der Hund schläft im Garten. Meine Schwester kauft Brot und trinkt dann Kaffee. "
    "Der Zug verlässt nachts den Bahnhof. Der Arzt liest ein Buch.",
    "ru": "Собака спит в саду. Моя сестра покупает хлеб, а потом пьёт кофе. "
    "Поезд уходит со станции ночью. Врач читает книгу.",
    "zh": "狗在花园里睡觉。我姐姐买面包，然后喝咖啡。火车在夜里离开车站。医生在读一本书。",
    "ja": "犬は庭で眠る。姉はパンを買って、それからコーヒーを飲む。"
    "列車は夜に駅を出る。医者は本を読む。",
}


def pairs(links):
    return [(list(link.source), list(link.target)) for link in links]


def invented(count, seed=0):
    """Sentences and their translations, in two made-up languages that share no letter."""
    chance = random.Random(seed)
    words = [
        [
            "".join(chance.choices(letters, k=chance.randint(2, 9)))
            for letters in ("abcdefg", "αβγδεζη")
        ]
        for _ in range(600)
    ]
    weights = [1 / (rank + 5) for rank in range(len(words))]
    rows = [chance.choices(words, weights, k=chance.randint(4, 25)) for _ in range(count)]
    return [[" ".join(w[n] for w in row).capitalize() + "." for row in rows] for n in (0, 1)]


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_senses_find_a_joined_sentence_and_an_omission(language):
    target = split_sentences(TRANSLATIONS[language], language)
    links = align_sentences(ENGLISH, target, ("en", language))
    assert pairs(links) == [([0], [0]), ([1, 2], [1]), ([3], []), ([4], [2]), ([5], [3])]


@pytest.mark.parametrize("lacking", [range(0, 250), range(300, 550), range(550, 800)])
@pytest.mark.parametrize("side", [0, 1])
def test_unknown_languages_are_learned_though_one_lacks_a_long_stretch(lacking, side):
    sides, kept = invented(800), [n for n in range(800) if n not in lacking]
    sides[side] = [sides[side][n] for n in kept]
    found = {(link[side], link[1 - side]) for link in align_sentences(*sides, ("qaa", "qab"))}
    right = {(range(place, place + 1), range(n, n + 1)) for place, n in enumerate(kept)}
    assert len(found & right) > 0.98 * len(right)


def test_a_long_text_is_followed_across_an_omission(example_lines):
    chance = random.Random(0)
    rows = [*zip(example_lines("en"), example_lines("de"), strict=True)]
    source, target = zip(*chance.choices(rows, k=1500), strict=True)
    target = target[:500] + target[1000:]
    links = [link for link in align_sentences(source, target, ("en", "de")) if link.target]
    right = [
        link
        for link in links
        if link.source and (source[link.source[0]], target[link.target[0]]) in rows
    ]
    assert len(right) > 980


def test_documents_are_aligned_apart_and_numbered_from_their_own_starts():
    source, target = invented(60)
    documents = [(source[:30], target[:30]), ([], target[:2]), (source[30:], target[30:])]
    first, empty, last = map(pairs, align_documents(documents, ("qaa", "qab")))
    assert first == last == [([n], [n]) for n in range(30)]
    assert empty == [([], [0]), ([], [1])]


def test_any_table_serves(root, example_lines):
    source, target = example_lines("en")[:20], example_lines("fr")[:20]
    links = align_sentences(source, target, ("en-GB", "fr"), Table(root / "tests/data/format-3"))
    assert pairs(links) == [([n], [n]) for n in range(20)]


texts = st.lists(st.text("ab 1.?(河", max_size=30), max_size=12)


@given(texts, texts, st.sampled_from(["zh", "qaa"]))
def test_links_hold_every_sentence_once_and_in_order(source, target, language):
    links = align_sentences(source, target, ("en", language))
    assert [n for link in links for n in link.source] == list(range(len(source)))
    assert [n for link in links for n in link.target] == list(range(len(target)))
    assert all(0 <= link.probability <= 1 for link in links)


def test_misuse_is_explained():
    with pytest.raises(PolysynsetError, match="split_sentences"):
        align_sentences("One. Two.", "Eins. Zwei.", ("en", "de"))
    with pytest.raises(PolysynsetError, match="two codes"):
        align_sentences(["One."], ["Eins."], "en")

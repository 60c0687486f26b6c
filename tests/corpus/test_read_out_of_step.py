import random
import re

import pytest

from spacy_polysynset.corpus import read
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import CorpusError


def lines(count):
    """Two sides whose lengths are as alike as those of translations."""
    chance = random.Random(count)
    sizes = [chance.lognormvariate(4.2, 0.5) for _ in range(count)]
    return (
        ["".join(chance.choices("abcde", k=int(s * chance.gauss(1, 0.12)) + 1)) for s in sizes]
        for _ in range(2)
    )


@pytest.fixture
def rows(saved):
    def rows(english, german, **options):
        files = saved("c.en", "\n".join(english) + "\n"), saved("c.de", "\n".join(german) + "\n")
        return list(read(files, **options))

    return rows


@pytest.fixture
def refused_from(rows):
    def refused_from(english, german):
        with pytest.raises(CorpusError, match="--documents") as error:
            rows(english, german)
        return int(re.search(r"from about line ([\d,]+)", str(error.value))[1].replace(",", ""))

    return refused_from


@pytest.mark.parametrize(("count", "place"), [(60, 30), (500, 0), (500, 460), (9500, 8150)])
@pytest.mark.parametrize("equal_counts", [True, False])
@pytest.mark.parametrize("added", [True, False])
def test_a_line_too_many_or_few_is_found(refused_from, count, place, equal_counts, added):
    english, german = lines(count)
    german[place : place + 1] = ["Eine Zeile zu viel", german[place]] if added else []
    german = [*german, "Ende"][:count] if equal_counts else german
    assert refused_from(english, german) == pytest.approx(place + 1, abs=8)


def test_a_long_gap_and_shuffled_lines_are_found(refused_from):
    english, german = lines(900)
    assert refused_from(english[:700], german[:300] + german[500:]) == pytest.approx(301, abs=8)
    shuffled = random.Random(0).sample(german[300:], 600)
    assert refused_from(english, german[:300] + shuffled) == pytest.approx(301, abs=8)


def test_the_message_names_the_file_that_slipped(saved, example_lines):
    french = example_lines("fr")
    saved("c/c.fr", "\n".join([*french[:40], *french[41:], "Fin."]))
    for language in "de", "en":
        saved(f"c/c.{language}", "\n".join(example_lines(language)))
    with pytest.raises(CorpusError, match=r"c\.fr: The lines are out of step from about line [34]"):
        list(read("c"))


def test_a_short_slip_in_a_long_file_is_borne(rows):
    english, german = lines(2000)
    german[900:930] = [*german[901:930], german[900]]
    assert len(rows(english, german)) == 2000


def test_naming_the_format_skips_the_check(rows):
    english, german = lines(200)
    assert len(rows(english[1:], german[:-1], format="lines")) == 199


@pytest.mark.parametrize("count", [1, 2, 5, 30, 8192, 8193])
def test_sound_files_pass_sorted_or_not(rows, count):
    english, german = lines(count)
    assert len(rows(english, german)) == count
    by_length = sorted(zip(english, german, strict=True), key=lambda pair: len(pair[0]))
    assert len(rows(*zip(*by_length, strict=True))) == count


def test_repeated_words_of_unlike_lengths_pass(rows):
    english, german = ["go", "television", "cat", "refrigerator"], ["gehen", "TV", "Katze", "Box"]
    assert len(rows(english * 200, german * 200)) == 800


@pytest.mark.parametrize("name", ["tatoeba.en-ja", "tatoeba.en-de", "cataclysm.en-zh"])
def test_real_corpora_pass(rows, data, name):
    folder = data / "corpora" / name.partition(".")[0]
    sides = [list(read_lines(folder / f"{name}.{k}.xz"))[:9000] for k in ("en", name[-2:])]
    assert len(rows(*sides)) == len(sides[0])

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset.sentences import split_sentences

PROSE = [
    "The committee met on a cold morning to talk about the new bridge.",
    "Dr. Weber had measured the river twice, and found it wider than the maps say.",
    "Nobody believed her at first.",
    "Would a well-known firm have made so plain a mistake?",
    "It had, and the work began a whole year late.",
]


def texts(text, language="en"):
    return [sentence.text for sentence in split_sentences(text, language)]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ['He said: "Go away.', 'Now."', "We went.", '"Why?"', "Nobody knew."]),
        ("en", ['A stray " mark (and a bracket.', "They end nothing.", 'Nor does " this.']),
        ("de", ["Am 3. Mai kam Dr. Hagen.", "Er rief: „Komm her!“", "»Nein.«", "Gut."]),
        ("fr", ["Il dit : « Viens. »", "M. Dupont part.", "« Pourquoi ? »"]),
        ("en", ["1. Open the file.", "2. Save it."]),
        ("zh", ["他说：“你好。”", "“真的吗？”", "是的！", "我们走。"]),
        ("ja", ["彼は来た。", "「こんにちは。」", "元気ですか？"]),
        ("el", ["Τι κάνεις;", "Καλά."]),
        ("hi", ["यह घर है।", "वह नदी है।"]),
        ("qaa", ["One thing here.", "Another there."]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(language, sentences):
    space = "" if language in ("zh", "ja") else " "
    assert texts(space.join(sentences), language) == sentences


@pytest.mark.parametrize("width", [30, 45, 72])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapping_changes_only_the_lines(width, line_end):
    lines = ["Minutes", *textwrap.wrap(" ".join(PROSE), width), "", "Signed"]
    found = split_sentences(line_end.join(lines), "en")
    assert [sentence.text for sentence in found] == ["Minutes", *PROSE, "Signed"]
    assert all(s.text.split()[0] in lines[s.line - 1].split() for s in found)
    assert [s.ends_paragraph for s in found] == [True, False, False, False, False, True, True]


def test_wrapped_chinese_is_joined_without_spaces():
    sentences = [
        "委员会在一个寒冷的早晨开会讨论新桥的事情。",
        "她两次测量了这条河，发现它比地图上宽。",
    ] * 2
    assert texts("\n".join(textwrap.wrap("".join(sentences), 15)), "zh") == sentences


def test_a_short_line_within_wrapped_text_ends_no_sentence():
    lines = [
        "委员会在一个寒冷的早晨开会讨论",
        "新桥的事情，她两次测量了这条河",
        "发现它在",
        "2017 年比地图上宽。",
    ]
    assert texts("\n".join(lines), "zh") == ["".join(lines)]


def test_lines_without_marks_stay_apart():
    lines = ["Open", "Save the file as", "Close all windows and leave the program", "Print"]
    assert texts("\n".join(lines)) == lines
    assert texts("\n".join(lines).lower()) == [line.lower() for line in lines]


def test_a_divided_word_is_joined_as_the_text_writes_it_elsewhere():
    text = "A translation is self-made. This trans-\nlation is self-\nmade and care\xad\nful."
    assert texts(text)[1] == "This translation is self-made and careful."


@given(st.text("Aab1 \n\t.?!\"'(«»。“”河\x85"), st.sampled_from(["en", "de", "zh"]))
def test_no_text_is_lost(text, language):
    found = texts(text, language)
    assert all(found)
    assert "".join("".join(found).split()) == "".join(text.split())

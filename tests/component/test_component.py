"""The pipe's tags and methods, on the example table."""

import subprocess
import sys
from itertools import islice

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.matcher import Matcher
from spacy.tokens import Doc, Token

from spacy_polysynset import PolysynsetError, Table

RIVER = "They walked along the bank of the river."
MONEY = "The bank lends money."


@pytest.fixture(scope="module")
def nlp(pipeline, example_table):
    return pipeline(example_table)


@pytest.fixture(scope="module")
def french(pipeline, example_table):
    return pipeline(example_table, "fr")


@pytest.fixture(scope="module")
def pipe(nlp):
    return nlp.get_pipe("polysynset")


def values(item):
    names = "polysynset", "polysynset_score", "polysynset_candidates", "polysynset_ili"
    return tuple(map(item._.get, names))


def tags(doc):
    return [values(token) for token in doc if token._.polysynset_candidates]


def test_context_picks_the_sense(nlp, pipe):
    shore, lender = (pipe.table[token._.polysynset] for token in (nlp(RIVER)[4], nlp(MONEY)[1]))
    assert (shore.members["fr"], lender.members["fr"]) == (["rive"], ["banque"])
    assert shore.label == "bank | Ufer | rive"
    assert set(pipe.table.lookup("banks", "en")) == {shore, lender}


def test_a_tag_is_the_best_candidate_and_holds_only_primitives(nlp):
    synset, score, candidates, ili = values(nlp(RIVER)[4])
    assert (synset, score) == candidates[0]
    assert [type(value) for value in (synset, score, candidates, ili)] == [str, float, tuple, str]
    assert 1 + 1e-9 > score + candidates[1][1] > score > candidates[1][1] > 0


def test_languages_share_ids(nlp, french):
    assert french("Ils longent la rive.")[3]._.polysynset == nlp(RIVER)[4]._.polysynset != ""


def test_without_context_the_most_frequent_sense_wins(pipeline, example_table):
    plain = pipeline(example_table, context=False)
    first = Table(example_table).lookup("bank", "en")[0].id
    assert plain(RIVER)[4]._.polysynset == plain(MONEY)[1]._.polysynset == first


@pytest.mark.parametrize(
    "text", ["would sentiment", "gutted readied", "the of , 00", "Ψυχή 銀行 🏦"]
)
def test_unknown_and_function_words_are_untagged(nlp, text):
    assert {values(token) for token in nlp(text)} == {("", 0.0, (), "")}


def test_abstaining_keeps_the_candidates_and_translations(pipeline, example_table, nlp):
    shy = pipeline(example_table, threshold=1.0)
    doc = shy(RIVER)
    assert values(doc[4])[:3] == ("", 0.0, nlp(RIVER)[4]._.polysynset_candidates)
    assert "bank" not in [span.text for span in doc._.polysynsets]
    assert shy.get_pipe("polysynset").translate(doc[4], "fr")[0][0] == "rive"


def test_the_words_of_a_phrase_share_one_tag_and_one_span(nlp):
    doc = nlp("The central bank lends money.")
    assert values(doc[1]) == values(doc[2]) == values(doc[1:3])
    assert [span.text for span in doc._.polysynsets] == ["central bank", "lends", "money"]
    assert all(span.label_ == span._.polysynset != "" for span in doc._.polysynsets)


def test_repeated_words_and_phrases_stay_apart(nlp):
    doc = nlp("money money central bank central bank")
    assert [len(span) for span in doc._.polysynsets] == [1, 1, 2, 2]


def test_a_span_that_is_no_unit_takes_its_roots_tag_given_a_parse(nlp, pipe):
    words = ["the", "green", "central", "bank"]
    plain = pipe(Doc(nlp.vocab, words))
    assert {values(plain[a:b]) for a, b in [(0, 4), (3, 4), (2, 2)]} == {("", 0.0, (), "")}
    parsed = pipe(Doc(nlp.vocab, words, heads=[3] * 4, deps=["det", "amod", "amod", "ROOT"]))
    assert values(parsed[:]) == values(parsed[3:]) == values(plain[2:])
    assert pipe.translate(parsed[:], "de")[0][0] == "Zentralbank"


def test_a_pipelines_lemma_is_used(nlp, pipe):
    assert not nlp("swum")[0]._.polysynset
    doc = pipe(Doc(nlp.vocab, ["swum"], lemmas=["swim"]))
    assert doc[0]._.polysynset == pipe.table.lookup("swim", "en")[0].id


def test_a_lemma_in_capitals_is_used_too(nlp, pipe):
    doc = pipe(Doc(nlp.vocab, ["SWUM"], lemmas=["SWIM"]))
    assert doc[0]._.polysynset == pipe.table.lookup("swim", "en")[0].id


def test_matcher_compares_every_attribute(nlp):
    matcher = Matcher(nlp.vocab)
    wanted = {"polysynset": {"REGEX": "^bank"}, "polysynset_score": {">=": 0.5}}
    matcher.add("BANK", [[{"_": wanted | {"polysynset_ili": {"NOT_IN": ["i1"]}}}]])
    assert [span.text for span in matcher(nlp(RIVER), as_spans=True)] == ["bank"]


def test_translate_follows_the_context(nlp, pipe):
    ranked = pipe.translate(nlp(RIVER)[4], "fr")
    assert [word for word, _ in ranked] == ["rive", "banque"]
    assert sum(probability for _, probability in ranked) <= 1 + 1e-6
    assert pipe.translate(nlp(MONEY)[1:2], "de")[0][0] == "Bank"


@pytest.mark.parametrize("is_tagged", [True, False])
def test_translate_gives_a_tokens_own_word_and_a_spans_phrase(nlp, pipe, is_tagged):
    doc = (nlp if is_tagged else nlp.make_doc)("The central bank lends money.")
    assert pipe.translate(doc[2], "fr")[0][0] == "banque"
    assert pipe.translate(doc[1:3], "fr")[0][0] == "banque centrale"


def test_translate_falls_back_on_the_phrase(french):
    token = french("Elle mange une pomme de terre.")[4]
    assert french.get_pipe("polysynset").translate(token, "en")[0][0] == "potato"


def test_translate_is_empty_for_what_is_no_unit(nlp, pipe):
    doc = nlp("The  bank lends xyzzy")
    for item in [doc[0], doc[1], doc[4], doc[2:4], doc[2:2]]:
        assert pipe.translate(item, "fr") == []


@pytest.mark.parametrize(("translation", "word"), [("la rive", "rive"), ("la banque", "banque")])
def test_tag_parallel_follows_the_translation(nlp, french, pipe, translation, word):
    for given_as in (str, french.make_doc):
        doc = nlp("We see the bank.")
        assert pipe.tag_parallel(doc, {"fr": given_as(f"Nous voyons {translation}.")}) is doc
        assert pipe.table[doc[3]._.polysynset].members["fr"] == [word]
        assert pipe.translate(doc[3], "fr")[0][0] == word


def test_missing_translations_change_nothing(nlp, pipe):
    assert tags(pipe.tag_parallel(nlp(RIVER), {"fr": "", "de": None})) == tags(nlp(RIVER))
    assert len(pipe.tag_parallel(nlp(""), {"fr": "la rive"})) == 0


def test_tagging_again_replaces_only_our_own_data(nlp, pipe):
    doc = nlp(RIVER)
    doc[3]._.polysynset = "stale"
    doc.user_data["mine"] = 1
    assert pipe(doc).user_data == nlp(RIVER).user_data | {"mine": 1}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda pipe, doc: pipe.translate(doc[4], "pt"), "no 'pt'. It has: en, de, fr"),
        (lambda pipe, doc: pipe.translate("bank", "fr"), "a token or a span"),
        (lambda pipe, doc: pipe.tag_parallel(doc, {"pt": "o banco"}), "no 'pt'"),
        (lambda pipe, doc: pipe.tag_parallel(doc, "la rive"), "by language"),
        (lambda pipe, doc: pipe.tag_parallel(doc, {"fr": ["la", "rive"]}), "a string or a Doc"),
        (lambda pipe, doc: pipe.tag_parallel(RIVER, {"fr": "la rive"}), "takes a Doc"),
        (lambda pipe, doc: list(pipe.pipe([RIVER])), "takes a Doc"),
    ],
)
def test_misuse_is_named(nlp, pipe, call, message):
    with pytest.raises(PolysynsetError, match=message):
        call(pipe, nlp(RIVER))


@pytest.mark.parametrize(
    ("lang", "config", "message"),
    [
        ("pt", {}, "no 'pt'. It has: en, de, fr"),
        ("en", {"language": "sv"}, "no 'sv'"),
        ("en", {"table": "no/such/folder"}, "does not exist"),
        ("en", {"table": ""}, "is not a table"),
        ("en", {"threshold": 40}, "from 0 to 1"),
        ("en", {"attribute": "my sense"}, "Python name"),
    ],
)
def test_add_pipe_refuses_bad_settings_at_once(example_table, lang, config, message):
    nlp = spacy.blank(lang)
    with pytest.raises(PolysynsetError, match=message):
        nlp.add_pipe("polysynset", config={"table": str(example_table)} | config)
    assert nlp.pipe_names == []


def test_the_language_setting_overrides_the_pipelines(pipeline, example_table, french):
    other = pipeline(example_table, "xx", language="fr")
    assert tags(other("la rive")) == tags(french("la rive")) != []


def test_another_packages_extension_is_left_alone(pipeline, example_table):
    Token.set_extension("theirs", getter=len)
    try:
        with pytest.raises(PolysynsetError, match=r"token\._\.theirs"):
            pipeline(example_table, attribute="theirs")
    finally:
        assert Token.remove_extension("theirs")[2] is len


@pytest.mark.parametrize("text", ["", " ", "\n\n", "\t \u00a0", ".", "\u0301", "\u200b", "'", "A-"])
def test_docs_without_words(nlp, text):
    assert nlp(text)._.polysynsets == []
    assert tags(next(nlp.pipe([text]))) == []


@pytest.mark.parametrize("space", ["  ", "\t", "\u00a0", "\n", "\r\n", " \n "])
def test_whitespace_changes_no_tag_and_gets_none(nlp, space):
    text = "The central bank sees the bank of the river."
    doc = nlp(space + text.replace(" ", space))
    assert tags(doc) == tags(nlp(text))
    assert doc._.polysynsets[0].text == f"central{space}bank"
    assert values(doc._.polysynsets[0]) == tags(doc)[0]


def in_sentences(nlp, *sentences):
    """A doc whose sentences are marked, but end in no full stop."""
    starts = [i == 0 for words in sentences for i in range(len(words))]
    return Doc(nlp.vocab, [word for words in sentences for word in words], sent_starts=starts)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["It", "is", "central"], ["Bank", "loans"]),
        (["IT", "IS", "CENTRAL"], ["BANK", "LOANS"]),
        (["central", "\n"], ["bank"]),
        (["central"], ["\n", "bank"]),
        (["the central"], ["bank"]),
    ],
)
def test_a_phrase_ends_with_its_sentence(nlp, pipe, first, second):
    doc, one = in_sentences(nlp, first, second), in_sentences(nlp, first + second)
    assert any(len(span) > 1 for span in pipe(one)._.polysynsets)
    assert all(len(span) == 1 for span in pipe(doc)._.polysynsets)
    assert pipe.translate(doc[len(first) - 1 : len(first) + 1], "de") == []
    bank = next(token for token in doc if token.lower_ == "bank")
    assert {word for word, _ in pipe.translate(bank, "de")} == {"Bank", "Ufer"}
    pipe.tag_parallel(doc, {"de": "Zentralbank"})
    assert all(len(span) == 1 for span in doc._.polysynsets)


def test_a_phrase_of_a_translation_ends_with_its_sentence(nlp, french, pipe):
    def helped(*sentences):
        translation = in_sentences(french, *sentences)
        return tags(pipe.tag_parallel(nlp("the bank"), {"fr": translation}))

    assert helped(["banque"], ["centrale"]) == helped(["banque", ".", "centrale"])
    assert helped(["banque"], ["centrale"]) != helped(["banque", "centrale"])


SENTENCES = st.lists(
    st.lists(
        st.sampled_from(["central", "bank", "BANK", "river", "the money", " ", "."]), min_size=1
    ),
    max_size=4,
)


@given(st.lists(SENTENCES, max_size=3))
def test_marked_sentences_are_tagged_as_each_is_alone(nlp, pipe, texts):
    together = [tags(doc) for doc in pipe.pipe(in_sentences(nlp, *text) for text in texts)]
    assert together == [
        [tag for words in text for tag in tags(pipe(Doc(nlp.vocab, words)))] for text in texts
    ]


def test_a_blank_line_parts_a_phrase(nlp):
    assert [span.text for span in nlp("central\n\nbank")._.polysynsets] == ["bank"]


@pytest.mark.parametrize("lang", ["en", "de", "fr"])
def test_typography_changes_no_tag(pipeline, example_lines, curly, decomposed, example_table, lang):
    nlp = pipeline(example_table, lang)
    lines = example_lines(lang)
    plain = list(map(tags, nlp.pipe(lines)))
    for retype in (str.upper, curly, decomposed, lambda line: decomposed(curly(line).upper())):
        assert list(map(tags, nlp.pipe(map(retype, lines)))) == plain


def test_a_merged_token_is_tagged_as_its_phrase(nlp, pipe):
    wanted = nlp("central bank")[0]._.polysynset
    doc = pipe(Doc(nlp.vocab, ["central bank", "the central bank", "green bank", "money"]))
    assert [token._.polysynset for token in doc[:3]] == [wanted, wanted, ""]
    assert [len(span) for span in doc._.polysynsets] == [1, 1, 1]
    assert [pipe.translate(token, "de")[0][0] for token in doc[:2]] == ["Zentralbank"] * 2
    assert pipe.translate(doc[2], "de") == []


WORDS = ["bank", "BANK", "central", "river", "money", "the", "key", "DON'T", "É", "e\u0301", "銀"]
PIECES = [*WORDS, *"-'’.,", "\n\n"]
TEXTS = st.lists(st.sampled_from([*PIECES, *[" "] * 8]) | st.text(max_size=3)).map("".join)


@given(st.lists(TEXTS, max_size=6), st.integers(1, 4))
def test_a_batch_gives_what_single_docs_do(nlp, texts, batch_size):
    batched = [doc.user_data for doc in nlp.pipe(texts, batch_size=batch_size)]
    assert batched == [nlp(text).user_data for text in texts]


@given(TEXTS)
def test_spans_and_translations_agree_with_the_tokens(nlp, pipe, text):
    doc = nlp(text)
    covered = [token for span in doc._.polysynsets for token in span if not token.is_space]
    assert covered == [token for token in doc if token._.polysynset]
    for token in doc:
        assert bool(pipe.translate(token, "fr")) >= bool(token._.polysynset_candidates)


def test_a_long_doc_gives_what_its_sentences_do(nlp):
    sentences = [RIVER, "The  CENTRAL bank lends money.", "Press a key on the keyboard."]
    expected = [tag for sentence in sentences for tag in tags(nlp(sentence))]
    assert tags(nlp(" ".join(sentences * 600))) == expected * 600


def test_pipe_reads_a_stream_lazily(nlp):
    endless = iter(lambda: RIVER, None)
    assert [doc.text for doc in islice(nlp.pipe(endless), 2)] == [RIVER] * 2


def test_the_error_handler_gets_only_the_doc_at_fault(pipeline, example_table):
    nlp, failed = pipeline(example_table), []
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.append((name, docs)))
    docs = [nlp.make_doc(text) for text in (RIVER, "broken", MONEY)]
    docs[1].user_data = None
    assert list(map(tags, nlp.pipe(docs))) == [tags(nlp(RIVER)), tags(nlp(MONEY))]
    assert failed == [("polysynset", [docs[1]])]


def test_a_fresh_process_needs_no_import_and_loads_nothing_heavy(example_table):
    script = f"""
import sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("polysynset", config={{"table": {str(example_table)!r}}})
assert nlp("money")[0]._.polysynset
print(sorted({{"numba", "wn", "simplemma", "scipy.sparse"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"

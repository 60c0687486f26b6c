"""Building with a wordnet, through real `wn` and a tiny lexicon written for the test."""

from dataclasses import replace
from itertools import product

import pytest
import spacy
import wn
from spacy.tokens import Doc

from spacy_polysynset import PolysynsetError, build
from spacy_polysynset.building.wordnet.digest import read_wordnet
from spacy_polysynset.building.wordnet.inventory import pivot_wordnet

# Lemma, part of speech, ILI, gloss; and the French lemma.
CONCEPTS = [
    ("bank", "n", "i1", "sloping land by the water of a river, where boats and ducks rest", "rive"),
    ("bank", "n", "i2", "a firm that lends money and keeps the accounts of customers", "banque"),
    ("key", "n", "i3", "a tool that opens the door of a house or car", "clé"),
    ("key", "n", "i4", "a button to press on the keyboard of a computer", "touche"),
    ("water", "n", "i5", "the liquid of a river", "eau"),
    ("water", "v", "i6", "to give a tree something to drink", "arroser"),
]


def lexicon(language):
    entries = "".join(
        f'<LexicalEntry id="{language}-w{ili}">'
        f'<Lemma writtenForm="{lemma if language == "en" else french}" partOfSpeech="{pos}"/>'
        f'<Sense id="{language}-s{ili}" synset="{language}-{ili}"/></LexicalEntry>'
        for lemma, pos, ili, _, french in CONCEPTS
    )
    synsets = "".join(
        f'<Synset id="{language}-{ili}" ili="{ili}" partOfSpeech="{pos}">'
        + (f"<Definition>{gloss}</Definition>" if language == "en" else "")
        + "</Synset>"
        for _, pos, ili, gloss, _ in CONCEPTS
    )
    return (
        f'<Lexicon id="tiny-{language}" label="Tiny" language="{language}" email="" license="MIT" '
        f'version="1">{entries}{synsets}</Lexicon>'
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, before = tmp_path_factory.mktemp("wordnets"), wn.config.data_directory
    (folder / "tiny.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n'
        '<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">\n'
        f"{lexicon('en')}\n{lexicon('fr')}\n</LexicalResource>",
        "utf-8",
    )
    wn.config.data_directory = folder
    wn.add(folder / "tiny.xml", progress_handler=None)
    yield folder
    wn.config.data_directory = before


@pytest.fixture
def built(example_corpus, folder):
    def built(name, wordnets):
        return build(example_corpus, folder / name, wordnets=wordnets, concordance=False)

    return built


@pytest.mark.parametrize("wordnets", [["tiny-en:1"], ["tiny-en:1", "tiny-fr:1"]])
def test_each_sense_links_to_its_concept(built, wordnets):
    table = built("linked", wordnets)
    links = {word: table.lookup(word, "de")[0].ilis[0][0] for word in ("Ufer", "Bank", "Taste")}
    assert links == {"Ufer": "i1", "Bank": "i2", "Taste": "i4"}
    assert table.lookup("Kartoffel", "de")[0].ilis == []
    assert "sloping" not in repr(table.archive.section())


def test_a_wordnet_of_mandarin_serves_chinese(folder):
    digest = read_wordnet("tiny-fr:1")
    mandarin = replace(digest, about=digest.about | {"language": "cmn-Hans"})
    assert pivot_wordnet([digest, mandarin], "zh") is mandarin


def test_tokens_get_concepts_in_every_language_and_by_their_part_of_speech(built, folder):
    built("tagging", ["tiny-en:1"])
    german, english = spacy.blank("de"), spacy.blank("en")
    for nlp in (german, english):
        nlp.add_pipe("polysynset", config={"table": str(folder / "tagging")})
    assert german("Wir sehen das Ufer.")[3]._.polysynset_ili == "i1"
    tagged = (english(Doc(english.vocab, ["water"], pos=[pos])) for pos in ("NOUN", "VERB"))
    assert [doc[0]._.polysynset_ili for doc in tagged] == ["i5", "i6"]


@pytest.mark.parametrize(
    ("wordnet", "message"),
    [
        ("omw-de:1.4", "neither installed nor one that wn can download.*tiny-en:1, tiny-fr:1"),
        ("omw-el:1.4", "Run: python -m wn download omw-el:1.4"),
        ("omw:1.4", "is a collection.*--wordnet omw-en:1.4"),
        ("tiny-*:1", "its own --wordnet: tiny-en:1, tiny-fr:1"),
        ("tiny-fr:1", r"pivot language \(en\)"),
    ],
)
def test_an_unusable_wordnet_is_named_before_any_work(built, folder, wordnet, message):
    with pytest.raises(PolysynsetError, match=message):
        built("refused", [wordnet])
    assert not (folder / "refused").exists()


def test_a_wordnet_edited_under_its_old_name_is_read_again(example_corpus, folder, tmp_path):
    def table_with(text, name, **options):
        (tmp_path / "tiny.xml").write_text(text, "utf-8")
        for installed in wn.lexicons():
            wn.remove(installed.specifier(), progress_handler=None)
        wn.add(tmp_path / "tiny.xml", progress_handler=None)
        return build(example_corpus, tmp_path / name, wordnets="tiny-en:1", **options)

    text = (folder / "tiny.xml").read_text("utf-8")
    edited = text.replace("the liquid of a river", "money on the keyboard")
    try:
        wn.config.data_directory = tmp_path / "store"
        old = table_with(text, "table", work=tmp_path / "work")
        new = table_with(edited, "table", work=tmp_path / "work")
        wn.config.data_directory = tmp_path / "other store"
        assert old != new == table_with(edited, "fresh")
    finally:
        wn.config.data_directory = folder


def test_a_translation_decides_between_concepts_of_one_synset(write, folder):
    # The two French words are used alike, so only the French wordnet tells them apart.
    things = ["plum", "cloud", "spoon", "lamp", "sock", "wheel", "brick", "moth"]
    rows = [
        {"en": f"{thing} {other} key", "fr": f"{thing}o {other}o {french}"}
        for thing, other, french in product(things, things, ["clé", "touche"])
    ]
    corpus, wordnets = write(folder / "keys-corpus", rows), ["tiny-en:1", "tiny-fr:1"]
    table = build(corpus, folder / "keys", wordnets=wordnets, concordance=False)
    assert len(table.lookup("key", "en")) == 1
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("polysynset", config={"table": str(folder / "keys")})
    found = [
        pipe.tag_parallel(nlp("the key"), {"fr": text})[1]._.polysynset_ili
        for text in ("le clé", "le touche")
    ]
    assert found == ["i3", "i4"]


def test_the_encoder_compares_a_context_with_glosses(example_corpus, folder):
    build(
        example_corpus,
        folder / "encoded",
        wordnets="tiny-en:1",
        encoder="Xenova/all-MiniLM-L6-v2",
        concordance=False,
    )
    nlp = spacy.blank("en")
    nlp.add_pipe("polysynset", config={"table": str(folder / "encoded"), "encoder": True})
    # Neither the corpus nor the glosses have these words.
    texts = ["Otters swam towards the muddy bank", "Investors withdrew deposits from the bank"]
    assert [doc[-1]._.polysynset_ili for doc in nlp.pipe(texts)] == ["i1", "i2"]

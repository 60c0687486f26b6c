"""A tiny input for training: ten senses in three languages, and a BERT with random weights."""

import json
import lzma
from itertools import permutations
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import pytest

LANGUAGES = "en", "fr", "zh"


class Meaning(NamedTuple):
    en: str
    fr: str
    zh: str
    gloss: str


TOPICS = [
    [
        Meaning("bank", "banque", "银行", "a firm that keeps money"),
        Meaning("note", "billet", "钞票", "a piece of paper money"),
        Meaning("lawyer", "avocat", "律师", "a person who knows the law"),
        Meaning("loan", "prêt", "贷款", "money that is lent"),
        Meaning("credit card", "carte bleue", "信用卡", "a card to pay with"),
    ],
    [
        Meaning("bank", "rive", "河岸", "the land beside a river"),
        Meaning("note", "son", "音符", "a sound in a song"),
        Meaning("avocado", "avocat", "鳄梨", "a green fruit"),
        Meaning("river", "fleuve", "河流", "water that runs to the sea"),
        Meaning("bird", "oiseau", "鸟", "an animal that flies"),
    ],
]
MEANINGS = [meaning for topic in TOPICS for meaning in topic]
FRAMES = {
    "en": "we saw the {} with {} and {} .",
    "fr": "nous voyons le {} avec {} et {} .",
    "zh": "我们看见{}和{}还有{}。",
}
SENTENCES = [three for topic in TOPICS for three in permutations(topic, 3)]
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">{}</LexicalResource>"""


def lines(language):
    words = ([getattr(meaning, language) for meaning in three] for three in SENTENCES)
    return [FRAMES[language].format(*three) for three in words]


def offset(meaning):
    return f"{MEANINGS.index(meaning):08}-n"


def wordnet(language):
    about = {"label": "Tiny", "email": "", "license": "", "version": "1"}
    lexicon = Element("Lexicon", about, id=language, language=language)
    for number, meaning in enumerate(MEANINGS):
        entry = SubElement(lexicon, "LexicalEntry", id=f"entry-{number}")
        SubElement(entry, "Lemma", writtenForm=getattr(meaning, language), partOfSpeech="n")
        sense = SubElement(entry, "Sense", id=f"sense-{number}", synset=f"tiny-{offset(meaning)}")
        # Only rare words make a topic, so one word must be far commoner than the rest.
        SubElement(sense, "Count").text = "100000" if meaning.en == "bird" else "0"
    for number, meaning in enumerate(MEANINGS):
        names = {"id": f"tiny-{offset(meaning)}", "ili": f"i{number + 1}", "lexfile": "noun.object"}
        synset = SubElement(lexicon, "Synset", names, partOfSpeech="n", members=f"sense-{number}")
        SubElement(synset, "Definition").text = meaning.gloss
        if number:
            SubElement(synset, "SynsetRelation", relType="hypernym", target="tiny-00000000-n")
        SubElement(synset, "Example").text = f"we saw two {meaning.en}s"
    return [LMF.format(tostring(lexicon, "unicode"))]


def wiktionary():
    # The last is a word that the wordnet lacks.
    for en, fr, zh, gloss in [*MEANINGS, Meaning("blog", "carnet", "博客", "a diary on the web")]:
        yield json.dumps({"word": en, "pos": "n", "gloss": gloss, "tr": {"fr": [fr], "zh": [zh]}})
    yield json.dumps({"word": "and", "pos": "conj", "gloss": "", "tr": {"zh": ["和"]}})


def annotated(sentences):
    for number, three in enumerate(sentences):
        tokens, tags, meanings = [], [], iter(three)
        for token in FRAMES["en"].split():
            if token == "{}":
                meaning = next(meanings)
                token, start = meaning.en, len(tokens)
                tags.append([start, start + len(token.split()), token, "n", offset(meaning)])
            tokens += token.split()
        row = {"doc": f"doc{number}", "part": "def", "tokens": tokens, "tags": tags, "ne": []}
        yield json.dumps(row)


def save_bert(folder):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    text = " ".join(line for language in LANGUAGES for line in lines(language))
    words = sorted({f"▁{word}" for word in text.split() if word.isascii()})
    # The unused pieces are there to be pruned.
    pieces = ["<s>", "</s>", "<unk>", *(f"unused{i}" for i in range(100)), "▁", *words]
    pieces += sorted(set(text) - {" "})
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    tokenizer.add_special_tokens(pieces[:3])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    marks = [("<s>", 0), ("</s>", 1)]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=marks)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    # With the usual small weights, the layers would hardly change what they are given.
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=3, initializer_range=0.2, **sizes)
    BertModel(config).save_pretrained(folder)
    return len(pieces)


@pytest.fixture(scope="session")
def tiny_data(tmp_path_factory):
    """A data folder, which also has `bert`, `corpus` and `training.cfg`."""
    folder = tmp_path_factory.mktemp("training-data")
    files = {
        "wordnets/omw-en.xml.xz": wordnet("en"),
        "wordnets/fr.xml.xz": wordnet("fr"),
        "wordnets/zh.xml.xz": wordnet("zh"),
        "wiktionary/translations.jsonl.xz": wiktionary(),
        "annotated/semcor/semcor.jsonl.xz": annotated(SENTENCES),
        "annotated/masc/masc.jsonl.xz": annotated(SENTENCES[::5]),
        "annotated/wngt/wngt-verb-adv.jsonl.xz": annotated(SENTENCES[::7]),
        **{f"text/text.{language}.xz": lines(language) for language in LANGUAGES},
        **{f"corpus/tiny.{language}.xz": lines(language) for language in LANGUAGES},
    }
    for name, rows in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(lzma.compress("\n".join(rows).encode(), preset=0))
    pieces, model = save_bert(folder / "bert"), json.dumps(str(folder / "bert"))
    (folder / "training.cfg").write_text(f"""
[data]
languages = {json.dumps(LANGUAGES)}
wordnets = {{"fr": ["wordnets/fr.xml.xz"], "zh": ["wordnets/zh.xml.xz"]}}

[teacher]
model = {model}
gloss_model = {model}
layers = 3
frozen_layers = 1
dimensions = 16
batch_pieces = 100
learning_rate = 0.005
pieces = {pieces - 90}

[student]
width = 8
hidden = 16
batch_units = 32
epochs = 8
learning_rate = 0.02
""")
    return folder

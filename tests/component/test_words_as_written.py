"""Names, function words, split verbs and lemmas. The sentences are model-written."""

import re
from functools import cache

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.matcher import Matcher
from spacy.tokens import Doc

from spacy_polysynset import build


@pytest.fixture(scope="module")
def blank(tagging):
    return cache(tagging)


def marked(nlp, text):
    """Tag a sentence, and return its tokens that are in brackets."""
    doc = nlp(re.sub(r"[][]", "", text))
    offsets = [match.start() - 2 * i for i, match in enumerate(re.finditer(r"\[", text))]
    return [next(token for token in doc if token.idx + len(token) > at) for at in offsets]


def is_sense_of(nlp, token, word):
    senses = nlp.get_pipe("polysynset").table.lookup(word, nlp.lang)
    return token._.polysynset_candidates[0][0] in [synset.id for synset in senses]


def english_for(nlp, token):
    table = nlp.get_pipe("polysynset").table
    return table[token._.polysynset_candidates[0][0]].members["en"]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "[Rose] [Baker] told [Stone] that the [Eagles] had beaten the [Giants]."),
        ("en", "She worked for [Apple] and then for [Shell]."),
        ("en", "We met Mr [Cook] and Linda [Hill]. [Hill] was late."),
        ("it", "Ieri ha parlato Paolo [Leoni] con la stampa."),
        ("es", "Ayer habló Pedro [Castillo] con la prensa."),
        ("nl", "Gisteren sprak Anna [Bakker] met de krant."),
        ("de", "Gestern rief Frau [Bauer] an, und Klaus [Jäger] kam später."),
        ("de", "Herr [Schneider] ist neu. Seit Mai arbeitet [Schneider] hier."),
    ],
)
def test_a_name_is_not_tagged_as_the_common_word(blank, lang, text):
    assert [token.text for token in marked(blank(lang), text) if token._.polysynset_ili] == []


@pytest.mark.parametrize(
    ("lang", "text", "english"),
    [
        ("en", "They flew from [Spain] to Kenya.", "Spain"),
        ("en", "She spoke at the [United] Nations.", "United Nations"),
        ("en", "It opens in [May].", "May"),
        ("en", "He wrote to the [Government] twice.", "government"),
        ("en", "Escaped [Tiger] Frightens Village Children", "tiger"),
        ("en", "Escaped [Tiger] Frightens Village Children\nIt was caught at noon.", "tiger"),
        ("en", "we need these:\nMilk\n[Bread]\nand some eggs", "bread"),
        ("en", "THEY SAW A [TIGER] IN THE ZOO.", "tiger"),
        ("de", "Der alte [Fischer] flickt sein Netz.", "fisherman"),
        ("de", "Er gab der Frau [Geld].", "money"),
        ("de", "In Berlin [Arbeit] zu finden ist schwer.", "work"),
    ],
)
def test_known_names_headlines_and_german_nouns_keep_their_tags(blank, lang, text, english):
    [token] = marked(blank(lang), text)
    assert english in english_for(blank(lang), token)


def test_an_entity_is_a_name_however_it_is_written(tagging, blank):
    nlp = tagging()
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns(
        [{"label": "ORG", "pattern": "orange"}, {"label": "DATE", "pattern": "week"}]
    )
    text = "my contract with [orange] ends this [week]"
    assert [bool(token._.polysynset_ili) for token in marked(nlp, text)] == [False, True]
    assert all(token._.polysynset_ili for token in marked(blank("en"), text))


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "She [is] reading, they [have] left, and it [was] not sold."),
        ("en", "[Did] the dog bark? It [does] not matter. [Has] John gone?"),
        ("en", "The poor [will] suffer, and we [might] too. Yes, I [can]."),
        ("de", "Sie [hat] das Buch gestern gelesen, und er [muss] es noch kaufen."),
        ("de", "Ich weiß, dass das Haus gebaut [wurde]. Wir [werden] morgen kommen."),
        ("nl", "Zij [heeft] het boek gelezen en [moet] nu slapen."),
        ("fr", "Pourquoi [a][-t][-il] vendu ? [Est][-ce] vrai ? Dis[-moi] si tu [peux] venir."),
        ("es", "Ella [ha] dormido y [está] leyendo, pero no [puede] salir."),
        ("it", "Lui [ha] dormito e non [può] uscire."),
        ("pt", "Ela [está] lendo e não [pode] sair."),
        ("ru", "Она [будет] читать, но не [может] писать."),
    ],
)
def test_modals_auxiliaries_and_clitics_get_nothing(blank, lang, text):
    tokens = marked(blank(lang), text)
    assert [t.text for t in tokens if t._.polysynset_candidates or t._.polysynset_ili] == []


@pytest.mark.parametrize(
    ("lang", "text", "english"),
    [
        ("en", "Open a [can] of soup.", "can"),
        ("en", "He left against his [will].", "will"),
        ("en", "They [have] two cats.", "have"),
        ("fr", "Ce parti est au [pouvoir].", "power"),
        ("en", "He sharpened the [saw].", "saw"),
        ("en", "She [drinks] water.", "drink"),
        ("fr", "Elle [porte] une robe rouge.", "wear"),
        ("fr", "Il ouvre la [porte].", "door"),
        ("es", "Yo [trabajo] en una fábrica.", "work"),
        ("es", "Voy a [explicártelo] mañana.", "explain"),
        ("pt", "Vou [vendê-lo] amanhã.", "sell"),
        ("de", "Sie [schloss] das Fenster.", "close"),
        ("de", "Der König lebt in einem [Schloss].", "castle"),
    ],
)
def test_grammar_chooses_among_what_a_form_may_be(blank, lang, text, english):
    [token] = marked(blank(lang), text)
    assert english in english_for(blank(lang), token)


@pytest.mark.parametrize(
    ("lang", "text", "whole"),
    [
        ("en", "She [turned] the noisy radio [off].", "turn off"),
        ("en", "[Pick] the phone [up], please.", "pick up"),
        ("de", "Ich [rufe] dich heute Abend [an].", "anrufen"),
        ("de", "Sie [lud] den Mann, den sie kannte, [ein].", "einladen"),
        ("nl", "Ik [bel] je morgen [op].", "opbellen"),
        ("nl", "Hij vergat haar [op] te [bellen].", "opbellen"),
    ],
)
def test_both_parts_of_a_split_verb_have_its_sense(blank, lang, text, whole):
    nlp = blank(lang)
    first, second = marked(nlp, text)
    assert is_sense_of(nlp, first, whole)
    assert second._.polysynset_candidates == first._.polysynset_candidates
    assert (first._.polysynset_continues, second._.polysynset_continues) == (False, True)
    pipe = nlp.get_pipe("polysynset")
    assert pipe.translate(first, "fr")[0][0] == pipe.translate(second, "fr")[0][0]


def test_a_preposition_is_no_particle(blank):
    verb, preposition = marked(blank("en"), "He [put] the cup [on] the shelf.")
    assert is_sense_of(blank("en"), verb, "put")
    assert not preposition._.polysynset_candidates


@pytest.mark.parametrize(
    ("text", "is_split"),
    [
        ("They had to [call] the\nwedding [off].", True),
        ("things to [call]\nthe doctor\n[off]", False),
        ("He [ran] the shop [up] north.", False),
    ],
)
def test_a_split_verb_survives_wrapping_but_joins_no_list_or_direction(blank, text, is_split):
    assert marked(blank("en"), text)[1]._.polysynset_continues == is_split


def test_each_part_is_a_span_and_a_correction_reaches_both(blank):
    verb, particle = marked(blank("en"), "They [called] the wedding [off].")
    spans = [span.text for span in verb.doc._.polysynsets if span.label_ == verb._.polysynset]
    assert spans == ["called", "off"]
    matcher = Matcher(verb.doc.vocab)
    matcher.add("same", [[{"_": {"polysynset": verb._.polysynset}}]])
    assert len(matcher(verb.doc)) == 2
    other = blank("en").get_pipe("polysynset").table.lookup("postpone", "en")[0].id
    particle._.polysynset = other
    assert (verb._.polysynset, particle._.polysynset_continues) == (other, True)
    verb.doc[verb.i : verb.i + 1]._.polysynset = ""
    assert not particle._.polysynset_candidates


def test_a_parse_finds_a_particle_that_the_rules_pass_over(blank):
    words = ["We", "paid", "them", "back", "the", "money"]
    parsed = Doc(
        blank("en").vocab,
        words,
        pos=["PRON", "VERB", "PRON", "ADP", "DET", "NOUN"],
        heads=[1, 1, 1, 1, 5, 1],
        deps=["nsubj", "ROOT", "dative", "prt", "det", "dobj"],
    )
    doc = blank("en")(parsed)
    assert doc[3]._.polysynset_continues
    assert is_sense_of(blank("en"), doc[3], "pay back")


@pytest.mark.parametrize("lang", ["en", "de"])
def test_a_trained_pipeline_keeps_all_of_this(lang):
    name, text = {
        "en": ("en_core_web_md", "[Tiger] [Hill] [has] [called] the match [off]."),
        "de": ("de_core_news_md", "[Klaus] [Bauer] [kann] nicht und [sagt] das Spiel [ab]."),
    }[lang]
    if not spacy.util.is_package(name):
        pytest.skip(f"needs {name}")
    nlp = spacy.load(name)
    nlp.add_pipe("polysynset")
    *nothing, verb, particle = marked(nlp, text)
    assert not any(token._.polysynset_candidates for token in nothing)
    assert "cancel" in english_for(nlp, verb)
    assert particle._.polysynset_candidates == verb._.polysynset_candidates


def test_a_build_learns_a_split_verb_as_one(tmp_path, pipeline):
    things = {"meeting": "Treffen", "game": "Spiel", "concert": "Konzert", "feast": "Fest"}
    rows = [
        row
        for thing, ding in things.items()
        for who, wer in [("He", "Er"), ("She", "Sie"), ("Anna", "Anna")]
        for row in [
            (f"{who} cancels the {thing}.", f"{wer} sagt das {ding} ab."),
            (f"{who} must cancel the {thing}.", f"{wer} muss das {ding} absagen."),
            (f"{who} says the word {thing}.", f"{wer} sagt das Wort {ding}."),
            (f"{who} must say {thing}.", f"{wer} muss {ding} sagen."),
        ]
    ]
    corpus = tmp_path / "corpus.tsv"
    corpus.write_text("".join(f"{en}\t{de}\n" for en, de in [("en", "de"), *rows]), "utf-8")
    table = build(corpus, tmp_path / "table", concordance=False)
    assert [synset.members["de"] for synset in table.lookup("cancel", "en")] == [["absagen"]]
    verb, particle = marked(pipeline(tmp_path / "table", "de"), "Wir [sagen] das Fest [ab].")
    assert verb._.polysynset == particle._.polysynset == table.lookup("cancel", "en")[0].id


WORDS = "the call it off up have been Fox Mr May . , - \n can bank Tiger US drinking water he"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14))
def test_every_word_is_translated_as_translate_does(blank, words):
    nlp = blank("en")
    pipe, doc = nlp.get_pipe("polysynset"), nlp(" ".join(words))
    for token, ranked in zip(doc, pipe.translate_words(doc, "de"), strict=True):
        alone = pipe.translate(token, "de") if token._.polysynset_candidates else []
        assert dict(ranked).keys() == dict(alone).keys()
        assert sum(p for _, p in ranked) <= 1 + 1e-6

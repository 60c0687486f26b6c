"""The fitted numbers that decide lemmas, function words and phrases.

Each is read when it is used, so a script can refit one by assigning to it before a build:
`LEMMAS.min_overlap = 0.2`. A cluster's workers keep the defaults.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class LemmaParameters:
    """An overlap is that of two words' translations, from 0 to 1."""

    # A lower-case use outvotes this many with a capital. More hides names; fewer shows "States".
    lower_case_votes: int = 20
    # Translations below this share are ignored. Higher drops stray links, and rare synonyms.
    min_translation_share: float = 0.005
    # A dictionary's lemma is judged once it and its form have this many links. Fewer is rasher.
    links_to_judge: int = 12
    # Below this overlap it is undone. Higher parts "partie" from "partir", and true forms too.
    min_overlap: float = 0.13
    # A form that is a lemma too stays one if the other has under this share of its uses.
    rival_share: float = 0.1
    # A lemma that is never seen gives way to a form with this many uses. Fewer shows plurals.
    unseen_uses: int = 20
    # Like forms are one word from this overlap on. Lower finds rare forms, and derivations.
    paradigm_overlap: float = 0.4
    # An ending is inflection once this many pairs show it. Fewer admits irregulars, and chance.
    min_pairs: int = 4
    # A dictionary that has this share of the words says which endings are. Lower trusts poor ones.
    listed_words: float = 0.3
    # This share of its pairs with an ending must be one word. Lower joins derived words.
    listed_share: float = 0.5
    # A rule for unseen forms must be right this often. Lower covers more forms, and errs more.
    rule_precision: float = 0.6


@dataclass(slots=True)
class FunctionWordParameters:
    """A word's content links are those to content words. Higher shares leave more untagged."""

    # A stop word is grammar if its content links are at most this share of its links...
    stop_word_links: float = 0.5
    # ...or below this share of its uses. Lower keeps "Jahr", and articles that align badly.
    stop_word_uses: float = 0.2
    # Any other word is grammar below this share of its links. Higher mends short stop lists.
    other_word_links: float = 0.2
    # It needs this many links to be judged so. Fewer risks rare content words.
    min_links: int = 20
    # A preposition has this share of its links to English ones. Lower admits articles too.
    preposition_links: float = 0.25


@dataclass(slots=True)
class PhraseParameters:
    """Unless a line says otherwise, a higher value gives fewer phrases, and surer ones."""

    # A phrase must recur more than its rarest word's count to this power, as chance would not.
    chance_power: float = 0.33
    # Its commonest translation must have this share of its groups. Higher loses varied idioms.
    constancy: float = 0.2
    # It is none if one word has that translation in this share of other uses. Higher keeps more.
    max_share_alone: float = 0.22
    # A stop word at its edge must come with this share of the translation's uses...
    edge_share: float = 0.6
    # ...and make it this many times likelier: "give up" is a phrase, "to give" is not.
    edge_lift: float = 3
    # Such a word often has a link of its own, so `phrases.min_share` is scaled by this.
    edge_allowance: float = 0.6
    # A smaller share will do for an opening preposition, as in "à nouveau" for "again"...
    opening_share: float = 0.4
    # ...if it makes the translation this many times likelier...
    opening_lift: float = 10
    # ...and the phrase has it in this share of all its uses.
    opening_constancy: float = 0.15
    # A word this often beside a phrase belongs to it: "in order" takes "to". Higher leaves pieces.
    bound_share: float = 0.8
    # The same beside a function word at an edge, which marks a piece. Lower takes in bystanders.
    loose_share: float = 0.62
    # Above this, only the longer phrase stays. Higher keeps "sub-Saharan", and more fragments.
    inseparable_share: float = 0.95
    # A neighbour counts once seen this often. Fewer completes rare phrases, some by chance.
    min_neighbours: int = 10
    # A preposition reaches across an article from this count on. Fewer gives "at the ceremony".
    min_idiom_uses: int = 40
    # A Chinese phrase must cut no word in this share of its uses. Lower keeps fragments.
    whole_share: float = 0.6
    # A character is bound to its neighbour from this count on. Fewer finds rare words, and chance.
    min_bound_characters: int = 5
    # A spelling inside a sentence outvotes this many at its start. Fewer shows needless capitals.
    inner_spelling_votes: int = 50


LEMMAS = LemmaParameters()
FUNCTION_WORDS = FunctionWordParameters()
PHRASES = PhraseParameters()

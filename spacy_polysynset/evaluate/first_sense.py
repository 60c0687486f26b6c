"""WordNet's most frequent sense (PWN-MFS), the baseline of sense tagging."""

import wn

PRINCETON = "omw-en:1.4"
WORDNET_POS = {"NOUN": "n", "VERB": "v", "ADJ": "as", "ADV": "r"}


def ranked_senses(wordnet: wn.Wordnet, lemma: str, pos: str | None = None) -> list[wn.Sense]:
    """The senses of `lemma`, most frequent first. `pos` is NOUN, VERB, ADJ or ADV.

    The order of `wordnet.senses` will not do: it can put "ICE" before "ice", and it includes
    other words that inflect to the same form.
    """
    lemma = lemma.replace("_", " ")
    senses = [
        (sense, written)
        for word in wordnet.words(lemma.lower())
        if pos is None or word.pos in WORDNET_POS[pos]
        if (written := word.lemma()).lower() == lemma.lower()
        for sense in word.senses()
    ]
    senses.sort(key=lambda entry: (-sum(entry[0].counts()), entry[1] != lemma))
    return [sense for sense, _ in senses]


def first_sense(wordnet: wn.Wordnet, lemma: str, pos: str | None = None) -> wn.Sense | None:
    """The most frequent sense of `lemma`, or None if the wordnet lacks the word."""
    return next(iter(ranked_senses(wordnet, lemma, pos)), None)

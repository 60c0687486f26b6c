"""Which words have no sense worth tagging.

spaCy's stop lists hold words such as "side" and "Jahr", so they only raise a suspicion, which a
word's translations confirm or clear. English has a list of its own, to anchor the others.
"""

from collections.abc import Container

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.words import base_language, has_letter
from spacy_polysynset.building.lexicon.parameters import FUNCTION_WORDS

# These may begin or end a phrase: "of course", "give up", "thank you".
ENGLISH_PARTICLES = frozenset(
    """about above across after against along amid among amongst around as at before behind below
    beneath beside besides between beyond by despite during except for from in into of off on onto
    out over per since through throughout till toward towards under underneath unless until up upon
    versus via with within without you""".split()  # noqa: SIM905
)
ENGLISH_CLOSED_CLASSES = ENGLISH_PARTICLES | frozenset(
    """a an the this that these those some any each every either neither no not n't nor and or but
    if than to because although though whereas whether while whilst i me my myself we us our ours
    ourselves your yours yourself yourselves he him his himself she her hers herself it its itself
    they them their theirs themselves who whom whose which what when where whoever whatever
    whichever there be am is are was were been being 's 'm 're 've 'd 'll s ca wo sha shall
    would""".split()  # noqa: SIM905
)


def suspects(language: str, words: list[str], stop_words: Container[str]) -> np.ndarray:
    """Mark the words that look like function words before any translation is seen."""
    letterless = np.array([not has_letter(word) for word in words], bool)
    listed = ENGLISH_CLOSED_CLASSES if base_language(language) == "en" else stop_words
    return letterless | np.array([word in listed for word in words], bool)


def function_words(
    language: str,
    words: list[str],
    counts: np.ndarray,
    suspected: np.ndarray,
    links: csr_array,
    partner_suspects: np.ndarray,
) -> np.ndarray:
    """Decide for each word, from its links to the partner languages' words."""
    if base_language(language) == "en":
        return suspected
    total = links.sum(axis=1)
    to_content = links @ (~partner_suspects).astype(np.float32)
    letterless = np.array([not has_letter(word) for word in words], bool)
    confirmed = to_content <= FUNCTION_WORDS.stop_word_links * total
    confirmed |= to_content < FUNCTION_WORDS.stop_word_uses * counts
    is_evident = to_content < FUNCTION_WORDS.other_word_links * total
    return letterless | suspected & confirmed | is_evident & (total >= FUNCTION_WORDS.min_links)

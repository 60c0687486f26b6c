"""The fitted numbers behind the word vectors, and what a describer makes of a context.

Each is read when it is used, so a script can refit one by assigning to it before a build:
`VECTORS.translations = 1.0`. A cluster's workers keep the defaults.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class VectorParameters:
    """Each source of likeness is weighed against a word's company in the corpus, at 1."""

    # A lemma's uses that are sampled. More steadies its company, and costs time and memory.
    uses_per_lemma: int = 600
    # Shared translations. Higher draws synonyms together, at the cost of topics.
    translations: float = 0.5
    # Shared wordnet entries. Higher serves everyday text, lower the corpus's own field.
    wordnet: float = 1.2
    # In an entry, a concept's names against its gloss. Higher favours synonyms over topics.
    wordnet_names: float = 2
    # Likewise the names of related concepts. Higher reaches rare words, and blurs them.
    wordnet_relatives: float = 0.5
    # An encoder's vectors against all the rest. Higher serves general text, lower the field.
    pretrained: float = 1.5
    # Company is expected by its count to this power. Lower distrusts rare company more.
    company_power: float = 0.75
    # Directions count by their strength to this power. Higher favours broad topics over fine.
    strength_power: float = 0.25


@dataclass(slots=True)
class DescriberParameters:
    # A word this frequent counts half in a topic. Lower leaves topics to rarer, noisier words.
    half_weight_frequency: float = 5e-4
    # The least count at which it does. Lower mutes every word of a small corpus.
    half_weight_count: float = 10
    # Whitening weighs words by count to this power. Higher damps what running text is full of.
    whitening_power: float = 0.6
    # The share of the mean variance added before whitening. Lower is sharper, and noisier.
    whitening_floor: float = 0.1
    # Whitening needs this many words per dimension. Fewer fits the noise of a small corpus.
    whitening_words: int = 10
    # Stored steps per standard deviation. More are more exact, and compress worse.
    vector_steps: float = 2.5
    # A word teaches a part of speech above this share. Lower gives more examples, and wrong ones.
    clear_pos: float = 0.85
    # Uses' worth of pull towards the overall shares. More trusts rare neighbours less.
    pos_smoothing: float = 30
    # A neighbour needs this many uses to say anything. Fewer covers more words, less surely.
    min_pos_uses: int = 10
    # The most log-odds that one neighbour gives. Higher lets it overrule the word itself.
    max_pos_logit: float = 3.5


VECTORS = VectorParameters()
DESCRIBERS = DescriberParameters()

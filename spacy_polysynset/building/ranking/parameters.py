"""The fitted numbers behind the linear models.

Each is read when it is used, so a script can refit one by assigning to it before a build:
`SENSE_MODELS.topic_weight = 12`. A cluster's workers keep the defaults.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class SenseModelParameters:
    # The log-odds of a topic that matches exactly. Higher follows the context more, counts less.
    topic_weight: float = 14.5
    # Likewise outside the pivot. Those vectors are borrowed, so their noise calls for less.
    borrowed_topic_weight: float = 8.0
    # There, `rank.prior_power` is raised to this. Lower leans more on the corpus's counts.
    borrowed_prior_power: float = 1 / 3
    # A wordnet's counts against the corpus's, at 1. Higher serves general text, lower the field.
    wordnet_counts: float = 0.4
    # A prior is the weighted count and the plain one, to these powers. More of the first obeys
    # `corpus.weights`; more of the second distrusts a few uses in a favoured corpus.
    weighted_count_power: float = 0.7
    plain_count_power: float = 0.3
    # Shares of parts of speech, to this power. Higher undoes more slips, and more true rare uses.
    pos_power: float = 2
    # The senses of a word that are ranked. More reach rarer ones, and slow down tagging.
    max_candidates: int = 10


@dataclass(slots=True)
class TranslationModelParameters:
    # Added to each translation's weighted count. Higher lifts the rare ones, and the slips.
    smoothing: float = 0.2
    # Priors are shares to this power. Lower leaves more to the context.
    prior_power: float = 0.9
    # The translations of a member that are ranked. More reach rarer ones, and take longer.
    max_candidates: int = 16
    # A loose translation's least share of its unit. Lower offers more, and more noise.
    min_loose_share: float = 0.001
    # The loose translations of a unit. More cover freer translations, in a larger table.
    max_loose: int = 12


@dataclass(slots=True)
class ConceptModelParameters:
    # The log-odds of a topic that matches a gloss exactly. Higher strays from the first sense more.
    topic_weight: float = 10.5
    # A member's concepts go by the wordnet's counts to this power. Higher favours the first sense.
    counts_power: float = 0.7
    # And by the sense's translations to this one. Higher trusts the corpus, and its slips.
    translations_power: float = 0.25
    # A member keeps this many concepts of one part of speech. More reach rarer ones, more slowly.
    per_pos: int = 5
    # Beyond the best, each needs this share of its part of speech, and this of all.
    # Lower reaches rarer ones too.
    min_pos_share: float = 0.03
    min_share: float = 0.002
    # A synset weighs its members by count to this power. Higher follows its commonest word.
    member_power: float = 0.7
    # And their concepts by the wordnet's counts to this one. Higher favours first senses.
    synset_counts_power: float = 0.35
    # A synset keeps this many concepts, of at least this share. More reach rarer ones, and wrong.
    per_synset: int = 4
    min_synset_share: float = 0.04


@dataclass(slots=True)
class SizeParameters:
    """How the models share `rank.max_weights`. More makes one better, and the table larger."""

    # A language's claim is its amount of text to this power. Lower serves small languages better.
    text_power: float = 0.7
    # What each model gets of its language's claim.
    pivot_senses: float = 0.7
    other_senses: float = 0.5
    from_pivot: float = 0.7
    into_pivot: float = 0.15
    # Stored steps per standard deviation of a topic. More are more exact, and compress worse.
    vector_steps: float = 1.5


@dataclass(slots=True)
class SamplingParameters:
    # The examples of one option. More add a little accuracy, and cost time and disk.
    examples_per_option: int = 700
    # Topics come from these very examples, so they fit too well, and training sees only this share
    # of them. Lower leaves more for the nearby words to learn, and counts some evidence twice.
    topic_share: float = 0.35
    # Added to each option's number of examples. Higher learns less from an option's rarity.
    smoothing: float = 0.5


@dataclass(slots=True)
class RegressionParameters:
    # Passes over the examples. More fit the corpus more closely, slips included.
    epochs: int = 3
    # The size of a step. Larger learns from fewer examples, and less steadily.
    rate: float = 0.18
    # Adagrad's starting sum of squares. Larger makes the first steps on a rare feature smaller.
    damping: float = 0.25
    # The pull of weights towards zero. Stronger suits new text, and learns less of the corpus.
    decay: float = 0.02
    # A smaller error changes no weight. Higher trains faster, and less exactly.
    smallest_error: float = 0.01
    # A smaller weight is dropped. Higher saves memory, and loses weak clues.
    smallest_weight: float = 0.15
    # How often a pair of words recurs, against one word. Higher keeps pairs in place of words.
    pair_recurrence: float = 0.4
    # A weight's worth grows with its feature's count to this power. Higher favours common features
    # over telling ones.
    count_power: float = 0.4
    # It falls with its group's examples, plus `crowd`, to this power, as their weights say the
    # same. A higher power, or a smaller crowd, moves room from common words to rare ones.
    crowd_power: float = 0.25
    crowd: float = 1000


@dataclass(slots=True)
class CalibrationParameters:
    # The held-out examples to use. More give a steadier temperature, and take longer.
    max_examples: int = 100_000
    # With fewer, there is no calibration. Lower serves smaller corpora, and fits their noise.
    min_examples: int = 1000
    # The range of temperatures. New text is harder than the corpus, so below 1 is overconfident;
    # a wider range fits the held-out rows better.
    min_temperature: float = 1.0
    max_temperature: float = 2.5


SENSE_MODELS = SenseModelParameters()
TRANSLATION_MODELS = TranslationModelParameters()
CONCEPT_MODELS = ConceptModelParameters()
SIZES = SizeParameters()
SAMPLING = SamplingParameters()
REGRESSION = RegressionParameters()
CALIBRATION = CalibrationParameters()

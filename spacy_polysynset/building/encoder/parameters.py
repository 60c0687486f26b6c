"""The fitted numbers behind the encoder's part of a table.

Each is read when it is used, so a script can refit one by assigning to it before a build:
`TERMS.concept_gloss = 12`. A cluster's workers keep the defaults.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class PassageParameters:
    """Which passages of the corpus are worth the encoder's time."""

    # Their length in words. Longer ones give more context, and fewer examples for the time.
    shortest: int = 5
    longest: int = 24
    # What starting the encoder costs, in words. Higher favours long passages.
    overhead: float = 5
    # A translation loses half its interest once this many passages are ahead in the queue.
    # Higher describes common translations better, and leaves out more rare ones.
    quota: float = 8
    # A translation's claim grows with its count to this power. Higher, likewise.
    count_power: float = 0.4
    # Below this share of its word, a translation has no claim. Lower covers more, and more slips.
    min_share: float = 0.01
    # Below this count, it has only this part of its claim. Lower and higher cover more slips.
    min_count: int = 10
    rare_claim: float = 0.01
    # The claim of a word with one translation. Higher takes room from the ambiguous words.
    min_doubt: float = 1e-6


@dataclass(slots=True)
class GlossParameters:
    # The words of a gloss or example, and a concept's examples. More say more, and take longer.
    max_words: int = 20
    max_examples: int = 2
    # Examples against the gloss, at 1. Higher is nearer to running text, and rests on fewer words.
    example_weight: float = 0.6
    # Related concepts, likewise. Higher helps a short gloss, and blurs near senses.
    relatives_weight: float = 0.7
    # Each round reaches relatives one step further off, with the same gain and cost.
    relative_rounds: int = 2
    # More dimensions keep finer differences, in a larger table.
    dimensions: int = 192


@dataclass(slots=True)
class UsageParameters:
    """The space in which the corpus's examples of an option are compared."""

    # More dimensions keep finer differences, and more noise, in a larger table.
    dimensions: int = 128
    # The examples that measure the spread within senses. More are steadier, and take longer.
    examples_for_spread: int = 50_000
    # An option needs this many to show how options differ. Fewer uses more options, less surely.
    min_examples: int = 5
    # The share of the mean variance added to every direction. Higher is steadier, and blunter.
    ridge: float = 0.3
    # The least variance between options. Higher uses directions that may be only noise.
    min_variance: float = 0.01
    # Above 1, as a rare option's examples tend to come from one text. Higher needs more of them.
    doubt: float = 3


@dataclass(slots=True)
class TermParameters:
    """The weights of the encoder's terms. Each, if higher, overrules the linear model more."""

    # Nearness to the corpus's examples, which serves its own field.
    sense_usage: float = 0.1
    translation_usage: float = 0.1
    # Nearness to glosses, which serves general text.
    sense_gloss: float = 4.0
    concept_gloss: float = 14.0
    # The passage against the word itself, at 1, beside a gloss. Higher favours topic over wording.
    passage: float = 0.6
    # Stored steps per typical value of a direction. More are more exact, and compress worse.
    steps: float = 3


PASSAGES = PassageParameters()
GLOSSES = GlossParameters()
USAGE = UsageParameters()
TERMS = TermParameters()

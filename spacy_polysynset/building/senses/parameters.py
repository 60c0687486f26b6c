"""The fitted numbers of the sense model, in the order of its steps.

Each is read when it is used, so a script can refit one by assigning to it before a build:
`CLUSTERING.merge_above = 0.0`. A cluster's workers keep the defaults.

A "half trust" is the count at which evidence gets half its weight. A higher one guards against
chance, and wastes what rare words show.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class TranslationParameters:
    """Which linked units are translations. Higher floors drop noise, and rare senses with it.

    A pair's forward share is of the pivot unit's links, its backward share is of the other unit's
    uses, and its strength is their product.
    """

    # A function word's link counts this much. Higher finds "son" the sound, and loses nouns.
    function_link: float = 0.2
    # Partners hold over this share of each other's links. Lower admits halves of compounds.
    partner_share: float = 0.7
    # Their links' confidence must add up to more than this. Lower admits one-sided guesses.
    partner_confidence: float = 0.4
    # The floor of strength for a content word.
    strength: float = 0.0015
    # The lower floor for a pair that has recurred so often as to be no accident, and that count.
    frequent_strength: float = 0.0004
    frequent_count: int = 8
    # The floor for a pair seen once, which only two rare words can pass.
    single_strength: float = 0.4
    # The same where a wordnet lists the pair. Lower trusts the wordnet over the corpus.
    listed_strength: float = 0.00001
    # The forward share that is enough alone. Lower admits common words that align to anything.
    forward: float = 0.2
    # A smaller one that is enough with this backward share. Lower admits vaguer translations.
    minor_forward: float = 0.03
    minor_backward: float = 0.01
    # A function word needs this forward share and count. Lower makes articles members.
    function_forward: float = 0.3
    function_count: int = 5
    # Or these two shares. Lower keeps more particles, and more grammar.
    function_minor_forward: float = 0.1
    function_minor_backward: float = 0.03
    # Below this forward share, acronyms and copies are dropped. Higher loses loanwords too.
    name_forward: float = 0.05
    # A copy is a name above this backward share. Lower drops cognates too.
    copy_backward: float = 0.5
    # A word's translation with this share is none of its phrase's. Higher keeps half phrases.
    usual_share: float = 0.3
    # Per unit and language. More keeps rare senses; clustering costs the square.
    max_per_language: int = 30


@dataclass(slots=True)
class EvidenceParameters:
    """What is gathered about each translation."""

    # Uses that are sampled. More steadies its topics, and costs time.
    uses_per_translation: int = 200
    # The half trust of its topics, in uses.
    topic_half_trust: float = 8
    # The half trust of a shard's mean topic, as its genre.
    genre_half_trust: float = 100
    # A wordnet's parts of speech are raised to this power. Higher trusts them over the context.
    pos_power: float = 0.7
    # Added to every part of speech. Higher allows what the wordnet lacks, and blurs the rest.
    pos_floor: float = 0.003
    # The half trust of the other units that its word translates, in their links.
    paraphrase_half_trust: float = 3
    # Those have full trust once their share times this reaches 1. Higher believes stray links.
    paraphrase_gain: float = 10


@dataclass(slots=True)
class ConceptParameters:
    """Which of a wordnet's concepts a translation expresses. Weights are log-odds."""

    # A concept's names against its gloss, in its vector. Higher makes a word's senses alike.
    names: float = 0.5
    # Its relatives against itself. Higher fills out short glosses, and blurs siblings.
    relatives: float = 0.8
    # How much of the mean vector goes. Higher removes the language of definitions, then topics.
    centring: float = 0.7
    # That the other language's wordnet lists it. Higher suffers from that wordnet's gaps.
    listed: float = 2.2
    # That the word also translates the concept's other names. Higher favours large synsets.
    synonym: float = 4.0
    # A related concept's names against its own. Higher reaches further, less exactly.
    related_synonym: float = 0.6
    # That its paraphrases are near the concept. Higher suffers when they are homonyms.
    meaning: float = 5.0
    # That its contexts are near the concept. Higher suffers from a narrow corpus.
    topic: float = 8.0
    # How far sense counts bind it. Higher is safer for common senses, and hides rare ones.
    prior_power: float = 0.5
    # How far its part of speech binds it. Higher suffers from wrong guesses of that.
    pos_power: float = 1.5
    # In a sense, weights count to this power. Lower gives rare translations, and noise, a voice.
    weight_power: float = 0.7
    # The half trust of one language's view of a sense, in links.
    view_half_trust: float = 4
    # Views are divided by their total trust to this power: 0 multiplies them, 1 averages them.
    view_damping: float = 0.7
    # Added to each view's probabilities. Higher keeps one language from vetoing a concept.
    view_floor: float = 1e-4


@dataclass(slots=True)
class ClusteringParameters:
    """Which translations of one unit are one sense.

    Each kind of evidence has a weight in log-odds, and a likeness at which it is neutral. A higher
    weight trusts it over the others; a higher neutral point splits more senses.
    """

    # They translate the same other units. Sure, but silent on rare words.
    paraphrases: float = 1.5
    paraphrases_neutral: float = 0.3
    # Those other units are alike in meaning. Reaches further, less exactly.
    meaning: float = 1.0
    meaning_neutral: float = 0.45
    # Their contexts are alike. Parts homonyms, but also a sense's fields.
    topic: float = 5.25
    topic_neutral: float = 0.52
    # Their parts of speech differ. Parts noun from verb, but also idiomatic rewordings.
    pos: float = 5.0
    pos_neutral: float = 0.95
    # They lean opposite ways from the usual meaning. Parts two rare senses, or two stray uses.
    leaning: float = 1.2
    # They have the same concepts. Adds what the corpus lacks, and the wordnet's fine distinctions.
    wordnet: float = 2.5
    wordnet_neutral: float = 0.75
    # In two languages, they meet in rows. Joins languages, also through an ambiguous word.
    meetings: float = 1.8
    # Added to the meetings seen and expected. Higher believes a few meetings less.
    meetings_smoothing: float = 1.5
    # The half trust of the share of its rows in which the rarer one meets the other.
    meetings_half_trust: float = 2
    # In one language, they meet the same third words. Joins synonyms, and what those blur.
    companions: float = 3.0
    companions_neutral: float = 0.45
    companions_half_trust: float = 8
    # Their languages share no row, and each takes most uses. Joins corpora, even of two fields.
    majority: float = 3.0
    # Clusters merge above this mean affinity. Higher gives finer senses, and less agreement.
    merge_above: float = -0.25
    # A slight cluster joins its nearest above this, or is dropped. Lower keeps more, noise too.
    adopt_above: float = -1.2
    # A cluster is slight below both this count and this share. Higher drops rare senses.
    slight_count: int = 3
    slight_share: float = 0.05
    # The same for a common word, whose stray links recur. Higher drops its rare senses.
    stray_count: int = 5
    stray_share: float = 0.005
    # The share that it needs, by its affinity to its nearest. Higher gives fewer near-duplicates.
    nearness: tuple[float, ...] = (-1.8, -1.2, -0.6)
    needed_share: tuple[float, ...] = (0.0005, 0.004, 0.06)


@dataclass(slots=True)
class SynsetParameters:
    """Which senses of different units are one synset, and what topics they get."""

    # Senses are compared if they share a translation with this share. Lower is slower.
    main_share: float = 0.15
    # They join above this score. Lower gives synonyms one ID, and near-synonyms too.
    join_above: float = 0.4
    # The weight of their words' kinship. Higher parts "lawyer" from "avocado", and rare synonyms.
    kinship: float = 0.7
    # The kinship that is neutral. Higher joins fewer.
    kinship_neutral: float = 0.4
    # How far above that it counts. Higher joins words that only share a topic.
    max_kinship: float = 0.1
    # Taken off the likeness of contexts, as kinship. Lower joins more within one field.
    topic_discount: float = 0.2
    # The most pivot words that join one. More lets a vague translation gather a crowd.
    max_pivot_words: int = 12
    # How much the kind of text counts in a topic. Higher fits the corpus, and travels worse.
    genre: float = 0.3
    # Paraphrases against a sense's own contexts. Higher helps rare senses, and blurs common ones.
    paraphrase_topics: float = 0.5
    # Glosses likewise. Higher serves everyday text, lower the corpus's own field.
    gloss_topics: float = 1.2
    # Its synset's topics likewise. Higher shares evidence among synonyms, and their differences.
    synset_topics: float = 0.5


@dataclass(slots=True)
class MemberParameters:
    """Which words a synset lists, and in which form."""

    # A word clustered elsewhere joins at this count and share. Lower mends clusters, or adds noise.
    outvoted_count: int = 4
    outvoted_share: float = 0.15
    # Added to each member's weight. Higher flattens the priors of rare words.
    smoothing: float = 0.2
    # Below this share of tagged uses, a stop word may have no sense. Higher tags it less.
    mostly_senseless: float = 0.35
    # A lower-case use outvotes this many with a capital. More hides names; fewer shows titles.
    lower_case_votes: int = 6
    # A form may stand for a member from this share on. Lower finds rare lemmas, and strays.
    common_form: float = 0.15
    # A part of speech guides the choice above this share. Lower acts on more wrong guesses.
    clear_pos: float = 0.6
    # An ending marks verbs' lemmas from this share of verbs on. Lower admits participles.
    verb_ending: float = 0.04
    # A sense avoids its lemma below this share of the expected uses. Higher shows more plurals.
    avoided_lemma: float = 0.2
    # That takes this many expected uses. Fewer mistakes chance for avoidance.
    min_uses: int = 3
    # A noun has this share of its uses in one form and its plural. Lower takes verbs for nouns.
    noun_forms: float = 0.95
    # It leaves a longer lemma that has under this share of its uses. Higher unseats true lemmas.
    noun_lemma: float = 0.03
    # A verb shows a form ("given") above this share and count. Lower shows mere inflections.
    set_form: float = 0.95
    set_form_uses: int = 20


TRANSLATIONS = TranslationParameters()
EVIDENCE = EvidenceParameters()
CONCEPTS = ConceptParameters()
CLUSTERING = ClusteringParameters()
SYNSETS = SynsetParameters()
MEMBERS = MemberParameters()

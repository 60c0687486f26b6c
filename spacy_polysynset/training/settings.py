"""The settings of training: the sections of configs/training.cfg."""

from pydantic import Field

from spacy_polysynset.building.settings import Section, Sections


class DataSettings(Section):
    """Files are named from the data folder."""

    # English comes first.
    languages: list[str] = Field(default=["en"])
    wordnet: str = "wordnets/omw-en.xml.xz"
    wiktionary: str = "wiktionary/translations.jsonl.xz"
    # By language. The words of `evidence_only` become members only where a corpus has them too.
    wordnets: dict[str, list[str]] = Field(default={})
    evidence_only: list[str] = Field(default=[])
    # Languages whose wordnets have stray words of another. There a word must be found in use.
    attested_only: list[str] = Field(default=[])
    # Patterns for unlabelled text, with {0} for the language.
    texts: list[str] = Field(default=["text/text.{0}.xz"])
    license: str = ""


class TeacherSettings(Section):
    model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    gloss_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    # More layers read better and slower. The frozen ones run once, before training.
    layers: int = 9
    frozen_layers: int = 4
    dimensions: int = 128
    batch_pieces: int = 760
    # Passages with the most to teach for their length are read first, and the best of them twice.
    kept_share: float = 0.82
    repeated_share: float = 0.55
    learning_rate: float = 2e-4
    # The size of the encoder's vocabulary, and how it weighs its evidence when it tags.
    pieces: int = 76_000
    prior_power: float = 0.42
    temperature: float = 2.0
    seed: int = 0


class StudentSettings(Section):
    # The width of a word's vector and of the hidden layer. Both cost time when tagging.
    width: int = 48
    hidden: int = 128
    # How many words the teacher labels, in English and in each other language.
    english_words: int = 3_000_000
    other_words: int = 450_000
    # And how many words with carried tags the student reads in each other language.
    carried_words: int = 500_000
    # How many words and lemmas have a vector of their own, likewise, and how many concepts.
    english_vectors: int = 36_000
    other_vectors: int = 12_000
    concept_offsets: int = 30_000
    epochs: int = 3
    batch_units: int = 1024
    learning_rate: float = 8e-3
    # More keeps the vectors of words and concepts that are seldom seen nearer to where they start.
    caution: float = 0.01
    # The weight of copying the teacher's vector, beside that of making its choice.
    imitation: float = 0.008
    # How much a word that people tagged counts beside one that the teacher did.
    annotated_weight: float = 1.0
    # How it weighs its evidence when it tags. Training makes too little of the topic where a
    # word's senses are far apart, so more of it is added afterwards.
    english_power: float = 0.42
    other_power: float = 0.35
    english_topic: float = 6.0
    other_topic: float = 8.0
    temperature: float = 2.0
    seed: int = 0


class TrainingSettings(Sections):
    data: DataSettings = DataSettings()
    teacher: TeacherSettings = TeacherSettings()
    student: StudentSettings = StudentSettings()
    # Each source's name -> the credit to store with the base.
    credits: dict[str, str] = Field({})

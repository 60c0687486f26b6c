"""Training the student to choose as the teacher does, and as people did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_polysynset.table.dictionary import VECTOR_STEP, Dictionary
from spacy_polysynset.table.student import WORD_STEP, StudentWeights, WordVectors
from spacy_polysynset.tagging.readers.student import NEIGHBOURS
from spacy_polysynset.training.exercises import Exercises, Pupil
from spacy_polysynset.training.fitting import fit
from spacy_polysynset.training.settings import StudentSettings
from spacy_polysynset.training.texts import CONTEXT_STEP

# Untrained, a student compares its options with the topic alone.
_TOPIC_WEIGHT, _GUESSING_POWER = 8.0, 0.3
# Now and then a word's own vector is hidden, as it will be for the words that have none.
_WORD_DROPOUT = 0.12
_WORD_RATE, _OFFSET_RATE = 0.7, 0.018
_OFFSET_STEP = 4


class StudentModel(nn.Module):
    """`tagging.readers.student.Student`, in torch."""

    def __init__(
        self, settings: StudentSettings, words: int, offsets: int, dimensions: int
    ) -> None:
        super().__init__()
        self.from_senses = nn.Parameter(torch.randn(dimensions, settings.width) * 0.7)
        self.capital = nn.Parameter(torch.randn(settings.width) * 0.3)
        self.hidden = nn.Linear(NEIGHBOURS * settings.width + dimensions, settings.hidden)
        output = torch.zeros(settings.hidden, dimensions), _TOPIC_WEIGHT * torch.eye(dimensions)
        self.output = nn.Parameter(torch.cat(output))
        self.own_weight = nn.Parameter(torch.zeros(()))
        # In both, row 0 stands for all that have none.
        self.words = nn.Embedding(words + 1, settings.width, padding_idx=0, sparse=True)
        self.offsets = nn.Embedding(offsets + 1, dimensions, padding_idx=0, sparse=True)
        nn.init.zeros_(self.words.weight)
        nn.init.zeros_(self.offsets.weight)

    def contexts(self, exercises: Exercises, chosen: np.ndarray, word_rows: np.ndarray) -> Tensor:
        neighbours, sequence = exercises.neighbours[chosen], exercises.sequence
        surfaces, which = np.unique(sequence.surfaces[neighbours], return_inverse=True)
        senses = torch.from_numpy(exercises.pupil.senses[surfaces]).float()
        rows = torch.from_numpy(word_rows[surfaces])
        if self.training:
            rows = rows * (torch.rand(len(rows), 1) > _WORD_DROPOUT)
        inputs = senses @ self.from_senses + self.words(rows).sum(1)
        inputs = functional.embedding(torch.from_numpy(which), inputs)
        inputs = inputs + torch.from_numpy(sequence.capitals[neighbours])[..., None] * self.capital
        topics = torch.from_numpy(exercises.topics[chosen]).float()
        hidden = self.hidden(torch.cat([inputs.flatten(1), topics], 1)).relu()
        return torch.cat([hidden, topics], 1) @ self.output + self.own_weight * senses[which[:, 0]]


@dataclass
class StudentTrainer:
    """One student, for the languages of `exercises`."""

    settings: StudentSettings
    dictionary: Dictionary
    exercises: Sequence[Exercises]
    vectors_per_language: int

    def __post_init__(self) -> None:
        torch.manual_seed(self.settings.seed)
        self.keys: dict[str, list[str]] = {}
        self.word_rows: dict[str, np.ndarray] = {}
        pupils: Mapping[str, Pupil] = {each.pupil.language: each.pupil for each in self.exercises}
        for language, pupil in pupils.items():
            own = [each.sequence.surfaces for each in self.exercises if each.pupil is pupil]
            first = sum(map(len, self.keys.values()))
            self.keys[language], rows = pupil.commonest_keys(own, self.vectors_per_language)
            self.word_rows[language] = rows + first * (rows > 0)
        size = len(self.dictionary.keys)
        uses = sum((each.concept_uses(size) for each in self.exercises), np.zeros(size))
        self.offset_concepts = np.sort(np.argsort(-uses)[: self.settings.concept_offsets])
        self.offset_rows = np.zeros(size, np.int64)
        self.offset_rows[self.offset_concepts] = np.arange(len(self.offset_concepts)) + 1
        sizes = sum(map(len, self.keys.values())), len(self.offset_concepts)
        self.model = StudentModel(self.settings, *sizes, self.dictionary.vectors.shape[1])

    @torch.no_grad()
    def start_from(self, other: StudentWeights) -> None:
        """Begin with what the English student knows of concepts and topics."""
        model, settings = self.model, self.settings
        output, dimensions = other.output.copy(), other.output.shape[1]
        output[-dimensions:] -= settings.english_topic * np.eye(dimensions)
        rows = self.offset_rows[[self.dictionary.numbers[key] for key in other.offset_keys]]
        model.offsets.weight[rows[rows > 0]] = torch.tensor(other.offsets[rows > 0]) * VECTOR_STEP
        for parameter, value in [
            (model.from_senses, other.from_senses),
            (model.capital, other.capital),
            (model.hidden.weight, other.hidden.T),
            (model.hidden.bias, other.hidden_bias),
            (model.output, output),
            (model.own_weight, other.own_weight),
        ]:
            parameter.copy_(torch.tensor(value))

    def train(self, checkpoint: Path) -> None:
        settings, model = self.settings, self.model
        rng, batches = np.random.default_rng(settings.seed), []
        for _ in range(settings.epochs):
            own = [
                (exercises, chosen)
                for exercises in self.exercises
                for chosen in np.array_split(
                    rng.permutation(len(exercises.topics)),
                    len(exercises.topics) // settings.batch_units + 1,
                )
            ]
            batches += [own[i] for i in rng.permutation(len(own))]
        tables = [model.words.weight, model.offsets.weight]
        dense = [each for each in model.parameters() if all(each is not table for table in tables)]
        sparse = [
            {"params": [tables[0]], "lr": _WORD_RATE},
            {"params": [tables[1]], "lr": _OFFSET_RATE},
        ]
        optimisers = [
            torch.optim.AdamW(dense, settings.learning_rate, weight_decay=0.0, fused=True),
            torch.optim.Adagrad(sparse, initial_accumulator_value=settings.caution),
        ]
        fit(model, optimisers, batches, lambda batch: self._loss(*batch), checkpoint)
        model.eval()

    def _loss(self, exercises: Exercises, chosen: np.ndarray) -> Tensor:
        ranking, concepts = exercises.options(chosen)
        distinct, which = np.unique(concepts, return_inverse=True)
        vectors = torch.from_numpy(self.dictionary.vectors[distinct] * np.float32(VECTOR_STEP))
        wanted = torch.from_numpy(exercises.answers(chosen, ranking, vectors.numpy()[which]))
        vectors = vectors + self.model.offsets(torch.from_numpy(self.offset_rows[distinct]))
        contexts = self.model.contexts(exercises, chosen, self.word_rows[exercises.pupil.language])
        owners = torch.from_numpy(ranking.owners)
        products = vectors.index_select(0, torch.from_numpy(which)) * contexts.index_select(
            0, owners
        )
        scores = products.sum(1) + torch.from_numpy(ranking.scores)
        totals = torch.zeros(len(chosen), dtype=torch.float64).index_add(
            0, owners, scores.double().exp()
        )
        loss = totals.log().sum() - (wanted * scores).sum()
        if exercises.contexts is not None:
            taught = torch.from_numpy(exercises.contexts[chosen]) * CONTEXT_STEP
            loss = loss + self.settings.imitation * (contexts - taught).square().sum()
        return exercises.weight * loss

    @torch.no_grad()
    def weights(self) -> tuple[StudentWeights, dict[str, WordVectors]]:
        model, settings = self.model, self.settings
        offsets = (
            np.rint(model.offsets.weight[1:].numpy() / VECTOR_STEP / _OFFSET_STEP) * _OFFSET_STEP
        )
        output, dimensions = model.output.numpy().copy(), model.output.shape[1]
        is_english = "en" in self.keys
        topic = settings.english_topic if is_english else settings.other_topic
        output[-dimensions:] += topic * np.eye(dimensions, dtype=np.float32)
        weights = StudentWeights(
            from_senses=model.from_senses.numpy().copy(),
            capital=model.capital.numpy().copy(),
            hidden=model.hidden.weight.T.numpy().copy(),
            hidden_bias=model.hidden.bias.numpy().copy(),
            output=output,
            own_weight=model.own_weight.item(),
            prior_power=settings.english_power if is_english else settings.other_power,
            temperature=settings.temperature,
            offset_keys=[self.dictionary.keys[concept] for concept in self.offset_concepts],
            offsets=offsets.clip(-127, 127).astype(np.int8),
        )
        vectors = (
            np.rint(model.words.weight[1:].numpy() / WORD_STEP).clip(-127, 127).astype(np.int8)
        )
        parts = np.split(vectors, np.cumsum([len(keys) for keys in self.keys.values()]))
        own = zip(self.keys.items(), parts, strict=False)
        return weights, {language: WordVectors(keys, part) for (language, keys), part in own}


def untrained_student(settings: StudentSettings, dictionary: Dictionary) -> StudentWeights:
    """Return a student that knows only topics, which will do for choosing what to label."""
    weights = StudentTrainer(settings, dictionary, [], 0).weights()[0]
    return replace(
        weights, prior_power=_GUESSING_POWER, offset_keys=[], offsets=weights.offsets[:0]
    )

"""The teacher: a transformer whose vector for a word is compared with a vector for each concept."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional

from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import Ragged, expand, offsets_of
from spacy_polysynset.tagging.readers.runner import Runner, batches_by_length
from spacy_polysynset.tagging.readers.teacher import CONTEXT_LENGTH
from spacy_polysynset.training.fitting import fit
from spacy_polysynset.training.lessons import Lesson
from spacy_polysynset.training.quantising import quantised_network
from spacy_polysynset.training.settings import TeacherSettings
from spacy_polysynset.training.transformer import Transformer, padded
from spacy_polysynset.training.wordnets import WordNet

# Where the learned powers start, by source. SemCor and MASC have senses as they come, and a
# dictionary's examples have them in equal shares. The last is spare, but checkpoints hold it.
_FIRST_PRIOR_POWERS = 0.7, 0.6, 0.1, 0.7
# Other words' concepts are rivals too, since a foreign word may join any two.
_ALL_RIVALS_WEIGHT = 0.25
_START_LESSONS, _CALIBRATION_LESSONS = 5000, 64
_RIDGE = 3.0
_NEAREST = 3
_MAP_RATE, _OFFSET_RATE = 5e-4, 4e-3


def added_features(features: np.ndarray, glosses: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Describe senses that WordNet lacks, with the relatives of the concepts nearest to them.

    `glosses` are the vectors of WordNet's glosses, and `own` those of the senses'.
    """
    centred = (own - glosses.mean(axis=0, dtype=np.float32)).astype(np.float32)
    known = torch.from_numpy(glosses[:, 0]).float()
    parts = torch.from_numpy(centred[:, 0]).split(1000)
    nearest = torch.cat([(part @ known.T).topk(_NEAREST).indices for part in parts]).numpy() + 1
    described = features[nearest].mean(axis=1, dtype=np.float32)
    described[:, : own[0].size] = centred.reshape(len(own), -1)
    return described


def concept_features(wordnet: WordNet, glosses: np.ndarray) -> np.ndarray:
    """Describe each concept by its gloss, its lemmas, its relatives' glosses and its class.

    The first row, of zeros, stands for no sense.
    """
    whole, lemmas = (glosses - glosses.mean(axis=0, dtype=np.float32)).transpose(1, 0, 2)
    parts = [whole, lemmas]
    for lists in (wordnet.related, wordnet.hypernyms):
        others = Ragged.from_lists(lists)
        shares = (1 / others.lengths.clip(1)).astype(np.float32)[others.owners]
        parts.append(csr_array((shares, others.values, others.offsets), (len(whole),) * 2) @ whole)
    names, numbers = np.unique(wordnet.categories, return_inverse=True)
    parts.append(np.eye(len(names))[numbers])
    return np.pad(np.hstack(parts, dtype=np.float16), ((1, 0), (0, 0)))


class Teacher(nn.Module):
    def __init__(self, settings: TeacherSettings, features: np.ndarray) -> None:
        super().__init__()
        self.settings, self.features = settings, torch.from_numpy(features)
        self.transformer = Transformer(settings.model, settings.layers)
        width = self.transformer.pieces.shape[1]
        self.projection = nn.Linear(width, settings.dimensions)
        self.describe = nn.Linear(features.shape[1], settings.dimensions, bias=False)
        self.offsets = nn.Embedding(len(features), settings.dimensions, sparse=True)
        self.no_sense = nn.Parameter(torch.zeros(settings.dimensions))
        self.prior_powers = nn.Parameter(torch.tensor(_FIRST_PRIOR_POWERS))
        nn.init.zeros_(self.offsets.weight)

    @property
    def trained_layers(self) -> nn.ModuleList:
        return self.transformer.layers[self.settings.frozen_layers :]

    def concept_vectors(self, concepts: Tensor) -> Tensor:
        vectors = self.describe(self.features[concepts].float()) + self.offsets(concepts)
        return vectors + (concepts == 0)[:, None] * self.no_sense

    def read(self, lessons: Sequence[Lesson], frozen: Sequence[np.ndarray]) -> Tensor:
        """Return the mean state of each tagged word's pieces, given the frozen layers' states."""
        states, mask = padded(frozen)
        shifts = mask.shape[1] * np.arange(len(lessons)).repeat([len(x.starts) for x in lessons])
        starts = shifts + np.concatenate([lesson.starts for lesson in lessons])
        ends = shifts + np.concatenate([lesson.ends for lesson in lessons])
        pieces, owners, _ = expand(starts, ends)
        distinct, which = np.unique(pieces, return_inverse=True)
        wanted = torch.zeros(mask.shape, dtype=torch.bool)
        wanted.view(-1)[distinct] = True
        states = states.float()
        for layer in self.trained_layers[:-1]:
            states = layer(states, mask)
        states = self.trained_layers[-1](states, mask, wanted)[which]
        sums = torch.zeros(len(starts), states.shape[1]).index_add(0, torch.tensor(owners), states)
        return sums / torch.tensor(ends - starts)[:, None]

    def contexts(self, states: Tensor) -> Tensor:
        return CONTEXT_LENGTH * functional.normalize(self.projection(states))

    def loss(self, lessons: Sequence[Lesson], frozen: Sequence[np.ndarray]) -> Tensor:
        columns = ((each.sizes, each.concepts, each.priors, each.is_right) for each in lessons)
        sizes, concepts, priors, is_right = map(np.concatenate, zip(*columns, strict=True))
        sources = np.concatenate([np.full(len(each.priors), each.source) for each in lessons])
        distinct, which = np.unique(concepts, return_inverse=True)
        vectors = self.concept_vectors(torch.from_numpy(distinct))
        products = self.contexts(self.read(lessons, frozen)) @ vectors.T
        options = np.arange(len(sizes)).repeat(sizes), which
        right = torch.full(products.shape, -torch.inf)
        right[options[0][is_right], which[is_right]] = 0
        scores = torch.full(products.shape, -torch.inf)
        scores[options] = products[options] + self.prior_powers[sources] * torch.from_numpy(priors)
        own, against_all = (
            each.logsumexp(1) - (each + right).logsumexp(1) for each in (scores, products)
        )
        # A square root, so that a batch of few tagged words counts for less than a full one.
        return (own + _ALL_RIVALS_WEIGHT * against_all).sum() / np.sqrt(len(sizes) * 100)

    @torch.no_grad()
    def start(self, lessons: Sequence[Lesson], frozen: Sequence[np.ndarray]) -> None:
        """Set both maps so that a word and its concept already match, by least squares."""
        found, concepts = [], []
        lengths = np.array([len(states) for states in frozen])
        for batch in batches_by_length(lengths, self.settings.batch_pieces):
            found.append(self.read([lessons[i] for i in batch], [frozen[i] for i in batch]))
            concepts += [_first_right(lessons[i]) for i in batch]
        states, concept = torch.cat(found), torch.from_numpy(np.concatenate(concepts))
        centre = states.mean(0)
        _, sizes, directions = torch.linalg.svd(states - centre, full_matrices=False)
        kept = self.settings.dimensions
        self.projection.weight[:] = (
            directions[:kept] * (sizes[kept - 1] / sizes[:kept, None]).sqrt()
        )
        self.projection.bias[:] = -self.projection.weight @ centre
        wanted = self.contexts(states) / CONTEXT_LENGTH
        weights = torch.bincount(concept)[concept, None] ** -0.25
        inputs = self.features[concept].float() * weights
        moments = inputs.T @ inputs + _RIDGE * torch.eye(inputs.shape[1])
        self.describe.weight[:] = torch.linalg.solve(moments, inputs.T @ (wanted * weights)).T
        self.no_sense[:] = wanted[concept == 0].sum(0) / (1 + (concept == 0).sum())


def frozen_states(
    transformer: Transformer, lessons: Sequence[Lesson], layers: int, file: Path, threads: int
) -> Ragged:
    """Run the first `layers` on every lesson, once, into a file that is too large for memory."""
    rows = [lesson.ids for lesson in lessons]
    offsets = offsets_of(map(len, rows))
    if not file.exists():
        runner = Runner(
            quantised_network(transformer, calibration(lessons), layers=layers), threads
        )
        shape = int(offsets[-1]), transformer.pieces.shape[1]
        with replacing(file) as scratch:
            states = np.lib.format.open_memmap(scratch, "w+", np.float16, shape)
            for number, vectors in track(runner.run(rows), "Running the frozen layers", len(rows)):
                states[offsets[number] : offsets[number + 1]] = vectors
            states.flush()
    return Ragged(np.load(file, "r"), offsets)


def calibration(lessons: Sequence[Lesson]) -> list[np.ndarray]:
    return [lesson.ids for lesson in lessons[:: len(lessons) // _CALIBRATION_LESSONS + 1]]


def train_teacher(
    teacher: Teacher,
    lessons: Sequence[Lesson],
    frozen: Ragged,
    epochs: Sequence[np.ndarray],
    checkpoint: Path,
) -> None:
    """Read the lessons whose numbers each epoch lists."""
    settings, rng = teacher.settings, np.random.default_rng(teacher.settings.seed)

    def chosen(numbers: Sequence[int] | np.ndarray) -> tuple[list[Lesson], list[np.ndarray]]:
        return [lessons[i] for i in numbers], [frozen[i] for i in numbers]

    batches = []
    for numbers in map(rng.permutation, epochs):
        groups = list(batches_by_length(frozen.lengths[numbers], settings.batch_pieces))
        batches += [numbers[groups[i]] for i in rng.permutation(len(groups))]
    sample = rng.permutation(epochs[0])[:_START_LESSONS].tolist()
    if not checkpoint.exists():
        teacher.start(*chosen(sample))
    maps = [*teacher.projection.parameters(), teacher.describe.weight, teacher.no_sense]
    rates = [
        {"params": teacher.trained_layers.parameters(), "lr": settings.learning_rate},
        {"params": [*maps, teacher.prior_powers], "lr": _MAP_RATE, "weight_decay": 0},
    ]
    optimisers = [
        torch.optim.AdamW(rates, betas=(0.9, 0.99), fused=True),
        torch.optim.Adagrad(teacher.offsets.parameters(), _OFFSET_RATE, eps=1e-3),
    ]
    fit(teacher, optimisers, batches, lambda batch: teacher.loss(*chosen(batch)), checkpoint)


def _first_right(lesson: Lesson) -> np.ndarray:
    right = lesson.is_right.nonzero()[0]
    return lesson.concepts[right[right.searchsorted(offsets_of(lesson.sizes)[:-1])]]

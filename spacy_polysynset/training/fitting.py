"""The training loop of both networks. It resumes from its last checkpoint."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.progress import track
from spacy_polysynset.errors import PolysynsetError

Batch = TypeVar("Batch")
_WARM_UP_SHARE = 0.04
_CHECKPOINT_SECONDS = 120


def fit(
    model: nn.Module,
    optimisers: Sequence[Optimizer],
    batches: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    checkpoint: Path,
) -> None:
    """Take one step on each batch. The learning rates rise briefly, then fall to nothing."""
    first = _restore(model, optimisers, load_file(checkpoint)) if checkpoint.exists() else 0
    # Only now, since restoring gives an optimiser new groups.
    groups = [group for optimiser in optimisers for group in optimiser.param_groups]
    peaks = [group["lr"] for group in groups]
    saved = time.monotonic()
    for step in track(range(first, len(batches)), f"Training the {checkpoint.stem}"):
        done = (step + 0.5) / len(batches)
        for group, peak in zip(groups, peaks, strict=True):
            group["lr"] = peak * min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))
        # Seeded by the step, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(step)
        model.zero_grad()
        loss(batches[step]).backward()
        with torch.sparse.check_sparse_tensor_invariants(False):
            for optimiser in optimisers:
                optimiser.step()
        if time.monotonic() - saved > _CHECKPOINT_SECONDS or step + 1 == len(batches):
            _save(model, optimisers, step + 1, len(batches), checkpoint)
            saved = time.monotonic()


def load_weights(model: nn.Module, checkpoint: Path) -> None:
    tensors = load_file(checkpoint)
    if tensors.get("steps_left"):
        raise PolysynsetError(f"{checkpoint} is unfinished. Run its step again, to resume it.")
    _restore(model, (), tensors)


def _save(
    model: nn.Module, optimisers: Sequence[Optimizer], steps: int, total: int, file: Path
) -> None:
    tensors = {"steps": torch.tensor(steps), "steps_left": torch.tensor(total - steps)}
    tensors |= model.state_dict()
    for number, optimiser in enumerate(optimisers):
        for parameter, state in optimiser.state_dict()["state"].items():
            tensors |= {f"{number}/{parameter}/{name}": value for name, value in state.items()}
    with replacing(file) as scratch:
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, scratch)


def _restore(model: nn.Module, optimisers: Sequence[Optimizer], tensors: dict[str, Tensor]) -> int:
    model.load_state_dict({name: tensors[name] for name in model.state_dict()})
    for number, optimiser in enumerate(optimisers):
        state: dict[int, dict[str, Tensor]] = {}
        for key in (key for key in tensors if key.startswith(f"{number}/")):
            _, parameter, name = key.split("/")
            state.setdefault(int(parameter), {})[name] = tensors[key]
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return int(tensors["steps"])

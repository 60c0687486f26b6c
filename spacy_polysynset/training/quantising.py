"""A `Transformer` as an ONNX network that multiplies whole numbers.

Every scale is fixed here, from a sample. So passages can share a batch without changing each
other's vectors, as they would if the network measured its own scales.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from spacy_polysynset.training.transformer import Dense, Layer, Transformer, padded

# With larger weights, the sum of two products overflows on processors without VNNI.
_LARGEST_WEIGHT = 63
_RUNTIME = "com.microsoft"


def quantised_network(
    model: Transformer,
    sample: Sequence[np.ndarray],
    *,
    layers: int | None = None,
    pieces: np.ndarray | None = None,
    embedding_levels: int = 127,
    projection: nn.Linear | None = None,
) -> bytes:
    """Export the first `layers`, with the embeddings of `pieces` alone, then a `projection`."""
    graph = _Graph(_input_ranges(model, sample))
    embeddings = model.pieces.numpy() if pieces is None else model.pieces.numpy()[pieces]
    steps = np.abs(embeddings).max(axis=1, keepdims=True).clip(1e-9) / embedding_levels
    rounded = graph.add("Gather", np.rint(embeddings / steps).astype(np.int8), "input_ids")
    states = graph.add("Cast", rounded, to=TensorProto.FLOAT)
    states = graph.add("Mul", states, graph.add("Gather", steps, "input_ids"))
    length = graph.add("Shape", "input_ids", start=1)
    places = graph.add("Slice", model.places, np.zeros(1, np.int64), length)
    states = graph.norm(model.norm, states, places)
    mask = graph.add("Cast", "attention_mask", to=TensorProto.INT32)
    for layer in model.layers[:layers]:
        states = graph.layer(layer, states, mask)
    if projection:
        states = graph.add("Add", graph.add("MatMul", states, projection.weight.T), projection.bias)
    return graph.to_bytes(states)


def _input_ranges(model: Transformer, sample: Sequence[np.ndarray]) -> dict[nn.Module, np.ndarray]:
    """Return the least and the greatest value that each input of each linear map takes."""
    ids, mask = padded(sample)
    ranges: dict[nn.Module, np.ndarray] = {}

    def record(module: nn.Module, inputs: tuple[Tensor]) -> None:
        ranges[module] = torch.stack(inputs[0][mask].aminmax(dim=0)).numpy()

    dense = [module for module in model.modules() if isinstance(module, Dense)]
    hooks = [module.register_forward_pre_hook(record) for module in dense]
    with torch.no_grad():
        model(ids, mask)
    for hook in hooks:
        hook.remove()
    return ranges


class _Graph:
    def __init__(self, ranges: dict[nn.Module, np.ndarray]) -> None:
        self._ranges = ranges
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, operator: str, *inputs: str | np.ndarray | Tensor, **options: Any) -> str:
        name = f"node{len(self._nodes)}"
        self._nodes.append(
            helper.make_node(operator, [*map(self._name, inputs)], [name], **options)
        )
        return name

    def _name(self, value: str | np.ndarray | Tensor) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().numpy() if isinstance(value, Tensor) else value
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def layer(self, layer: Layer, states: str, mask: str) -> str:
        query, key, value = self.dense(layer.attend, states, parts=3)
        heard = self.add(
            "MultiHeadAttention",
            query,
            key,
            value,
            "",
            mask,
            num_heads=layer.heads,
            domain=_RUNTIME,
        )
        states = self.norm(layer.first_norm, states, *self.dense(layer.gather, heard))
        wide = self.add("Gelu", *self.dense(layer.widen, states), domain=_RUNTIME)
        return self.norm(layer.second_norm, states, *self.dense(layer.narrow, wide))

    def norm(self, norm: Any, first: str, second: str) -> str:
        total = self.add("Add", first, second)
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def dense(self, dense: Dense, inputs: str, parts: int = 1) -> list[str]:
        weight, (low, high) = dense.weight.detach().numpy(), self._ranges[dense]
        # A few inputs are far larger than the rest. Shrinking them, and enlarging their weights,
        # shares the rounding error between the two (Xiao et al. 2023).
        sizes = np.maximum(-low, high)
        shrink = np.sqrt(sizes.clip(np.median(sizes)) / np.abs(weight).max(axis=1).clip(1e-6))
        low, high = min((low / shrink).min(), 0), (high / shrink).max()
        step = np.array((high - low) / 255, np.float32)
        zero = np.array(np.rint(-low / step), np.uint8)
        rounded = self.add("QuantizeLinear", self.add("Mul", inputs, 1 / shrink), step, zero)
        weight = weight * shrink[:, None]
        steps = np.abs(weight).max(axis=0).clip(1e-9) / _LARGEST_WEIGHT
        columns = np.rint(weight / steps).astype(np.int8), steps, dense.bias.detach().numpy()
        return [
            self.add(
                "MatMulIntegerToFloat", rounded, own, step, scale, zero, "", bias, domain=_RUNTIME
            )
            for own, scale, bias in zip(*(np.split(c, parts, -1) for c in columns), strict=True)
        ]

    def to_bytes(self, output: str) -> bytes:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["passages", "pieces"])
            for name in ("input_ids", "attention_mask")
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()

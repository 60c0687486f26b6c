"""Eight floats at a time inside compiled code.

Sentences are too short for the compiler's own vectorised loops, which pay off from about 32
items. LLVM lowers these vectors to whatever the processor has. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import models, overload, register_model

from spacy_polysynset._shared.compiled import kernel

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
# Numba passes an intrinsic's first argument itself, which its type hints do not say.
intrinsic: Callable[..., Callable[..., Any]] = extending.intrinsic


class _Floats(types.Type):
    pass


_floats = _Floats("polysynset_floats")


@register_model(_Floats)
class _FloatsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Floats) -> None:
        super().__init__(manager, kind, _VECTOR)


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), _VECTOR.as_pointer())


def _shuffle(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(_INDEX, LANES)(order))


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """The floats of a contiguous float32 array from the flat index `start` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args[:2]), align=4)

    return _floats(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=4)

    return types.void(array, types.intp, _floats), generate


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), args[0], _INDEX(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _floats(types.float32), generate


@intrinsic
def total(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for bit in (4, 2, 1):
            swapped = _shuffle(builder, sums, sums, [lane ^ bit for lane in range(LANES)])
            sums = builder.fadd(sums, swapped)
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_floats), generate


@intrinsic
def lanes_over(_: Any, vector: Any, limit: Any) -> Any:
    """An integer whose bit `n` says whether lane `n` passes its limit."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(_floats, _floats), generate


@intrinsic
def count_bits(_: Any, number: Any) -> Any:
    return number(number), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _transpose_block(_: Any, source: Any, start: Any, step: Any, out: Any, to: Any, by: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def rows(kind: Any, array: Any, first: Any, stride: Any) -> list[Any]:
            starts = [builder.add(first, builder.mul(stride, stride.type(n))) for n in range(LANES)]
            return [_address(context, builder, kind, array, at) for at in starts]

        block = [builder.load(row, align=4) for row in rows(source, *args[:3])]
        # Three perfect shuffles of 64 items swap their row and column numbers.
        halves = [0, 8, 1, 9, 2, 10, 3, 11], [4, 12, 5, 13, 6, 14, 7, 15]
        for _ in range(3):
            block = [_shuffle(builder, block[n], block[n + 4], h) for n in range(4) for h in halves]
        for vector, row in zip(block, rows(out, *args[3:]), strict=True):
            builder.store(vector, row, align=4)

    return types.void(source, types.intp, types.intp, out, types.intp, types.intp), generate


@kernel
def transpose(matrix: np.ndarray, height: int, width: int, out: np.ndarray) -> None:
    """Transpose a flat matrix whose height and width are `padded`."""
    for row in range(0, height, LANES):
        for column in range(0, width, LANES):
            _transpose_block(
                matrix, row * width + column, width, out, column * height + row, height
            )


@kernel
def padded(length: int) -> int:
    """`length`, rounded up to whole vectors."""
    return (length + LANES - 1) & -LANES


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def lanewise(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args, flags=["contract"])

        return _floats(_floats, _floats), generate

    @overload(operation)
    def for_floats(left, right):  # type: ignore[no-untyped-def]
        if left == right == _floats:
            return lambda left, right: lanewise(left, right)
        return None


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")

"""Operators that copy elements to other places. On constants they do so while compiling."""
import itertools
from collections.abc import Sequence

import numpy as np

from ..errors import ImporterError
from ..function import Function, listed
from ..node import Node, from_front, operator
from ..scalar import Scalar
from ..tensor import Tensor, loops


def transpose(function: Function, tensor: Tensor, order: Sequence[int]) -> Tensor:
    if sorted(order) != list(range(tensor.rank)):
        raise ImporterError(f"{list(order)} is no order of {tensor.rank} axes")
    counters = loops(tensor.rank)
    source = tensor.at(*(counters[order.index(axis)] for axis in range(tensor.rank)))
    return function.rearrange([tensor.shape[axis] for axis in order], source)


def concatenate(function: Function, parts: Sequence[Tensor], axis: int) -> Tensor:
    if len({(part.element, part.shape[:axis], part.shape[axis + 1:]) for part in parts}) > 1:
        raise ImporterError("the parts differ in type or shape")
    if len(parts) == 1:
        return parts[0]
    constants = [part.data for part in parts if part.data is not None]
    if len(constants) == len(parts):
        return Tensor.constant(np.concatenate(constants, axis))

    shape, offsets = list(parts[0].shape), [0] * parts[0].rank
    shape[axis] = sum(part.shape[axis] for part in parts)
    whole = function.empty(shape, parts[0].element)
    for part in parts:
        whole = function.insert(part, whole, offsets)
        offsets[axis] += part.shape[axis]
    return whole


def select(function: Function, tensor: Tensor, chosen: dict[int, range]) -> Tensor:
    """Keeps a range of some axes, and all of the others."""
    ranges = [chosen.get(axis, range(extent)) for axis, extent in enumerate(tensor.shape)]
    source = tensor.at(*(counter * each.step + each.start
                         for counter, each in zip(loops(tensor.rank), ranges)))
    return function.rearrange([len(each) for each in ranges], source)


@operator("Transpose")
def lower_transpose(node: Node) -> Tensor:
    data = node.input(0)
    return transpose(node.function, data, node.attribute("perm", list(range(data.rank))[::-1]))


@operator("Concat")
def lower_concat(node: Node) -> Tensor:
    axis = from_front(node.attribute("axis", 1), node.input(0).rank)
    return concatenate(node.function, node.all_inputs(), axis)


@operator("Expand")
def lower_expand(node: Node) -> Tensor:
    data = node.input(0)
    shape = np.broadcast_shapes(data.shape, tuple(node.known(1, "shape").tolist()))
    return node.function.rearrange(shape, data.broadcast(loops(len(shape))))


@operator("Slice")
def lower_slice(node: Node) -> Tensor:
    data = node.input(0)
    starts, ends = node.integers(1, "starts") or [], node.integers(2, "ends") or []
    axes = node.integers(3, "axes") or range(len(starts))
    steps = node.integers(4, "steps") or [1] * len(starts)

    chosen = {}
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        extent = data.shape[from_front(axis, data.rank)]
        # Going backwards, ONNX clamps an early start to the first element; Python selects nothing.
        chosen[axis % data.rank] = range(extent)[max(start, -extent):end:step]
    return select(node.function, data, chosen)


@operator("Split")
def lower_split(node: Node) -> list[Tensor]:
    data = node.input(0)
    axis = from_front(node.attribute("axis", 0), data.rank)
    extent = data.shape[axis]
    sizes = node.integers(1, "split") or [extent // node.output_count] * node.output_count
    if sum(sizes) != extent or min(sizes) < 0:
        raise ImporterError(f"{extent} elements do not split into {sizes}")
    return [select(node.function, data, {axis: range(start, end)})
            for start, end in itertools.pairwise(itertools.accumulate(sizes, initial=0))]


@operator("Gather")
def lower_gather(node: Node) -> Tensor:
    function, data, indices = node.function, node.input(0), node.input(1)
    axis = from_front(node.attribute("axis", 0), data.rank)
    if data.data is not None and indices.data is not None:
        return Tensor.constant(np.take(data.data, indices.data, axis))

    shape = data.shape[:axis] + indices.shape + data.shape[axis + 1:]
    after = axis + indices.rank
    table = function.value(data)

    def look_up(index: Scalar) -> Scalar:
        index = index.convert("i64")
        index = index.is_less(0).choose(index + data.shape[axis], index)
        place = [function.code.emit(f"linalg.index {loop} : index") for loop in range(len(shape))]
        place[axis:after] = [index.convert("index").name]
        return function.code.scalar(f"tensor.extract {table}[{listed(place)}] : {data.type}",
                                    data.element)

    return function.compute(shape, data.element, [indices.at(*loops(after)[axis:])], look_up)

"""Reductions, and the operators that scale a tensor by them."""
import math
from collections.abc import Callable, Sequence

from ..errors import ImporterError
from ..function import Function
from ..node import Node, from_front, operator
from ..tensor import Tensor, loops

Reduction = Callable[[Function, Tensor, Sequence[int]], Tensor]


def total(function: Function, tensor: Tensor, axes: Sequence[int]) -> Tensor:
    return function.reduce(tensor, axes, 0, lambda x, so_far: so_far + x)


def largest(function: Function, tensor: Tensor, axes: Sequence[int]) -> Tensor:
    return function.reduce(tensor, axes, -math.inf, lambda x, so_far: so_far.maximum(x))


def mean(function: Function, tensor: Tensor, axes: Sequence[int]) -> Tensor:
    sums = total(function, tensor, axes)
    return function.map(lambda x: x / (tensor.size // sums.size), sums)


def define_reduction(name: str, reduction: Reduction) -> None:
    @operator(name)
    def lower(node: Node) -> Tensor:
        data = node.floats(0)
        axes = [from_front(axis, data.rank) for axis in node.integers(1, "axes") or []]
        keeps_axes = node.attribute("keepdims", 1)
        if node.attribute("noop_with_empty_axes", 0) and not axes:
            return data

        axes = axes or list(range(data.rank))
        result = reduction(node.function, data, axes)
        return node.function.reshape(result, [extent for axis, extent in enumerate(result.shape)
                                              if keeps_axes or axis not in axes])


def define_global_pool(name: str, reduction: Reduction) -> None:
    operator(name)(lambda node: reduction(node.function, node.floats(0),
                                          range(2, node.input(0).rank)))


define_reduction("ReduceSum", total)
define_reduction("ReduceMax", largest)
define_reduction("ReduceMean", mean)
define_global_pool("GlobalMaxPool", largest)
define_global_pool("GlobalAveragePool", mean)


@operator("CumSum")
def lower_cumulative_sum(node: Node) -> Tensor:
    function, data = node.function, node.input(0)
    axis = from_front(node.known(1, "axis").item(), data.rank)
    is_exclusive, is_reverse = node.attribute("exclusive", 0), node.attribute("reverse", 0)
    length, here = data.shape[axis], loops(data.rank)

    def step(counter: str, sums: Tensor, so_far: Tensor) -> list[Tensor]:
        place = function.index(f"{length - 1} - d0", counter) if is_reverse else counter
        offsets = [place if each == axis else "0" for each in range(data.rank)]
        if is_exclusive:
            sums = function.insert(so_far, sums, offsets)
        part = function.extract(data, offsets, so_far.shape)
        so_far = function.generic(data.rank, [part.at(*here)], so_far.at(*here), lambda x, s: s + x)
        return [sums if is_exclusive else function.insert(so_far, sums, offsets), so_far]

    zeros = function.full([*data.shape[:axis], 1, *data.shape[axis + 1:]], data.element, 0)
    return function.repeat(function.code.constant(length, "index").name,
                           [function.empty(data.shape, data.element), zeros], step)[0]


def softmax_axes(node: Node) -> Sequence[int]:
    """Before opset 13, the axis and all that follow it."""
    rank = node.input(0).rank
    if node.opset < 13:
        return range(from_front(node.attribute("axis", 1), rank), rank)
    return [from_front(node.attribute("axis", -1), rank)]


@operator("Softmax")
def lower_softmax(node: Node) -> Tensor:
    function, data, axes = node.function, node.floats(0), softmax_axes(node)
    powers = function.map(lambda x, top: (x - top).math("exp"), data, largest(function, data, axes))
    return function.map(lambda x, whole: x / whole, powers, total(function, powers, axes))


@operator("LogSoftmax")
def lower_log_softmax(node: Node) -> Tensor:
    function, data, axes = node.function, node.floats(0), softmax_axes(node)
    shifted = function.map(lambda x, top: x - top, data, largest(function, data, axes))
    sums = total(function, function.map(lambda x: x.math("exp"), shifted), axes)
    return function.map(lambda x, log: x - log, shifted,
                        function.map(lambda x: x.math("log"), sums))


@operator("BatchNormalization")
def lower_batch_normalization(node: Node) -> Tensor:
    function, data = node.function, node.floats(0)
    epsilon = node.attribute("epsilon", 1e-5)
    node.insist("training_mode", 0)
    node.insist("is_test", 1)
    node.insist("spatial", 1)
    node.ignore("momentum")

    per_channel = (data.shape[1], *[1] * (data.rank - 2))
    scale, bias, centre, variance = (function.reshape(tensor, per_channel)
                                     for tensor in node.all_inputs()[1:])
    factor = function.map(lambda s, v: s / (v + epsilon).math("sqrt"), scale, variance)
    return function.map(lambda x, c, f, b: (x - c) * f + b, data, centre, factor, bias,
                        is_main=True)


@operator("LayerNormalization")
def lower_layer_normalization(node: Node) -> list[Tensor]:
    function, data = node.function, node.floats(0)
    axes = range(from_front(node.attribute("axis", -1), data.rank), data.rank)
    epsilon = node.attribute("epsilon", 1e-5)
    node.insist("stash_type", 1)

    centre = mean(function, data, axes)
    centred = function.map(lambda x, c: x - c, data, centre)
    variance = mean(function, function.map(lambda x: x * x, centred), axes)
    factor = function.map(lambda v: v.like(1) / (v + epsilon).math("sqrt"), variance)
    result = function.map(lambda x, f, scale: x * f * scale, centred, factor, node.input(1))
    if node.optional(2):
        result = function.map(lambda x, bias: x + bias, result, node.input(2))

    statistics = [function.map(lambda x: x.convert("f32"), tensor, element="f32")
                  for tensor in (centre, factor)[:node.output_count - 1]]
    return [result, *statistics]


@operator("LRN")
def lower_local_response_normalization(node: Node) -> Tensor:
    function, data = node.function, node.floats(0)
    alpha, beta = node.attribute("alpha", 1e-4), node.attribute("beta", 0.75)
    bias, size = node.attribute("bias", 1.0), node.attribute("size", 0)
    if size < 1:
        raise ImporterError(f"the size {size} is not positive")

    spatial = [0] * (data.rank - 2)
    padded = function.pad(data, [0, (size - 1) // 2, *spatial], [0, size // 2, *spatial], 0)
    sample, channel, *position, tap = loops(data.rank + 1)
    inputs = [padded.at(sample, channel + tap, *position),
              function.empty([size], data.element).at(tap)]
    zeros = function.full(data.shape, data.element, 0)
    squares = function.generic(data.rank + 1, inputs, zeros.at(sample, channel, *position),
                               lambda x, _, so_far: so_far + x * x)
    return function.map(lambda x, s: x / (s * (alpha / size) + bias).math("powf", beta),
                        data, squares)

"""Convolution and pooling over any number of spatial axes.

The input is padded first. The loops are in the order of `linalg.conv_2d_nchw_fchw`: batch, output
channel, output position, input channel, and the window innermost.
"""
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import ImporterError, Unsupported
from ..function import Body, Function
from ..node import Node, operator
from ..tensor import Subscript, Tensor, loops, numpy_type
from .matrix import multiply_add


@dataclass(frozen=True)
class Axis:
    """How the window moves along one spatial axis."""

    extent: int
    taps: int
    stride: int
    dilation: int
    before: int
    after: int
    positions: int

    def subscript(self, position: Subscript, tap: Subscript) -> Subscript:
        return position * self.stride + tap * self.dilation

    @property
    def overhang(self) -> int:
        """How far the last window reaches past the input; `ceil_mode` can exceed `after`."""
        reach = (self.positions - 1) * self.stride + (self.taps - 1) * self.dilation + 1
        return max(self.after, reach - self.before - self.extent)

    def count_taps(self, with_padding: bool) -> list[int]:
        """For each position, the number of taps that an average divides by."""
        low, high = (-self.before, self.extent + self.after) if with_padding else (0, self.extent)
        return [sum(low <= position * self.stride + tap * self.dilation - self.before < high
                    for tap in range(self.taps)) for position in range(self.positions)]


def automatic_pads(mode: str, extent: int, span: int, stride: int) -> tuple[int, int]:
    total = max(0, (math.ceil(extent / stride) - 1) * stride + span - extent)
    less, more = total // 2, total - total // 2
    choices = {"VALID": (0, 0), "SAME_UPPER": (less, more), "SAME_LOWER": (more, less)}
    if mode not in choices:
        raise Unsupported(f"attribute auto_pad={mode}")
    return choices[mode]


def read_axes(node: Node, kernel: Sequence[int]) -> list[Axis]:
    rank = len(kernel)
    strides, dilations = (node.attribute(name, [1] * rank) for name in ("strides", "dilations"))
    pads = node.attribute("pads", [0] * 2 * rank)
    mode = node.attribute("auto_pad", "NOTSET")
    rounding = math.ceil if node.attribute("ceil_mode", 0) and mode == "NOTSET" else math.floor
    if min(*kernel, *strides, *dilations) < 1 or min(pads) < 0:
        raise ImporterError("a window's size, stride, dilation or padding is out of range")

    axes = []
    for extent, taps, stride, dilation, before, after in zip(
            node.input(0).shape[2:], kernel, strides, dilations, pads[:rank], pads[rank:],
            strict=True):
        span = (taps - 1) * dilation + 1
        if mode != "NOTSET":
            before, after = automatic_pads(mode, extent, span, stride)
        positions = rounding((before + extent + after - span) / stride) + 1
        if rounding is math.ceil and (positions - 1) * stride >= before + extent:
            positions -= 1  # No window may start in the padding at the end.
        if positions < 1:
            raise ImporterError("the window is larger than the input")
        axes.append(Axis(extent, taps, stride, dilation, before, after, positions))
    return axes


def pad(function: Function, image: Tensor, axes: Sequence[Axis], value: float) -> Tensor:
    return function.pad(image, [0, 0, *(axis.before for axis in axes)],
                        [0, 0, *(axis.overhang for axis in axes)], value)


@operator("Conv")
def lower_conv(node: Node) -> Tensor:
    function, image, weights, bias = node.function, node.floats(0), node.input(1), node.optional(2)
    batch, channels, *_ = image.shape
    filters, depth, *kernel = weights.shape
    groups = node.attribute("group", 1)
    if channels != groups * depth or filters % groups or kernel != node.attribute("kernel_shape",
                                                                                  kernel):
        raise ImporterError(f"the weights {weights.shape} do not fit the input {image.shape}")
    axes = read_axes(node, kernel)
    positions = [axis.positions for axis in axes]

    image = pad(function, image, axes, 0)
    image = function.reshape(image, (batch, groups, depth, *image.shape[2:]))
    weights = function.reshape(weights, (groups, filters // groups, depth, *kernel))
    shape = (batch, *weights.shape[:2], *positions)
    if bias is None:
        start = function.full(shape, image.element, 0)
    else:
        start = function.expand(function.reshape(bias, (*shape[1:3], *[1] * len(axes))), shape)
    return function.reshape(convolve(function, image, weights, start, axes),
                            (batch, filters, *positions))


def convolve(function: Function, image: Tensor, weights: Tensor, start: Tensor,
             axes: Sequence[Axis]) -> Tensor:
    counters = loops(4 + 2 * len(axes))
    sample, group, feature, *position = counters[:start.rank]
    channel, *tap = counters[start.rank:]
    inputs = [image.at(sample, group, channel, *map(Axis.subscript, axes, position, tap)),
              weights.at(group, feature, channel, *tap)]
    return function.main_nest(len(counters), inputs, start.at(sample, group, feature, *position),
                              multiply_add)


def pool(node: Node, axes: Sequence[Axis], neutral: float, combine: Body) -> Tensor:
    function, image = node.function, node.floats(0)
    counters = loops(image.rank + len(axes))
    sample, channel, *position = counters[:image.rank]
    tap = counters[image.rank:]

    # As in `linalg.pooling_*`, a tensor that is never read gives the window's loops their bounds.
    window = function.empty([axis.taps for axis in axes], image.element)
    padded = pad(function, image, axes, neutral)
    start = function.full([*image.shape[:2], *(axis.positions for axis in axes)], image.element,
                          neutral)
    inputs = [padded.at(sample, channel, *map(Axis.subscript, axes, position, tap)),
              window.at(*tap)]
    return function.main_nest(len(counters), inputs, start.at(sample, channel, *position),
                              lambda x, _, total: combine(total, x))


@operator("MaxPool")
def lower_max_pool(node: Node) -> Tensor:
    node.ignore("storage_order")  # It concerns only the output of indices, which is refused.
    axes = read_axes(node, node.attribute("kernel_shape", [0]))
    return pool(node, axes, -math.inf, lambda total, x: total.maximum(x))


@operator("AveragePool")
def lower_average_pool(node: Node) -> Tensor:
    axes = read_axes(node, node.attribute("kernel_shape", [0]))
    with_padding = bool(node.attribute("count_include_pad", 0))
    sums = pool(node, axes, 0, lambda total, x: total + x)

    grids = np.meshgrid(*(axis.count_taps(with_padding) for axis in axes), indexing="ij")
    counts = np.prod(grids, axis=0).astype(numpy_type(sums.element))
    divisor = Tensor.constant(counts.max() if counts.min() == counts.max() else counts)
    return node.function.map(lambda total, count: total / count, sums, divisor)

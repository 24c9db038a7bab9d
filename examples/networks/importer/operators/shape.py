"""Operators that need no loop: they give constants, or the same elements in another shape."""
import math

import numpy as np

from ..errors import ImporterError, Unsupported
from ..node import Node, from_front, operator
from ..tensor import Tensor


@operator("Constant")
def lower_constant(node: Node) -> Tensor:
    types = {"value": None, "value_float": np.float32, "value_floats": np.float32,
             "value_int": np.int64, "value_ints": np.int64}
    name = min(node.attributes, default="value")
    if name not in types:
        raise Unsupported(f"attribute {name}")
    return Tensor.constant(np.asarray(node.attribute(name, None), types[name]))


@operator("ConstantOfShape")
def lower_constant_of_shape(node: Node) -> Tensor:
    value = node.attribute("value", np.zeros(1, np.float32))
    return Tensor.constant(np.full(node.known(0, "shape").tolist(), value.item(), value.dtype))


@operator("Range")
def lower_range(node: Node) -> Tensor:
    start, limit, delta = (node.known(*given) for given in enumerate(("start", "limit", "delta")))
    if delta == 0:
        raise ImporterError("the delta is zero")
    return Tensor.constant(np.arange(start.item(), limit.item(), delta.item(), start.dtype))


@operator("Shape")
def lower_shape(node: Node) -> Tensor:
    extents = node.input(0).shape[node.attribute("start", 0):node.attribute("end", None)]
    return Tensor.constant(np.array(extents, np.int64))


@operator("Identity")
def lower_identity(node: Node) -> Tensor:
    return node.input(0)


@operator("Dropout")
def lower_dropout(node: Node) -> list[Tensor]:
    """Outside training it keeps everything."""
    if node.optional(2) and node.known(2, "training_mode").any():
        raise Unsupported("training_mode")
    node.insist("is_test", 1)
    node.ignore("ratio", "seed")
    data = node.input(0)
    return [data, Tensor.constant(np.broadcast_to(True, data.shape))]


@operator("Reshape")
def lower_reshape(node: Node) -> Tensor:
    data, shape = node.input(0), node.integers(1, "shape") or []
    if not node.attribute("allowzero", 0):
        shape = [extent or data.shape[axis] for axis, extent in enumerate(shape)]
    if shape.count(-1) == 1 and 0 not in shape:
        shape[shape.index(-1)] = data.size // -math.prod(shape)
    return node.function.reshape(data, shape)


@operator("Flatten")
def lower_flatten(node: Node) -> Tensor:
    data, axis = node.input(0), node.attribute("axis", 1)
    if abs(axis) > data.rank:
        raise ImporterError(f"axis {axis} is outside a tensor of rank {data.rank}")
    return node.function.reshape(data, (math.prod(data.shape[:axis]), math.prod(data.shape[axis:])))


@operator("Squeeze")
def lower_squeeze(node: Node) -> Tensor:
    data = node.input(0)
    axes = [from_front(axis, data.rank) for axis in node.integers(1, "axes") or []]
    return node.function.reshape(data, [extent for axis, extent in enumerate(data.shape)
                                        if (axis not in axes if axes else extent != 1)])


@operator("Unsqueeze")
def lower_unsqueeze(node: Node) -> Tensor:
    data, axes = node.input(0), node.integers(1, "axes") or []
    shape = list(data.shape)
    for axis in sorted(from_front(axis, data.rank + len(axes)) for axis in axes):
        shape.insert(axis, 1)
    return node.function.reshape(data, shape)

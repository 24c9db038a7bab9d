"""Activations, and arithmetic with broadcasting."""
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ..function import Body
from ..node import Node, operator
from ..scalar import Scalar, is_float
from ..tensor import Array, Tensor, numpy_type


def apply(node: Node, body: Body, fold: Callable[..., Any] | None = None,
          element: str = "") -> Tensor:
    """Exporters compute shapes with arithmetic, so `fold` evaluates that on constants."""
    inputs = node.all_inputs()
    element = element or inputs[0].element
    if fold and all(tensor.data is not None for tensor in inputs):
        folded = np.asarray(fold(*(tensor.data for tensor in inputs)))
        return Tensor.constant(folded.astype(numpy_type(element)))
    return node.function.map(body, *inputs, element=element, is_main=True)


def define(name: str, body: Body, fold: Callable[..., Any] | None = None,
           element: str = "") -> None:
    @operator(name)
    def lower(node: Node) -> Tensor:
        # Before opset 7 broadcasting had to be asked for. Without `axis` it was the same.
        node.ignore("broadcast")
        return apply(node, body, fold, element)


def across(combine: Callable[[Scalar, Scalar], Scalar]) -> Body:
    return lambda *operands: functools.reduce(combine, operands)


def divide(dividend: Array, divisor: Array) -> Any:
    """Integers round towards zero."""
    if dividend.dtype.kind == "f":
        return dividend / divisor
    return (dividend - np.fmod(dividend, divisor)) // divisor


def hard_sigmoid(x: Scalar, alpha: float, beta: float) -> Scalar:
    return (x * alpha + beta).minimum(1).maximum(0)


define("Add", lambda a, b: a + b, np.add)
define("Sub", lambda a, b: a - b, np.subtract)
define("Mul", lambda a, b: a * b, np.multiply)
define("Div", lambda a, b: a / b, divide)
define("Neg", lambda x: -x, np.negative)
define("Sum", across(Scalar.__add__))
define("Max", across(Scalar.maximum))
define("Min", across(Scalar.minimum))
define("Equal", Scalar.is_equal, np.equal, "i1")
define("Less", Scalar.is_less, np.less, "i1")
define("Greater", lambda a, b: b.is_less(a), np.greater, "i1")
define("Not", lambda x: x.is_equal(0), np.logical_not)
define("Abs", lambda x: x.math("absf") if is_float(x.element) else x.maximum(-x))
define("Reciprocal", lambda x: x.like(1) / x)
define("Sqrt", lambda x: x.math("sqrt"))
define("Exp", lambda x: x.math("exp"))
define("Log", lambda x: x.math("log"))
define("Erf", lambda x: x.math("erf"))
define("Tanh", lambda x: x.math("tanh"))
define("Sigmoid", Scalar.sigmoid)
define("Relu", lambda x: x.maximum(0))
define("HardSwish", lambda x: x * hard_sigmoid(x, 1 / 6, 0.5))
define("Pow", lambda base, exponent: base.math("powf", exponent.convert(base.element)))


@operator("HardSigmoid")
def lower_hard_sigmoid(node: Node) -> Tensor:
    alpha, beta = node.attribute("alpha", 0.2), node.attribute("beta", 0.5)
    return apply(node, lambda x: hard_sigmoid(x, alpha, beta))


@operator("LeakyRelu")
def lower_leaky_relu(node: Node) -> Tensor:
    alpha = node.attribute("alpha", 0.01)
    return apply(node, lambda x: x.is_less(0).choose(x * alpha, x))


@operator("Clip")
def lower_clip(node: Node) -> Tensor:
    data = node.input(0)
    bounds = {}
    for position, name, limit in ((1, "min", Scalar.maximum), (2, "max", Scalar.minimum)):
        if name in node.attributes:
            value = np.array(node.attribute(name, 0.0), numpy_type(data.element))
            bounds[limit] = Tensor.constant(value)
        elif node.optional(position):
            bounds[limit] = node.input(position)

    def clip(x: Scalar, *values: Scalar) -> Scalar:
        for limit, value in zip(bounds, values):
            x = limit(x, value)
        return x

    return node.function.map(clip, data, *bounds.values(), is_main=True)


@operator("Where")
def lower_where(node: Node) -> Tensor:
    return apply(node, Scalar.choose, np.where, node.input(1).element)


@operator("Cast")
def lower_cast(node: Node) -> Tensor:
    element = node.attribute("to", "")
    return apply(node, lambda x: x.convert(element), np.asarray, element)

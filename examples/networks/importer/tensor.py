"""Tensors of static shape, and the affine subscripts with which loop nests reach into them."""
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import Unsupported

Array = NDArray[Any]
Shape = tuple[int, ...]

#: MLIR's name for each element type, by NumPy's.
ELEMENTS = {"float32": "f32", "float64": "f64", "bool": "i1",
            "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64"}


def element_named(numpy_name: str) -> str:
    if numpy_name not in ELEMENTS:
        raise Unsupported(f"type {numpy_name}")
    return ELEMENTS[numpy_name]


def numpy_type(element: str) -> "np.dtype[Any]":
    return np.dtype(next(name for name in ELEMENTS if ELEMENTS[name] == element))


@dataclass(frozen=True, eq=False)
class Tensor:
    """Either an SSA value with a `name`, or `data` that is known while compiling."""

    shape: Shape
    element: str
    name: str = ""
    data: Array | None = None

    @staticmethod
    def constant(data: Any) -> "Tensor":
        array = np.asarray(data)
        return Tensor(array.shape, element_named(array.dtype.name), data=array)

    @staticmethod
    def zeros(shape: Shape, element: str) -> "Tensor":
        return Tensor.constant(np.zeros(shape, numpy_type(element)))

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def size_bytes(self) -> int:
        return self.size * numpy_type(self.element).itemsize

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{extent}x' for extent in self.shape)}{self.element}>"

    def at(self, *subscripts: "Subscript") -> "Access":
        return Access(self, subscripts)

    def broadcast(self, loops: Sequence["Subscript"]) -> "Access":
        """Follows the last of the loops, as in NumPy; an axis of one element stays put."""
        followed = zip(self.shape, loops[len(loops) - self.rank:], strict=True)
        return self.at(*(Subscript() if extent == 1 else loop for extent, loop in followed))


@dataclass(frozen=True)
class Subscript:
    """A constant plus multiples of loop counters, given as (depth, factor)."""

    terms: tuple[tuple[int, int], ...] = ()
    offset: int = 0

    def __add__(self, other: "Subscript | int") -> "Subscript":
        if isinstance(other, int):
            return Subscript(self.terms, self.offset + other)
        return Subscript(self.terms + other.terms, self.offset + other.offset)

    def __mul__(self, scale: int) -> "Subscript":
        terms = tuple((depth, factor * scale) for depth, factor in self.terms)
        return Subscript(terms, self.offset * scale)

    def __str__(self) -> str:
        return " + ".join([*(f"d{depth} * {factor}" for depth, factor in self.terms),
                           str(self.offset)])

    def evaluate(self, counters: Sequence[Any]) -> Any:
        return self.offset + sum(counters[depth] * factor for depth, factor in self.terms)


@dataclass(frozen=True)
class Access:
    tensor: Tensor
    subscripts: tuple[Subscript, ...]


def loops(count: int) -> list[Subscript]:
    """The counters of a loop nest, outermost first."""
    return [Subscript(((depth, 1),)) for depth in range(count)]

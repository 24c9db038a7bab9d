"""Arithmetic on one element. Python's operators write the `arith` and `math` operations.

Nothing here carries a fast-math flag, so every compiler must compute the same bits.
"""
import itertools
import struct
from dataclasses import dataclass
from typing import Union

from .errors import ImporterError, Unsupported

Operand = Union["Scalar", float]


class Code:
    """Lines of MLIR, and the names of their results."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._numbers = itertools.count()

    def new_name(self) -> str:
        return f"%v{next(self._numbers)}"

    def emit(self, operation: str) -> str:
        name = self.new_name()
        self.lines.append(f"{name} = {operation}")
        return name

    def scalar(self, operation: str, element: str) -> "Scalar":
        return Scalar(self, self.emit(operation), element)

    def constant(self, value: float, element: str) -> "Scalar":
        if is_float(element):
            # Bit patterns are exact, and the only spelling of infinity.
            text = "0x" + struct.pack(">f" if element == "f32" else ">d", value).hex()
        else:
            text = str(int(value))
        return self.scalar(f"arith.constant {text} : {element}", element)


def is_float(element: str) -> bool:
    return element.startswith("f")


@dataclass(frozen=True)
class Scalar:
    code: Code
    name: str
    element: str

    def __add__(self, other: Operand) -> "Scalar":
        return self._combine("addf", "addi", other)

    def __sub__(self, other: Operand) -> "Scalar":
        return self._combine("subf", "subi", other)

    def __mul__(self, other: Operand) -> "Scalar":
        return self._combine("mulf", "muli", other)

    def __truediv__(self, other: Operand) -> "Scalar":
        return self._combine("divf", "divsi", other)

    def __neg__(self) -> "Scalar":
        if is_float(self.element):
            return self.code.scalar(f"arith.negf {self.name} : {self.element}", self.element)
        return self.like(0) - self

    def maximum(self, other: Operand) -> "Scalar":
        return self._combine("maxnumf", "maxsi", other)

    def minimum(self, other: Operand) -> "Scalar":
        return self._combine("minnumf", "minsi", other)

    def is_less(self, other: Operand) -> "Scalar":
        return self._combine("cmpf olt,", "cmpi slt,", other, "i1")

    def is_equal(self, other: Operand) -> "Scalar":
        return self._combine("cmpf oeq,", "cmpi eq,", other, "i1")

    def choose(self, if_true: "Scalar", if_false: Operand) -> "Scalar":
        names = f"{self.name}, {if_true.name}, {if_true.like(if_false).name}"
        return self.code.scalar(f"arith.select {names} : {if_true.element}", if_true.element)

    def math(self, function: str, *others: Operand) -> "Scalar":
        if not is_float(self.element):
            raise Unsupported(f"type {self.element}")
        names = ", ".join(self.like(operand).name for operand in (self, *others))
        return self.code.scalar(f"math.{function} {names} : {self.element}", self.element)

    def sigmoid(self) -> "Scalar":
        return self.like(1) / ((-self).math("exp") + 1)

    def convert(self, element: str) -> "Scalar":
        if element == self.element:
            return self
        if element == "i1":
            return self._combine("cmpf une,", "cmpi ne,", 0, "i1")
        operation = _conversion(self.element, element)
        return self.code.scalar(f"arith.{operation} {self.name} : {self.element} to {element}",
                                element)

    def like(self, other: Operand) -> "Scalar":
        """The operand as a scalar of this one's type."""
        if not isinstance(other, Scalar):
            return self.code.constant(other, self.element)
        if other.element != self.element:
            raise ImporterError(f"the types {self.element} and {other.element} differ")
        return other

    def _combine(self, on_floats: str, on_integers: str, other: Operand,
                 result: str = "") -> "Scalar":
        operation = on_floats if is_float(self.element) else on_integers
        text = f"arith.{operation} {self.name}, {self.like(other).name} : {self.element}"
        return self.code.scalar(text, result or self.element)


def _conversion(source: str, target: str) -> str:
    if target == "index":
        return "index_cast"
    if source == "i1":
        return "uitofp" if is_float(target) else "extui"
    if is_float(source) != is_float(target):
        return "fptosi" if is_float(source) else "sitofp"

    widens = int(target[1:]) > int(source[1:])
    if is_float(source):
        return "extf" if widens else "truncf"
    return "extsi" if widens else "trunci"

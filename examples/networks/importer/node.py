"""What an operator's lowering sees of an ONNX node, and the table of those lowerings."""
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from .errors import ImporterError, Unsupported
from .function import Function
from .scalar import is_float
from .tensor import Array, Tensor

Value = TypeVar("Value")


@dataclass
class Node:
    """Reading an attribute removes it, so any that a lowering does not know is left to refuse."""

    function: Function
    opset: int
    inputs: Sequence[Tensor | None]
    attributes: dict[str, Any]
    output_count: int

    def input(self, position: int) -> Tensor:
        tensor = self.optional(position)
        if tensor is None:
            raise ImporterError(f"input {position} is missing")
        return tensor

    def optional(self, position: int) -> Tensor | None:
        return self.inputs[position] if position < len(self.inputs) else None

    def all_inputs(self) -> list[Tensor]:
        return [self.input(position) for position in range(len(self.inputs))]

    def floats(self, position: int) -> Tensor:
        tensor = self.input(position)
        if not is_float(tensor.element):
            raise Unsupported(f"type {tensor.element}")
        return tensor

    def known(self, position: int, name: str) -> Array:
        """An input that decides a shape or the code, and so must be a constant."""
        data = self.input(position).data
        if data is None:
            raise Unsupported(f"a dynamic '{name}'")
        return data

    def integers(self, position: int, name: str) -> list[int] | None:
        """A list that early opsets give as an attribute, and later ones as an input."""
        if self.optional(position) is None:
            return self.attribute(name, None)
        return [int(value) for value in self.known(position, name).flat]

    def attribute(self, name: str, default: Value) -> Value:
        value: Value = self.attributes.pop(name, default)
        return value

    def insist(self, name: str, *supported: object) -> None:
        """Refuses the attribute unless it is absent or has one of these values."""
        value = self.attribute(name, supported[0])
        if value not in supported:
            raise Unsupported(f"attribute {name}={value}")

    def ignore(self, *names: str) -> None:
        for name in names:
            self.attributes.pop(name, None)


def from_front(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise ImporterError(f"axis {axis} is outside a tensor of rank {rank}")
    return axis % rank


Lowering = Callable[[Node], Tensor | Sequence[Tensor]]
LOWERINGS: dict[str, Lowering] = {}


def operator(name: str) -> Callable[[Lowering], Lowering]:
    def register(lowering: Lowering) -> Lowering:
        LOWERINGS[name] = lowering
        return lowering
    return register

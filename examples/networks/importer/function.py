"""Builds one MLIR function out of `linalg.generic` and the `tensor` dialect."""
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from .errors import ImporterError, Unsupported
from .scalar import Code, Scalar
from .tensor import Access, Array, Shape, Tensor, loops

#: Takes one scalar for each input, and last the output's present value. Returns a scalar.
Body = Callable[..., Any]


def listed(items: Iterable[object]) -> str:
    return ", ".join(str(item) for item in items)


class Function:
    def __init__(self, name: str) -> None:
        self.name = name
        self.code = Code()
        self.inputs: list[Tensor] = []
        self.outputs: list[Tensor] = []
        #: By symbol. The module only declares them, so that they never pass through text.
        self.weights: dict[str, Array] = {}
        self.declarations: list[str] = []

    def add_input(self, shape: Shape, element: str) -> Tensor:
        self.inputs.append(Tensor(shape, element, self.code.new_name()))
        return self.inputs[-1]

    def add_output(self, tensor: Tensor) -> None:
        self.outputs.append(Tensor(tensor.shape, tensor.element, self.value(tensor)))

    def text(self) -> str:
        parameters = listed(f"{tensor.name}: {tensor.type} {{bufferization.writable = false}}"
                            for tensor in self.inputs)
        types = listed(tensor.type for tensor in self.outputs)
        return "\n".join([
            *self.declarations,
            f"func.func @{self.name}({parameters}) -> ({types})",
            '    attributes {llvm.emit_c_interface, passthrough = ["noinline"]} {',
            *self.code.lines,
            f"return {listed(tensor.name for tensor in self.outputs)} : {types}",
            "}\n"])

    def value(self, tensor: Tensor) -> str:
        """The tensor's SSA name. A constant becomes a weight."""
        if tensor.size == 0:
            raise Unsupported("an empty tensor")
        if tensor.data is None:
            return tensor.name

        symbol = f"{self.name}_weight{len(self.weights)}"
        memref = tensor.type.replace("tensor", "memref")
        self.weights[symbol] = tensor.data
        self.declarations.append(f"memref.global constant @{symbol} : {memref}")
        buffer = self.code.emit(f"memref.get_global @{symbol} : {memref}")
        return self.code.emit(
            f"bufferization.to_tensor {buffer} restrict : {memref} to {tensor.type}")

    def define(self, shape: Sequence[int], element: str, operation: str) -> Tensor:
        """Emits an operation whose text ends in the type of its result."""
        result = Tensor(tuple(shape), element)
        return Tensor(result.shape, element, self.code.emit(f"{operation} {result.type}"))

    def empty(self, shape: Sequence[int], element: str) -> Tensor:
        return self.define(shape, element, "tensor.empty() :")

    def full(self, shape: Sequence[int], element: str, value: float) -> Tensor:
        return self.compute(shape, element, [], lambda: self.code.constant(value, element))

    def generic(self, depth: int, inputs: Sequence[Access], output: Access, body: Body) -> Tensor:
        """A nest of `depth` loops. Those that the output does not follow are reductions."""
        operands = [access for access in inputs if not _is_literal(access.tensor)]
        values = listed(self.value(access.tensor) for access in operands)
        types = listed(access.tensor.type for access in operands)
        result = output.tensor
        name = self.code.emit(" ".join([
            f"linalg.generic {_describe_nest(depth, operands, output)}",
            f"ins({values} : {types})" if operands else "",
            f"outs({self.value(result)} : {result.type}) {{"]))

        self._emit_body([access.tensor for access in inputs], result.element, body)
        self.code.lines.append(f"}} -> {result.type}")
        return Tensor(result.shape, result.element, name)

    def main_nest(self, depth: int, inputs: Sequence[Access], output: Access, body: Body) -> Tensor:
        """The `generic` that does most of an operator's work."""
        return self.generic(depth, inputs, output, body)

    def compute(self, shape: Sequence[int], element: str, inputs: Sequence[Access],
                body: Body) -> Tensor:
        """A new tensor, with one loop for each axis. The body takes only the inputs."""
        output = self.empty(shape, element).at(*loops(len(shape)))
        return self.generic(len(shape), inputs, output, lambda *scalars: body(*scalars[:-1]))

    def map(self, body: Body, *tensors: Tensor, element: str = "", is_main: bool = False) -> Tensor:
        """Applies the body to each element, with broadcasting."""
        shape = np.broadcast_shapes(*(tensor.shape for tensor in tensors))
        counters = loops(len(shape))
        output = self.empty(shape, element or tensors[0].element).at(*counters)
        nest = self.main_nest if is_main else self.generic
        return nest(len(shape), [tensor.broadcast(counters) for tensor in tensors], output,
                    lambda *scalars: body(*scalars[:-1]))

    def reduce(self, tensor: Tensor, axes: Sequence[int], start: float, body: Body) -> Tensor:
        """Leaves the axes with one element each. The body takes an element and the total."""
        shape = [1 if axis in axes else extent for axis, extent in enumerate(tensor.shape)]
        counters = loops(tensor.rank)
        totals = self.full(shape, tensor.element, start)
        return self.generic(tensor.rank, [tensor.at(*counters)], totals.broadcast(counters), body)

    def rearrange(self, shape: Sequence[int], source: Access) -> Tensor:
        """Copies elements to a new tensor, with one loop for each of its axes."""
        tensor, subscripts = source.tensor, source.subscripts
        if tensor.data is not None:
            counters = list(np.indices(shape, sparse=True))
            places = tuple(subscript.evaluate(counters) for subscript in subscripts)
            return Tensor.constant(np.broadcast_to(tensor.data[places], shape))

        # `linalg` wants an axis that one counter subscripts to be exactly as long as its loop.
        trips = dict(zip(loops(len(shape)), shape))
        used = tuple(trips.get(each, extent) for each, extent in zip(subscripts, tensor.shape))
        if used != tensor.shape:
            tensor = self.extract(tensor, [0] * tensor.rank, used)
        return self.compute(shape, tensor.element, [tensor.at(*subscripts)], lambda each: each)

    def expand(self, tensor: Tensor, shape: Sequence[int]) -> Tensor:
        """Broadcasts into a new buffer, which a reduction may then add to."""
        if np.broadcast_shapes(tensor.shape, tuple(shape)) != tuple(shape):
            raise ImporterError(f"the shape {tensor.shape} does not broadcast to {tuple(shape)}")
        return self.compute(shape, tensor.element, [tensor.broadcast(loops(len(shape)))],
                            lambda element: element)

    def reshape(self, tensor: Tensor, shape: Sequence[int]) -> Tensor:
        if tensor.size != Tensor(tuple(shape), tensor.element).size or min(shape, default=0) < 0:
            raise ImporterError(f"the shape {tensor.shape} cannot become {tuple(shape)}")
        if tensor.data is not None:
            return Tensor.constant(tensor.data.reshape(shape))
        if tensor.shape == tuple(shape):
            return tensor
        return self._regroup(self._regroup(tensor, (tensor.size,)), tuple(shape))

    def insert(self, part: Tensor, whole: Tensor, offsets: Sequence[int | str]) -> Tensor:
        """Copies with loops of its own: a strided `memref.copy` would need MLIR's runtime."""
        counters = loops(part.rank)
        place = self.extract(whole, offsets, part.shape).at(*counters)
        copy = self.generic(part.rank, [part.at(*counters)], place, lambda element, _: element)
        return self.put_back(copy, whole, offsets)

    def put_back(self, part: Tensor, whole: Tensor, offsets: Sequence[int | str]) -> Tensor:
        """For a part that was extracted from the same place, and so is updated in place."""
        return self.define(whole.shape, whole.element,
                           f"tensor.insert_slice {part.name} into {whole.name}"
                           f"{_window(offsets, part.shape)} : {part.type} into")

    def extract(self, whole: Tensor, offsets: Sequence[int | str], shape: Sequence[int]) -> Tensor:
        return self.define(shape, whole.element, f"tensor.extract_slice {self.value(whole)}"
                                                 f"{_window(offsets, shape)} : {whole.type} to")

    def pad(self, tensor: Tensor, before: Sequence[int], after: Sequence[int],
            value: float) -> Tensor:
        shape = tuple(sum(parts) for parts in zip(before, tensor.shape, after, strict=True))
        if shape == tensor.shape:
            return tensor
        return self.insert(tensor, self.full(shape, tensor.element, value), before)

    def index(self, formula: str, operand: str) -> str:
        """Evaluates an affine formula of `d0`."""
        return self.code.emit(f"affine.apply affine_map<(d0) -> ({formula})>({operand})")

    def repeat(self, count: str, state: Sequence[Tensor],
               step: Callable[..., Sequence[Tensor]]) -> list[Tensor]:
        """An `scf.for`. The step takes the counter's name and the state, and returns the state."""
        zero, one = (self.code.constant(bound, "index").name for bound in (0, 1))
        counter = self.code.new_name()
        carried, results = ([Tensor(each.shape, each.element, self.code.new_name())
                             for each in state] for _ in range(2))
        starts = listed(f"{inner.name} = {self.value(outer)}"
                        for inner, outer in zip(carried, state))
        types = listed(tensor.type for tensor in state)

        self.code.lines.append(f"{listed(result.name for result in results)} = scf.for {counter} = "
                               f"{zero} to {count} step {one} iter_args({starts}) -> ({types}) {{")
        updated = step(counter, *carried)
        self.code.lines += [f"scf.yield {listed(each.name for each in updated)} : {types}", "}"]
        return results

    def _emit_body(self, inputs: Sequence[Tensor], element: str, body: Body) -> None:
        arguments = [Scalar(self.code, self.code.new_name(), tensor.element)
                     for tensor in inputs if not _is_literal(tensor)]
        present = Scalar(self.code, self.code.new_name(), element)
        typed = listed(f"{scalar.name}: {scalar.element}" for scalar in (*arguments, present))
        self.code.lines.append(f"^body({typed}):")

        scalars = [self.code.constant(np.asarray(tensor.data).item(), tensor.element)
                   if _is_literal(tensor) else arguments.pop(0) for tensor in inputs]
        result = present.like(body(*scalars, present))
        self.code.lines.append(f"linalg.yield {result.name} : {element}")

    def _regroup(self, tensor: Tensor, shape: Shape) -> Tensor:
        """Reshapes from or to one axis."""
        if tensor.rank == len(shape):
            return tensor
        ranks = sorted((tensor.rank, len(shape)))
        groups = [list(range(ranks[1]))] * ranks[0]
        if len(shape) < tensor.rank:
            operation = f"tensor.collapse_shape {tensor.name} {groups}"
        else:
            operation = f"tensor.expand_shape {tensor.name} {groups} output_shape {list(shape)}"
        return self.define(shape, tensor.element, f"{operation} : {tensor.type} into")


def _is_literal(tensor: Tensor) -> bool:
    """A constant scalar, such as a bound of Clip, goes into the code and not among the weights."""
    return tensor.data is not None and tensor.rank == 0


def _describe_nest(depth: int, inputs: Sequence[Access], output: Access) -> str:
    counters = listed(f"d{loop}" for loop in range(depth))
    maps = listed(f"affine_map<({counters}) -> ({listed(access.subscripts)})>"
                  for access in (*inputs, output))
    kinds = listed('"parallel"' if loop in output.subscripts else '"reduction"'
                   for loop in loops(depth))
    return f"{{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"


def _window(offsets: Sequence[int | str], shape: Sequence[int]) -> str:
    return f"[{listed(offsets)}] [{listed(shape)}] [{listed(1 for _ in shape)}]"

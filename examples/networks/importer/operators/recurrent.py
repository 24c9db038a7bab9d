"""The gated recurrent unit: the input's products for all times at once, then a loop over time."""
from dataclasses import dataclass

from ..errors import Unsupported
from ..function import Function
from ..node import Node, operator
from ..tensor import Subscript, Tensor, loops
from .matrix import multiply_add
from .movement import concatenate, transpose

UPDATE, RESET, CANDIDATE = range(3)


@dataclass(frozen=True)
class Cell:
    """One direction's recurrent weights. Their first axis is the gate."""

    function: Function
    weights: Tensor
    bias: Tensor
    linear_before_reset: bool

    def recur(self, state: Tensor, first: int, count: int) -> Tensor:
        """`state` x `weights` + `bias` for some gates, as [gate, sample, unit]."""
        gate, sample, unit, term = loops(4)
        units = state.shape[1]
        weights = self.function.extract(self.weights, [first, 0, 0], (count, units, units))
        bias = self.function.extract(self.bias, [first, 0], (count, units))
        start = self.function.rearrange((count, *state.shape), bias.at(gate, unit))
        inputs = [state.at(sample, term), weights.at(gate, unit, term)]
        return self.function.main_nest(4, inputs, start.at(gate, sample, unit), multiply_add)

    def step(self, given: Tensor, state: Tensor) -> Tensor:
        """The next state. `given` is the input's part of the gates, as [1, gate, sample, unit]."""
        function, here, zero = self.function, loops(2), Subscript()
        recurred = self.recur(state, UPDATE, 3 if self.linear_before_reset else 2)
        update, reset = (
            function.compute(state.shape, state.element,
                             [given.at(zero, zero + gate, *here), recurred.at(zero + gate, *here)],
                             lambda x, h: (x + h).sigmoid()) for gate in (UPDATE, RESET))

        if self.linear_before_reset:
            memory = function.compute(state.shape, state.element,
                                      [reset.at(*here), recurred.at(zero + CANDIDATE, *here)],
                                      lambda r, h: r * h).at(*here)
        else:
            remembered = function.map(lambda r, h: r * h, reset, state)
            memory = self.recur(remembered, CANDIDATE, 1).at(zero, *here)

        inputs = [given.at(zero, zero + CANDIDATE, *here), memory, update.at(*here)]
        return function.generic(2, inputs, state.at(*here), lambda x, m, z, h:
                                (z.like(1) - z) * (x + m).math("tanh") + z * h)


def direction_of(function: Function, tensor: Tensor, direction: int, *shape: int) -> Tensor:
    rest = tensor.shape[1:]
    part = function.rearrange(rest, tensor.at(Subscript(offset=direction), *loops(len(rest))))
    return function.reshape(part, shape)


def project(function: Function, sequence: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
    """`sequence` x `weights` + `bias`, as [time, gate, sample, unit]."""
    time, gate, sample, unit, term = loops(5)
    shape = (sequence.shape[0], 3, sequence.shape[1], weights.shape[1])
    start = function.compute(shape, sequence.element, [bias.at(gate, unit)], lambda x: x)
    inputs = [sequence.at(time, sample, term), weights.at(gate, unit, term)]
    return function.generic(5, inputs, start.at(time, gate, sample, unit), multiply_add)


def scan(cell: Cell, given: Tensor, initial: Tensor, is_reverse: bool) -> list[Tensor]:
    """All states as [time, 1, sample, unit], and the last as [1, sample, unit]."""
    function, length = cell.function, given.shape[0]

    def step(counter: str, history: Tensor, state: Tensor) -> list[Tensor]:
        time = function.index(f"{length - 1} - d0", counter) if is_reverse else counter
        state = cell.step(function.extract(given, [time, 0, 0, 0], (1, *given.shape[1:])), state)
        latest = function.reshape(state, (1, 1, *state.shape))
        return [function.insert(latest, history, [time, 0, 0, 0]), state]

    history = function.empty((length, 1, *initial.shape), initial.element)
    history, last = function.repeat(function.code.constant(length, "index").name,
                                    [history, function.expand(initial, initial.shape)], step)
    return [history, function.reshape(last, (1, *last.shape))]


def read_directions(node: Node) -> list[bool]:
    """Whether each direction is the reverse one."""
    choices = {"forward": [False], "reverse": [True], "bidirectional": [False, True]}
    name = node.attribute("direction", "forward")
    if name not in choices:
        raise Unsupported(f"attribute direction={name}")
    node.insist("activations", ["Sigmoid", "Tanh"] * len(choices[name]))
    return choices[name]


@operator("GRU")
def lower_gru(node: Node) -> list[Tensor]:
    function, sequence, units = node.function, node.floats(0), node.input(2).shape[-1]
    directions = read_directions(node)
    is_batch_first = node.attribute("layout", 0)
    linear_before_reset = bool(node.attribute("linear_before_reset", 0))
    node.insist("hidden_size", units)
    if node.optional(4):
        raise Unsupported("the input sequence_lens")

    initial = node.optional(5)
    if is_batch_first:
        sequence = transpose(function, sequence, (1, 0, 2))
        initial = initial and transpose(function, initial, (1, 0, 2))
    _, batch, width = sequence.shape
    initial = initial or Tensor.zeros((len(directions), batch, units), sequence.element)
    biases = node.optional(3) or Tensor.zeros((len(directions), 6 * units), sequence.element)
    biases = function.reshape(biases, (2 * len(directions), 3 * units))

    results = []
    for number, is_reverse in enumerate(directions):
        given = project(function, sequence,
                        direction_of(function, node.input(1), number, 3, units, width),
                        direction_of(function, biases, 2 * number, 3, units))
        cell = Cell(function, direction_of(function, node.input(2), number, 3, units, units),
                    direction_of(function, biases, 2 * number + 1, 3, units), linear_before_reset)
        results.append(scan(cell, given, direction_of(function, initial, number, batch, units),
                            is_reverse))

    history = concatenate(function, [history for history, _ in results], 1)
    last = concatenate(function, [last for _, last in results], 0)
    if is_batch_first:
        return [transpose(function, history, (2, 0, 1, 3)), transpose(function, last, (1, 0, 2))]
    return [history, last]

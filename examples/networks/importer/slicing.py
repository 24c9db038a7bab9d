"""Runs only some slices of a layer's main loop nest, so that a large layer can be simulated.

A slice narrows the nest's outer loops. The tensors keep their real shapes, and so every stride and
every inner trip count is that of the whole layer. Successive slices are neighbours along one
loop, and run the same machine code.
"""
from collections.abc import Sequence

from .errors import ImporterError
from .function import Body, Function
from .tensor import Access, Subscript, Tensor, loops

HOOKS = ["func.func private @count_slices(index) -> index",
         "func.func private @begin_slice(index)",
         "func.func private @end_slice(index)"]


class SlicedFunction(Function):
    """For a model of one node.

    `trips` holds the trip counts of a slice's outer loops, and `moving` the depth of the loop along
    which slices follow one another.
    """

    def __init__(self, name: str, trips: Sequence[int], moving: int) -> None:
        super().__init__(name)
        self.trips = trips
        self.moving = moving
        self.declarations += HOOKS

    def empty(self, shape: Sequence[int], element: str) -> Tensor:
        """Holds zeros, so that what no slice writes is the same in every run."""
        output = super().empty(shape, element).at(*loops(len(shape)))
        return self.generic(len(shape), [], output, lambda present: present.like(0))

    def main_nest(self, depth: int, inputs: Sequence[Access], output: Access, body: Body) -> Tensor:
        extents = [_extent(loop, [output, *inputs]) for loop in loops(depth)]
        trips, moving = [*self.trips, *extents[len(self.trips):]], self.moving
        if 2 * trips[moving] > extents[moving] or any(map(int.__gt__, trips, extents)):
            raise ImporterError(f"the loops {extents} do not hold two slices of {trips}")

        def run_slice(number: str, whole: Tensor) -> list[Tensor]:
            self.code.lines.append(f"func.call @begin_slice({number}) : (index) -> ()")
            start = self.index(f"d0 * {trips[moving]}", number)
            parts = [self._narrow(access, trips, self._offsets(access, start))
                     for access in inputs]
            offsets = self._offsets(output, start)
            target = self._narrow(whole.at(*output.subscripts), trips, offsets)
            whole = self.put_back(self.generic(depth, parts, target, body), whole, offsets)
            self.code.lines.append(f"func.call @end_slice({number}) : (index) -> ()")
            return [whole]

        available = self.code.constant(extents[moving] // trips[moving], "index")
        count = self.code.emit(f"func.call @count_slices({available.name}) : (index) -> index")
        return self.repeat(count, [output.tensor], run_slice)[0]

    def _narrow(self, access: Access, trips: Sequence[int], offsets: Sequence[str]) -> Access:
        if access.tensor.rank == 0:
            return access
        last = [trip - 1 for trip in trips]
        shape = [subscript.evaluate(last) + 1 for subscript in access.subscripts]
        return self.extract(access.tensor, offsets, shape).at(*access.subscripts)

    def _offsets(self, access: Access, start: str) -> list[str]:
        factors = [dict(subscript.terms).get(self.moving, 0) for subscript in access.subscripts]
        return [self.index(f"d0 * {factor}", start) if factor else "0" for factor in factors]


def _extent(loop: Subscript, accesses: Sequence[Access]) -> int:
    """As in `linalg`, a loop is as long as an axis that it alone subscripts."""
    return next(access.tensor.shape[access.subscripts.index(loop)]
                for access in accesses if loop in access.subscripts)

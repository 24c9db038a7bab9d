"""Matrix products, in `linalg.matmul`'s loop order: rows, columns, and the sum innermost."""
import numpy as np

from ..errors import ImporterError
from ..node import Node, operator
from ..scalar import Scalar
from ..tensor import Tensor, loops


def multiply_add(left: Scalar, right: Scalar, total: Scalar) -> Scalar:
    return total + left * right


def check_depths(left: int, right: int) -> None:
    if left != right:
        raise ImporterError(f"the inner dimensions {left} and {right} differ")


@operator("MatMul")
def lower_matmul(node: Node) -> Tensor:
    function, left, right = node.function, node.input(0), node.input(1)
    # A vector takes part as a matrix, whose added axis the result then lacks.
    kept = left.shape[-2:-1] + (right.shape[-1:] if right.rank > 1 else ())
    if left.rank == 1:
        left = function.reshape(left, (1, left.size))
    if right.rank == 1:
        right = function.reshape(right, (right.size, 1))
    check_depths(left.shape[-1], right.shape[-2])

    batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
    *outer, row, column, term = loops(len(batch) + 3)
    inputs = [tensor.at(*tensor.broadcast([*outer, *inner]).subscripts[:-2], *inner)
              for tensor, inner in ((left, (row, term)), (right, (term, column)))]
    zeros = function.full((*batch, left.shape[-2], right.shape[-1]), left.element, 0)
    product = function.main_nest(len(batch) + 3, inputs, zeros.at(*outer, row, column),
                                 multiply_add)
    return function.reshape(product, batch + kept)


@operator("Gemm")
def lower_gemm(node: Node) -> Tensor:
    function, left, right, bias = node.function, node.floats(0), node.input(1), node.optional(2)
    alpha, beta = node.attribute("alpha", 1.0), node.attribute("beta", 1.0)
    left_order, right_order = (-1 if node.attribute(name, 0) else 1
                               for name in ("transA", "transB"))
    node.ignore("broadcast")
    rows, depth = left.shape[::left_order]
    right_depth, columns = right.shape[::right_order]
    check_depths(depth, right_depth)

    row, column, term = loops(3)
    inputs = [left.at(*(row, term)[::left_order]), right.at(*(term, column)[::right_order])]
    zeros = function.full((rows, columns), left.element, 0)
    product = function.main_nest(3, inputs, zeros.at(row, column), multiply_add)
    if bias is None:
        return product if alpha == 1 else function.map(lambda x: x * alpha, product)
    return function.map(lambda x, offset: x * alpha + offset * beta, product, bias)

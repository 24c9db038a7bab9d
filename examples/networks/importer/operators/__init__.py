"""The lowering of each ONNX operator. Importing a family enters its operators in the table."""
from ..node import LOWERINGS
from . import elementwise, matrix, movement, normalization, recurrent, shape, window

__all__ = ["LOWERINGS", "elementwise", "matrix", "movement", "normalization", "recurrent", "shape",
           "window"]

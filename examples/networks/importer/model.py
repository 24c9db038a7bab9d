"""Reads an ONNX model and lowers its graph, node by node. No other module knows ONNX's format."""
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx  # type: ignore[import]
from google.protobuf.message import DecodeError  # type: ignore[import]
from onnx import numpy_helper

from .errors import ImporterError, Unsupported
from .function import Function
from .node import Node
from .operators import LOWERINGS
from .tensor import Array, Shape, Tensor, element_named

Model = Any
NEWEST_OPSET = 17
STANDARD_DOMAINS = ("", "ai.onnx")


def load(path: Path) -> Model:
    try:
        model = onnx.load(str(path))
        onnx.checker.check_model(model)
    except (DecodeError, UnicodeDecodeError, onnx.checker.ValidationError) as error:
        reason = str(error).strip().splitlines()[0]
        raise ImporterError(f"{path} is not a valid ONNX model: {reason}") from None
    return model


def single_node(operator: str, inputs: Sequence[Shape | Array | None], **attributes: Any) -> Model:
    """A model of one operator. A shape stands for an input of floats, an array for a weight."""
    names = ["" if given is None else f"input{number}" for number, given in enumerate(inputs)]
    graph = onnx.GraphProto(node=[onnx.helper.make_node(operator, names, ["output"], **attributes)])
    graph.output.add(name="output")
    for name, given in zip(names, inputs):
        if isinstance(given, tuple):
            graph.input.append(
                onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, given))
        elif given is not None:
            graph.initializer.append(numpy_helper.from_array(given, name))
    return onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", NEWEST_OPSET)])


def layer_name(node: Any) -> str:
    return str(node.name or node.output[0])


def lower(model: Model, function: Function, sizes: Mapping[str, int] = {}) -> Function:
    """Fills the function with the whole graph. `sizes` fixes symbolic dimensions."""
    tensors = _lower_nodes(model, model.graph.node, function, sizes)
    for output in model.graph.output:
        with _blame(f"output '{output.name}'"):
            function.add_output(tensors[output.name])
    return function


def lower_layer(model: Model, layer: str, function: Function,
                sizes: Mapping[str, int] = {}) -> Function:
    """Fills the function with one node, whose inputs that are not constant become parameters."""
    names = [layer_name(node) for node in model.graph.node]
    if layer not in names:
        raise ImporterError(f"the model has no layer '{layer}'")
    *earlier, node = model.graph.node[:names.index(layer) + 1]

    # The earlier nodes are lowered only for their shapes and constants.
    tensors = _lower_nodes(model, earlier, Function("earlier"), sizes)
    for name in dict.fromkeys(_present(node.input)):
        if tensors[name].data is None:
            tensors[name] = function.add_input(tensors[name].shape, tensors[name].element)
    _lower_node(node, _opset(model), function, tensors)
    for name in _present(node.output):
        with _blame(f"output '{name}'"):
            function.add_output(tensors[name])
    return function


@contextmanager
def _blame(place: str) -> Iterator[None]:
    try:
        yield
    except Unsupported as error:
        raise Unsupported(f"{place}: {error} is not supported") from None
    except (ImporterError, ValueError, IndexError) as error:
        # The last two are how NumPy and unpacking report shapes that do not fit together.
        raise ImporterError(f"{place}: {error}") from None


def _present(names: Sequence[str]) -> list[str]:
    """An empty name stands for an optional input or output that is left out."""
    return [name for name in names if name]


def _opset(model: Model) -> int:
    return max((int(entry.version) for entry in model.opset_import
                if entry.domain in STANDARD_DOMAINS), default=0)


def _lower_nodes(model: Model, nodes: Sequence[Any], function: Function,
                 sizes: Mapping[str, int]) -> dict[str, Tensor]:
    tensors = {}
    for weight in model.graph.initializer:
        with _blame(f"weight '{weight.name}'"):
            tensors[weight.name] = Tensor.constant(numpy_helper.to_array(weight))
    for given in model.graph.input:
        if given.name not in tensors:
            with _blame(f"input '{given.name}'"):
                tensors[given.name] = function.add_input(*_input_type(given.type, sizes))

    for node in nodes:
        _lower_node(node, _opset(model), function, tensors)
    return tensors


def _input_type(declared: Any, sizes: Mapping[str, int]) -> tuple[Shape, str]:
    if not declared.HasField("tensor_type"):
        raise Unsupported(f"type {declared.WhichOneof('value')}")
    if not declared.tensor_type.HasField("shape"):
        raise Unsupported("a dynamic rank")

    shape = []
    for axis in declared.tensor_type.shape.dim:
        extent = axis.dim_value if axis.HasField("dim_value") else sizes.get(axis.dim_param, -1)
        if extent < 0:
            raise Unsupported(f"the dynamic dimension '{axis.dim_param or '?'}'")
        shape.append(extent)
    return tuple(shape), _element(declared.tensor_type.elem_type)


def _element(code: int) -> str:
    name = onnx.TensorProto.DataType.Name(code).lower()
    return element_named({"float": "float32", "double": "float64"}.get(name, name))


def _attribute(attribute: Any) -> Any:
    value = onnx.helper.get_attribute_value(attribute)
    if attribute.name == "to":
        return _element(value)
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    if attribute.type == onnx.AttributeProto.STRINGS:
        return [text.decode() for text in value]
    return value.decode() if isinstance(value, bytes) else value


def _lower_node(source: Any, opset: int, function: Function, tensors: dict[str, Tensor]) -> None:
    with _blame(f"{source.op_type} '{layer_name(source)}'"):
        if source.domain not in STANDARD_DOMAINS or source.op_type not in LOWERINGS:
            raise Unsupported(f"operator {source.domain}{source.domain and '.'}{source.op_type}")
        if opset > NEWEST_OPSET:
            raise Unsupported(f"opset {opset}")

        node = Node(function, opset, [tensors[name] if name else None for name in source.input],
                    {each.name: _attribute(each) for each in source.attribute}, len(source.output))
        lowered = LOWERINGS[source.op_type](node)
        if node.attributes:
            raise Unsupported(f"attribute {min(node.attributes)}")

        results = [lowered] if isinstance(lowered, Tensor) else lowered
        if missing := _present(source.output[len(results):]):
            raise Unsupported(f"the optional output '{missing[0]}'")
        tensors.update(zip(source.output, results))

"""Every case of ONNX's own test data that uses only the importer's operators."""
import collections
import pathlib
import re

import numpy as np
import onnx
from onnx import numpy_helper

from running import NetworkTest

from importer import model
from importer.errors import Unsupported
from importer.function import Function
from importer.operators import LOWERINGS

DATA = pathlib.Path("/usr/share/libonnx-testdata/data")

# The cases give these inputs at run time. They shape the code, so real models hold constants.
FIRST_CONSTANT = {"Reshape": 1, "Squeeze": 1, "Unsqueeze": 1, "Slice": 1, "Split": 1, "Expand": 1,
                  "ReduceSum": 1, "ConstantOfShape": 0, "Dropout": 2, "Range": 0, "CumSum": 1}

# All that a case may be refused for.
REFUSALS = re.compile(r": (type (u?int\d+|float16|bfloat16|string|i32|i64|\w+_type)|an empty tensor"
                      r"|(attribute )?training_mode(=1)?|attribute axis"
                      r"|the optional output)[^:]* is not supported$")


def read_tensors(case, kind):
    paths = sorted(case.glob(f"test_data_set_0/{kind}_*.pb"), key=lambda p: (len(p.name), p))
    return [numpy_helper.to_array(onnx.load_tensor(str(path))) for path in paths]


def lower_case(case, graph_model, name):
    """Returns the function and its inputs."""
    graph = graph_model.graph
    weights = {weight.name for weight in graph.initializer}
    inputs = {}
    if all(given.type.HasField("tensor_type") for given in graph.input):
        names = [given.name for given in graph.input if given.name not in weights]
        inputs = dict(zip(names, read_tensors(case, "input"), strict=True))

    for node in graph.node:
        for given in node.input[FIRST_CONSTANT.get(node.op_type, len(node.input)):]:
            if given in inputs:
                graph.initializer.append(numpy_helper.from_array(inputs.pop(given), given))
    return model.lower(graph_model, Function(name)), list(inputs.values())


class OperatorsTest(NetworkTest):
    def lower_cases(self):
        """Returns the cases that were lowered, and checks the reason for each of the others."""
        lowered, refusals = [], collections.Counter()
        for path in sorted(DATA.glob("*/*/model.onnx")):
            graph_model = onnx.load(str(path))
            operators = {node.op_type for node in graph_model.graph.node}
            if not operators <= LOWERINGS.keys():
                continue
            try:
                function, inputs = lower_case(path.parent, graph_model, f"case{len(lowered)}")
                lowered.append((path.parent, operators, function, inputs))
            except Unsupported as error:
                self.assertRegex(str(error), REFUSALS, path)
                refusals[REFUSALS.search(str(error))[1]] += 1
        print(f"{len(lowered)} cases lowered, {refusals.total()} refused: {dict(refusals)}")
        return lowered

    def test_every_operator_gives_the_expected_outputs(self):
        cases, operators, functions, inputs = zip(*self.lower_cases())
        self.assertEqual(set().union(*operators), set(LOWERINGS))

        for case, outputs in zip(cases, self.infer(functions, sum(inputs, []))):
            with self.subTest(case.name):
                for actual, expected in zip(outputs, read_tensors(case, "output"), strict=True):
                    self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
                    if expected.dtype.kind == "f":
                        # The tolerances of ONNX's own runner.
                        np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-7)
                    else:
                        np.testing.assert_array_equal(actual, expected)

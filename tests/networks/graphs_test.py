"""What ONNX's test data leaves out, against the specification's formulas in NumPy."""
import numpy as np
from onnx.helper import make_node

from running import NetworkTest, make_model

from importer import model
from importer.function import Function

RANDOM = np.random.default_rng(1)


def noise(*shape):
    return RANDOM.standard_normal(shape, np.float32)


def gru_states(sequence, state, weights, recurrent, bias, linear_before_reset):
    w, r, b = np.split(weights, 3), np.split(recurrent, 3), np.split(bias, 6)
    for x in sequence:
        update, reset = (1 / (1 + np.exp(-(x @ w[i].T + state @ r[i].T + b[i] + b[i + 3])))
                         for i in (0, 1))
        memory = (reset * (state @ r[2].T + b[5]) if linear_before_reset
                  else (reset * state) @ r[2].T + b[5])
        state = (1 - update) * np.tanh(x @ w[2].T + b[2] + memory) + update * state
        yield state


class GraphsTest(NetworkTest):
    def check(self, nodes, inputs, weights, expected):
        shapes = {name: array.shape for name, array in inputs.items()}
        function = model.lower(make_model(nodes, shapes, expected, weights), Function("graph"))
        [outputs] = self.infer([function], inputs.values())
        for name, actual in zip(expected, outputs, strict=True):
            self.assertEqual(actual.shape, expected[name].shape, name)
            np.testing.assert_allclose(actual, expected[name], 1e-4, 1e-5, err_msg=name)

    def test_a_gru_runs_both_ways_from_a_given_state_with_either_reset(self):
        inputs = {"x": noise(4, 2, 3), "h": noise(2, 2, 5)}
        weights = {"w": noise(2, 15, 3), "r": noise(2, 15, 5), "b": noise(2, 30)}
        nodes, expected = [], {}
        for linear in (0, 1):
            nodes.append(make_node("GRU", [*"xwrb", "", "h"], [f"all{linear}", f"last{linear}"],
                                   direction="bidirectional", linear_before_reset=linear))
            forward, backward = (
                list(gru_states(inputs["x"][::order], inputs["h"][side],
                                *(array[side] for array in weights.values()), linear))
                for side, order in enumerate((1, -1)))
            expected[f"all{linear}"] = np.stack([forward, backward[::-1]], axis=1)
            expected[f"last{linear}"] = np.stack([forward[-1], backward[-1]])
        self.check(nodes, inputs, weights, expected)

    def test_matmul_broadcasts_batches_and_takes_vectors(self):
        inputs = {"a": noise(2, 1, 3, 4), "b": noise(5, 4, 1), "v": noise(4), "m": noise(4, 6)}
        pairs = ["ab", "am", "av", "vb", "vv"]
        self.check([make_node("MatMul", list(pair), [pair]) for pair in pairs], inputs, {},
                   {pair: np.asarray(inputs[pair[0]] @ inputs[pair[1]]) for pair in pairs})

    def test_shapes_that_an_exporter_computes_are_folded(self):
        nodes = [make_node("Shape", ["x"], ["shape"]),
                 make_node("Slice", ["shape", "zero", "two"], ["outer"]),
                 make_node("Gather", ["shape", "last"], ["width"]),
                 make_node("Div", ["width", "heads"], ["depth"]),
                 make_node("Unsqueeze", ["depth", "zero"], ["depths"]),
                 make_node("Concat", ["outer", "two", "depths"], ["target"], axis=0),
                 make_node("Reshape", ["x", "target"], ["split"]),
                 make_node("Transpose", ["split"], ["y"], perm=[0, 2, 1, 3])]
        x = noise(1, 3, 8)
        self.check(nodes, {"x": x}, {"zero": [0], "two": [2], "last": -1, "heads": 2},
                   {"y": x.reshape(1, 3, 2, 4).transpose(0, 2, 1, 3)})

    def test_outputs_may_share_a_buffer_with_inputs_weights_and_each_other(self):
        x, w = noise(2, 3), noise(3)
        nodes = [make_node("Flatten", ["x"], ["flat"], axis=0), make_node("Identity", ["w"], ["v"]),
                 make_node("Add", ["x", "w"], ["sum"]), make_node("Identity", ["sum"], ["same"])]
        self.check(nodes, {"x": x}, {"w": w},
                   {"flat": x.reshape(1, 6), "v": w, "sum": x + w, "same": x + w})

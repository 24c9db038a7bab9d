"""compile_model.py, as a user runs it."""
import re
import sys

import numpy as np
from onnx.helper import make_node

from harness.commands import BUILD, CC, ROOT
from running import NetworkTest, make_model

COMMAND = (sys.executable, ROOT / "examples" / "networks" / "compile_model.py", "--build", BUILD)
WEIGHTS = np.arange(-6, 6, dtype=np.float32).reshape(3, 4)
X = np.array([[1, -2, 3], [4, 5, -6]], np.float32)


class CompileModelTest(NetworkTest):
    def save(self, *nodes, shape=("batch", 3), weights=WEIGHTS):
        nodes = nodes or [make_node("MatMul", ["x", "w"], ["h"], name="product"),
                          make_node("Relu", ["h"], ["y"], name="activation")]
        graph = make_model(nodes, {"x": shape}, ["y"], {"w": weights})
        return self.write("model.onnx", graph.SerializeToString())

    def test_a_model_becomes_a_program(self):
        self.assertEqual(self.output(*COMMAND, self.save(), "--dimension", "batch=2", "-o", "net"),
                         "input  tensor<2x3xf32>, 24 bytes\noutput tensor<2x4xf32>, 32 bytes\n")
        self.assertEqual(self.execute([X], program="net"), np.maximum(X @ WEIGHTS, 0).tobytes())
        self.refuse("too short", "qemu-riscv64", "net", input="1234")

    def test_one_layer_takes_what_the_layers_before_it_give(self):
        self.assertEqual(self.output(*COMMAND, self.save(), "--list").split(),
                         ["MatMul", "product", "Relu", "activation"])
        self.output(*COMMAND, "model.onnx", "--dimension=batch=3", "--layer=activation", "-onet")
        self.assertEqual(self.execute([WEIGHTS], program="net"), np.maximum(WEIGHTS, 0).tobytes())

    def test_the_compilers_options_take_effect_on_the_ir(self):
        path = self.save(make_node("Relu", ["x"], ["y"]), shape=[4096])
        self.output(*COMMAND, path, "--keep", "kept", "-o", "net")
        self.assertNotRegex(self.read("kept/network.ll"), r"noalias|\b(fast|contract|nnan)\b")

        def count(pattern, *flags):
            assembly = self.output(CC, "-O3", *flags, "-S", "kept/network.ll", "-o", "-")
            return len(re.findall(pattern, assembly))

        unrolled = ["-Xclang", "-target-feature", "-Xclang", "+no-default-unroll"]
        self.assertEqual(count(r"fmax\.s", "-fcaif=off"), 1)
        self.assertGreater(count(r"fmax\.s", "-fcaif=off", *unrolled), 2)
        self.assertEqual(count(r"f[ls]w.*caif\.pair", "-fcaif=paper"), 2)

    def test_what_is_unsupported_or_broken_is_named(self):
        def fails(pattern, path, *arguments):
            self.refuse(pattern, *COMMAND, path, *arguments, "-o", "net")

        def node(operator, *inputs, **attributes):
            return make_node(operator, inputs, ["y"], **attributes)

        fails("junk is not a valid ONNX model", self.write("junk", b"\xff\x01 junk"))
        fails("empty is not a valid ONNX model", self.write("empty", b""))
        fails("input 'x': the dynamic dimension 'batch' is not supported", self.save())
        fails("has no layer 'conv'", self.save(), "--layer=conv")
        fails("operator Cos is not supported", self.save(node("Cos", "x"), shape=[3]))
        fails("weight 'w': type float16 is not", self.save(weights=WEIGHTS.astype(np.float16)))
        fails("a dynamic 'shape' is not", self.save(node("Reshape", "w", "x"), shape=[2]))
        fails("attribute clip is not", self.save(node("GRU", "x", "w", "w", clip=1.0),
                                                 shape=[1, 1, 2], weights=np.ones((1, 6, 2), "f")))
        fails("MatMul 'product': the inner dimensions 5 and 3 differ", self.save(shape=[2, 5]))
        self.assertNotIn("net", self.files())

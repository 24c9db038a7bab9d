"""Compiles lowered functions into one program, and runs it under qemu."""
import sys

import numpy as np
import onnx.numpy_helper

from harness.commands import CC, QEMU, ROOT, CommandTest

sys.path.append(str(ROOT / "examples" / "networks"))

from importer import sources, tensor  # noqa: E402


class NetworkTest(CommandTest):
    def compile(self, functions, *flags, main="infer.c"):
        sources.write_sources(functions, self.directory)
        self.succeed(CC, "-O3", *flags, *sources.include_flags(self.directory),
                     *sources.source_paths(self.directory, main), "-lm", "-o", "network")

    def execute(self, inputs, *arguments, program="network"):
        data = b"".join(array.tobytes() for array in inputs)
        return self.succeed(QEMU, program, *arguments, input=data, encoding=None,
                            errors=None).stdout

    def infer(self, functions, inputs):
        """Takes the inputs of all functions in one list, and returns each one's outputs."""
        self.compile(functions)
        data, results = self.execute(inputs), []
        for function in functions:
            results.append([])
            for output in function.outputs:
                array = np.frombuffer(data, tensor.numpy_type(output.element), output.size)
                results[-1].append(array.reshape(output.shape))
                data = data[output.size_bytes:]
        self.assertEqual(data, b"")
        return results


def make_model(nodes, inputs, outputs, weights={}):
    """`inputs` holds the shapes of floats by name, and `weights` arrays."""
    def declare(name, shape):
        return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

    graph = onnx.helper.make_graph(
        nodes, "graph", [declare(*given) for given in inputs.items()],
        [declare(name, []) for name in outputs],
        [onnx.numpy_helper.from_array(np.asarray(weights[name]), name) for name in weights])
    return onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)])

"""The study's layers, and the slices that stand for the large ones."""
import json
import sys
from unittest import mock

import numpy as np

from harness.commands import CC, FUSESIM, ROOT
from running import NetworkTest

import importer
from importer import model, sources
from importer.function import Function
from importer.slicing import SlicedFunction

sys.path += [str(ROOT / "examples" / "study"), str(ROOT / "bindings" / "python")]

from benchmark import Unavailable  # noqa: E402
from network_layers import network_layers  # noqa: E402

RANDOM = np.random.default_rng(2)
LAYERS = {layer.name: layer for layer in network_layers()}


class LayersTest(NetworkTest):
    def measure(self, program, arguments, stdin):
        """Returns the checksum, and the region's statistics."""
        result = self.succeed(FUSESIM, "run", "--functional", "--markers", "--json", "run.json",
                              program, *arguments, input=stdin, encoding=None, errors=None)
        return result.stdout, json.loads(self.read("run.json"))

    def test_all_slices_together_compute_the_layer(self):
        weights, image = (RANDOM.standard_normal(shape, np.float32)
                          for shape in ((4, 3, 3, 3), (1, 3, 12, 12)))
        conv = model.single_node("Conv", [image.shape, weights], pads=[1] * 4, strides=[2, 2])
        self.compile([model.lower(conv, Function("layer"))], main="measure.c")
        whole = self.execute([image], "runs", "1")

        self.compile([model.lower(conv, SlicedFunction("layer", (1, 1, 4, 2), moving=3))],
                     main="measure.c")
        self.assertEqual(self.execute([image], "slices", "100"), whole)
        self.assertNotEqual(self.execute([image], "slices", "1"), whole)

    def test_the_region_is_the_same_work_in_every_build(self):
        # Two loads for each term of 256 columns, and little else.
        least = 2 * 768 * 256
        for is_large, factor in ((False, 1), (True, 4)):
            program = LAYERS["bert.query"].prepare(self.directory, is_large)
            checksums = set()
            for level in ("off", "paper"):
                if not is_large:
                    self.output(CC, "-O3", f"-fcaif={level}", *program.flags, *program.sources,
                                "-o", level)
                checksum, statistics = self.measure(level, program.arguments, program.stdin)
                checksums.add(checksum)
                self.assertTrue(1 <= statistics["mem_ops"] / (factor * least) < 1.01, statistics)
            self.assertEqual(len(checksums), 1)

    def test_every_layer_can_be_generated_and_is_then_cached(self):
        self.assertEqual(len({name.partition(".")[0] for name in LAYERS}), 12)
        programs = [layer.prepare(self.directory, False) for layer in LAYERS.values()]
        self.assertEqual(len({program.stdin for program in programs}), len(LAYERS))
        with mock.patch.object(sources, "write_sources", side_effect=AssertionError):
            self.assertEqual(LAYERS[programs[0].name].prepare(self.directory, False), programs[0])

    def test_a_layer_is_unavailable_without_mlir_or_onnx(self):
        prepare = LAYERS["mlp.gemm2"].prepare
        with mock.patch.object(sources, "MLIR_VERSION", 0):
            self.assertRaisesRegex(Unavailable, "mlir-opt", prepare, self.directory, False)

        with mock.patch.dict(sys.modules, onnx=None), mock.patch.dict(vars(importer)):
            del sys.modules["importer.model"], importer.model
            self.assertRaisesRegex(Unavailable, "onnx", prepare, self.directory, False)
        self.assertEqual(self.files(), [])

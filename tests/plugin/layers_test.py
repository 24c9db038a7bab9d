"""On each layer, the plugin in stock clang pairs as many accesses as caif opt does."""
import json

from harness.commands import CAIF, CLANG, FUSESIM, LLVM_MAJOR, ROOT, CommandTest
from rig import LINK, LOAD

WORKLOADS = ROOT / "examples" / "workloads"
COMPILE = (*CLANG, "-O3", "-gline-tables-only", "-I", WORKLOADS)
GENERATE = (*CLANG, "-O3", "-Xclang", "-disable-llvm-passes", "-c")


class Layers(CommandTest):
    def measure(self, name):
        """The pairs in NAME.yaml, then the memory pairs that NAME.o executes, and its output."""
        self.succeed(*LINK, f"{name}.o", "harness.o", "-lm", "-o", name)
        output = self.output(FUSESIM, "run", "--functional", "--json", "counts.json", name)
        remarks = self.read(f"{name}.yaml").split()
        executed = json.loads(self.read("counts.json"))["pairs"]
        return remarks.count("Packed"), remarks.count("Clustered"), sum(executed.values()), output

    def by_plugin(self, source):
        command = (*COMPILE, *LOAD, source, "-foptimization-record-file=plugin.yaml",
                   "-foptimization-record-passes=caif")
        if LLVM_MAJOR >= 22:
            self.output(*command, "-c", "-o", "plugin.o")
        else:
            # caif opt's output loses the order of uses, which breaks the back end's ties.
            self.output(*command, "-S", "-emit-llvm", "-o", "plugin.ll")
            self.output(*GENERATE, "plugin.ll", "-o", "plugin.o")
        return self.measure("plugin")

    def by_caif_opt(self, source):
        self.output(*COMPILE, "-c", "-emit-llvm", source, "-o", "stock.bc")
        self.output(CAIF, "opt", "--remarks", "opt.yaml", "stock.bc", "-o", "opt.bc")
        self.output(*GENERATE, "opt.bc", "-o", "opt.o")
        return self.measure("opt")

    def test_the_pairs_made_and_executed_and_the_output_are_the_same(self):
        self.output(*COMPILE, "-c", WORKLOADS / "harness.c")
        sources = sorted(WORKLOADS.glob("layers/*.c"))
        self.assertEqual(len(sources), 8)
        for source in sources:
            with self.subTest(source.stem):
                expected = self.by_caif_opt(source)
                found = self.by_plugin(source)
                self.assertGreater(expected[0], 0)
                self.assertRegex(expected[3], r"\A[0-9a-f]{16}\n\Z")
                self.assertEqual(found, expected)

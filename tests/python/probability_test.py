"""`caif.Probability`, and the remarks that show the same figures."""
import re

import caif
from harness.commands import CAIF, LLVM, ROOT, CommandTest

MODEL = str(ROOT / "tests/odds/named.model")

IR = """
target triple = "riscv64-unknown-linux-gnu"

declare i1 @canOpen()

define void @poll(ptr %p, i1 %again) {
entry:
  br label %test
test:
  %0 = call i1 @canOpen()
  br i1 %0, label %read, label %latch
read:
  %value = load i64, ptr %p
  br label %latch
latch:
  br i1 %again, label %test, label %exit, !prof !{!"branch_weights", i32 3, i32 1}
exit:
  ret void
}
"""


class ProbabilityTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.module = self.enterContext(caif.Module(IR, trusted=True))
        self.function = self.module.function("poll")

    def test_a_name_reaches_the_branch_and_the_need(self):
        probability = caif.Probability(self.module, hints=MODEL)
        test, load = self.function.blocks[1], self.function["value"]
        branch = probability.branch(test)
        self.assertEqual(branch.source, "hint")
        self.assertLessEqual({"can", "open"}, set(branch.words))
        self.assertAlmostEqual(branch.probabilities[0], 0.9)
        self.assertAlmostEqual(branch.frequency, 4)
        self.assertAlmostEqual(probability.need(load, test, this_visit=True), 0.9)
        self.assertAlmostEqual(probability.need(load, test), 0.9 / (1 - 0.1 * 0.75))

    def test_it_follows_a_change_to_the_module(self):
        probability = caif.Probability(self.module, hints="off")
        self.assertEqual(probability.branch(self.function.blocks[3]),
                         caif.Branch((0.75, 0.25), "weights", (), 4))
        caif.optimize(self.module)
        self.assertEqual(probability.branch(self.function.blocks[0]).frequency, 1)
        with self.assertRaisesRegex(caif.Error, "not a load"):
            probability.need(self.function["p"], self.function.blocks[0])

    def remarks(self, *options):
        self.succeed(CAIF, "opt", "--hints", MODEL, *options, "--remarks", "out.yaml",
                     self.write("in.ll", IR), "-o", "out.bc")
        return self.read("out.yaml")

    def test_remarks_explain_each_branch_on_request(self):
        self.assertNotIn("Branch", self.remarks())
        remarks = self.remarks("--set", "explain_branches=on")
        self.assertEqual(re.findall(r"(?:Probabilities|Source): +'(.*)'", remarks),
                         ["0.9000 0.1000", "hint", "0.7500 0.2500", "weights"])
        self.assertRegex(remarks, r"Words: +'can .*open'")
        self.succeed(LLVM / "llvm-remarkutil", "yaml2bitstream", "out.yaml", "-o", "out.bin")
